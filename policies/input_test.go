package policies

import (
	"strings"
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
	for _, f := range library.files {
		for line := range strings.Lines(f.text) {
			if library.owner(f.head) == nil && strings.Contains(line, "inputs") && !strings.HasPrefix(line, "#") {
				readers = append(readers, line)
			}
		}
	}
	if len(readers) != 1 || !strings.HasPrefix(readers[0], "setting(declaration,") {
		t.Errorf("only setting may read inputs, but these lines do: %q", readers)
	}
}
