package reports

import (
	"cmp"
	"io"
	"net/url"
	"slices"
	"strings"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

	"github.com/iac-advisor/iac-advisor/analyze"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/policies"
)

const fingerprintKey = "iacAdvisor/v1"

var sarifLevels = map[model.Severity]string{model.Error: sarif.LevelError, model.Warning: sarif.LevelWarning, model.Info: sarif.LevelNote}

type sarifRun struct {
	*sarif.Run
	ruleIndex map[string]int
}

func checkSARIF(w io.Writer, result *analyze.Result, options Options) error {
	driver := sarif.NewToolComponent().WithName("iac-advisor").WithVersion(cmp.Or(options.Version, "unknown"))
	run := sarifRun{sarif.NewRun().WithTool(sarif.NewTool().WithDriver(driver)).WithColumnKind("unicodeCodePoints"), map[string]int{}}
	for _, rule := range result.Rules {
		run.describe(rule)
	}
	for _, finding := range result.Findings {
		entry := run.finding(finding)
		if result.Base != "" && finding.New {
			entry.WithBaselineState("new")
		} else if result.Base != "" {
			entry.WithBaselineState("unchanged")
		}
	}
	for _, suppressed := range result.Suppressed {
		kind := "external"
		if suppressed.By == "comment" {
			kind = "inSource"
		}
		run.finding(suppressed.Finding).AddSuppression(sarif.NewSuppression().WithKind(kind).WithJustification(plain(suppressed.Reason)))
	}
	invocation := sarif.NewInvocation().WithExecutionSuccessful(!result.Incomplete(false))
	for _, gap := range gapNotices(result) {
		invocation.AddToolExecutionNotification(run.gap(gap))
	}
	run.AddInvocation(invocation)
	log := sarif.NewReport().AddRun(run.Run)
	log.Schema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
	return writeJSON(w, log)
}

func (r sarifRun) describe(rule policies.Rule) {
	if _, described := r.ruleIndex[rule.ID]; described {
		return
	}
	title := sarif.NewMultiformatMessageString().WithText(cmp.Or(rule.Title, rule.ID))
	help := cmp.Or(rule.Help, *title.Text)
	properties := sarif.NewPropertyBag()
	properties.Tags = []string{rule.Category}
	r.ruleIndex[rule.ID] = len(r.Tool.Driver.Rules)
	r.Tool.Driver.AddRule(sarif.NewReportingDescriptor().WithID(rule.ID).WithShortDescription(title).WithFullDescription(title).
		WithHelp(sarif.NewMultiformatMessageString().WithText(help).WithMarkdown(help)).
		WithDefaultConfiguration(sarif.NewReportingConfiguration().WithLevel(cmp.Or(sarifLevels[rule.Severity], sarif.LevelNone))).
		WithProperties(properties))
}

func (r sarifRun) add(n notice) *sarif.Result {
	entry := sarif.NewResult().WithRuleID(n.rule).WithLevel(sarifLevels[n.severity]).WithMessage(sarifMessage(n.text())).
		AddLocation(sarifLocation(n.at)).WithPartialFingerprints(map[string]string{fingerprintKey: n.fingerprint})
	if index, described := r.ruleIndex[n.rule]; described {
		entry.WithRuleIndex(index)
	}
	r.Results = append(r.Results, entry)
	return entry
}

func (r sarifRun) finding(f model.Finding) *sarif.Result {
	entry := r.add(findingNotice(f))
	inWorkingTree := slices.DeleteFunc(slices.Clone(f.Related), func(related model.Related) bool {
		return related.Location.File == "" || related.Location.Revision != ""
	})
	for i, related := range inWorkingTree {
		entry.AddRelatedLocation(sarifLocation(related.Location).WithID(i + 1).WithMessage(sarifMessage(plain(related.Message))))
	}
	if len(f.Edits) > 0 {
		entry.AddFixe(sarifFix(f))
	}
	return entry.WithProperties(sarif.NewPropertyBag().Add("tool", f.Tool).Add("project", plain(f.Project)).Add("address", plain(f.Address)))
}

// sarifFix has one change for each file. A finding's edits are in the order of their files.
func sarifFix(f model.Finding) *sarif.Fix {
	advice, _, _ := strings.Cut(f.Fix, "\n")
	fix := sarif.NewFix().WithDescription(sarifMessage(plain(strings.TrimSuffix(advice, ":"))))
	var change *sarif.ArtifactChange
	for i, edit := range f.Edits {
		place := sarifLocation(edit.Location).PhysicalLocation
		if i == 0 || edit.Location.File != f.Edits[i-1].Location.File {
			change = sarif.NewArtifactChange().WithArtifactLocation(place.ArtifactLocation)
			fix.AddArtifactChange(change)
		}
		change.AddReplacement(sarif.NewReplacement().WithDeletedRegion(place.Region).WithInsertedContent(sarif.NewArtifactContent().WithText(edit.Text)))
	}
	return fix
}

// gap returns the notification that SARIF has for unfinished work. It adds a result too, since most
// viewers show nothing else.
func (r sarifRun) gap(n notice) *sarif.Notification {
	r.describe(policies.Rule{
		ID: n.rule, Title: "Something was not checked: " + strings.TrimPrefix(n.rule, gapPrefix), Category: "gap", Severity: model.Warning,
		Help: "A gap is something that was not evaluated, so it may hide findings. The message gives the reason and the remedy.",
	})
	entry := r.add(n)
	if n.old {
		entry.WithLevel(sarif.LevelNote)
	}
	return sarif.NewNotification().WithLevel(entry.Level).WithMessage(entry.Message).WithLocations(entry.Locations)
}

func sarifLocation(at model.Location) *sarif.Location {
	region := sarif.NewRegion().WithStartLine(max(at.Line, 1))
	if at.Column > 0 {
		region.WithStartColumn(at.Column)
	}
	if at.EndLine > 0 && at.EndColumn > 0 {
		region.WithEndLine(at.EndLine).WithEndColumn(at.EndColumn)
	}
	artifact := sarif.NewArtifactLocation().WithURI((&url.URL{Path: at.File}).String()).WithURIBaseID("%SRCROOT%")
	return sarif.NewLocation().WithPhysicalLocation(sarif.NewPhysicalLocation().WithArtifactLocation(artifact).WithRegion(region))
}

// sarifMessage escapes brackets where they could make a link, which even SARIF's plain text can hold.
func sarifMessage(text string) *sarif.Message {
	if strings.Contains(text, "](") {
		text = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`).Replace(text)
	}
	return sarif.NewMessage().WithText(text)
}
