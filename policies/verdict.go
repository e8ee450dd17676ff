package policies

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// A Verdict is one rule's finding on one subject in one environment, before those with one cause merge.
type Verdict struct {
	model.Finding
	Path model.Path
	// Cause keeps apart two findings of one rule at one place.
	Cause string
	// Subject is where the subject itself is written, which may be far from the field that Location points at.
	Subject model.Location

	about string
}

// doubt lowers an error to a warning and says why, unless there is no reason to.
func (v *Verdict) doubt(reason string) {
	if reason == "" {
		return
	}
	v.Message += "; " + reason
	if v.Severity == model.Error {
		v.Severity = model.Warning
	}
}

// A pointer is how a rule names a place.
type pointer struct {
	Ref     string `json:"ref"`
	Path    any    `json:"path"`
	At      string `json:"at"`
	Message string `json:"message"`
}

// A result is what a rule returns.
type result struct {
	pointer
	Fix      string         `json:"fix"`
	Related  []pointer      `json:"related"`
	Severity model.Severity `json:"severity"`
	Cause    any            `json:"cause"`
	About    any            `json:"about"`
	Edits    []edit         `json:"edits"`
}

// An edit is a model.Edit as a rule writes it. Its ref is the finding's, unless it has its own.
type edit struct {
	pointer
	Operation model.Operation `json:"op"`
	Value     any             `json:"value"`
	From      string          `json:"from"`
	To        string          `json:"to"`
	Note      string          `json:"note"`
}

func (d *document) verdicts(rule Rule, results []any) ([]Verdict, error) {
	verdicts := make([]Verdict, 0, len(results))
	for _, value := range results {
		verdict, err := d.verdict(rule, value)
		if err != nil {
			return verdicts, fmt.Errorf("rule %s: %w", rule.ID, err)
		}
		verdicts = append(verdicts, verdict)
	}
	return verdicts, nil
}

func (d *document) verdict(rule Rule, value any) (Verdict, error) {
	var found result
	fields, _ := value.(object)
	// The instances of a block may share one long fix, which JSON would copy for each.
	if fix, isText := fields["fix"].(string); isText {
		found.Fix = fix
		fields = maps.Clone(fields)
		delete(fields, "fix")
	}
	text, _ := json.Marshal(fields)
	if err := json.Unmarshal(text, &found); err != nil || found.Message == "" {
		return Verdict{}, errors.New("a finding must be an object with the strings ref and message")
	}
	subject := d.subjects[found.Ref]
	if subject == nil {
		return Verdict{}, fmt.Errorf("a finding's ref is %q, which is the ref of nothing in the input", found.Ref)
	}
	if found.Severity != "" && found.Severity.Rank() == 0 {
		return Verdict{}, fmt.Errorf("a finding's severity is %q, not error, warning or info", found.Severity)
	}
	verdict := Verdict{
		Finding: model.Finding{
			Rule: rule.ID, Severity: cmp.Or(found.Severity, rule.Severity), Message: found.Message, Fix: found.Fix,
			Tool: subject.input.Project.Tool, Project: subject.input.Project.Path,
			Environments: []string{subject.input.Graph.Environment},
			Address:      subject.address, Location: subject.locate(found.pointer), Related: []model.Related{}, Edits: []model.TextEdit{},
		},
		Path: found.path(), Cause: asKey(found.Cause), Subject: subject.locate(pointer{}),
		about: cmp.Or(asKey(found.About), found.Ref),
	}
	verdict.doubt(subject.doubt)
	for _, related := range found.Related {
		if other := d.subjects[related.Ref]; other != nil {
			verdict.Related = append(verdict.Related, model.Related{Message: related.Message, Location: other.locate(related)})
		}
	}
	for _, proposed := range found.Edits {
		target := d.subjects[cmp.Or(proposed.Ref, found.Ref)]
		if target == nil || !slices.Contains(model.Operations, proposed.Operation) {
			return Verdict{}, fmt.Errorf("an edit needs a ref of the input, and an op that is one of %q", model.Operations)
		}
		verdict.Proposed = append(verdict.Proposed, proposed.on(target))
	}
	return verdict, nil
}

func (e edit) on(target *subject) model.Edit {
	at := target.locate(pointer{})
	if e.Operation == model.Respell {
		at = target.locate(e.pointer)
	}
	return model.Edit{Operation: e.Operation, At: at, Path: e.path(), Value: e.Value, From: e.From, To: e.To, Note: e.Note}
}

func asKey(value any) string {
	if value == nil {
		return ""
	}
	return fmt.Sprint(value)
}

// path accepts a field path as text, or as the list that Rego's walk gives.
func (p pointer) path() model.Path {
	steps, ok := p.Path.([]any)
	if !ok {
		return model.ParsePath(asKey(p.Path))
	}
	path := make(model.Path, len(steps))
	for i, step := range steps {
		if index, ok := step.(float64); ok {
			path[i] = int(index)
		} else {
			path[i] = asKey(step)
		}
	}
	return path
}

func (s *subject) locate(p pointer) model.Location {
	path := p.path()
	at := s.source.Locate(path)
	if p.At == "literal" {
		for _, secret := range s.secrets {
			if secret.Literal.File != "" && secret.Path.String() == path.String() {
				at = secret.Literal
			}
		}
	}
	if s.inBase {
		at.Revision = model.BaseRevision
	}
	return at
}
