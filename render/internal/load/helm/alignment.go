package helm

import (
	"strings"
	"sync"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

// maxAlignment bounds the table that aligns two texts, in pairs of lines.
const maxAlignment = 16 << 20

// An alignment tells which line of a template wrote each line of one rendered document.
type alignment struct {
	rendered []string
	// solve returns the template's lines, and for each rendered line the index of one of them.
	solve func() ([]string, []int)
}

// Align returns a function that turns places in a document that was rendered elsewhere into places in its template.
func Align(tree *source.Tree, template string, document []byte) func(model.Location) model.Location {
	a := &alignment{rendered: strings.Split(string(document), "\n")}
	a.solve = sync.OnceValues(func() ([]string, []int) {
		text, _ := tree.Text(template)
		lines := strings.Split(string(text), "\n")
		return lines, align(a.rendered, lines)
	})
	return a.move
}

// move keeps a place's columns only as far as the two lines read the same.
func (a *alignment) move(at model.Location) model.Location {
	template, origins := a.solve()
	index := min(max(at.Line, 1), len(origins)) - 1
	rendered, written := a.rendered[index], template[origins[index]]
	moved := model.Location{File: at.File, Line: origins[index] + 1, Column: at.Column}
	switch before := string([]rune(rendered)[:min(max(at.Column-1, 0), len([]rune(rendered)))]); {
	case rendered == written && at.EndLine == at.Line:
		moved.EndLine, moved.EndColumn = moved.Line, at.EndColumn
	case !strings.HasPrefix(written, before):
		moved.Column = len(written) - len(strings.TrimLeft(written, " ")) + 1
	}
	return moved
}

// align finds the heaviest common subsequence of the lines. A rendered line that is not in it
// came from an action, and goes to the first one after the last line that matched.
func align(rendered, template []string) []int {
	origins := make([]int, len(rendered))
	width := len(template) + 1
	if (len(rendered)+1)*width > maxAlignment {
		return origins
	}
	best := make([]int32, (len(rendered)+1)*width)
	for i := len(rendered) - 1; i >= 0; i-- {
		for j := len(template) - 1; j >= 0; j-- {
			best[i*width+j] = max(best[(i+1)*width+j], best[i*width+j+1], best[(i+1)*width+j+1]+likeness(rendered[i], template[j]))
		}
	}
	next := 0
	for i := range rendered {
		j := next
		for j < len(template) && !matched(best, width, i, j, likeness(rendered[i], template[j])) && best[i*width+j] == best[i*width+j+1] {
			j++
		}
		if j < len(template) && matched(best, width, i, j, likeness(rendered[i], template[j])) {
			origins[i] = j
			next = j + 1
		} else {
			origins[i] = unmatchedOrigin(rendered[i], template, next)
		}
	}
	return origins
}

func matched(best []int32, width, i, j int, weight int32) bool {
	return weight > 0 && best[i*width+j] == best[(i+1)*width+j+1]+weight
}

// likeness is highest for the same text, and lower for the same text up to an action.
func likeness(rendered, written string) int32 {
	literal, _, hasAction := strings.Cut(written, "{{")
	switch {
	case strings.Trim(written, " -\r") == "":
		return 0
	case strings.TrimRight(rendered, "\r") == strings.TrimRight(written, "\r"):
		return 3
	case hasAction && strings.Trim(literal, " -\r") != "" && strings.HasPrefix(rendered, literal):
		return 2
	}
	return 0
}

// unmatchedOrigin prefers an earlier line that reads alike, since a range repeats its lines.
func unmatchedOrigin(rendered string, template []string, next int) int {
	for j := next - 1; j >= 0; j-- {
		if likeness(rendered, template[j]) > 0 {
			return j
		}
	}
	for j := next; j < len(template) && strings.HasPrefix(strings.TrimSpace(template[j]), "{{"); j++ {
		action := strings.TrimLeft(template[j], " {-")
		if !strings.HasPrefix(action, "if ") && !strings.HasPrefix(action, "with ") && !strings.HasPrefix(action, "end") {
			return j
		}
	}
	return max(next-1, 0)
}
