package config

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

// A File is a file of some loader's tree, or one that the loader generated.
type File struct {
	Loader *Loader
	Name   string
}

// Assemble returns the module that files of several folders make when they are copied into one.
// They are keyed by their names there. The module has the folder and the tree of base.
func (l *Loader) Assemble(base *Module, files map[string]File, ignored []string) *Module {
	order := inLoadOrder(slices.Sorted(maps.Keys(files)))
	key := fmt.Sprintf("%s%p %q", foreignPrefix, base, ignored)
	for _, name := range order {
		key += fmt.Sprintf(" %p %q", files[name].Loader.loaded, files[name].Name)
	}
	return l.modules.Get(l.Tree, key, func(tree *source.Tree) *Module {
		view := *base.Loader
		view.own, view.assembled = l.Through(tree), map[string]File{}
		m := &Module{Loader: &view, Dir: base.Dir, Ignored: ignored}
		var parts []File
		for _, name := range order {
			part := files[name]
			if !part.Loader.foreign {
				part.Loader = view.own
			}
			view.assembled[part.Loader.label(part.Name)] = part
			m.Files = append(m.Files, part.Name)
			parts = append(parts, part)
		}
		m.load(parts)
		return m
	})
}

// generatedMark is in the names of generated files. No path holds it.
const generatedMark = "\x00generated"

// Generate returns a file that no disk has. Its locations are in its template, which is one of the user's own.
func (l *Loader) Generate(name, text string, template hcl.Range) File {
	name = fmt.Sprintf("%s%s %d %x/%s", template.Filename, generatedMark, template.Start.Byte, sha256.Sum256([]byte(text)), name)
	l.files.Get(l.Tree, name, func(tree *source.Tree) *file {
		body, problem := parse(name, []byte(text))
		f := newFile([]byte(text), body, problem)
		f.template = template
		f.templateLines = align(text, l.Through(tree).Source(template), template.Start.Line)
		return f
	})
	return File{l, name}
}

// align gives, for each line of a text, the line of its template that most likely made it.
func align(text, template string, first int) []int {
	sources := strings.Split(template, "\n")
	var lines []int
	current, next := 0, 0
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		found := slices.IndexFunc(sources[next:], func(source string) bool {
			start, _, computed := strings.Cut(strings.TrimSpace(source), "${")
			return start != "" && (line == start || computed && strings.HasPrefix(line, start))
		})
		if found >= 0 {
			current = next + found
			next = current + 1
		}
		lines = append(lines, first+current)
	}
	return lines
}

// locateGenerated returns the same text on the template's line, or else all of that line.
func (l *Loader) locateGenerated(f *file, at hcl.Range) model.Location {
	if at.Start.Line < 1 || at.Start.Line > len(f.templateLines) {
		return l.Locate(f.template)
	}
	number := f.templateLines[at.Start.Line-1]
	line := l.Line(f.template.Filename, number)
	text, _, _ := strings.Cut(string(at.SliceBytes(f.text)), "\n")
	if text == "" || !strings.Contains(line, text) {
		text = strings.TrimSpace(line)
	}
	before, _, _ := strings.Cut(line, text)
	column := 1 + utf8.RuneCountInString(before)
	return model.Location{File: f.template.Filename, Line: number, Column: column, EndLine: number, EndColumn: column + utf8.RuneCountInString(text)}
}

// displayName is a file's name for a message.
func displayName(name string) string {
	if strings.Contains(name, generatedMark) {
		return "the generated " + path.Base(name)
	}
	return strings.TrimPrefix(name, foreignPrefix)
}
