package kcl

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function/code"
)

// placeholders matches a word in capitals that is alone on its line or in ${...}, as a build script or Flux replaces it.
var placeholders = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^[^\w\s#]*_*([A-Z][A-Z0-9_]{2,})[^\w\s]*$|\$\{([A-Z][A-Z0-9_]{2,})[}:=]`)
})

// placeholder returns the first such word that a source uses nowhere else, or "".
func placeholder(source string) string {
	rest := placeholders().ReplaceAllString(source, "")
	for _, match := range placeholders().FindAllStringSubmatch(source, -1) {
		if word := match[1] + match[2]; !strings.Contains(rest, word) {
			return word
		}
	}
	return ""
}

// inlineCode returns the source as a file. A line that is only a placeholder gives way to the program
// beside the Composition, which a build is taken to insert there.
func (f *Function) inlineCode() code.File {
	source := f.input.Spec.Source
	own := f.config.CodeFile("prog.k", source, model.Path{"spec", "source"})
	word := placeholder(source)
	if word == "" {
		return own
	}
	lines := strings.Split(source, "\n")
	at := slices.IndexFunc(lines, func(line string) bool {
		return strings.Contains(line, word) && placeholders().FindString(line) == line
	})
	name, program := f.programBeside()
	if at < 0 || name == "" {
		return own
	}
	inserted := code.File{Path: own.Path, Text: program, Entry: true, Start: model.Location{File: name, Line: 1, Column: 1}, Verbatim: true}
	if strings.TrimSpace(source) == lines[at] {
		return inserted
	}
	length := strings.Count(program, "\n") + 1
	lines[at] = program
	return code.File{Path: own.Path, Text: strings.Join(lines, "\n"), Entry: true, Start: own.Start, PlaceOf: func(line int) model.Location {
		switch {
		case line <= at:
			return own.Locate(line, 0)
		case line <= at+length:
			return inserted.Locate(line-at, 0)
		}
		return own.Locate(line-length+1, 0)
	}}
}

// programBeside returns no name unless one step and one program leave no doubt that they belong together.
func (f *Function) programBeside() (name, text string) {
	tree, from := f.config.Tree, f.config.Location.File
	if tree == nil {
		return "", ""
	}
	names := slices.DeleteFunc(slices.Clone(tree.Under(path.Dir(from))), func(name string) bool {
		return path.Dir(name) != path.Dir(from) || path.Ext(name) != ".k" || strings.HasSuffix(name, "_test.k")
	})
	if len(names) != 1 {
		return "", ""
	}
	// A file that cannot be read has neither text.
	composition, _ := tree.Text(from)
	program, _ := tree.Text(names[0])
	if bytes.Count(composition, []byte("krm.kcl.dev/v1")) != 1 || !bytes.Contains(program, []byte("option(")) {
		return "", ""
	}
	return names[0], string(program)
}
