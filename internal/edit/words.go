package edit

import (
	"encoding/json"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// respell looks for the word at the edit's place, and then on its line, since a place may be the value beside a misspelt key.
func (f *file) respell(edit model.Edit) []splice {
	if edit.From == "" {
		return nil
	}
	start := f.start(edit.At)
	end := f.lineEnd(start)
	if edit.At.EndLine > 0 {
		end = max(start, f.offset(edit.At.EndLine, edit.At.EndColumn))
	}
	found := f.findWord(edit.From, start, end)
	if len(found) == 0 {
		found = f.findWord(edit.From, f.lineStart(start), start)
	}
	if len(found) != 1 {
		return nil
	}
	return []splice{{found[0], found[0] + len(edit.From), edit.To}}
}

func (f *file) findWord(word string, start, end int) []int {
	var found []int
	for offset := start; offset+len(word) <= end; offset++ {
		if !strings.HasPrefix(f.text[offset:], word) {
			continue
		}
		before, _ := utf8.DecodeLastRuneInString(f.text[:offset])
		after, _ := utf8.DecodeRuneInString(f.text[offset+len(word):])
		if !isInName(before) && !isInName(after) {
			found = append(found, offset)
		}
	}
	return found
}

func isInName(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '-' }

// nameAnnotations are the ways in which a template names a resource, which it must do among its annotations.
var nameAnnotations = []string{"gotemplating.fn.crossplane.io/composition-resource-name", "setResourceNameAnnotation"}

// annotate goes by lines, because a template is not YAML until it has run.
func (f *file) annotate(edit model.Edit) []splice {
	value, err := json.Marshal(edit.Value)
	if err != nil || len(edit.Path) != 1 {
		return nil
	}
	entry := fmt.Sprintf("%s: %s", edit.Path[0], value)
	for number := edit.At.Line; number <= len(f.lineStarts); number++ {
		start := f.lineStarts[number-1]
		line := f.text[start:f.lineEnd(start)]
		if number > edit.At.Line && strings.HasPrefix(strings.TrimSpace(line), "---") {
			break
		}
		for _, name := range nameAnnotations {
			before, _, found := strings.Cut(line, name)
			switch {
			case !found:
			case strings.Trim(before, " \t{\"'") == "":
				return []splice{f.linesAfter(start, leadingSpace(line), entry)}
			case strings.Contains(before, "annotations: {"):
				brace := strings.Index(before, "annotations: {") + len("annotations: {")
				return []splice{insertion(start+brace, entry+", ")}
			}
		}
	}
	return nil
}
