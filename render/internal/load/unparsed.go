package load

import (
	"bytes"
	"regexp"
	"slices"
	"sync"

	"github.com/iac-advisor/iac-advisor/internal/yamldoc"
)

// A header is what the text of a document says that it is, whether or not it parses.
type header struct {
	apiVersions, kinds []string
	forProvider        bool
	line               int
}

// readHeader takes the keys at the left margin. In JSON, in a List and where the first key is
// indented by mistake, it takes them at any depth.
func readHeader(document yamldoc.Document) header {
	document.Text = yamldoc.WithoutOddSpaces(document.Text)
	h := header{line: document.Line, forProvider: holdsAny(document.Text, "\n  forProvider:", "\n    forProvider:")}
	number := document.Line - 1
	started := false
	anyDepth := false
	for line := range bytes.Lines(document.Text) {
		number++
		content := bytes.TrimSpace(line)
		if !started && len(content) > 0 && !bytes.ContainsAny(content[:1], "#/`") && !bytes.HasPrefix(content, []byte("---")) {
			started = true
			isJSON := content[0] == '{' && !holdsAction(content)
			anyDepth = isJSON || bytes.HasPrefix(content, []byte("apiVersion:")) && line[0] != 'a'
		}
		if rest, found := bytes.CutPrefix(line, []byte("apiVersion:")); found && h.apiVersions == nil {
			h.apiVersions, h.line = []string{firstWord(rest)}, number
		} else if rest, found := bytes.CutPrefix(line, []byte("kind:")); found {
			h.kinds = append(h.kinds, firstWord(rest))
		}
	}
	if anyDepth || slices.Contains(h.kinds, "List") {
		for apiVersion := range wordsAfter(document.Text, "apiVersion") {
			h.apiVersions = append(h.apiVersions, apiVersion)
		}
	}
	return h
}

var (
	blockStart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(^|\s)[|>][-+0-9]{0,2}\s*(#.*)?$`) })
	quotedText = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"[^"]*"|'[^']*'|(^|\s)#.*`) })
)

func holdsAny(text []byte, marks ...string) bool {
	return slices.ContainsFunc(marks, func(mark string) bool { return bytes.Contains(text, []byte(mark)) })
}

func holdsAction(text []byte) bool { return holdsAny(text, "{{", "{%", "<%", "%{") }

// isYtt reports whether a file is a template of ytt, which parses but lacks its values.
func isYtt(text []byte) bool { return holdsAny(text, "#@ load(", "#@ data.values", "#@overlay/") }

// isTemplate reports whether a file fails to parse because another tool has yet to expand it.
// Actions inside a block scalar are no sign of that: a Composition keeps its own template there.
func isTemplate(text []byte, faults []*yamldoc.Error) bool {
	if holdsAny(text, "{{ .Values.", "{{- if .Values.", "{{ .Release.") && !holdsAny(text, "helm.crossplane.io", "helm.m.crossplane.io") {
		return true
	}
	number := 0
	block := -1
	blockHasActions := false
	for line := range bytes.Lines(text) {
		number++
		content := bytes.TrimSpace(line)
		indent := len(line) - len(bytes.TrimLeft(line, " "))
		if block >= 0 && (indent > block || len(content) == 0) {
			blockHasActions = blockHasActions || holdsAction(content)
			continue
		}
		atFault := slices.ContainsFunc(faults, func(f *yamldoc.Error) bool { return f.Location.Line == number || f.Location.Line == number+1 })
		bare := quotedText().ReplaceAll(content, nil)
		switch {
		case block >= 0 && blockHasActions && atFault:
			// A line has slipped out of the Composition's own template.
			return false
		case holdsAction(bare), atFault && (holdsAction(content) || isBarePlaceholder(bare)):
			return true
		}
		block, blockHasActions = -1, false
		if blockStart().Match(content) {
			block = indent
		}
	}
	return false
}

// isBarePlaceholder reports whether a line has a placeholder where YAML cannot take it for text:
// alone, in brackets, or starting with a reserved character.
func isBarePlaceholder(line []byte) bool {
	at := placeholder().FindIndex(line)
	return at != nil && (at[0] == 0 || line[at[0]] == '%' || line[at[0]] == '@' || bytes.ContainsAny(line[:at[0]], "[{"))
}

// isFunctionTemplate reports whether a template is one that function-go-templating reads.
func isFunctionTemplate(text []byte, headers []header) bool {
	isComposition := func(h header) bool { return slices.Contains(h.kinds, "Composition") }
	return !slices.ContainsFunc(headers, isComposition) &&
		holdsAny(text, "gotemplating.fn.crossplane.io", "setResourceNameAnnotation", ".observed.", "getCompositeResource")
}
