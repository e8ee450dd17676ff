package code

import (
	"regexp"
	"strings"
	"sync"
)

// This file tells blocks by their indentation.

var continuation = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:[)\]{}]|(?:else|elif|case|default)\b)`)
})

func (f *file) lineText(line int) string {
	return strings.TrimSpace(f.text[f.starts[line-1]:f.starts[line]])
}

func (f *file) indent(line int) int {
	text := f.text[f.starts[line-1]:f.starts[line]]
	return len(text) - len(strings.TrimLeft(text, " \t"))
}

// blockEnd returns the offset after a line and those that belong to it: its body, and its other branches.
func (f *file) blockEnd(line int) int {
	own := f.indent(line)
	return f.endOfRun(line, func(next int) bool {
		return f.indent(next) > own || f.indent(next) == own && continuation().MatchString(f.lineText(next))
	})
}

// enclosingEnd returns the offset after the block that a line is in.
func (f *file) enclosingEnd(line int) int {
	own := f.indent(line)
	return f.endOfRun(line, func(next int) bool { return f.indent(next) >= own })
}

func (f *file) endOfRun(line int, belongs func(next int) bool) int {
	for line+1 < len(f.starts) && (f.lineText(line+1) == "" || belongs(line+1)) {
		line++
	}
	return f.starts[line]
}

// headEnd returns the offset of the line end at which the head of a block, such as an if with its condition, is complete.
func (f *file) headEnd(start int) int {
	depth, last := 0, byte(0)
	for at := start; at < len(f.text); at = f.tokenEnd(at) {
		switch c := f.text[at]; {
		case c == '\n' && depth <= 0 && !strings.ContainsRune(`&|\`, rune(last)):
			return at
		case c == '(' || c == '[':
			depth++
		case c == ')' || c == ']':
			depth--
		}
		if f.text[at] > ' ' {
			last = f.text[at]
		}
	}
	return len(f.text)
}

// expressionStart returns the offset of the line that starts the Python expression which a line goes on with.
func (f *file) expressionStart(line int) int {
	own := f.indent(line)
	goesOn := func(text string) bool {
		return text == "" || text[0] == ')' || strings.HasPrefix(text, "if ") || strings.HasPrefix(text, "for ")
	}
	for line > 1 && (f.indent(line) > own || goesOn(f.lineText(line))) {
		line--
	}
	return f.starts[line-1]
}
