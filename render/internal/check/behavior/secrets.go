package behavior

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/check/redact"
	"github.com/iac-advisor/iac-advisor/render/internal/run"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate/kinds"
)

func (a *Analyzer) checkSecrets(x *SimulatedXR) {
	for _, r := range x.Last().Resources {
		for _, literal := range x.Redacted[r.Name].Literals {
			a.checkLiteral(x, r, literal)
		}
		for _, copied := range x.Redacted[r.Name].Copies {
			a.addCopy(x, r.Name, r.Origin.Source, copied, sink(r.Object, copied.Path))
		}
	}
	for _, copied := range x.Status.Copies {
		a.addCopy(x, "", x.Last().Desired.Origin.Source, copied, "status")
	}
}

// sink says what kind of place a field is: "config-map", "env" or "other".
func sink(object function.Object, path model.Path) string {
	switch {
	case object["kind"] == "ConfigMap", kinds.Wrapped(object)["kind"] == "ConfigMap":
		return "config-map"
	case slices.Contains(path, any("env")):
		return "env"
	}
	return "other"
}

func (a *Analyzer) addCopy(x *SimulatedXR, resource string, source model.Source, copied model.Secret, sink string) {
	at := source.Locate(copied.Path)
	isWrittenThere := func(literal model.Secret) bool { return lineOf(literal.Literal) == lineOf(at) }
	if !slices.ContainsFunc(a.Literals, isWrittenThere) {
		a.add(x, resource, at, &model.SecretCopy{Path: copied.Path.String(), Source: copied.Source, Evidence: copied.Evidence, Sink: sink})
	}
}

// checkLiteral sees whether a secret is written out on the line that produced it.
func (a *Analyzer) checkLiteral(x *SimulatedXR, r run.Composed, literal redact.Literal) {
	at := r.Origin.Source.Locate(literal.Path)
	if a.counts[cause{kind: "literal", at: at}] > 0 {
		return
	}
	for _, text := range literal.Texts {
		span, written := a.spanOf(text, at)
		if !written {
			continue
		}
		a.first("literal", at, "")
		a.Hidden = append(a.Hidden, span)
		if literal.Credible {
			found := literal.Secret
			found.Source = x.Redactor.Text(fmt.Sprintf("%s of %s", literal.Path, r.Name))
			found.Path = append(model.Path{x.Redactor.Text(r.Name)}, literal.Path...)
			found.Literal = span
			a.Literals = append(a.Literals, found)
		}
		return
	}
}

// spanOf finds a text in the value on a line, or as the block that starts on the next.
func (a *Analyzer) spanOf(text string, at model.Location) (model.Location, bool) {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	if len(lines) > 1 {
		for start := at; start.Line <= at.Line+1; start.Line++ {
			if strings.TrimSpace(a.line(start)) == lines[0] {
				return model.Location{File: at.File, Line: start.Line, Column: 1, EndLine: start.Line + len(lines), EndColumn: 1}, true
			}
		}
		return at, false
	}
	line := a.line(at)
	offset := strings.LastIndex(line, lines[0])
	if lines[0] == "" || offset <= strings.Index(line, ":") || strings.HasSuffix(line[:offset], ".") || strings.HasSuffix(line[:offset], "$") {
		return at, false
	}
	column := utf8.RuneCountInString(line[:offset]) + 1
	return model.Location{File: at.File, Line: at.Line, Column: column, EndLine: at.Line, EndColumn: column + utf8.RuneCountInString(lines[0])}, true
}
