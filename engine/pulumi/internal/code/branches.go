package code

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

type branchPatterns struct {
	// A condition follows head and trailing, and comes before operator.
	head, trailing, operator *regexp.Regexp
	// exit skips the rest of a block.
	exit *regexp.Regexp
	// calls are by a file's extension. They capture the name of a constructor, or else of a function.
	calls                   map[string]*regexp.Regexp
	notResource, definition *regexp.Regexp
	function, object, entry *regexp.Regexp
}

var branching = sync.OnceValue(func() branchPatterns {
	calls := func(constructor string) *regexp.Regexp {
		return regexp.MustCompile(`(?m)^\s*(?://|#|\* ).*|\b(?:def|class|function|func) \w+|` + constructor + `|\b(\w+)\(`)
	}
	return branchPatterns{
		head:     regexp.MustCompile(`^[ \t]*(?:\} *)?(?:else +)?(?:if|elif|switch|match|case|for|foreach|while)[ (]`),
		trailing: regexp.MustCompile(`^(?:.*?\) |[ \t]*)(?:if|for) `),
		operator: regexp.MustCompile(`^(.*?)\s*(?:\s\?\s|&&|\.(?:forEach|map|flatMap)\()`),
		exit:     regexp.MustCompile(`(?m)\b(?:continue|return(?: (?:nil|null|None|undefined|\{\}|\[\]))?);?[ }]*\r?$`),
		calls: map[string]*regexp.Regexp{
			".py": calls(`\b([A-Z]\w*)\(`),
			".go": calls(`\bNew(\w+)\(\s*ctx\b`),
			"":    calls(`\bnew (?:\w+\.)*([A-Z]\w*)\(`),
		},
		notResource: regexp.MustCompile(`(?:Error|Exception|Exit|Args|Options|Asset|Archive|Timeouts)$|^(?:Config|StackReference|Date|Map|Set|URL|RegExp|Promise|Path|Session)$`),
		definition:  regexp.MustCompile(`^(?:\w+ )*?(?:(?:function|def|func(?: \([^)]*\))?|private|protected|public) (?:async )?(\w+)\(|const (\w+) = (?:async )?(?:\(|function\b))`),
		function:    regexp.MustCompile(`^.*(?:=> \{|\bfunction\b|\bfunc\()`),
		object:      regexp.MustCompile(`^[^=\n]*=\s*&?[\w.]*\{`),
		entry:       regexp.MustCompile(`(\w+)["']?:\s([^,\n]*)`),
	}
})

// A Line is a line of a source file.
type Line struct {
	File   string
	Number int
}

// Branches are the conditions on which a program would make further resources.
type Branches struct {
	conditions []condition
	values     []binding
}

type condition struct {
	text string
	at   model.Location
}

// BranchesBeyond returns the branches that hold a call which may make a resource, and which is on none of some lines.
func (x *Index) BranchesBeyond(reached map[Line]bool) *Branches {
	makers := x.makers()
	b := &Branches{}
	for f := range x.programs {
		for line := 1; line < len(f.starts); line++ {
			test, start, end := f.branchAt(line)
			isBeyond := func(offset int) bool {
				number, _ := f.position(start + offset)
				return !reached[Line{f.name, number}]
			}
			if slices.ContainsFunc(f.makingCalls(f.text[start:end], makers), isBeyond) {
				first := f.starts[line-1] + f.indent(line)
				b.conditions = append(b.conditions, condition{test, f.span(first, first)})
			}
		}
		b.values = append(b.values, f.valueBindings()...)
	}
	return b
}

// DecidedBy returns the first branch whose condition depends on a match of a pattern, or nothing.
func (b *Branches) DecidedBy(source *regexp.Regexp) model.Location {
	uses := follow(b.values, source)
	for _, c := range b.conditions {
		if uses(c.text) {
			return c.at
		}
	}
	return model.Location{}
}

// branchAt returns the condition on a line, and the offsets of the code that it decides. They are 0 if there is none.
func (f *file) branchAt(line int) (test string, start, end int) {
	start = f.starts[line-1]
	rest := f.text[start:]
	if f.lineText(line) == "" || f.startsComment(start+f.indent(line)) {
		return "", 0, 0
	}
	var lead string
	if path.Ext(f.name) == ".py" {
		lead = branching().trailing.FindString(rest)
	}
	if lead != "" {
		end = f.headEnd(start + len(lead))
		if test = f.text[start+len(lead) : end]; !strings.Contains(test, ":") {
			return test, f.expressionStart(line), end
		}
	}
	if branching().head.MatchString(rest) {
		test = f.text[start:f.headEnd(start)]
		end = max(f.blockEnd(line), start+len(test))
		if branching().exit.MatchString(f.text[start:end]) {
			end = max(end, f.enclosingEnd(line))
		}
		// The body may be on the same line.
		if calls := f.makingCalls(test, nil); len(calls) > 0 {
			test = test[:calls[0]]
		}
		return test, start, end
	}
	if match := branching().operator.FindStringSubmatch(rest); match != nil {
		start += len(match[0])
		return match[1], start, max(start, f.blockEnd(line))
	}
	return "", 0, 0
}

// makers returns the names of the program's functions that may make a resource.
func (x *Index) makers() map[string]bool {
	makers := map[string]bool{}
	for count := -1; count != len(makers); {
		count = len(makers)
		for f := range x.programs {
			for line := 1; line < len(f.starts); line++ {
				match := branching().definition.FindStringSubmatch(f.lineText(line))
				if match != nil && len(f.makingCalls(f.text[f.starts[line-1]:f.blockEnd(line)], makers)) > 0 {
					makers[match[1]+match[2]] = true
				}
			}
		}
	}
	return makers
}

// makingCalls returns the offsets, in some of the file's text, of the calls of constructors and of makers.
func (f *file) makingCalls(text string, makers map[string]bool) []int {
	calls := cmp.Or(branching().calls[path.Ext(f.name)], branching().calls[""])
	var offsets []int
	for _, match := range calls.FindAllStringSubmatchIndex(text, -1) {
		isResource := match[2] >= 0 && !branching().notResource.MatchString(text[match[2]:match[3]])
		if isResource || match[4] >= 0 && makers[text[match[4]:match[5]]] {
			offsets = append(offsets, match[0])
		}
	}
	return offsets
}

// valueBindings leaves out resources and functions, which soon lead to every name, and takes an object key by key.
func (f *file) valueBindings() []binding {
	var values []binding
	for _, b := range f.bindings() {
		switch {
		case branching().function.MatchString(b.value), len(f.makingCalls(b.value, nil)) > 0:
		case branching().object.MatchString(b.value):
			for _, match := range branching().entry.FindAllStringSubmatch(b.value, -1) {
				values = append(values, binding{[]string{match[1]}, match[2]})
			}
		default:
			values = append(values, b)
		}
	}
	return values
}
