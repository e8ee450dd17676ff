package inspect

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/function"
	"github.com/iac-advisor/iac-advisor/render/internal/kinds"
	"github.com/iac-advisor/iac-advisor/render/internal/pipeline"
	"github.com/iac-advisor/iac-advisor/render/internal/redact"
)

func (i *Inspection) checkSecrets(t *Trial) {
	for _, r := range t.Last().Resources {
		for _, literal := range t.Redacted[r.Name].Literals {
			i.checkLiteral(t, r, literal)
		}
		for _, copied := range t.Redacted[r.Name].Copies {
			i.addCopy(t, r.Name, r.Origin.Source, copied, sink(r.Object, copied.Path))
		}
	}
	for _, copied := range t.Status.Copies {
		i.addCopy(t, "", t.Last().Desired.Origin.Source, copied, "status")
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

func (i *Inspection) addCopy(t *Trial, resource string, source model.Source, copied model.Secret, sink string) {
	at := source.Locate(copied.Path)
	if !slices.ContainsFunc(i.Literals, func(literal model.Secret) bool {
		return literal.Literal.File == at.File && literal.Literal.Line == at.Line
	}) {
		i.add(t, resource, at, &model.SecretCopy{Path: copied.Path.String(), Source: copied.Source, Evidence: copied.Evidence, Sink: sink})
	}
}

// checkLiteral sees whether a secret is written out on the line that produced it.
func (i *Inspection) checkLiteral(t *Trial, r pipeline.Composed, literal redact.Literal) {
	at := r.Origin.Source.Locate(literal.Path)
	if i.counts[cause{kind: "literal", at: at}] > 0 {
		return
	}
	for _, text := range literal.Texts {
		span, written := i.spanOf(text, at)
		if !written {
			continue
		}
		i.first("literal", at, "")
		if i.Hidden = append(i.Hidden, span); literal.Credible {
			found := literal.Secret
			found.Source = t.Redactor.Text(fmt.Sprintf("%s of %s", literal.Path, r.Name))
			found.Path, found.Literal = append(model.Path{t.Redactor.Text(r.Name)}, literal.Path...), span
			i.Literals = append(i.Literals, found)
		}
		return
	}
}

// spanOf finds a text in the value on a line, or as the block that starts on the next.
func (i *Inspection) spanOf(text string, at model.Location) (model.Location, bool) {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	if len(lines) > 1 {
		for start := at; start.Line <= at.Line+1; start.Line++ {
			if strings.TrimSpace(i.line(start)) == lines[0] {
				return model.Location{File: at.File, Line: start.Line, Column: 1, EndLine: start.Line + len(lines), EndColumn: 1}, true
			}
		}
		return at, false
	}
	line := i.line(at)
	offset := strings.LastIndex(line, lines[0])
	if lines[0] == "" || offset <= strings.Index(line, ":") || strings.HasSuffix(line[:offset], ".") || strings.HasSuffix(line[:offset], "$") {
		return at, false
	}
	column := utf8.RuneCountInString(line[:offset]) + 1
	return model.Location{File: at.File, Line: at.Line, Column: column, EndLine: at.Line, EndColumn: column + utf8.RuneCountInString(lines[0])}, true
}
