package gotemplating

import (
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// A part is one template: a string of the Composition, or a file.
type part struct {
	content string
	at      model.Location
	// verbatim says that each line stands in the file as it is, from at's column on.
	verbatim bool
	// place, if it is set, returns where a chart wrote each line, from 1.
	place func(line int) model.Location
	// start is the part's offset in the joined text.
	start int
}

// A text is templates joined into one, with the way back to where each was written.
type text struct {
	content string
	parts   []part
	// lines holds the offset of each line.
	lines []int
}

func join(parts []part, ending string) *text {
	var joined strings.Builder
	for i := range parts {
		if i > 0 {
			joined.WriteString(separator)
		}
		parts[i].start = joined.Len()
		joined.WriteString(parts[i].content)
	}
	joined.WriteString(ending)
	t := &text{content: joined.String(), parts: parts, lines: []int{0}}
	for line := range strings.Lines(t.content) {
		t.lines = append(t.lines, t.lines[len(t.lines)-1]+len(line))
	}
	return t
}

// locate returns the place of an offset.
func (t *text) locate(offset int) model.Location {
	p := t.parts[sort.Search(len(t.parts), func(i int) bool { return t.parts[i].start > max(offset, 0) })-1]
	offset = max(p.start, min(offset, p.start+len(p.content)-1))
	line := t.lineOf(offset)
	switch {
	case p.place != nil:
		return p.place(line - t.lineOf(p.start) + 1)
	case !p.verbatim:
		return p.at
	}
	at := model.Location{File: p.at.File, Line: p.at.Line + line - t.lineOf(p.start)}
	if p.at.Column > 0 {
		at.Column = p.at.Column + utf8.RuneCountInString(t.content[t.lines[line]:offset])
	}
	return at
}

func (t *text) lineOf(offset int) int { return sort.SearchInts(t.lines, offset+1) - 1 }

// offset returns the offset of a line, from 1, and a byte in it, from 0.
func (t *text) offset(line, column int) int {
	return t.lines[max(0, min(line, len(t.lines))-1)] + column
}
