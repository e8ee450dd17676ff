package gotemplating

import (
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

// measuredName is a function that the program calls before it prints.
const measuredName = "_measured"

// Mutates reports whether a template function changes its first argument.
func Mutates(name string) bool {
	return slices.Contains([]string{"set", "unset", "merge", "mergeOverwrite", "mustMerge", "mustMergeOverwrite"}, name)
}

// builds reports whether a function only holds its arguments, without reading into them.
func builds(name string) bool {
	return slices.Contains([]string{
		"dict", "list", "tuple", "set", "unset", "append", "mustAppend", "push", "mustPush", "prepend", "mustPrepend", "concat",
	}, name)
}

// cheap reports whether a function only picks among its arguments, or keeps to the budget itself.
func cheap(name string) bool {
	return strings.HasPrefix(name, "get") || slices.Contains([]string{
		"default", "empty", "coalesce", "ternary", "hasKey", "dig", "first", "last", "kindIs", "typeIs", "include", "fail", measuredName,
	}, name)
}

// guarded wraps a function so that its arguments and result count against the budget, and a call
// that would make too much is refused before it starts.
func (m *machine) guarded(name string, implementation any) any {
	call := reflect.ValueOf(implementation)
	signature, invoke := call.Type(), call.Call
	if signature.IsVariadic() {
		invoke = call.CallSlice
	}
	builder := builds(name)
	return reflect.MakeFunc(signature, func(arguments []reflect.Value) []reflect.Value {
		values := make([]any, len(arguments))
		for i, argument := range arguments {
			values[i] = argument.Interface()
		}
		m.admit(name, builder, values)
		results := invoke(arguments)
		switch {
		case name == "set":
			// Only through the new value can the object have come to hold itself.
			m.charge(values[2])
		case !builder:
			m.charge(results[0].Interface())
		}
		return results
	}).Interface()
}

func (m *machine) admit(name string, builder bool, arguments []any) {
	var err error
	switch {
	case m.budget.late():
		err = errTime
	case builder:
		err = m.budget.hold(arguments)
	case growth(name, arguments, m.charge(arguments)) > maxValue:
		err = errTooLong
	default:
		err = m.budget.rehearseSearch(name, arguments)
	}
	if err != nil {
		panic(err)
	}
}

// charge panics past a limit: text/template turns that into the call's error, whatever the
// function's signature.
func (m *machine) charge(value any) int {
	size, err := measure(value)
	if err == nil {
		err = m.budget.spend(size)
	}
	if err != nil {
		panic(err)
	}
	return size
}

func (m *machine) measured(value reflect.Value) reflect.Value {
	if value.IsValid() {
		m.charge(value.Interface())
	}
	return value
}

// growth bounds the result or the work of the functions for which that can be far more than their
// arguments, which measure size in all. It counts in floats, which do not overflow.
func growth(name string, arguments []any, size int) float64 {
	number := func(i int) float64 { whole, _ := arguments[i].(int); return float64(whole) }
	text := func(i int) string { typed, _ := arguments[i].(string); return typed }
	length := func(i int) float64 { return float64(len(text(i))) }
	items := float64(size / valueSize)
	switch name {
	case "repeat":
		return number(0) * length(1)
	case "indent", "nindent":
		return number(0) * float64(strings.Count(text(1), "\n")+1)
	case "randAlpha", "randAlphaNum", "randAscii", "randNumeric", "randBytes":
		return number(0) * valueSize
	case "until":
		return math.Abs(number(0)) * valueSize
	case "untilStep":
		return sequenceSize(number(0), number(1), number(2))
	case "seq":
		return seqSize(arguments[0])
	case "replace":
		return float64(strings.Count(text(2), text(0))) * length(1)
	case "regexReplaceAll", "regexReplaceAllLiteral", "mustRegexReplaceAll", "mustRegexReplaceAllLiteral":
		return (length(1) + 1) * length(2) / 8
	case "wrapWith":
		return length(2) / max(number(0), 1) * length(1)
	case "split", "splitList":
		return float64(strings.Count(text(1), text(0))) * valueSize
	case "splitn":
		return float64(strings.Count(text(2), text(0))) * valueSize
	case "join":
		return items * length(0)
	case "uniq", "mustUniq":
		return items * items / 16
	case "without", "mustWithout":
		omitted, _ := arguments[1].([]any)
		return items * float64(len(omitted)) / 16
	case "printf":
		return formatSize(text(0), arguments[1])
	}
	return 0
}

func sequenceSize(start, stop, step float64) float64 {
	if math.Abs(stop)+math.Abs(step) >= math.MaxInt64 {
		// The counter would wrap around, and never reach the end.
		return math.Inf(1)
	}
	return math.Abs(stop-start) / max(math.Abs(step), 1) * valueSize
}

func seqSize(argument any) float64 {
	switch bounds, _ := argument.([]int); len(bounds) {
	case 1:
		return sequenceSize(1, float64(bounds[0]), 1)
	case 2:
		return sequenceSize(float64(bounds[0]), float64(bounds[1]), 1)
	case 3:
		return sequenceSize(float64(bounds[0]), float64(bounds[2]), float64(bounds[1]))
	}
	return 0
}

func formatSize(format string, arguments any) float64 {
	size, _ := measure(arguments)
	// A width applies to each item of a list.
	padding := function.FormatSize(format, 0) - len(format)
	if !strings.Contains(format, "[") {
		return float64(padding) * float64(size/valueSize)
	}
	return float64(function.FormatSize(format, size)) + float64(padding)*float64(size/valueSize)
}
