package funcs

import (
	"strings"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/expr"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
	"github.com/iac-advisor/iac-advisor/internal/yamldoc"
)

// These estimate the results that can be far larger than their arguments.

const (
	tooLarge = expr.MaxValueSize + 1
	// maxNesting keeps decoding, which recurses, off the end of the stack.
	maxNesting = 500
)

// perByte is for a function that may make an element of each byte of one argument.
func perByte(argument int) guard {
	return func(args []*value.Value) int { return len(args[argument].Str()) }
}

func splitSize(args []*value.Value) int { return strings.Count(args[1].Str(), args[0].Str()) }

func indentedSize(args []*value.Value) int {
	spaces, _ := args[0].AsInt()
	return value.TextSize(min(spaces, 1<<30) * (1 + strings.Count(args[1].Str(), "\n")))
}

func replacedSize(args []*value.Value) int {
	text, search, with := args[0].Str(), args[1].Str(), args[2].Str()
	matches := strings.Count(text, search)
	if _, isPattern := patternOf(search); isPattern {
		matches = len(text) + 1
	}
	return value.TextSize(matches * len(with))
}

// formattedSize counts each verb's width, and an argument for each, since %[1]s can repeat one.
func formattedSize(args []*value.Value) int {
	largest, size := 0, args[0].Size()
	for _, arg := range args[1:] {
		largest = max(largest, arg.Size())
	}
	for _, verb := range strings.Split(args[0].Str(), "%")[1:] {
		size += value.TextSize(widthOf(verb))
		if strings.Contains(verb, "[") {
			size += largest
		}
	}
	return size
}

func widthOf(verb string) int {
	widest, current := 0, 0
	for _, r := range verb {
		switch {
		case r >= '0' && r <= '9':
			current = min(current*10+int(r-'0'), 1<<30)
			widest = max(widest, current)
		case strings.ContainsRune("+-# .[]", r):
			current = 0
		default:
			return widest
		}
	}
	return widest
}

func formattedListSize(args []*value.Value) int {
	rows, each := 1, []*value.Value{args[0]}
	repeated := 0
	for _, arg := range args[1:] {
		if arg.IsSequence() {
			rows = max(rows, len(arg.Items()))
		} else {
			each = append(each, arg)
			repeated += arg.Size()
		}
	}
	return max(rows*(formattedSize(each)+repeated), formattedSize(args))
}

func jsonSize(args []*value.Value) int {
	elements, depth, quoted := 0, 0, false
	for text, i := args[0].Str(), 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == ',':
			elements++
		case c == ']' || c == '}':
			depth--
		case c == '[' || c == '{':
			elements, depth = elements+1, depth+1
			if depth > maxNesting {
				return tooLarge
			}
		}
	}
	return elements
}

// yamlSize leaves nesting and aliases to yamldoc, which has limits on both. Short text with no
// alias can reach neither.
func yamlSize(args []*value.Value) int {
	const short = 64 << 10
	text := args[0].Str()
	elements := strings.Count(text, "\n") + strings.Count(text, ",")
	mayAlias := strings.Contains(text, "&") && strings.Contains(text, "*")
	if elements > expr.MaxValueSize || len(text) < short && !mayAlias {
		return elements
	}
	if _, faults := yamldoc.Parse("", []byte(text), yamldoc.Core); len(faults) > 0 {
		return tooLarge
	}
	return elements
}

func csvSize(args []*value.Value) int {
	return strings.Count(args[0].Str(), ",") + 2*strings.Count(args[0].Str(), "\n")
}
