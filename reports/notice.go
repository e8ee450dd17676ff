package reports

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/analyze"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// gapPrefix sets a gap's code apart from the rules' ids.
const gapPrefix = "gap/"

// A notice is a finding or a gap, as the formats for CI systems need it. Its text is safe to print.
type notice struct {
	rule     string
	severity model.Severity
	// old marks what the base or the baseline has too.
	old bool
	// lines are the message, and then what explains it.
	lines []string
	// at is in the working tree, and has a line.
	at model.Location
	// fingerprint is unique in the repository, where a finding's own is unique in its project.
	fingerprint string
}

func findingNotice(f model.Finding) notice { return groupNotice(findingGroup{Finding: f}) }

func groupNotice(f findingGroup) notice {
	n := notice{rule: plain(f.Rule), severity: f.Severity, old: !f.New, lines: plainLines(f.Message)}
	n.place(f.Location, f.Project)
	n.fingerprint = uniqueFingerprint(f.Tool, f.Project, f.Fingerprint)
	for _, detail := range f.details(placeText) {
		n.explain(detail.label, detail.text)
	}
	return n
}

// gapNotice is an error for a project that failed, and otherwise a warning.
func gapNotice(project *analyze.Project, gap model.Gap) notice {
	n := notice{rule: gapPrefix + plain(gap.Code), severity: model.Warning, old: gap.Accepted, lines: plainLines("not checked: " + gap.Reason)}
	if project.Status == model.Failed && !project.FailedInBase {
		n.severity = model.Error
		n.old = false
	}
	fallback := project.Path
	if len(project.Files) > 0 {
		fallback = project.Files[0]
	}
	n.place(gap.Location, fallback)
	n.fingerprint = uniqueFingerprint(project.Tool, project.Path, gap.Fingerprint)
	n.explain("in", environmentNames(gap.Environments))
	n.explain("remedy", gap.Remedy)
	return n
}

func gapNotices(result *analyze.Result) []notice {
	var notices []notice
	for _, project := range result.Projects {
		for _, gap := range project.Gaps {
			notices = append(notices, gapNotice(project, gap))
		}
	}
	return notices
}

// allNotices has the findings and the gaps, the most urgent first: a CI system may show only a few.
func allNotices(result *analyze.Result) []notice {
	var notices []notice
	for _, finding := range result.Findings {
		notices = append(notices, findingNotice(finding))
	}
	notices = append(notices, gapNotices(result)...)
	slices.SortStableFunc(notices, func(a, b notice) int { return cmp.Compare(b.urgency().Rank(), a.urgency().Rank()) })
	return notices
}

// urgency lowers what this change did not bring.
func (n *notice) urgency() model.Severity {
	if n.old {
		return model.Info
	}
	return n.severity
}

func (n *notice) text() string { return strings.Join(n.lines, "\n") }

// place does not keep a line of the base, where the working tree has something else.
func (n *notice) place(at model.Location, fallback string) {
	if at.Revision != "" {
		n.explain("at", placeText(at))
		at = model.Location{File: at.File}
	}
	at.File = cmp.Or(at.File, fallback)
	at.Line = max(at.Line, 1)
	n.at = at
}

func (n *notice) explain(label, text string) {
	if text != "" {
		n.lines = append(n.lines, plainLines(label+": "+text)...)
	}
}

func environmentNames(names []string) string {
	if slices.Equal(names, []string{model.DefaultEnvironment}) {
		return ""
	}
	return strings.Join(names, ", ")
}

func placeText(at model.Location) string {
	if at.Revision != "" {
		return at.String() + " in the base"
	}
	return at.String()
}

// uniqueFingerprint leaves out the path of the one Crossplane project, which moves when a file is added beside it.
func uniqueFingerprint(tool model.Tool, project, fingerprint string) string {
	if tool == model.Crossplane {
		project = ""
	}
	sum := sha256.Sum256([]byte(string(tool) + "\x00" + project + "\x00" + fingerprint))
	return fmt.Sprintf("%x", sum[:16])
}
