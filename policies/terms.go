package policies

import (
	"encoding/json"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// terms turns Go values into OPA's. It shares the term for each string, since a large graph
// repeats few keys and types very often.
type terms struct {
	strings map[string]*ast.Term
	// encoded holds the terms of values that went through JSON, by that JSON.
	encoded map[string]*ast.Term
}

type object = map[string]any

func newTerms() *terms {
	return &terms{strings: map[string]*ast.Term{}, encoded: map[string]*ast.Term{}}
}

func (t *terms) of(value any) *ast.Term {
	switch value := value.(type) {
	case nil:
		return ast.InternedNullTerm
	case *ast.Term:
		return value
	case string:
		return t.text(value)
	case model.Path:
		return t.text(value.String())
	case bool:
		return ast.InternedTerm(value)
	case int:
		return ast.InternedTerm(value)
	case int64:
		return ast.InternedTerm(int(value))
	case json.Number:
		return ast.NumberTerm(value)
	case []string:
		return listOf(t, value, func(item string) any { return item })
	case []any:
		return listOf(t, value, func(item any) any { return item })
	case object:
		if len(value) == 0 {
			return ast.InternedEmptyObject
		}
		items := make([][2]*ast.Term, 0, len(value))
		for key, item := range value {
			items = append(items, ast.Item(t.text(key), t.of(item)))
		}
		return ast.ObjectTerm(items...)
	}
	return t.throughJSON(value)
}

func (t *terms) text(value string) *ast.Term {
	term := t.strings[value]
	if term == nil {
		term = ast.StringTerm(value)
		t.strings[value] = term
	}
	return term
}

// throughJSON gives null for what JSON cannot hold, such as an infinite number.
func (t *terms) throughJSON(value any) *ast.Term {
	text, _ := json.Marshal(value)
	term := t.encoded[string(text)]
	if term == nil {
		var plain any
		_ = json.Unmarshal(text, &plain)
		if number, ok := plain.(float64); ok {
			term = ast.FloatNumberTerm(number)
		} else {
			term = t.of(plain)
		}
		t.encoded[string(text)] = term
	}
	return term
}

func listOf[T any](t *terms, items []T, convert func(T) any) *ast.Term {
	if len(items) == 0 {
		return ast.InternedEmptyArray
	}
	list := make([]*ast.Term, len(items))
	for i, item := range items {
		list[i] = t.of(convert(item))
	}
	return ast.ArrayTerm(list...)
}
