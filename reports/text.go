package reports

import (
	"fmt"
	"strings"
	"unicode"
)

// plain makes users' text safe to show on one line: control characters, and those that reorder or
// hide text, are written as escapes.
func plain(text string) string {
	if !strings.ContainsFunc(text, isUnsafe) {
		return text
	}
	var safe strings.Builder
	for _, r := range text {
		switch {
		case r == '\n':
			safe.WriteString(`\n`)
		case r == '\t':
			safe.WriteString(`\t`)
		case isUnsafe(r):
			fmt.Fprintf(&safe, `\u%04x`, r)
		default:
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

func isUnsafe(r rune) bool {
	return unicode.IsControl(r) || r == unicode.ReplacementChar || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// plainLines is plain for text that may span lines.
func plainLines(text string) []string {
	lines := strings.Split(strings.TrimRight(strings.ReplaceAll(text, "\r\n", "\n"), "\n"), "\n")
	for i, line := range lines {
		lines[i] = plain(strings.ReplaceAll(line, "\t", "    "))
		// In a CI log, GitHub would take such a line for a command.
		if strings.HasPrefix(strings.TrimSpace(line), "::") {
			lines[i] = strings.Replace(lines[i], ":", `\u003a`, 1)
		}
	}
	return lines
}

// Plain makes an error's text safe for a terminal.
func Plain(text string) string { return strings.Join(plainLines(text), "\n  ") }
