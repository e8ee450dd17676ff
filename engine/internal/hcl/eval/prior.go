package eval

import (
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// withPriorValues gives ignored arguments the values that they had in the base, which are the ones
// that references to them see.
func (i *instance) withPriorValues(inputs *value.Value) *value.Value {
	if i.scope.prior == nil {
		return inputs
	}
	before := i.scope.prior[i.address]
	for _, alias := range i.aliases {
		if before == nil {
			before = i.scope.prior[alias]
		}
	}
	if before == nil {
		return inputs
	}
	for _, path := range ignoredPaths(i.block) {
		paths := []model.Path{path}
		if len(path) == 1 && path[0] == "*" {
			paths = nil
			for _, name := range inputs.Keys() {
				paths = append(paths, model.Path{name})
			}
		}
		for _, path := range paths {
			inputs = restore(inputs, path, 0, before)
		}
	}
	return inputs
}

// restore returns v, which lies at path[:depth], with the prior value at path.
func restore(v *value.Value, path model.Path, depth int, before *model.Resource) *value.Value {
	if depth == len(path) {
		return priorValue(v, path, before)
	}
	name, isName := path[depth].(string)
	switch {
	case v == nil || v.Opaque():
	case isName && v.IsMapping():
		return v.WithField(name, restore(v.Field(name), path, depth+1, before))
	case !isName && v.IsSequence():
		return v.Rebuild(func(index int, item *value.Value) *value.Value {
			if index == path[depth] {
				if restored := restore(item, path, depth+1, before); restored != nil {
					return restored
				}
			}
			return item
		})
	}
	return v
}

// priorValue returns nil if the base did not set the path. It leaves the current value where the
// base's was not kept: a secret, or part of a larger unknown.
func priorValue(current *value.Value, path model.Path, before *model.Resource) *value.Value {
	for _, secret := range before.Secrets {
		if secret.Path.Overlaps(path) {
			return current
		}
	}
	plain, set := path.In(before.Inputs)
	prior := value.FromPlain(plain)
	for _, unknown := range before.Unknown {
		switch {
		case unknown.Path.HasPrefix(path):
			prior = prior.ReplaceAt(unknown.Path[len(path):], value.FromIdentity(value.Identity{Origins: unknown.Origins, Expression: unknown.Expression}))
		case path.HasPrefix(unknown.Path):
			return current
		}
	}
	switch {
	case !set:
		return nil
	case current != nil && current.IsBlocks() && prior.IsSequence():
		return value.Blocks(prior.Items())
	}
	return prior
}
