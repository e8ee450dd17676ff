package helm

import (
	"bytes"
	"regexp"
	"sort"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// A Document is the text of one object, as a template printed it.
type Document struct {
	Text []byte
	// Variant is the text with other values for what only the installation decides. It is nil if there are none.
	Variant []byte
	// Template is the file in the tree that printed it, or that asks for the archive that did.
	Template string

	output *output
	// lines holds the offset in the output of each line, and of the end.
	lines []int
}

// An output is what one template printed.
type output struct {
	name  string
	chart *Chart
	text  string
	spans []*span
}

// A span is the part of an output from an offset on that one mark printed.
type span struct {
	*mark
	offset int
	// included is where its lines were written, if it is an action that prints another file's.
	included *inclusion
	traced   bool
}

var (
	printedMark = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\x00(\d+)\x00`) })
	// separator is Helm's, which takes any line that starts so.
	separator = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^---[ \t]*`) })
)

func (c *Chart) newOutput(name, marked string) *output {
	o := &output{name: name, chart: c}
	var text strings.Builder
	end := 0
	for _, match := range printedMark().FindAllStringSubmatchIndex(marked, -1) {
		index, err := strconv.Atoi(marked[match[2]:match[3]])
		if err == nil && index < len(c.program.marks) {
			text.WriteString(marked[end:match[0]])
			o.spans = append(o.spans, &span{mark: c.program.marks[index], offset: text.Len()})
			end = match[1]
		}
	}
	o.text = text.String() + marked[end:]
	return o
}

func (o *output) documents() []*Document {
	var documents []*Document
	body := strings.TrimLeftFunc(o.text, unicode.IsSpace)
	indent := len(o.text) - len(body)
	start := 0
	for _, bound := range append(separator().FindAllStringIndex(body, -1), []int{len(body), len(body)}) {
		text := strings.TrimLeftFunc(body[start:bound[0]], unicode.IsSpace)
		start = bound[1]
		if text == "" || len(o.spans) == 0 {
			continue
		}
		d := &Document{Text: []byte(strings.TrimSuffix(text, "\n") + "\n"), Template: o.spans[0].file.start().File, output: o, lines: []int{indent + bound[0] - len(text)}}
		for line := range strings.Lines(text) {
			d.lines = append(d.lines, d.lines[len(d.lines)-1]+len(line))
		}
		documents = append(documents, d)
	}
	return documents
}

// Move turns a place in the text into the place in the chart that wrote it. It is safe for concurrent use.
func (d *Document) Move(at model.Location) model.Location {
	start := d.offset(at.Line, at.Column)
	stop := start
	if at.EndLine > 0 {
		stop = max(d.offset(at.EndLine, at.EndColumn), start)
	}
	s, end := d.output.spanAt(start)
	if s.literal {
		return s.file.place(min(s.start+start-s.offset, s.end), min(s.start+stop-s.offset, s.end))
	}
	first, found := d.output.trace(s, start, end)
	if !found {
		return s.place()
	}
	// The whole of a secret must be covered.
	if last, found := d.output.trace(s, max(min(stop, end)-1, start), end); found && last.Line > first.Line {
		first.EndLine, first.EndColumn = last.EndLine, last.EndColumn
	}
	return first
}

// offset takes a place without a column for the first word of its line.
func (d *Document) offset(line, column int) int {
	if line >= len(d.lines) && column > 0 {
		return d.lines[len(d.lines)-1] - 1
	}
	index := min(max(line, 1), len(d.lines)-1) - 1
	text := strings.TrimRight(d.output.text[d.lines[index]:d.lines[index+1]], "\n")
	if column == 0 {
		return d.lines[index] + len(text) - len(strings.TrimLeft(text, " "))
	}
	runes := []rune(text)
	return d.lines[index] + min(len(string(runes[:min(column-1, len(runes))])), len(text))
}

// spanAt returns the span that holds an offset, and its end.
func (o *output) spanAt(offset int) (*span, int) {
	next := max(sort.Search(len(o.spans), func(i int) bool { return o.spans[i].offset > offset }), 1)
	if next == len(o.spans) {
		return o.spans[next-1], len(o.text)
	}
	return o.spans[next-1], o.spans[next].offset
}

func (m *mark) place() model.Location { return m.file.place(m.start, m.end) }

func (f *file) place(start, end int) model.Location {
	at := f.start()
	if f.source == "" {
		return at
	}
	at.Line, at.Column = position(f.data[:start])
	if end > start {
		at.EndLine, at.EndColumn = position(f.data[:end])
	}
	return at
}

// position returns the line and column that follow a text.
func position(text []byte) (line, column int) {
	return bytes.Count(text, []byte("\n")) + 1, utf8.RuneCount(text[bytes.LastIndexByte(text, '\n')+1:]) + 1
}
