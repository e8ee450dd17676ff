package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/analyze"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/internal/words"
)

const (
	// few is how many of a kind a reader is shown, and several how many of what fails the run.
	few     = 3
	several = 10
)

// groupBy keeps the order of the items, and puts each group where its first item is.
func groupBy[T any, K comparable](items []T, key func(T) K) [][]T {
	var groups [][]T
	index := map[K]int{}
	for _, item := range items {
		k := key(item)
		if _, seen := index[k]; !seen {
			index[k] = len(groups)
			groups = append(groups, nil)
		}
		groups[index[k]] = append(groups[index[k]], item)
	}
	return groups
}

// A findingGroup is a finding that is shown in full, and the repeats that are folded under it.
type findingGroup struct {
	model.Finding
	repeats []model.Finding
}

// isLoss reports whether a finding says what this change destroys, or what the tool will refuse to do.
func isLoss(result *analyze.Result, f model.Finding) bool {
	for _, rule := range result.Rules {
		if rule.ID == f.Rule {
			return rule.NeedsBase && f.New
		}
	}
	return false
}

func isNewError(f model.Finding) bool { return f.New && f.Severity == model.Error }

// foldFindings folds the repeats of one rule in one project. A rule that many projects break is
// folded across them, unless its findings are new errors. A loss is never folded: each needs its own decision.
func foldFindings(result *analyze.Result, verbose bool) []findingGroup {
	type kind struct {
		rule     string
		severity model.Severity
		isNew    bool
	}
	var groups []findingGroup
	for _, alike := range groupBy(result.Findings, func(f model.Finding) kind { return kind{f.Rule, f.Severity, f.New} }) {
		parts := groupBy(alike, func(f model.Finding) string { return f.Project })
		if len(parts) > few && !isNewError(alike[0]) {
			parts = [][]model.Finding{alike}
		}
		for _, part := range parts {
			if len(part) >= few && !verbose && !isLoss(result, part[0]) {
				groups = append(groups, findingGroup{part[0], part[1:]})
				continue
			}
			for _, f := range part {
				groups = append(groups, findingGroup{Finding: f})
			}
		}
	}
	slices.SortStableFunc(groups, func(a, b findingGroup) int { return a.Location.Compare(b.Location) })
	return groups
}

// details says of a new error what each repeat is, and of the rest only where they are.
func (g findingGroup) details(place func(model.Location) string) []detail {
	all := details(g.Finding, place)
	if len(g.repeats) == 0 {
		return all
	}
	shown := few
	if isNewError(g.Finding) {
		shown = several
	}
	count := fmt.Sprintf("%d more", len(g.repeats))
	if projects := groupBy(g.repeats, func(f model.Finding) string { return f.Project }); len(projects) > 1 {
		count += " in " + words.Count(len(projects), "project")
	}
	all = append(all, detail{"repeats", count + "; --verbose shows each in full"})
	for _, repeat := range g.repeats[:min(shown, len(g.repeats))] {
		text := place(repeat.Location)
		if isNewError(repeat) {
			text += ": " + plainLines(repeat.Message)[0]
		}
		all = append(all, detail{"at", text})
	}
	return all
}

// A projectGap is a gap with its project.
type projectGap struct {
	model.Gap
	project *analyze.Project
}

func (g projectGap) failed() bool { return g.project.Status == model.Failed }

// urgency is 0 for a gap that fails any run, 1 for one that fails a strict run, and else 2.
func (g projectGap) urgency() int {
	switch {
	case g.failed():
		return 0
	case g.Accepted:
		return 2
	}
	return 1
}

func (g projectGap) place() model.Location {
	at := g.Location
	at.File = cmp.Or(at.File, g.project.Path)
	return at
}

// A gapGroup is the gaps that one remedy closes, the most urgent first.
type gapGroup []projectGap

// groupGaps groups by remedy, the most urgent and then the largest group first. Where a code's
// remedies are many, as when each names its project's folder, the code is one group.
func groupGaps(result *analyze.Result) []gapGroup {
	var gaps []projectGap
	remedies := map[string]map[string]bool{}
	for _, project := range result.Projects {
		for _, gap := range project.Gaps {
			gaps = append(gaps, projectGap{gap, project})
			if remedies[gap.Code] == nil {
				remedies[gap.Code] = map[string]bool{}
			}
			remedies[gap.Code][gap.Remedy] = true
		}
	}
	slices.SortStableFunc(gaps, func(a, b projectGap) int { return cmp.Compare(a.urgency(), b.urgency()) })
	key := func(gap projectGap) string {
		if gap.Remedy == "" || len(remedies[gap.Code]) > few+1 {
			return gap.Code
		}
		return gap.Remedy
	}
	var groups []gapGroup
	for _, group := range groupBy(gaps, key) {
		groups = append(groups, group)
	}
	slices.SortStableFunc(groups, func(a, b gapGroup) int {
		return cmp.Or(cmp.Compare(a[0].urgency(), b[0].urgency()), cmp.Compare(len(b), len(a)))
	})
	return groups
}

func (g gapGroup) byProject() [][]projectGap {
	return groupBy(g, func(gap projectGap) *analyze.Project { return gap.project })
}

func (g gapGroup) codes() string {
	var codes []string
	for _, gap := range g {
		if !slices.Contains(codes, gap.Code) {
			codes = append(codes, gap.Code)
		}
	}
	return strings.Join(codes, ", ")
}

func (g gapGroup) sharesRemedy() bool {
	return !slices.ContainsFunc(g, func(gap projectGap) bool { return gap.Remedy != g[0].Remedy })
}

func (g gapGroup) headline() string {
	projects := g.byProject()
	text := words.Count(len(g), "gap") + " in " + words.Count(len(projects), "project")
	if failed := len(slices.DeleteFunc(projects, func(gaps []projectGap) bool { return !gaps[0].failed() })); failed > 0 {
		text += fmt.Sprintf(", of which %d failed", failed)
	}
	if old := len(slices.DeleteFunc(slices.Clone(g), func(gap projectGap) bool { return !gap.Accepted })); old > 0 {
		text += fmt.Sprintf(" (%d already in the base or the baseline)", old)
	}
	return text
}

// examples are the most urgent gaps, from as many projects as there are.
func (g gapGroup) examples(verbose bool) []projectGap {
	if verbose {
		return g
	}
	var firsts, others []projectGap
	for _, gaps := range g.byProject() {
		firsts = append(firsts, gaps[0])
		others = append(others, gaps[1:]...)
	}
	all := slices.Concat(firsts, others)
	slices.SortStableFunc(all, func(a, b projectGap) int { return cmp.Compare(a.urgency(), b.urgency()) })
	if g[0].failed() {
		return all[:min(several, len(all))]
	}
	return all[:min(few, len(all))]
}

// describe says where a gap of the group is and why, and gives its remedy if that is its own.
func (g gapGroup) describe(gap projectGap, place func(model.Location) string) string {
	text := place(gap.place()) + ": " + gap.Reason
	// A shared module has the same gap in each project that calls it.
	if !source.Within(gap.place().File, gap.project.Path) {
		text += " (in " + place(model.Location{File: gap.project.Path}) + ")"
	}
	if !g.sharesRemedy() {
		text += "; " + gap.Remedy
	}
	return text
}

// nextStep returns the one thing that would check most, or "" if there is no gap.
func nextStep(groups []gapGroup, command string, place func(model.Location) string) string {
	if len(groups) == 0 {
		return ""
	}
	unread := 0
	for _, group := range groups {
		if group[0].Remedy == model.RemedyFetch {
			unread += len(group)
		}
	}
	first := groups[0][0]
	fetches := unread > 0 && !first.failed()
	switch {
	case fetches && (command == "" || len(command) > pageWidth/2):
		return fmt.Sprintf("To check %s, first run `iac-advisor fetch` on the same paths", words.Count(unread, "more module call"))
	case fetches:
		return fmt.Sprintf("To check %s, first run: %s", words.Count(unread, "more module call"), command)
	case strings.Contains(first.Remedy, "`") || strings.Contains(first.Remedy, "--"):
		return "To check more: " + first.Remedy
	}
	// A remedy with no command or flag is about one place.
	return fmt.Sprintf("To check more: %s (%s)", cmp.Or(first.Remedy, "close the gap"), place(first.place()))
}
