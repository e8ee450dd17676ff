// Package code finds places in a program's source that the SDKs do not report. It reads
// TypeScript, JavaScript, Python and Go alike, as text.
package code

import (
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/iac-advisor/iac-advisor/internal/memo"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

// maxFileSize leaves out bundles and data, which hold no line that a person would edit.
const maxFileSize = 1 << 20

var extensions = []string{".ts", ".mts", ".cts", ".js", ".mjs", ".cjs", ".py", ".go", ".cs", ".fs", ".java", ".yaml", ".yml", ".json"}

// An Index holds a program's source files. It is safe for concurrent use.
type Index struct {
	tree  *source.Tree
	names []string
	files *memo.Map[string, *file]
}

// New indexes the source files among some files. The entry points are searched first.
func New(tree *source.Tree, files []string) *Index {
	return (&Index{tree: tree, files: &memo.Map[string, *file]{}}).With(files)
}

// With returns an index that has more files.
func (x *Index) With(files []string) *Index {
	names := slices.DeleteFunc(slices.Concat(x.names, files), func(name string) bool {
		return !slices.Contains(extensions, path.Ext(name)) || isLockFile(name)
	})
	slices.Sort(names)
	names = slices.Compact(names)
	slices.SortStableFunc(names, func(a, b string) int { return rank(a) - rank(b) })
	return &Index{x.tree, names, x.files}
}

func isLockFile(name string) bool {
	stem := strings.TrimSuffix(name, path.Ext(name))
	return isData(name) && (strings.HasSuffix(stem, "-lock") || strings.HasSuffix(stem, ".lock"))
}

func rank(name string) int {
	depth := strings.Count(name, "/")
	switch stem, _, _ := strings.Cut(path.Base(name), "."); {
	case isData(name):
		return 2000 + depth
	case stem == "index" || stem == "__main__" || stem == "main":
		return depth
	}
	return 1000 + depth
}

func isData(name string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, path.Ext(name))
}

type file struct {
	name, text string
	// starts are the offsets at which lines start.
	starts []int
}

func (x *Index) file(name string) *file {
	return x.files.Get(name, func() *file {
		f := &file{name: name, starts: []int{0}}
		if content, err := x.tree.Text(name); err == nil && len(content) <= maxFileSize {
			f.text = string(content)
		}
		for line := range strings.Lines(f.text) {
			f.starts = append(f.starts, f.starts[len(f.starts)-1]+len(line))
		}
		return f
	})
}

// programs yields the files that hold code.
func (x *Index) programs(yield func(*file) bool) {
	for _, name := range x.names {
		if !isData(name) && !yield(x.file(name)) {
			return
		}
	}
}

// span returns the location of the text between two offsets.
func (f *file) span(start, end int) model.Location {
	at := model.Location{File: f.name}
	at.Line, at.Column = f.position(start)
	if end > start {
		at.EndLine, at.EndColumn = f.position(end)
	}
	return at
}

func (f *file) position(offset int) (line, column int) {
	line, _ = slices.BinarySearch(f.starts[:max(len(f.starts)-1, 1)], offset+1)
	return line, utf8.RuneCountInString(f.text[f.starts[line-1]:offset]) + 1
}

// offset takes a column in UTF-16 units, as Node counts them. With none, it is that of the
// line's first word.
func (f *file) offset(line, column int) (int, bool) {
	if line < 1 || line >= len(f.starts) {
		return 0, false
	}
	start := f.starts[line-1]
	text := strings.TrimRight(f.text[start:f.starts[line]], "\r\n")
	for i, r := range text {
		column--
		if column == 0 {
			return start + i, true
		}
		if r > 0xFFFF {
			column--
		}
	}
	return start + len(text) - len(strings.TrimLeft(text, " \t")), true
}
