package code

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/words"
)

// Call returns the places of the call at a position, and of the arguments written inside it.
func (x *Index) Call(name string, line, column int) model.Source {
	f := x.file(name)
	start, found := f.offset(line, column)
	if !found {
		return model.Source{Location: model.Location{File: name, Line: max(line, 1), Column: 1}}
	}
	return model.Source{
		Location: f.span(start, start),
		Field:    func(field model.Path) model.Location { return f.locate(f.statement(start), field) },
	}
}

// CallNaming returns the first call on a line that writes a resource's name out, or nothing.
func (x *Index) CallNaming(resource string) model.Source {
	for f := range x.programs {
		if at := f.literal(resource, 0); at.File != "" {
			return x.Call(at.File, at.Line, 0)
		}
	}
	return model.Source{}
}

// A token is a word, a string or one other character.
type token struct {
	start, end int
	// depth counts the brackets that are open around the token.
	depth int
}

// statement returns the tokens from an offset to the first line end outside all brackets.
func (f *file) statement(start int) []token {
	var tokens []token
	depth := 0
	for at := start; at < len(f.text) && depth >= 0; {
		c := f.text[at]
		end := f.tokenEnd(at)
		switch {
		case c == '\n' && depth == 0:
			return tokens
		case c == ')' || c == ']' || c == '}':
			depth--
		case c == '(' || c == '[' || c == '{':
			depth++
		case c > ' ' && !f.startsComment(at):
			tokens = append(tokens, token{at, end, depth})
		}
		at = end
	}
	return tokens
}

func (f *file) startsComment(at int) bool {
	if path.Ext(f.name) == ".py" {
		return f.text[at] == '#'
	}
	return strings.HasPrefix(f.text[at:], "//") || strings.HasPrefix(f.text[at:], "/*")
}

func (f *file) tokenEnd(at int) int {
	rest := f.text[at:]
	switch {
	case f.startsComment(at) && strings.HasPrefix(rest, "/*"):
		return at + through(rest, 2, "*/")
	case f.startsComment(at):
		return at + len(strings.TrimSuffix(rest[:through(rest, 0, "\n")], "\n"))
	case strings.HasPrefix(rest, `"""`), strings.HasPrefix(rest, "'''"):
		return at + through(rest, 3, rest[:3])
	case isQuote(rest[0]):
		return at + through(rest, 1, rest[:1])
	}
	length := 0
	for length < len(rest) && isWord(rest[length]) {
		length++
	}
	return at + max(length, 1)
}

// through returns the offset after the first closer that no backslash escapes.
func through(text string, from int, closer string) int {
	for i := from; i < len(text); i++ {
		if strings.HasPrefix(text[i:], closer) {
			return i + len(closer)
		}
		if text[i] == '\\' {
			i++
		}
	}
	return len(text)
}

func isQuote(c byte) bool { return c == '"' || c == '\'' || c == '`' }

func isWord(c byte) bool {
	return c == '_' || c >= 0x80 || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z'
}

// locate follows a field's keys through the tokens, and returns the last one that is written there.
func (f *file) locate(tokens []token, field model.Path) model.Location {
	// Python's arguments lie directly in the call, the others' in an object inside it.
	deepest := 2
	if path.Ext(f.name) == ".py" {
		deepest = 1
	}
	var at model.Location
	for _, name := range field.Names() {
		key, value := f.entry(tokens, name, deepest)
		if key < 0 {
			break
		}
		at = f.span(tokens[key].start, tokens[key].end)
		deepest = tokens[key].depth + 3
		tokens = value
	}
	return at
}

// entry finds the outermost key of a name, in any language's case, and the tokens of its value.
func (f *file) entry(tokens []token, name string, deepest int) (key int, value []token) {
	key = -1
	for i, t := range tokens {
		if t.depth > 0 && t.depth <= deepest && fold(f.text[t.start:t.end]) == fold(name) && f.isKey(t) {
			key = i
			deepest = t.depth - 1
		}
	}
	if key < 0 {
		return key, nil
	}
	end := key + 1
	for end < len(tokens) && tokens[end].depth >= tokens[key].depth &&
		(tokens[end].depth > tokens[key].depth || f.text[tokens[end].start] != ',') {
		end++
	}
	return key, tokens[key+1 : end]
}

func (f *file) isKey(t token) bool {
	before, after := strings.TrimRight(f.text[:t.start], " \t\r\n"), strings.TrimLeft(f.text[t.end:], " \t\r\n")
	switch {
	case after == "" || strings.HasSuffix(before, "."):
		return false
	case after[0] == ':' || after[0] == '=':
		return !strings.HasPrefix(after, "==") && !strings.HasPrefix(after, "=>")
	}
	// JavaScript's shorthand, as in { name, tags }.
	return t.depth > 1 && isWord(f.text[t.start]) && strings.ContainsAny(after[:1], ",}") && strings.ContainsAny(before[len(before)-1:], "{,")
}

func fold(name string) string {
	return words.Fold(strings.Trim(name, `"'`))
}

var typeEscape = regexp.MustCompile(`\bas\s+\w|<any>|@ts-(?:ignore|expect-error)`)

// Argument returns where a key is written in the object that a call has as its argument at a position,
// from 0, or nothing. checked says that TypeScript would refuse the key if the object's type lacks it.
func (x *Index) Argument(call model.Location, position int, key string) (at model.Location, checked bool) {
	f := x.file(call.File)
	start, _ := f.offset(call.Line, call.Column)
	argument := 0
	for _, t := range f.statement(start) {
		switch text := f.text[t.start:t.end]; {
		case t.depth == 1 && text == ",":
			argument++
		case t.depth == 2 && argument == position && strings.Trim(text, `"'`) == key && f.isKey(t):
			before := f.text[f.starts[max(call.Line-2, 0)]:start]
			return f.span(t.start, t.end), f.isTypeChecked(before + f.statementText(start))
		}
	}
	return model.Location{}, false
}

// inlineArguments matches a call with a name and then an object, or Python's keywords.
var inlineArguments = regexp.MustCompile(`\w\(\s*(?:f?"[^"]*"|f?'[^']*'|` + "`[^`]*`" + `|[\w.]+)\s*,\s*(?:\{|(\w+)\s*=[^=>])`)

// Omits reports whether the statement at a place writes all of a resource's arguments out, and a key is not among them.
func (x *Index) Omits(at model.Location, key string) bool {
	f := x.file(at.File)
	start, found := f.offset(at.Line, 0)
	text := f.statementText(start)
	match := inlineArguments.FindStringSubmatch(text)
	if !found || match == nil || match[1] == "args" || strings.Contains(text, "...") || strings.Contains(text, "**") {
		return false
	}
	return !slices.ContainsFunc(f.statement(start), func(t token) bool { return fold(f.text[t.start:t.end]) == fold(key) && f.isKey(t) })
}

var outputAsDependency = regexp.MustCompile(`\bdepends(?:On|_on)\s*[:=]\s*(?:\[[^\]]*?|[\w.]*?)(\w+\.(?:id|arn|urn|name))\s*[,\])}]`)

// OutputAsDependency returns a place where the option dependsOn is given a resource's id or name, or nothing.
func (x *Index) OutputAsDependency() model.Location {
	for f := range x.programs {
		if at := f.lastGroup(outputAsDependency, "depends"); at.File != "" {
			return at
		}
	}
	return model.Location{}
}

// ValueAfter returns the source of the value of a key that Argument has found, to the end of its line at most.
func (x *Index) ValueAfter(key model.Location) string {
	f := x.file(key.File)
	start, _ := f.offset(key.Line, key.Column)
	rest, _, _ := strings.Cut(f.text[min(f.tokenEnd(start), len(f.text)):], "\n")
	value, hasColon := strings.CutPrefix(strings.TrimSpace(rest), ":")
	if !hasColon {
		return ""
	}
	return strings.TrimSpace(value)
}

// Constructs reports whether the call at a place makes an instance of a class that the code does not define itself.
func (x *Index) Constructs(call model.Location, class string) bool {
	f := x.file(call.File)
	start, _ := f.offset(call.Line, call.Column)
	callee, _, _ := strings.Cut(f.statementText(start), "(")
	return strings.HasPrefix(callee, "new ") && (callee == "new "+class && !x.Mentions("class "+class+" ") || strings.HasSuffix(callee, "."+class))
}
