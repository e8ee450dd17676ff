package secret

import (
	"strings"
	"unicode/utf8"
)

// Mask stands for each character of a secret, so that the columns after it stay right.
const Mask = '*'

var (
	assignment = pattern(`([\w.-]+)["']?\s*(?::=|[:=])\s*(?:"((?:[^"\\]|\\.)*)"|'([^']*)'|` + "`([^`]*)`)")
	// Only YAML and environment files leave a string unquoted.
	bareAssignment = pattern(`^[\s-]*(?:export )?([\w.:-]+)(?:: +|=)([^\s"'{\[|>&*$][^\s(),]*)\s*(?:#.*)?$`)
	wholeToken     = pattern(`\b(?:gh[pousr]_|github_pat_|glpat-|xox[abpr]-|sk_live_|pul-)([\w-]{20,})`, `PRIVATE KEY-----(.+)`)
)

// MaskLine masks, in a line of source, the literals that are assigned to a secret's name and
// whatever has the form of a credential.
func MaskLine(line string) string {
	var spans [][]int
	for _, match := range append(assignment().FindAllStringSubmatchIndex(line, -1), bareAssignment().FindAllStringSubmatchIndex(line, -1)...) {
		if Named(line[match[2]:match[3]]) {
			spans = append(spans, match[4:])
		}
	}
	for _, match := range append(wholeToken().FindAllStringSubmatchIndex(line, -1), urlPassword().FindAllStringSubmatchIndex(line, -1)...) {
		spans = append(spans, match[2:])
	}
	runes := []rune(line)
	for _, groups := range spans {
		for i := 0; i < len(groups); i += 2 {
			if first, end := groups[i], groups[i+1]; first >= 0 && !isInterpolation(line[first:end]) {
				start := utf8.RuneCountInString(line[:first])
				for n := range utf8.RuneCountInString(line[first:end]) {
					runes[start+n] = Mask
				}
			}
		}
	}
	return string(runes)
}

func isInterpolation(text string) bool {
	return (strings.HasPrefix(text, "${") || strings.HasPrefix(text, "{{")) && strings.HasSuffix(text, "}")
}
