package funcs

import (
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
)

func textFunctions() map[string]builtin {
	return map[string]builtin{
		"basename":    mapText(path.Base),
		"chomp":       pure(stdlib.ChompFunc),
		"dirname":     mapText(path.Dir),
		"endswith":    testText(strings.HasSuffix),
		"format":      format(),
		"formatlist":  formatList(),
		"indent":      pure(stdlib.IndentFunc, indentedSize),
		"join":        {2, many, join},
		"lower":       pure(stdlib.LowerFunc),
		"regex":       pure(stdlib.RegexFunc),
		"regexall":    pure(stdlib.RegexAllFunc, perByte(1)),
		"replace":     onText(3, replace, replacedSize),
		"split":       pure(stdlib.SplitFunc, splitSize),
		"startswith":  testText(strings.HasPrefix),
		"strcontains": testText(strings.Contains),
		"strrev":      pure(stdlib.ReverseFunc),
		"substr":      pure(stdlib.SubstrFunc),
		"title":       pure(stdlib.TitleFunc),
		"trim":        pure(stdlib.TrimFunc),
		"trimprefix":  pure(stdlib.TrimPrefixFunc),
		"trimspace":   pure(stdlib.TrimSpaceFunc),
		"trimsuffix":  pure(stdlib.TrimSuffixFunc),
		"upper":       pure(stdlib.UpperFunc),
	}
}

// patternOf returns the regular expression that replace reads between slashes.
func patternOf(search string) (string, bool) {
	if len(search) > 1 && search[0] == '/' && search[len(search)-1] == '/' {
		return search[1 : len(search)-1], true
	}
	return "", false
}

func replace(args []string) (string, error) {
	pattern, isPattern := patternOf(args[1])
	if !isPattern {
		return strings.ReplaceAll(args[0], args[1], args[2]), nil
	}
	compiled, err := regexp.Compile(pattern)
	if err != nil {
		return "", err
	}
	return compiled.ReplaceAllString(args[0], args[2]), nil
}

// format treats a pattern with only %s as the template that it is, so that an unknown result is the
// same value whichever way it is written.
func format() builtin {
	general := pure(stdlib.FormatFunc, formattedSize)
	return builtin{1, many, func(c call) (*value.Value, error) {
		pattern := c.args[0]
		pieces := strings.Split(pattern.Str(), "%s")
		if pattern.Kind() != value.String || len(pieces) != len(c.args) || strings.Count(pattern.Str(), "%") != len(c.args)-1 {
			return general.run(c)
		}
		parts := []*value.Value{value.Text(pieces[0]).Under(pattern)}
		for i, arg := range c.args[1:] {
			text, err := arg.Convert(cty.String)
			if err != nil || arg.Kind() == value.Null {
				return nil, fmt.Errorf("%%s takes a string, not %s", arg.Shape().Described())
			}
			parts = append(parts, text, value.Text(pieces[i+1]))
		}
		return c.env.Join(parts)
	}}
}

// formatList keeps the length of lists whose elements are unknown.
func formatList() builtin {
	general, each := pure(stdlib.FormatListFunc, formattedListSize), format()
	return builtin{1, many, func(c call) (*value.Value, error) {
		count, known := -1, true
		for _, arg := range c.args[1:] {
			known = known && arg.Known()
			if isUnknown(arg) && !arg.Type().IsPrimitiveType() || arg.UnorderedSet() || arg.IsSequence() && count >= 0 && count != len(arg.Items()) {
				return general.run(c)
			}
			if arg.IsSequence() {
				count = len(arg.Items())
			}
		}
		if known || count < 0 {
			return general.run(c)
		}
		items := make([]*value.Value, count)
		for i := range items {
			var err error
			items[i], err = each.run(c.row(i))
			if err != nil {
				return nil, err
			}
		}
		return value.Sequence(value.List, items).Summarizing(c.args...), nil
	}}
}

// row is the call with each list among its arguments replaced by one element.
func (c call) row(i int) call {
	args := make([]*value.Value, len(c.args))
	for j, arg := range c.args {
		args[j] = arg
		if j > 0 && arg.IsSequence() {
			args[j] = arg.Items()[i].Under(arg)
		}
	}
	c.args = args
	return c
}

func join(c call) (*value.Value, error) {
	separator, err := c.args[0].Convert(cty.String)
	if err != nil || separator.Kind() == value.Null {
		return nil, fmt.Errorf("argument 1 is the separator, and must be a string, not %s", c.args[0].Shape().Described())
	}
	parts := []*value.Value{value.Text("").Under(c.args...)}
	for _, arg := range c.args[1:] {
		list, err := listOf(arg, cty.String)
		if err != nil {
			return nil, err
		}
		if isUnknown(list) {
			return c.pending()
		}
		for _, item := range list.Items() {
			if item.Kind() == value.Null {
				return nil, errNull
			}
			if len(parts) > 1 {
				parts = append(parts, separator)
			}
			parts = append(parts, item)
		}
	}
	return c.env.Join(parts)
}
