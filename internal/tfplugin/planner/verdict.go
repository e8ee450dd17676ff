package planner

import (
	"context"
	"fmt"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// An Edit takes a resource from some inputs to others. Both are as conform takes them.
type Edit struct {
	Type          string
	Before, After any
	// Recorded says that Before is a real state. Otherwise the provider makes one of it.
	Recorded bool
}

// A Verdict is the provider's plan for an edit.
type Verdict struct {
	// Replaces are the fields that force a replacement, without indexes and keys.
	Replaces []model.Path
	// Legacy is set by providers built with SDKv2.
	Legacy bool

	// created is the prior state, with unknown values for what only an apply would have given.
	created, prior, planned cty.Value
}

// Judge asks for the plan of an edit.
func (p *Provider) Judge(ctx context.Context, edit Edit) (*Verdict, error) {
	schema := p.Schema.ResourceSchemas[edit.Type]
	if schema == nil {
		return nil, fmt.Errorf("it has no resource type %s", edit.Type)
	}
	before, err := conform(schema.Block, edit.Before)
	if err != nil {
		return nil, err
	}
	after, err := conform(schema.Block, edit.After)
	if err != nil {
		return nil, err
	}
	v := &Verdict{created: before}
	if !edit.Recorded {
		created, err := p.Plan(ctx, edit.Type, cty.NullVal(before.Type()), before)
		if err != nil {
			return nil, err
		}
		v.created = created.State
	}
	v.prior = Applied(v.created)
	plan, err := p.Plan(ctx, edit.Type, v.prior, after)
	if err != nil {
		return nil, err
	}
	v.planned, v.Legacy = plan.State, plan.Legacy
	for _, names := range plan.Replaces {
		var path model.Path
		for _, name := range names {
			path = append(path, name)
		}
		if len(path) == 0 || v.Keeps(path) {
			continue
		}
		// For what is left to the provider, the made-up account and state differ from the real ones.
		attribute := schema.Block.Attributes[names[0]]
		isComputed := attribute != nil && attribute.Computed || v.FillsIn(path)
		if !isComputed || !isEmpty(nearest(after, path)) {
			v.Replaces = append(v.Replaces, path)
		}
	}
	return v, nil
}

// Keeps reports whether the plan leaves the value at a path as it is. In a set, that is all of the set.
func (v *Verdict) Keeps(path model.Path) bool {
	prior, planned := v.prior, v.planned
	for _, step := range path {
		before, had := descend(prior, step)
		after, has := descend(planned, step)
		if !had || !has {
			break
		}
		prior, planned = before, after
	}
	return prior.RawEquals(planned)
}

// FillsIn reports whether the real state has a value at a path that the made-up one lacks.
func (v *Verdict) FillsIn(path model.Path) bool { return !nearest(v.created, path).IsKnown() }

// nearest follows a path as far as a value goes.
func nearest(value cty.Value, path model.Path) cty.Value {
	for _, step := range path {
		inner, has := descend(value, step)
		if !has {
			break
		}
		value = inner
	}
	return value
}

func isEmpty(value cty.Value) bool {
	return value.IsNull() || value.IsKnown() && value.Type().IsCollectionType() && value.LengthInt() == 0
}

// Forces reports whether a change at a path is among those that force a replacement.
func (v *Verdict) Forces(path model.Path) bool {
	return slices.ContainsFunc(v.Replaces, func(field model.Path) bool { return Overlap(field, path) })
}

// Overlap reports whether a field of Replaces lies on a path, or under it.
func Overlap(field, path model.Path) bool {
	return path.Keys().HasPrefix(field) || field.HasPrefix(path.Keys())
}

// descend takes one step into a value. A block that occurs once may have an index in the path or not.
func descend(value cty.Value, step any) (cty.Value, bool) {
	if !exists(value) {
		return cty.NilVal, false
	}
	of := value.Type()
	index, isIndex := step.(int)
	name, _ := step.(string)
	switch {
	case of.IsObjectType() && isIndex:
		return value, true
	case of.IsObjectType() && of.HasAttribute(name):
		return value.GetAttr(name), true
	case of.IsMapType() && value.HasIndex(cty.StringVal(name)).True():
		return value.Index(cty.StringVal(name)), true
	case of.IsListType() && isIndex && index < value.LengthInt():
		return value.AsValueSlice()[index], true
	case of.IsListType() && !isIndex && value.LengthInt() == 1:
		return descend(value.AsValueSlice()[0], step)
	}
	return cty.NilVal, false
}
