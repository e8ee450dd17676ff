package static

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"text/template/parse"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function/code"
)

const (
	nameAnnotation  = "composition-resource-name"
	nameFunction    = "setResourceNameAnnotation"
	readyAnnotation = "gotemplating.fn.crossplane.io/ready"
)

var (
	separator    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^---`) })
	holdsDetails = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`kind: *["']?(CompositeConnectionDetails|Secret)\b`) })
	computesKeys = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\b(range|include|template|to\w*(Yaml|Json))\b|}}[\w.-]*["']? *:|data: *{{`)
	})
	literalKey = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([\w.-]+)["']? *:\s`) })
	// literalName matches a composition resource name that is written out.
	literalName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)` + nameAnnotation + `"?: *["']?([\w.-]+)["']? *(?:#.*)?$|` + nameFunction + ` +"([^"]+)"`)
	})
)

// A layout is what the text of the templates shows of their documents.
type layout struct {
	names []string
	// computedNames says that names lacks some.
	computedNames bool
	// keys are the words of the documents that hold connection details, and computedKeys says that
	// those may have further keys.
	keys         []string
	computedKeys bool
	// annotated are the spans of the documents that may have the ready annotation.
	annotated []model.Location
	// programs are those in KCL and Python.
	programs []*code.Program
}

func (l *layout) add(program *function.Program) {
	text := program.Text
	matches := literalName().FindAllStringSubmatch(text, -1)
	for _, match := range matches {
		l.names = append(l.names, match[1]+match[2])
	}
	if len(matches) < strings.Count(text, nameAnnotation)+strings.Count(text, nameFunction) {
		l.computedNames = true
	}
	l.addKeys(text)
	if !strings.Contains(text, readyAnnotation) {
		return
	}
	// A defined template or a string can carry the annotation into any document.
	carried := strings.Contains(text, "define ") || strings.Contains(text, `"`+readyAnnotation)
	start := 0
	for _, match := range append(separator().FindAllStringIndex(text, -1), []int{len(text)}) {
		if end := match[0]; end > start && (carried || strings.Contains(text[start:end], readyAnnotation)) {
			span := program.Locate(start)
			span.EndLine = program.Locate(end - 1).Line
			l.annotated = append(l.annotated, span)
		}
		start = match[0]
	}
}

func (l *layout) addKeys(text string) {
	for _, document := range separator().Split(text, -1) {
		if !holdsDetails().MatchString(document) {
			continue
		}
		l.computedKeys = l.computedKeys || computesKeys().MatchString(document)
		for _, match := range literalKey().FindAllStringSubmatch(document, -1) {
			if !slices.Contains([]string{"apiVersion", "kind", "metadata", "annotations", "data", "stringData"}, match[1]) {
				l.keys = append(l.keys, match[1])
			}
		}
	}
}

// ConnectionKeys lists the keys that the templates may give the XR's connection secret, and says
// whether that is all of them.
func (s *Reads) ConnectionKeys() (keys []string, complete bool) {
	return s.layout.keys, !s.layout.computedKeys && !s.Opaque && len(s.layout.programs) == 0
}

// MayAnnotate reports whether the template's document at a place can have the ready annotation.
func (s *Reads) MayAnnotate(at model.Location) bool {
	if slices.ContainsFunc(s.layout.programs, func(p *code.Program) bool { return p.MayMarkReady(at) }) {
		return true
	}
	return slices.ContainsFunc(s.layout.annotated, func(span model.Location) bool {
		// A document that runs on into the next file ends on a line that says nothing here.
		return span.File == at.File && span.Line <= at.Line && (at.Line <= span.EndLine || span.EndLine < span.Line)
	})
}

// Language returns kcl or python for a place in such code, and else "".
func (s *Reads) Language(at model.Location) string {
	for _, program := range s.layout.programs {
		if program.Holds(at) {
			return program.Language
		}
	}
	return ""
}

// Names lists the composition resource names in the templates, and says whether that is all of them.
func (s *Reads) Names() (names []string, complete bool) {
	return s.layout.names, !s.layout.computedNames && !s.Opaque
}

// composes reports whether a part of a template holds a resource of its own.
func composes(list *parse.ListNode) bool {
	text := list.String()
	return strings.Contains(text, "apiVersion:") && (strings.Contains(text, nameAnnotation) || strings.Contains(text, nameFunction))
}
