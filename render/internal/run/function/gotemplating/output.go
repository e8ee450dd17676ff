package gotemplating

import (
	"sort"
	"strings"
	"sync"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/yamldoc"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

// An output is what a template printed, with the way back to the template.
type output struct {
	*text
	printed string
	spans   []span
}

// A span is the output of one mark, from an offset on.
type span struct {
	start int
	*mark
}

func (o *output) spanAt(offset int) span {
	return o.spans[max(0, sort.Search(len(o.spans), func(i int) bool { return o.spans[i].start > offset })-1)]
}

// place returns where a byte of the output was written.
func (o *output) place(offset int) model.Location {
	span := o.spanAt(offset)
	if span.literal {
		return o.locate(span.offset + offset - span.start)
	}
	return o.locate(span.offset)
}

// A document is a part of the output that holds one manifest.
type document struct {
	*manifest
	out        *output
	start, end int
	isJSON     bool
}

// first returns the offset of the first character that is neither blank nor part of a comment.
func (d document) first() int {
	offset := d.start
	for line := range strings.Lines(d.out.printed[d.start:d.end]) {
		if content := strings.TrimLeft(line, " \t\r\n"); content != "" && content[0] != '#' {
			return offset + len(line) - len(content)
		}
		offset += len(line)
	}
	return d.start
}

func (d document) location() model.Location { return d.out.place(d.first()) }

// offset returns the offset of a line and a column of the document, both from 1.
func (d document) offset(line, column int) int {
	offset := d.start
	for content := range strings.Lines(d.out.printed[d.start:d.end]) {
		line--
		if line > 0 {
			offset += len(content)
			continue
		}
		for i := range content {
			column--
			if column <= 0 {
				return offset + i
			}
		}
		return offset
	}
	return d.end - 1
}

// search returns the place of some text in the document. That is cheap enough for every pass.
func (d document) search(text string) model.Location {
	if i := strings.Index(d.out.printed[d.start:d.end], text); i >= 0 {
		return d.out.place(d.start + i)
	}
	return d.location()
}

// source reads the document again, with positions, only once a field's place is asked for.
func (d document) source() model.Source {
	parsed := sync.OnceValue(func() *yamldoc.Doc {
		doc, _ := yamldoc.ParseOne("", []byte(d.out.printed[d.start:d.end]), yamldoc.Kubernetes)
		return doc
	})
	return model.Source{Location: d.location(), Field: func(path model.Path) model.Location {
		if parsed() == nil {
			return d.location()
		}
		at := parsed().Locate(path)
		return d.out.place(d.offset(at.Line, at.Column))
	}}
}

func (d document) origin(step string) function.Origin {
	return function.Origin{Step: step, Source: d.source(), Name: d.search(nameAnnotation), Guards: func() []model.Location {
		var guards []model.Location
		for _, offset := range d.out.spanAt(d.first()).guards {
			guards = append(guards, d.out.locate(offset))
		}
		return guards
	}}
}
