package probe

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/internal/tfplugin/planner"
)

// A value is what a field is set to on one side of a change.
type value int

const (
	first value = iota
	second
	unset
	unknown
)

// A change takes fields from one value to another.
type change struct{ from, to value }

// An outcome is what a change to a field does. The zero value means that the provider refused to plan it.
type outcome int

const (
	updates outcome = iota + 1
	replaces
)

// A subject is the resource type that is being probed.
type subject struct {
	provider   *Provider
	name       string
	block      *tfjson.SchemaBlock
	attributes map[string]*tfjson.SchemaAttribute
	// base holds what every configuration needs for the provider to plan it.
	base pairs
	// samples replace the made-up values of some fields.
	samples pairs
	// hung says that a plan waited for the cloud, after which no other is asked for.
	hung bool
	// enums gives the values that a field accepts, if they are known.
	enums func(field string) []string
}

// useEnums makes each field with an enum take values that the provider accepts.
func (s *subject) useEnums() {
	s.samples = pairs{}
	for field, attribute := range s.attributes {
		_, isBase := s.base[field]
		values := s.enums(field)
		if isBase || len(values) == 0 || !holdsText(attribute.AttributeType) {
			continue
		}
		s.samples[field] = [2]cty.Value{asField(attribute, values[0]), asField(attribute, values[min(1, len(values)-1)])}
	}
}

func holdsText(of cty.Type) bool {
	return of == cty.String || of.Equals(cty.List(cty.String)) || of.Equals(cty.Set(cty.String))
}

// asField returns text as the value of an attribute that holdsText.
func asField(attribute *tfjson.SchemaAttribute, text string) cty.Value {
	switch value := cty.StringVal(text); {
	case attribute.AttributeType.IsListType():
		return cty.ListVal([]cty.Value{value})
	case attribute.AttributeType.IsSetType():
		return cty.SetVal([]cty.Value{value})
	default:
		return value
	}
}

func (s *subject) sample(field string, v value) cty.Value {
	for _, known := range []pairs{s.base, s.samples} {
		if pair, ok := known[field]; ok {
			return pair[v]
		}
	}
	return planner.Sample(field, s.attributes[field].AttributeType, int(v))
}

// configure returns the smallest configuration that has the settings.
func (s *subject) configure(set settings) cty.Value { return s.configureBlock(s.block, "", set) }

func (s *subject) settings(fields []string, v value) settings {
	set := s.base.settings()
	for _, field := range fields {
		switch v {
		case first, second:
			set[field] = s.sample(field, v)
		case unknown:
			set[field] = cty.UnknownVal(s.attributes[field].AttributeType)
		case unset:
		}
	}
	return set
}

func (s *subject) config(fields []string, v value) cty.Value {
	return s.configure(s.settings(fields, v))
}

func (s *subject) create(ctx context.Context, config cty.Value) (plan, error) {
	return s.update(ctx, cty.NullVal(config.Type()), config)
}

// A plan is the provider's answer to one change.
type plan struct {
	state cty.Value
	// replaces are the fields that force a replacement.
	replaces []string
	legacy   bool
}

func (s *subject) update(ctx context.Context, prior, config cty.Value) (plan, error) {
	if s.hung {
		return plan{}, planner.ErrHung
	}
	planned, err := s.provider.Plan(ctx, s.name, prior, config)
	s.hung = errors.Is(err, planner.ErrHung)
	result := plan{state: planned.State, legacy: planned.Legacy}
	for _, path := range planned.Replaces {
		result.replaces = append(result.replaces, strings.Join(path, "."))
	}
	return result, err
}

// change creates a resource with the fields at one value, and plans them at the other.
func (s *subject) change(ctx context.Context, fields []string, c change) (prior cty.Value, changed plan, err error) {
	created, err := s.create(ctx, s.config(fields, c.from))
	if err != nil {
		return cty.NilVal, plan{}, err
	}
	prior = planner.Applied(created.state)
	changed, err = s.update(ctx, prior, s.config(fields, c.to))
	return prior, changed, err
}

// try finds what a change does to each field. One plan answers for all of them, since it names each
// path that forces a replacement; the fields are split only where it is refused, or names a whole block.
func (s *subject) try(ctx context.Context, fields []string, c change) map[string]outcome {
	outcomes := map[string]outcome{}
	if len(fields) == 0 || ctx.Err() != nil {
		return outcomes
	}
	_, changed, err := s.change(ctx, fields, c)
	if err != nil {
		if half := len(fields) / 2; half > 0 {
			outcomes = s.try(ctx, fields[:half], c)
			maps.Copy(outcomes, s.try(ctx, fields[half:], c))
		}
		return outcomes
	}
	for _, field := range fields {
		named := slices.ContainsFunc(changed.replaces, func(path string) bool { return path == field || under(path, field) })
		blockNamed := slices.ContainsFunc(changed.replaces, func(path string) bool { return under(field, path) })
		switch {
		case !named && !blockNamed:
			outcomes[field] = updates
		case named || len(fields) == 1 || c != change{first, second}:
			outcomes[field] = replaces
		default:
			maps.Copy(outcomes, s.try(ctx, []string{field}, c))
		}
	}
	return outcomes
}

func under(path, ancestor string) bool { return strings.HasPrefix(path, ancestor+".") }
