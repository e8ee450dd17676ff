package edit

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

type file struct {
	name    string
	content []byte
	// text is the content, decoded.
	text       string
	lineStarts []int
	newline    string
	// body is nil unless the file is HCL that parses.
	body func() *hclsyntax.Body
	// documents are those of a YAML file.
	documents func() []yamlDocument
}

// open follows links, so that a file that several folders share is edited once, and stays shared.
func (e *Editor) open(name string) *file {
	name, err := e.tree.Resolve(name)
	if err != nil {
		return nil
	}
	if _, known := e.files[name]; !known {
		e.files[name] = read(e.tree, name)
	}
	return e.files[name]
}

func read(tree *source.Tree, name string) *file {
	content, err := tree.Read(name)
	isInstalled := source.InForeignFolder(name)
	// The tree lists no chart template. What may be untracked is ignored by git, or in a submodule.
	if err != nil || isInstalled || !tree.Has(name) || tree.MayBeUntracked(name) {
		return nil
	}
	text := source.Decode(content)
	f := newFile(name, text)
	f.content = content
	isTemplate := slices.Contains([]string{".tmpl", ".gotmpl", ".tpl"}, path.Ext(name))
	if !f.isHCL() && !f.isYAML() && !isTemplate || f.isGenerated() || !bytes.Equal(source.EncodeLike(content, text), content) {
		return nil
	}
	return f
}

func newFile(name string, text []byte) *file {
	f := &file{name: name, text: string(text), lineStarts: []int{0}, newline: "\n"}
	for i, c := range text {
		if c == '\n' {
			f.lineStarts = append(f.lineStarts, i+1)
		}
	}
	if 2*strings.Count(f.text, "\r\n") >= len(f.lineStarts) {
		f.newline = "\r\n"
	}
	f.body = sync.OnceValue(func() *hclsyntax.Body { return parseHCL(text) })
	f.documents = sync.OnceValue(f.splitYAML)
	return f
}

func (f *file) isModule() bool { return slices.Contains([]string{".tf", ".tofu"}, path.Ext(f.name)) }

func (f *file) isHCL() bool {
	return f.isModule() || slices.Contains([]string{".tfvars", ".hcl"}, path.Ext(f.name))
}

func (f *file) isYAML() bool { return slices.Contains([]string{".yaml", ".yml"}, path.Ext(f.name)) }

var (
	generatedName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(^|[/._-])(generated|rendered)[/._-]|(^|/)(vendor|cdktf\.out|\.terragrunt-stack)/`)
	})
	generatedComment = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)do not (edit|modify)|@generated|(auto-?|automatically )generated (by|file|from)|` +
			`^\W*((code|this file (is|was|has been)) (auto-?|automatically )?)?generated\b|^# Source: \S+/templates/`)
	})
)

// isGenerated goes by the file's path, and by the comments that it starts with.
func (f *file) isGenerated() bool {
	for line := range strings.Lines(f.text) {
		line = strings.TrimSpace(line)
		if line != "" && line != "---" && !strings.ContainsAny(line[:1], "#/*") {
			break
		}
		if generatedComment().MatchString(line) {
			return true
		}
	}
	return generatedName().MatchString(f.name)
}

// offset returns the byte at a line and column, or the end of the line or the text if they are past it.
func (f *file) offset(line, column int) int {
	if line > len(f.lineStarts) {
		return len(f.text)
	}
	offset := f.lineStarts[line-1]
	for end := f.lineEnd(offset); column > 1 && offset < end; column-- {
		_, size := utf8.DecodeRuneInString(f.text[offset:])
		offset += size
	}
	return offset
}

func (f *file) start(at model.Location) int { return f.offset(at.Line, at.Column) }

func (f *file) position(offset int) (line, column int) {
	line, _ = slices.BinarySearch(f.lineStarts, offset+1)
	return line, 1 + utf8.RuneCountInString(f.text[f.lineStarts[line-1]:offset])
}

func (f *file) lineStart(offset int) int { return strings.LastIndexByte(f.text[:offset], '\n') + 1 }

// lineEnd returns where the line's ending starts.
func (f *file) lineEnd(offset int) int {
	line, _, _ := strings.Cut(f.text[offset:], "\n")
	return offset + len(strings.TrimSuffix(line, "\r"))
}

// indent returns the white space that the line of an offset starts with.
func (f *file) indent(offset int) string {
	return leadingSpace(f.text[f.lineStart(offset):])
}

func leadingSpace(text string) string { return text[:len(text)-len(strings.TrimLeft(text, " \t"))] }

// linesAfter inserts lines below that of an offset. A file that ends with no newline still does.
func (f *file) linesAfter(offset int, indent string, lines ...string) splice {
	return insertion(f.lineEnd(offset), f.onNewLines(indent, lines))
}

func (f *file) onNewLines(indent string, lines []string) string {
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(f.newline)
		if line != "" {
			text.WriteString(indent + line)
		}
	}
	return text.String()
}
