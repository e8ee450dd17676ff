package policies

import (
	"encoding/json"
	"hash/maphash"
	"slices"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// terms turns Go values into OPA's. It shares the terms of equal strings, lists and objects, since
// a large graph repeats few of them very often.
type terms struct {
	strings map[string]*ast.Term
	// encoded holds the terms of values that went through JSON, by that JSON.
	encoded map[string]*ast.Term
	// lists and objects go by a hash of their members' pointers, which equal members share.
	lists, objects map[uint64]*ast.Term
	addresses      map[*model.AddressList]*ast.Term
	providers      map[model.Provider]*ast.Term
	seed           maphash.Seed
}

type object = map[string]any

func newTerms() *terms {
	return &terms{
		strings: map[string]*ast.Term{}, encoded: map[string]*ast.Term{}, addresses: map[*model.AddressList]*ast.Term{},
		lists: map[uint64]*ast.Term{}, objects: map[uint64]*ast.Term{}, providers: map[model.Provider]*ast.Term{}, seed: maphash.MakeSeed(),
	}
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
	case *model.AddressList:
		if t.addresses[value] == nil {
			t.addresses[value] = t.of(value.Addresses)
		}
		return t.addresses[value]
	case model.Provider:
		if t.providers[value] == nil {
			t.providers[value] = t.throughJSON(value)
		}
		return t.providers[value]
	case []any:
		return listOf(t, value, func(item any) any { return item })
	case object:
		return t.object(value)
	}
	return t.throughJSON(value)
}

func (t *terms) object(fields object) *ast.Term {
	if len(fields) == 0 {
		return ast.InternedEmptyObject
	}
	items := make([][2]*ast.Term, 0, len(fields))
	var hash uint64
	for key, field := range fields {
		item := ast.Item(t.text(key), t.of(field))
		items = append(items, item)
		hash += maphash.Comparable(t.seed, item)
	}
	if known := t.objects[hash]; known != nil {
		has := known.Value.(ast.Object)
		if has.Len() == len(items) && !slices.ContainsFunc(items, func(item [2]*ast.Term) bool { return has.Get(item[0]) != item[1] }) {
			return known
		}
	}
	t.objects[hash] = ast.ObjectTerm(items...)
	return t.objects[hash]
}

func (t *terms) list(items []*ast.Term) *ast.Term {
	var hash uint64
	for _, item := range items {
		hash = 31*hash + maphash.Comparable(t.seed, item)
	}
	if known := t.lists[hash]; known != nil {
		has := known.Value.(*ast.Array)
		same := has.Len() == len(items)
		for i := 0; same && i < len(items); i++ {
			same = has.Elem(i) == items[i]
		}
		if same {
			return known
		}
	}
	t.lists[hash] = ast.ArrayTerm(items...)
	return t.lists[hash]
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
	return t.list(list)
}
