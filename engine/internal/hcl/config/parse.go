package config

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/internal/hclfile"
)

func parse(name string, text []byte) (*hclsyntax.Body, *Problem) {
	if strings.HasSuffix(name, ".json") {
		return parseJSON(name, text)
	}
	if problem := checkLimits(name, text, hclsyntax.LexConfig); problem != nil {
		return nil, problem
	}
	parsed, diagnostics := hclfile.Parse(text, name)
	if diagnostics.HasErrors() {
		return nil, problemOf(name, diagnostics)
	}
	return parsed, nil
}

type parsedTemplate struct {
	expression hclsyntax.Expression
	problem    *Problem
}

// Template reads the text of templatefile or templatestring, once for all projects.
func (l *Loader) Template(text string) (hclsyntax.Expression, *Problem) {
	found := l.templates.Get(text, func() (t parsedTemplate) {
		t.expression, t.problem = parseText(text)
		return t
	})
	return found.expression, found.problem
}

func parseText(text string) (hclsyntax.Expression, *Problem) {
	// Large files are often read as templates though they have no blanks, and HCL's scanner is slow.
	if !strings.Contains(text, "${") && !strings.Contains(text, "%{") && !strings.ContainsAny(text, "\r\ufeff\ufffd") {
		return &hclsyntax.LiteralValueExpr{Val: cty.StringVal(text)}, nil
	}
	return parseTemplate(text, "", hcl.InitialPos)
}

func parseTemplate(text, name string, start hcl.Pos) (hclsyntax.Expression, *Problem) {
	if problem := checkLimits(name, []byte(text), hclsyntax.LexTemplate); problem != nil {
		return nil, problem
	}
	parsed, diagnostics := hclfile.ParseTemplate([]byte(text), name, start)
	return parsed, problemOf(name, diagnostics)
}

// ParseExpression reads an expression that is in no file.
func ParseExpression(text string) (hclsyntax.Expression, *Problem) {
	return parseExpression(text, "", hcl.InitialPos)
}

func parseExpression(text, name string, start hcl.Pos) (hclsyntax.Expression, *Problem) {
	if problem := checkLimits(name, []byte(text), hclsyntax.LexExpression); problem != nil {
		return nil, problem
	}
	parsed, diagnostics := hclsyntax.ParseExpression([]byte(text), name, start)
	return parsed, problemOf(name, diagnostics)
}

// problemOf keeps the first error alone: the others mostly follow from it.
func problemOf(name string, diagnostics hcl.Diagnostics) *Problem {
	for _, diagnostic := range diagnostics {
		if diagnostic.Severity != hcl.DiagError {
			continue
		}
		problem := &Problem{At: hcl.Range{Filename: name}, Message: describe(diagnostic)}
		if diagnostic.Subject != nil {
			problem.At = *diagnostic.Subject
		}
		return problem
	}
	return nil
}

// A few of HCL's messages quote a word of the source, which could be a secret that lacks its quotes.
var quotedWord = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"[^"]*" is not a valid JSON keyword`)
})

func describe(diagnostic *hcl.Diagnostic) string {
	detail, _, _ := strings.Cut(diagnostic.Detail, "\n")
	detail = quotedWord().ReplaceAllString(detail, "This is not a valid JSON keyword")
	if detail == "" {
		return lowerFirst(diagnostic.Summary)
	}
	return fmt.Sprintf("%s: %s", lowerFirst(diagnostic.Summary), lowerFirst(strings.TrimSuffix(detail, ".")))
}

func lowerFirst(text string) string {
	if len(text) < 2 || text[1] >= 'A' && text[1] <= 'Z' {
		return text
	}
	return strings.ToLower(text[:1]) + text[1:]
}
