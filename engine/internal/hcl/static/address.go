package static

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
)

// An address leads through calls to a module or a resource, as moved, removed and import blocks write it.
type address []step

// A step is a block's address in its module, such as module.app or aws_vpc.main, and perhaps a key.
type step struct {
	name string
	// key is cty.NilVal if there is none, and unknown if it is computed.
	key cty.Value
}

func (s step) hasKey() bool { return s.key != cty.NilVal }

func (s step) isComputed() bool { return s.hasKey() && !s.key.IsKnown() }

// call returns the name of the module call that the step is, or "".
func (s step) call() string {
	if name, isCall := strings.CutPrefix(s.name, "module."); isCall {
		return name
	}
	return ""
}

func (s step) String() string {
	switch {
	case !s.hasKey():
		return s.name
	case s.isComputed():
		return s.name + "[...]"
	case isNumber(s.key):
		return s.name + "[" + s.key.AsBigFloat().Text('g', 20) + "]"
	}
	return s.name + "[" + config.QuoteKey(s.key.AsString()) + "]"
}

func (a address) String() string {
	parts := make([]string, len(a))
	for i, s := range a {
		parts[i] = s.String()
	}
	return strings.Join(parts, ".")
}

func (a address) last() step { return a[len(a)-1] }

func (a address) isModule() bool { return a.last().call() != "" }

func (a address) hasMode(mode string) bool { return strings.HasPrefix(a.last().name, mode+".") }

func (a address) isComputed() bool { return slices.ContainsFunc(a, step.isComputed) }

// parseAddress returns nil if an expression is no address. It also returns the expressions of computed keys.
func parseAddress(x hclsyntax.Expression) (address, []hclsyntax.Expression) {
	t, computed := flatten(unwrapped(x))
	var parsed address
	for len(t) > 0 {
		if len(parsed) > 0 && !parsed.isModule() {
			return nil, nil
		}
		first := nameAt(t, 0)
		if first == "" {
			return nil, nil
		}
		name, steps := resourceIn(append(hcl.Traversal{hcl.TraverseRoot{Name: first}}, t[1:min(3, len(t))]...))
		if name == "" {
			return nil, nil
		}
		next := step{name: name}
		t = t[steps:]
		if len(t) > 0 && nameAt(t, 0) == "" {
			index, isIndex := t[0].(hcl.TraverseIndex)
			if !isIndex || index.Key.IsKnown() && !isNumber(index.Key) && index.Key.Type() != cty.String {
				return nil, nil
			}
			next.key, t = index.Key, t[1:]
		}
		parsed = append(parsed, next)
	}
	return parsed, computed
}

// flatten returns the steps of a reference, with an unknown for each computed key, or nil.
func flatten(x hclsyntax.Expression) (hcl.Traversal, []hclsyntax.Expression) {
	switch x := x.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return x.Traversal, nil
	case *hclsyntax.RelativeTraversalExpr:
		if t, computed := flatten(x.Source); t != nil {
			return slices.Concat(t, x.Traversal), computed
		}
	case *hclsyntax.IndexExpr:
		if t, computed := flatten(x.Collection); t != nil {
			return append(slices.Clip(t), hcl.TraverseIndex{Key: cty.DynamicVal}), append(computed, x.Key)
		}
	}
	return nil, nil
}

// blockOf returns the block that a step names here, or nil.
func (p *place) blockOf(s step) *config.Block {
	if name := s.call(); name != "" {
		return p.Calls.Get(name)
	}
	if resource := p.Resources.Get(s.name); resource != nil {
		return resource.Block
	}
	return nil
}

// hasStep reports whether the instance that a step names is known to exist, if the module does.
func (p *place) hasStep(s step) bool {
	block := p.blockOf(s)
	switch {
	case block == nil:
		return false
	case !s.hasKey():
		return repetitionOf(block) == "" && (neverEmpty(block) || p.Instances[s.name])
	case p.Instances[s.String()]:
		return true
	case isNumber(s.key):
		index, _ := s.key.AsBigFloat().Int64()
		return index < literalCount(block)
	}
	return slices.Contains(literalKeys(block), s.key.AsString())
}
