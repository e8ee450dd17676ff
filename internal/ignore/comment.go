// Package ignore finds the comments that silence a rule, in HCL, YAML and programs.
package ignore

import (
	"path"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Marker starts an ignore comment's text.
const Marker = "iac-advisor:ignore"

// A Comment asks that a rule be silent from its own line to Last.
type Comment struct {
	Rule, Reason string
	Line, Column int
	Last         int
}

// Covers reports whether the comment silences a rule on a line. Without a reason it silences nothing.
func (c Comment) Covers(rule string, line int) bool {
	return c.Reason != "" && c.Rule == rule && c.Line <= line && line <= c.Last
}

// Find returns the ignore comments among a file's lines.
func Find(file string, lines []string) []Comment {
	var comments []Comment
	for i, line := range lines {
		before, text, found := strings.Cut(line, Marker)
		if !found || text != "" && !unicode.IsSpace(rune(text[0])) {
			continue
		}
		code, isComment := cutOpener(before)
		if !isComment {
			continue
		}
		rule, reason, _ := strings.Cut(strings.TrimSpace(strings.ReplaceAll(text, "\t", " ")), " ")
		reason, _, _ = strings.Cut(reason, "*/")
		first := i
		if strings.TrimSpace(code) == "" {
			first = nextCode(lines, i+1)
		}
		comments = append(comments, Comment{
			Rule: strings.TrimSuffix(rule, "*/"), Reason: strings.Trim(reason, " -:"),
			Line: i + 1, Column: utf8.RuneCountInString(before) + 1, Last: max(i, statementEnd(file, lines, first)) + 1,
		})
	}
	return comments
}

// cutOpener returns the code before the opener of a comment, which must not be inside a string.
func cutOpener(before string) (code string, ok bool) {
	before = strings.TrimRight(before, " \t")
	for _, opener := range []string{"{{- /*", "{{/*", "/**", "/*", "//", "#"} {
		if code, ok := strings.CutSuffix(before, opener); ok {
			unescaped := strings.ReplaceAll(code, `\"`, "")
			return strings.TrimRight(code, "#/"), strings.Count(unescaped, `"`)%2 == 0
		}
	}
	return "", false
}

// nextCode passes over further comments, so that several can stand above one statement.
func nextCode(lines []string, from int) int {
	for from < len(lines) && isCommentLine(lines[from]) {
		from++
	}
	return from
}

func isCommentLine(line string) bool {
	line = strings.TrimSpace(line)
	return strings.HasPrefix(line, "#") || strings.HasPrefix(line, "//") ||
		strings.HasPrefix(line, "/*") && strings.HasSuffix(line, "*/") ||
		strings.HasPrefix(strings.TrimLeft(line, "{- "), "/*") && strings.HasSuffix(line, "}}")
}

// statementEnd returns the index of the last line of the statement or block that starts on a line.
func statementEnd(file string, lines []string, first int) int {
	if first >= len(lines) || strings.TrimSpace(lines[first]) == "" {
		return first - 1
	}
	switch path.Ext(file) {
	case ".yaml", ".yml", ".tmpl", ".gotmpl", ".tpl":
		return yamlEnd(lines, first)
	case ".py":
		return codeEnd(lines, first, syntax{comments: []string{"#"}, quotes: []string{`"""`, `'''`, `"`, `'`}})
	case ".tf", ".tofu", ".tfvars", ".hcl":
		return codeEnd(lines, first, syntax{comments: []string{"#", "//"}, quotes: []string{`"`}, heredocs: true})
	}
	return codeEnd(lines, first, syntax{comments: []string{"//"}, quotes: []string{`"`, `'`, "`"}})
}

func indent(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
