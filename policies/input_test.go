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

// A built-in rule is given the inputs of resources only if it names them itself.
func TestLibrariesReadNoInputsOfResources(t *testing.T) {
	library, err := Load()
	if err != nil {
		t.Fatal(err)
	}
	var readers []string
	for _, module := range library.modules {
		for _, rule := range module.Rules {
			if library.owner(module) == nil && mentions(rule, "inputs") {
				readers = append(readers, rule.Head.Ref().String())
			}
		}
	}
	if len(readers) != 1 || readers[0] != "setting" {
		t.Errorf("inputs are read by %v, and should be only by setting, which takes a declaration", readers)
	}
}
