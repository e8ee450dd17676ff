package yamldoc

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// oddSpace matches what looks like a space, or like nothing, but is text to YAML. A web page or a
// chat leaves them in what is copied from it.
const oddSpace = `[\x{a0}\x{2000}-\x{200b}\x{202f}\x{2060}\x{3000}\x{feff}]`

var (
	anyOddSpace = regexp.MustCompile(oddSpace)
	// oddSpaceAtKey matches up to one that indents a key, or stands on either side of its colon.
	oddSpaceAtKey = regexp.MustCompile(`^[ -]*(?:` + oddSpace + `|[a-z"'][\w./:"'-]*(?::` + oddSpace + `|` + oddSpace + ` *:))`)
)

// WithoutOddSpaces removes the spaces that YAML takes for text, to show what a document was meant to be.
func WithoutOddSpaces(text []byte) []byte { return anyOddSpace.ReplaceAll(text, nil) }

// oddSpaceIn returns the fault of a line in which such a space takes the place of syntax, or nil.
func oddSpaceIn(file string, number int, line []byte) *Error {
	match := oddSpaceAtKey.Find(line)
	if match == nil {
		return nil
	}
	offset := anyOddSpace.FindIndex(match)[0]
	space, _ := utf8.DecodeRune(match[offset:])
	name := "an unusual space"
	if space == '\u00a0' {
		name = "a non-breaking space"
	}
	return &Error{
		model.Location{File: file, Line: number, Column: utf8.RuneCount(match[:offset]) + 1},
		fmt.Sprintf("here is %s (%U), which YAML takes for text: type a plain space instead", name, space),
	}
}

// oddSpaceBefore looks for the cause of a syntax error, which shows on its line or on the next with content.
func oddSpaceBefore(file string, part Document, faultLine int) *Error {
	lines := bytes.Split(part.Text, []byte("\n"))
	var first *Error
	for i := min(faultLine-part.Line, len(lines)-1); i >= 0; i-- {
		fault := oddSpaceIn(file, part.Line+i, lines[i])
		content := bytes.TrimSpace(lines[i])
		if fault != nil {
			first = fault
		} else if part.Line+i < faultLine && len(content) > 0 && content[0] != '#' {
			break
		}
	}
	return first
}

// checkSpaces fails on a key, or on what was meant as one, that parses only because its space is text.
func (d *decoder) checkSpaces(node *yaml.Node, isKey bool) {
	if d.fault != nil || node.Kind != yaml.ScalarNode || isText(node) || isASCII(node.Value) {
		return
	}
	text := node.Value
	if isKey {
		text += ":"
	} else if !strings.Contains(text, ":") && !strings.HasPrefix(text, "-") {
		return
	}
	d.fault = oddSpaceIn(d.file, node.Line, []byte(text))
	if d.fault != nil {
		d.fault.Location.Column += node.Column - 1
	}
}

// isASCII spares nearly every scalar the regular expression.
func isASCII(text string) bool { return utf8.RuneCountInString(text) == len(text) }
