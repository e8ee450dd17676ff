package policies

import (
	"testing"

	"github.com/open-policy-agent/opa/v1/ast"
)

func TestEqualValuesShareATerm(t *testing.T) {
	terms := newTerms()
	value := func(first, second string) *ast.Term {
		return terms.of(object{"tags": object{"a": first, "b": second}, "zones": []any{first, second}})
	}
	one, again, swapped := value("x", "y"), value("x", "y"), value("y", "x")
	if one != again {
		t.Error("two equal objects have a term each")
	}
	if want := ast.MustParseTerm(`{"tags": {"a": "y", "b": "x"}, "zones": ["y", "x"]}`); !swapped.Equal(want) {
		t.Errorf("got %s, want %s", swapped, want)
	}
}
