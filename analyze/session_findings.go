package analyze

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/edit"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/secret"
	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/internal/yamldoc"
)

// findingsOfError shows a fault of the configuration at its place.
func (s *Session) findingsOfError(err error) ([]Finding, error) {
	fault, placed := errors.AsType[*yamldoc.Error](err)
	if !placed {
		return nil, err
	}
	w, err := locate(s.options.Paths, false)
	if err != nil {
		return nil, err
	}
	at := fault.Location
	at.File = cmp.Or(s.paths[at.File], w.tree.Abs(at.File))
	return []Finding{{Rule: "configuration", Severity: model.Error, Message: secret.MaskMessage(fault.Message), Location: at}}, nil
}

func (s *Session) findings() []Finding {
	var findings []Finding
	for _, finding := range s.last.result.Findings {
		findings = append(findings, s.placed(finding))
	}
	for _, project := range s.last.result.Projects {
		severity := model.Info
		if project.Status == model.Failed {
			severity = model.Warning
		}
		for _, gap := range project.Gaps {
			// A syntax error is both.
			if slices.ContainsFunc(s.last.result.Findings, func(f Finding) bool { return f.Severity == model.Error && f.Location == gap.Location }) {
				continue
			}
			findings = append(findings, s.placed(Finding{
				Rule: "gap/" + gap.Code, Severity: severity, Message: "not checked: " + gap.Reason, Location: gap.Location,
				Fix:  strings.ReplaceAll(gap.Remedy, "leave out --no-exec", "start the language server with --exec"),
				Tool: project.Tool, Project: project.Path,
			}))
		}
	}
	return findings
}

// placed gives a finding a place that the editor can show, even if its own is a folder or only in the base.
func (s *Session) placed(f Finding) Finding {
	at := f.Location
	if at.Revision != "" {
		f.Message += fmt.Sprintf(" (it was at %s:%d)", at.File, at.Line)
		at = Location{File: at.File, Line: at.Line}
	}
	if info, err := s.checker.tree.Stat(at.File); err != nil || info.IsDir() {
		at = Location{File: s.openFileOf(f), Line: 1}
	}
	f.Location = s.absolute(at)
	f.Related = slices.DeleteFunc(slices.Clone(f.Related), func(related Related) bool {
		return related.Location.File == "" || related.Location.Revision != ""
	})
	for i, related := range f.Related {
		f.Related[i].Location = s.absolute(related.Location)
	}
	return f
}

// openFileOf prefers a file of the finding's own project.
func (s *Session) openFileOf(f Finding) string {
	names := s.openNames()
	for _, project := range s.last.result.Projects {
		index := slices.IndexFunc(names, func(name string) bool { return slices.Contains(project.Files, name) })
		if index >= 0 && project.Path == f.Project && project.Tool == f.Tool {
			return names[index]
		}
	}
	if index := slices.IndexFunc(names, func(name string) bool { return source.Within(name, f.Project) }); index >= 0 {
		return names[index]
	}
	return cmp.Or(names...)
}

// absolute spells a file as the editor does, whose folder may be a link.
func (s *Session) absolute(at Location) Location {
	name := s.resolved(at.File)
	at.File = s.checker.tree.Abs(name)
	if inside, found := (&source.Tree{Root: s.realDir}).Rel(at.File); found {
		at.File = filepath.Join(s.options.Paths[0], inside)
	}
	at.File = cmp.Or(s.paths[name], at.File)
	return at
}

// nameOf returns the name of an open file, or "".
func (s *Session) nameOf(abs string) string {
	for name, open := range s.paths {
		if open == filepath.Clean(abs) {
			return name
		}
	}
	return ""
}

// An Action is something that an editor can do about a finding.
type Action struct {
	Finding Finding
	Title   string
	Edits   []TextEdit
	// Repairs is false for an action that only silences the finding.
	Repairs bool
}

// Actions returns the safe edits, and the ignore comments, for the findings on some lines of an open file.
func (s *Session) Actions(ctx context.Context, file string, first, last int) (actions []Action, err error) {
	if s.last == nil {
		return nil, nil
	}
	name := s.nameOf(file)
	var findings []*Finding
	for i, finding := range s.last.result.Findings {
		at := finding.Location
		if at.Revision == "" && at.Line <= last && first <= max(at.Line, at.EndLine) && s.resolved(at.File) == name {
			findings = append(findings, &s.last.result.Findings[i])
		}
	}
	if crash := catch(func() { err = s.tryEdits(ctx, findings) }); crash != nil {
		err = fmt.Errorf("iac-advisor crashed: %v", crash)
	}
	text, _ := s.checker.tree.Text(name)
	for _, finding := range findings {
		if len(finding.Edits) > 0 {
			actions = append(actions, s.action(*finding, titleOf(finding.Proposed[0]), finding.Edits, true))
		}
		if comment, allowed := edit.IgnoreComment(name, text, finding.Location.Line, finding.Rule); allowed {
			actions = append(actions, s.action(*finding, "Ignore "+finding.Rule+" here", []TextEdit{comment}, false))
		}
	}
	return actions, err
}

// tryEdits tries each finding's edits apart from the others', since the user picks one.
func (s *Session) tryEdits(ctx context.Context, findings []*Finding) error {
	untried := func(f *Finding) bool { return len(f.Proposed) > 0 && !s.tried[f] }
	if !slices.ContainsFunc(findings, untried) {
		return nil
	}
	for _, r := range s.last.repairs(nil) {
		if untried(r.finding) && slices.Contains(findings, r.finding) {
			if err := s.last.listEdits(ctx, []*repair{r}); err != nil {
				return err
			}
			s.tried[r.finding] = true
		}
	}
	return nil
}

func (s *Session) action(f Finding, title string, edits []TextEdit, repairs bool) Action {
	edits = slices.Clone(edits)
	for i := range edits {
		edits[i].Location = s.absolute(edits[i].Location)
	}
	return Action{s.placed(f), title, edits, repairs}
}

func titleOf(proposed model.Edit) string {
	title := ""
	switch proposed.Operation {
	case model.Respell:
		title = fmt.Sprintf("Change %s to %s", proposed.From, proposed.To)
	case model.AddMoved:
		title = "Add a moved block from " + proposed.From
	case model.KeyByValue:
		title = "Use for_each, and move each instance to its key"
	case model.Append:
		title = "Add to " + proposed.Path.String()
	case model.Set, model.Annotate:
		title = fmt.Sprintf("Set %s to %v", strings.Join(proposed.Path.Names(), "."), proposed.Value)
	}
	if proposed.Note != "" {
		title += "; then " + proposed.Note
	}
	return title
}
