package helm

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// An inclusion is the lines that one action printed, matched with those of the file that they come from:
// a named template's, one that .Files gave, or a quoted text in the template itself.
type inclusion struct {
	file             *file
	printed, written []string
	// origins holds an index into written for each printed line.
	origins []int
}

// trace returns the line that holds an offset as it was written, if the action printed it from a file in the tree.
func (o *output) trace(s *span, offset, end int) (model.Location, bool) {
	o.chart.tracing.Lock()
	defer o.chart.tracing.Unlock()
	if !s.traced {
		s.included, s.traced = o.chart.include(s.mark, o.text[s.offset:end]), true
	}
	if s.included == nil {
		return model.Location{}, false
	}
	line := strings.Count(o.text[s.offset:offset], "\n")
	index := s.included.origins[line]
	written := strings.TrimRight(s.included.written[index], "\r")
	at := model.Location{File: s.included.file.source, Line: index + 1, EndLine: index + 1, EndColumn: utf8.RuneCountInString(written) + 1}
	at.Column = len(written) - len(strings.TrimLeft(written, " ")) + 1
	// A line that the file does not have came from a value, or from a further template.
	printed := s.included.printed[line]
	return at, printed != "" && (strings.Contains(written, printed) || likeness(printed, strings.TrimSpace(written)) > 0)
}

func (c *Chart) include(action *mark, text string) *inclusion {
	call := string(action.file.data[action.start:action.end])
	printsValue := action.value != nil && !strings.Contains(call, ".Files") && !strings.Contains(call, "include")
	if printsValue || !strings.Contains(text, "\n") {
		return nil
	}
	printed := trimmed(strings.Split(text, "\n"))
	if quoted := action.quotation(printed); quoted != nil {
		return quoted
	}
	var best *file
	// To have every key is not enough.
	most := len(slices.DeleteFunc(slices.Clone(printed), func(line string) bool { return line == "" }))
	for _, f := range c.allFiles() {
		if f.source == "" || !f.isData() && !f.defines() {
			continue
		}
		if score := f.resemblance(printed); score > most {
			best, most = f, score
		}
	}
	if best == nil {
		return nil
	}
	written := strings.Split(string(best.data), "\n")
	return &inclusion{file: best, printed: printed, written: written, origins: align(printed, trimmed(written))}
}

// quotation is for an action with a raw string of several lines, in which a chart keeps a function's own template.
func (m *mark) quotation(printed []string) *inclusion {
	before, rest, _ := bytes.Cut(m.file.data[m.start:], []byte("`"))
	quoted, _, _ := bytes.Cut(rest, []byte("`"))
	if m.file.source == "" || m.start+len(before) >= m.end || !bytes.Contains(quoted, []byte("\n")) {
		return nil
	}
	line, _ := position(m.file.data[:m.start+len(before)])
	origins := align(printed, trimmed(strings.Split(string(quoted), "\n")))
	for i := range origins {
		origins[i] += line - 1
	}
	return &inclusion{file: m.file, printed: printed, written: strings.Split(string(m.file.data), "\n"), origins: origins}
}

// resemblance counts two for each printed line that the file has, and one for each whose key it has.
func (f *file) resemblance(printed []string) int {
	if f.weights == nil {
		f.weights = map[string]int{}
		for _, line := range trimmed(strings.Split(string(f.data), "\n")) {
			f.weights[keyOf(line)] = max(f.weights[keyOf(line)], 1)
			f.weights[line] = 2
		}
		delete(f.weights, "")
	}
	score := 0
	for _, line := range printed {
		score += max(f.weights[line], min(f.weights[keyOf(line)], 1))
	}
	return score
}

func keyOf(line string) string {
	key, _, _ := strings.Cut(line, ": ")
	return key
}

func trimmed(lines []string) []string {
	bare := make([]string, len(lines))
	for i, line := range lines {
		bare[i] = strings.TrimSpace(line)
	}
	return bare
}
