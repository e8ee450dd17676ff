package lsp

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"go.lsp.dev/protocol"

	"github.com/iac-advisor/iac-advisor/analyze"
)

// A hover is a small window.
const (
	maxFields      = 6
	maxValues      = 12
	maxValueLength = 160
)

// hover returns nil where there is no field.
func (w *worker) hover(params protocol.HoverParams) *protocol.Hover {
	path := pathOf(params.TextDocument.URI)
	session := w.sessionOf(path)
	if session == nil {
		return nil
	}
	fields := session.Hover(w.converter().location(path, params.Position))
	if len(fields) == 0 {
		return nil
	}
	var parts []string
	for _, field := range fields[:min(len(fields), maxFields)] {
		parts = append(parts, strings.TrimSpace(codeBlock(valueTable(field))+"\n\n"+field.Effect))
	}
	if len(fields) > maxFields {
		parts = append(parts, fmt.Sprintf("It is also in %d more fields.", len(fields)-maxFields))
	}
	return &protocol.Hover{Contents: protocol.MarkupContent{Kind: protocol.Markdown, Value: strings.Join(parts, "\n\n")}}
}

// valueTable names the project and the instance only where the field has several.
func valueTable(field analyze.Field) string {
	inProjects := slices.ContainsFunc(field.Values, func(v analyze.FieldValue) bool { return v.Project != field.Values[0].Project })
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	row := func(cells ...string) {
		for i, cell := range cells {
			cells[i] = strings.Map(printable, cell)
		}
		_, _ = fmt.Fprintln(columns, strings.Join(cells, "\t"))
	}
	row(field.Subject + ": " + field.Path)
	for _, value := range field.Values[:min(len(field.Values), maxValues)] {
		where := value.Environment
		if inProjects {
			where = value.Project + " " + where
		}
		if value.Address != field.Subject {
			where += " " + strings.TrimPrefix(value.Address, field.Subject)
		}
		if letters := []rune(value.Text); len(letters) > maxValueLength {
			value.Text = string(letters[:maxValueLength]) + "…"
		}
		row("  "+where, value.Text)
	}
	if len(field.Values) > maxValues {
		row(fmt.Sprintf("  and %d more", len(field.Values)-maxValues))
	}
	_ = columns.Flush()
	return text.String()
}

func printable(r rune) rune {
	if strconv.IsPrint(r) {
		return r
	}
	return ' '
}

// codeBlock keeps users' text from being read as Markdown.
func codeBlock(text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence + "text\n" + text + fence
}
