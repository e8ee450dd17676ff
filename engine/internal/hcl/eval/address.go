package eval

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/expr"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
)

// A step of an address is a module call or a resource, such as module.net or aws_vpc.main. What
// follows a resource is one step for each attribute.
type step struct {
	name string
	key  key
}

type address []step

func (a address) String() string {
	parts := make([]string, len(a))
	for i, s := range a {
		parts[i] = s.name + s.key.String()
	}
	return strings.Join(parts, ".")
}

// parseAddress reads an address whose keys may be expressions. It returns nil for anything else.
func parseAddress(expression hclsyntax.Expression, env expr.Env) address {
	var parsed address
	names := namesOf(expression, env)
	for inResource := false; len(names) > 0; {
		if inResource {
			return append(parsed, names...)
		}
		if len(names) < 2 || names[0].name == "data" {
			return nil
		}
		parsed = append(parsed, step{names[0].name + "." + names[1].name, names[1].key})
		inResource, names = names[0].name != "module", names[2:]
	}
	return parsed
}

// namesOf returns one step for each name in a traversal.
func namesOf(expression hclsyntax.Expression, env expr.Env) address {
	switch x := expression.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return appendNames(nil, x.Traversal)
	case *hclsyntax.RelativeTraversalExpr:
		return appendNames(namesOf(x.Source, env), x.Traversal)
	case *hclsyntax.TemplateWrapExpr:
		return namesOf(x.Wrapped, env)
	case *hclsyntax.IndexExpr:
		names := namesOf(x.Collection, env)
		if len(names) == 0 || env.Budget == nil {
			return nil
		}
		names[len(names)-1].key = key{kind: unknownKey}
		if index, err := env.Eval(x.Key); err == nil {
			names[len(names)-1].key = keyOf(index)
		}
		return names
	}
	return nil
}

func appendNames(names address, traversal hcl.Traversal) address {
	for _, part := range traversal {
		switch part := part.(type) {
		case hcl.TraverseRoot:
			names = append(names, step{name: part.Name})
		case hcl.TraverseAttr:
			names = append(names, step{name: part.Name})
		case hcl.TraverseIndex:
			if index, err := value.FromCty(part.Key); err == nil && len(names) > 0 {
				names[len(names)-1].key = keyOf(index)
			}
		}
	}
	return names
}
