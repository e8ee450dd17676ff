package secret

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Hidden stands for a secret in a message.
const Hidden = "(secret)"

var (
	assignedName = pattern(`([\w.-]+)(?:["']?[\s\pZ]*=|["']\s*:|[\s\pZ]*:[\s\pZ])[\s\pZ]*`)
	comment      = pattern(`\s+(#|//).*$|\s+$`)
	// wellFormed matches the values that MaskLine takes care of, and those that hold no secret themselves.
	wellFormed = pattern(
		`^("(\\.|[^"\\])*"|'[^']*')\s*($|[,}\]])`, `^["']?(\$\{|\{\{)`, `^<<-?\w+$`, `^[|>][-+\d]*$`,
		`^[{\[\]}\s,]*$`, `^[{\[].*(: |=)`, `^(true|false|null),?$`,
	)
	word = pattern(`[\pL\pN_]{4,}`)
	// unknownAnchor is what YAML parsers say of a value that starts with *.
	unknownAnchor = pattern(`(?:unknown anchor|undefined alias) '([^']*)'`)
)

// A Line is a line of a file, which need not parse.
type Line struct {
	File, Text string
	// Sensitive holds the variables that are secrets whatever their names.
	Sensitive map[string]bool
}

// Masked is MaskLine, which here also masks a secret whose quotes are missing or broken.
func (l Line) Masked() string {
	runes := []rune(MaskLine(l.Text))
	offset, value := l.unquoted()
	first := utf8.RuneCountInString(l.Text[:offset])
	for i := range utf8.RuneCountInString(value) {
		runes[first+i] = Mask
	}
	return string(runes)
}

// MaskMessage hides the line's unquoted secret in a message about the line. A parser takes such a
// value for code, and may quote any part of it.
func (l Line) MaskMessage(message string) string {
	_, value := l.unquoted()
	start, _ := utf8.DecodeRuneInString(value)
	// To YAML that is a string, and it may well be a word that the message needs.
	if value == "" || l.isYAML() && unicode.IsLetter(start) && !Random(value) {
		return message
	}
	parts := word().FindAllString(value, -1)
	if len(parts) > 0 {
		message = strings.ReplaceAll(message, value, Hidden)
	}
	return word().ReplaceAllStringFunc(message, func(found string) string {
		if slices.Contains(parts, found) {
			return Hidden
		}
		return found
	})
}

func (l Line) isYAML() bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, path.Ext(l.File))
}

// unquoted returns the first secret on the line that is no proper string, up to the line's end.
func (l Line) unquoted() (offset int, value string) {
	for _, match := range assignedName().FindAllStringSubmatchIndex(l.Text, -1) {
		value := comment().ReplaceAllString(l.Text[match[1]:], "")
		if !wellFormed().MatchString(value) && l.holdsSecret(l.Text[match[2]:match[3]], value) {
			return match[1], value
		}
	}
	return 0, ""
}

func (l Line) holdsSecret(name, value string) bool {
	switch path.Ext(l.File) {
	case ".tfvars":
		// A project that does not parse has no known variables, so any value may be a sensitive one's.
		text := strings.Trim(value, `"',`)
		harmless := identifier().MatchString(text) || !strings.ContainsFunc(text, unicode.IsLetter) || strings.ContainsAny(text, "([")
		return Named(name) || l.Sensitive[name] || !harmless && strings.HasPrefix(strings.TrimSpace(l.Text), name)
	case ".tf", ".tofu", ".hcl":
		// Here most values without quotes are expressions.
		return (Named(name) || name == "default") && Random(value) && !strings.ContainsAny(value, `.(["`)
	}
	return l.isYAML() && (Named(name) || l.Sensitive[name])
}

// MaskMessage hides what shows itself to be a secret in any message.
func MaskMessage(message string) string {
	expressions := []func() *regexp.Regexp{unknownAnchor}
	if Formatted(message) {
		expressions = append(expressions, urlPassword, wholeToken)
	}
	for _, expression := range expressions {
		for _, match := range expression().FindAllStringSubmatch(message, -1) {
			found := strings.Join(match[1:], "")
			if at := strings.LastIndex(match[0], found); found != "" {
				message = strings.Replace(message, match[0], match[0][:at]+Hidden+match[0][at+len(found):], 1)
			}
		}
	}
	return message
}

// Core returns the part of a literal that is the secret: the password of a URL, and else all of it.
func Core(literal string) string {
	if match := urlPassword().FindStringSubmatch(literal); match != nil {
		return match[1]
	}
	return literal
}
