package probe

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/internal/tfplugin/planner"
	"github.com/iac-advisor/iac-advisor/schemas/catalog/internal/record"
)

// A plan takes time in proportion to the type's attributes, and a few types have many thousands.
// Of a large type only the shallowest fields are probed, as many as the budget allows.
const (
	largeType = 1000
	budget    = 80_000
)

// fromProvider are the fields whose defaults are the provider's settings, and so no facts of a type.
var fromProvider = []string{"project", "region", "zone", "location"}

// Replacement returns the facts about what forces a type's replacement.
func (p *Provider) Replacement(ctx context.Context, resourceType string) (record.Replacement, error) {
	s := p.subject(resourceType)
	created, err := s.smallest(ctx)
	if err != nil {
		s.useEnums()
		created, err = s.smallest(ctx)
	}
	if err != nil {
		return record.Replacement{}, fmt.Errorf("planning the smallest %s: %w", resourceType, err)
	}
	facts := record.Replacement{Probed: true, Legacy: created.legacy, Defaults: map[string]any{}}
	fields := s.fields()
	changed := s.try(ctx, fields, change{first, second})
	reverted := s.try(ctx, fields, change{second, first})
	deferred := s.try(ctx, fields, change{first, unknown})
	added := s.try(ctx, fields, change{unset, first})
	removed := s.try(ctx, fields, change{first, unset})
	for _, field := range fields {
		outcomes := []outcome{changed[field], reverted[field], deferred[field], added[field], removed[field]}
		sometimes := slices.Contains(outcomes, replaces)
		switch {
		// The provider does not say which of the nested attributes forced it.
		case sometimes && s.attributes[field].AttributeNestedType == nil && s.alwaysReplaces(ctx, field, changed[field] == replaces && reverted[field] == replaces):
			facts.ForceNew = append(facts.ForceNew, field)
			s.noteUnset(ctx, &facts, field, added[field] == replaces && removed[field] == replaces)
		case sometimes || slices.Max(outcomes) == 0:
			facts.MayForceNew = append(facts.MayForceNew, field)
			fallthrough
		default:
			s.noteUpdatable(&facts, field, created.state)
		}
	}
	return facts, ctx.Err()
}

// smallest plans the type with nothing optional set, as a new resource and as an unchanged one.
func (s *subject) smallest(ctx context.Context) (plan, error) {
	config := s.config(nil, unset)
	created, err := s.create(ctx, config)
	if err == nil {
		_, err = s.update(ctx, planner.Applied(created.state), config)
	}
	return created, err
}

// alwaysReplaces changes a field alone, since the other fields may have caused or hidden its effect.
// together says that it forced a replacement in both directions when all of them changed.
func (s *subject) alwaysReplaces(ctx context.Context, field string, together bool) bool {
	alone := func(c change) outcome { return s.try(ctx, []string{field}, c)[field] }
	if together {
		return alone(change{first, second}) != updates
	}
	return alone(change{first, second}) == replaces && alone(change{second, first}) == replaces
}

// noteUnset records what becomes of a force-new field that is not set.
func (s *subject) noteUnset(ctx context.Context, facts *record.Replacement, field string, presenceReplaces bool) {
	attribute := s.attributes[field]
	if attribute.Required && !strings.Contains(field, ".") {
		return
	}
	value, hasDefault := s.defaultOf(ctx, field)
	switch {
	case hasDefault:
		facts.Defaults[field] = plain(value)
	case attribute.Computed || !presenceReplaces:
		facts.Computed = append(facts.Computed, field)
	case facts.Legacy && attribute.Optional && attribute.AttributeType.IsPrimitiveType():
		// SDKv2 does not tell null from the zero value.
		facts.Defaults[field] = map[cty.Type]any{cty.Bool: false, cty.Number: 0.0, cty.String: ""}[attribute.AttributeType]
	}
}

// noteUpdatable records what becomes of any other top-level field that is not set.
func (s *subject) noteUpdatable(facts *record.Replacement, field string, smallest cty.Value) {
	_, isBase := s.base[field]
	if isBase || strings.Contains(field, ".") {
		return
	}
	if value, known := valueAt(smallest, field); known && s.mayHaveDefault(field) {
		facts.Defaults[field] = plain(value)
	} else if s.attributes[field].Computed {
		facts.Computed = append(facts.Computed, field)
	}
}

func (s *subject) mayHaveDefault(field string) bool {
	attribute := s.attributes[field]
	return attribute.Optional && attribute.AttributeType.IsPrimitiveType() && !slices.Contains(fromProvider, field)
}

func (s *subject) defaultOf(ctx context.Context, field string) (cty.Value, bool) {
	if !s.mayHaveDefault(field) {
		return cty.NilVal, false
	}
	set := s.base.settings()
	set[field] = cty.NullVal(s.attributes[field].AttributeType)
	created, err := s.create(ctx, s.configure(set))
	if err != nil {
		return cty.NilVal, false
	}
	return valueAt(created.state, field)
}

func plain(value cty.Value) any {
	switch value.Type() {
	case cty.Bool:
		return value.True()
	case cty.Number:
		number, _ := value.AsBigFloat().Float64()
		return number
	}
	return value.AsString()
}

// fields returns the attributes that a user can set and that the state keeps.
func (s *subject) fields() []string {
	var fields []string
	for path, attribute := range s.attributes {
		bookkeeping := path == "id" || path == "tags_all" || under(path, "timeouts")
		if (attribute.Required || attribute.Optional) && !attribute.WriteOnly && !bookkeeping {
			fields = append(fields, path)
		}
	}
	for depth := 8; len(s.attributes) > largeType && len(fields)*len(s.attributes) > budget && depth > 0; depth-- {
		fields = slices.DeleteFunc(fields, func(path string) bool { return strings.Count(path, ".") >= depth })
	}
	slices.Sort(fields)
	return fields
}
