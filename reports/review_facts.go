package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/analyze/toolchoice"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// maxPlaces is how many places a cell names.
const maxPlaces = 3

var backendNames = map[string]string{"cloud": "HCP Terraform", "remote": "a remote service", "local": "a local file"}

func (r *review) facts() {
	r.contents()
	var highlights []phrase
	for _, highlight := range r.report.Facts.Highlights {
		highlights = append(highlights, phrase{prose(highlight.Text + " "), r.place(highlight.Location)})
	}
	r.heading(3, "What stands out")
	r.list(false, append(highlights, phrase{prose(r.findingCounts())}))
	r.answers()
}

// contents says what each group holds.
func (r *review) contents() {
	var rows [][]phrase
	for _, group := range r.groups {
		projects := r.projectsOf(group)
		slices.SortStableFunc(projects, func(a, b toolchoice.ProjectFacts) int { return cmp.Compare(b.Resources, a.Resources) })
		var names, languages, backends []string
		for _, p := range projects {
			names = append(names, r.report.Facts.Short(p.Path))
			backends = append(backends, cmp.Or(backendNames[p.Backend], p.Backend))
			if p.Tool == model.Pulumi {
				languages = append(languages, p.Language)
			}
		}
		tools := group.Titles(group.Current)
		if len(languages) > 0 {
			tools += " (" + distinct(languages) + ")"
		}
		if len(projects) > 0 {
			rows = append(rows, []phrase{
				r.nameAndExtent(group), {prose(toolchoice.Series(names))},
				{prose(tools)}, {prose(toolchoice.Series(group.Providers))}, {prose(distinct(backends))},
			})
		}
	}
	r.tableOr("No group holds a project yet.", rows, "Group", "Projects, largest first", "Tool", "Providers", "State")
	if folder := r.report.Facts.Folder; folder != "." {
		r.paragraph(aside("Projects are named from "), r.file(folder), aside("."))
	}
}

// projectsOf leaves out the modules, which deploy nothing.
func (r *review) projectsOf(group *toolchoice.Group) []toolchoice.ProjectFacts {
	return slices.DeleteFunc(slices.Clone(r.report.Facts.Projects), func(p toolchoice.ProjectFacts) bool {
		return p.Reusable || !slices.Contains(group.Projects, p.ProjectRef)
	})
}

func distinct(texts []string) string {
	texts = slices.DeleteFunc(slices.Sorted(slices.Values(texts)), func(text string) bool { return text == "" })
	return strings.Join(slices.Compact(texts), "; ")
}

func (r *review) findingCounts() string {
	counts := map[model.Severity]int{}
	for _, finding := range r.report.Facts.Findings {
		counts[finding.Severity]++
	}
	text := fmt.Sprintf("The checks found %s and %s", toolchoice.Count(counts[model.Error], "error"), toolchoice.Count(counts[model.Warning], "warning"))
	if suppressed := r.report.Facts.Suppressed; suppressed > 0 {
		text += ", besides " + toolchoice.Count(suppressed, "suppressed finding")
	}
	return text + "."
}

func (r *review) answers() {
	var doubts []phrase
	var rows [][]phrase
	for _, group := range r.groups {
		var given []string
		for _, fact := range group.Facts {
			if fact.Source != toolchoice.Answered {
				continue
			}
			given = append(given, toolchoice.Sentence(fact.Text))
			if fact.Hint != "" && slices.ContainsFunc(group.Evidence, func(found toolchoice.Evidence) bool { return found.Key == fact.Key && found.Typical }) {
				doubts = append(doubts, phrase{prose("Worth a second look: the answer for "), strong(group.Name), prose(" is that " + fact.Text + ", but " + fact.Hint + ".")})
			}
		}
		if len(given) > 0 {
			rows = append(rows, []phrase{{strong(group.Name)}, {prose(strings.Join(given, " "))}, {r.place(group.Location)}})
		}
	}
	if len(rows) > 0 {
		r.heading(3, "What the teams said")
		r.table(rows, "Group", "Answers", "Given in")
		r.list(false, doubts)
	}
}
