package toolchoice

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/git"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// How much fits on the first page.
const (
	maxConcerns      = 3
	maxMainProviders = 3
)

// A Repository says what was scanned. Commit and Date are empty outside git.
type Repository struct {
	Name   string `json:"name"`
	Commit string `json:"commit"`
	Date   string `json:"date"`
	// Modified says that a tracked file differs from the commit.
	Modified bool     `json:"modified"`
	Paths    []string `json:"paths"`
}

// A Summary is what the first page says beside its line for each group.
type Summary struct {
	Headline string    `json:"headline"`
	Estate   string    `json:"estate"`
	Risks    []Concern `json:"risks"`
	Actions  []Action  `json:"actions"`
}

// A Concern is a risk or a fact, in a sentence or two with no file names.
type Concern struct {
	Title string `json:"title"`
	Text  string `json:"text"`
}

func (e *Estate) repository(ctx context.Context) Repository {
	var head git.Head
	if found, inGit := git.Find(e.tree.Root); inGit {
		head = found.Head(ctx)
	}
	return Repository{cmp.Or(head.Name, filepath.Base(e.tree.Root)), head.Commit, head.Date, head.Modified, append([]string{}, e.paths...)}
}

func (e *Estate) summary(report *Report) Summary {
	estate := e.overview()
	left := slices.DeleteFunc(roots(e.projects), func(p *project) bool { return !slices.Contains(report.Ownership.Ungrouped, p.ref()) })
	if len(left) > 0 {
		estate += " The groups leave out " + Count(len(left), "project") + ", which this review does not judge."
	}
	if len(report.Proposed) > 0 {
		estate += " Nobody has answered for the teams yet, so the scan proposed the groups."
	}
	return Summary{headline(report.Shown()), estate, e.concerns(report), e.actions(report)}
}

func headline(groups []*Group) string {
	decided := slices.DeleteFunc(slices.Clone(groups), (*Group).undecided)
	open := slices.DeleteFunc(slices.Clone(groups), func(g *Group) bool { return !g.undecided() })
	var sentences []string
	for _, clause := range adviceClauses(decided, len(groups)) {
		sentences = append(sentences, Sentence(clause))
	}
	if len(open) > 0 {
		leaning := strings.Join(adviceClauses(open, len(groups)), "; ")
		sentences = append(sentences, "On the evidence so far, "+leaning+". That is a leaning, until the open questions are answered.")
	}
	return cmp.Or(strings.Join(sentences, " "), "No group lies in the paths that were scanned.")
}

// adviceClauses names together the groups that get the same advice.
func adviceClauses(groups []*Group, total int) []string {
	clauseOf := func(g *Group) string { return g.adviceFor(g.Advised()).clause }
	var clauses []string
	for _, clause := range commonest(groups, clauseOf) {
		alike := slices.DeleteFunc(slices.Clone(groups), func(g *Group) bool { return clauseOf(g) != clause })
		subject := Series(names(alike))
		if len(alike) == total && total > 2 {
			subject = "all " + Count(total, "group")
		}
		clauses = append(clauses, fmt.Sprintf(clause, subject))
	}
	return clauses
}

func (e *Estate) overview() string {
	projects := roots(e.projects)
	if len(projects) == 0 {
		return "The repository deploys nothing yet."
	}
	var counts []string
	for _, title := range commonest(projects, (*project).title) {
		alike := slices.DeleteFunc(slices.Clone(projects), func(p *project) bool { return p.title() != title })
		counts = append(counts, Count(len(alike), title+" project"))
	}
	owned := ownedBy(projects)
	text := fmt.Sprintf("The repository holds %s, with %s over all environments%s.", Series(counts), Count(len(owned), "resource"), mainProviders(owned))
	if incomplete := e.incomplete(); incomplete > 0 {
		text += fmt.Sprintf(" The scan has gaps in %s, so the counts may be low.", portion(incomplete, len(projects), "project"))
	}
	return text
}

func (e *Estate) incomplete() int {
	return len(slices.DeleteFunc(roots(e.projects), func(p *project) bool { return p.Status == model.Checked }))
}

func mainProviders(owned []*instance) string {
	titles := map[string]string{
		"aws": "AWS", "aws-native": "AWS", "awscc": "AWS", "google": "Google Cloud", "google-beta": "Google Cloud", "gcp": "Google Cloud",
		"azurerm": "Azure", "azure": "Azure", "azure-native": "Azure", "azapi": "Azure", "kubernetes": "Kubernetes", "helm": "Kubernetes",
		"github": "GitHub", "gitlab": "GitLab", "datadog": "Datadog", "fastly": "Fastly", "cloudflare": "Cloudflare", "tfe": "HCP Terraform",
	}
	owned = slices.DeleteFunc(slices.Clone(owned), func(i *instance) bool { return i.role == helper || i.Provider.Name == "" })
	providers := commonest(owned, func(i *instance) string { return cmp.Or(titles[i.Provider.Name], i.Provider.Name) })
	switch {
	case len(providers) == 0:
		return ""
	case len(providers) > maxMainProviders:
		return ", mostly in " + Series(providers[:maxMainProviders])
	}
	return ", in " + Series(providers)
}

// concerns puts what is wrong today, and what a recommended move brings, before what may come to matter.
func (e *Estate) concerns(report *Report) []Concern {
	var urgent, later []Concern
	for _, risk := range report.Risks {
		switch {
		case risk.Level == Present, risk.Level == Possible && risk.ID == twoOwnersRisk:
			urgent = append(urgent, Concern{risk.Title, risk.Summary})
		case risk.Summary != "":
			later = append(later, Concern{risk.Title, risk.Summary})
		}
	}
	if n := tallyOf(ownedBy(e.projects)); n.exposed > 0 {
		text := fmt.Sprintf("The code leaves %s with data open to deletion by a mistaken change.", portion(n.exposed, n.holdsData, "resource"))
		urgent = append(urgent, Concern{"Unprotected data", text})
	}
	if errors := e.errors(); errors > 0 {
		urgent = append(urgent, Concern{"Errors in the code", "The scan found " + Count(errors, "error") + " that would fail a deployment or lose something."})
	}
	if read := e.mostRead(); len(read) > 0 {
		text := fmt.Sprintf("A change to %s reaches %s, and its own plan does not show that.", e.short(read[0].Path), Count(len(e.readers(read[0])), "other project"))
		later = append(later, Concern{"Changes that spread", text})
	}
	all := append(append([]Concern{}, urgent...), later...)
	return all[:min(len(all), maxConcerns)]
}

func (e *Estate) errors() int {
	return len(slices.DeleteFunc(slices.Clone(e.facts.Findings), func(finding model.Finding) bool { return finding.Severity != model.Error }))
}
