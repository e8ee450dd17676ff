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
	answers := s.ask(ctx, fields)
	s.note(ctx, &facts, created.state, keep(fields, answers.planned), answers)

	// A provider refuses a made-up value for an enum, also in a required field beside the one that changes.
	refused := keep(fields, func(field string) bool { return !answers.planned(field) })
	if len(refused) > 0 {
		s.useEnums()
		s.note(ctx, &facts, created.state, refused, s.ask(ctx, refused))
	}
	for _, list := range [][]string{facts.ForceNew, facts.MayForceNew, facts.ByPresence, facts.Computed} {
		slices.Sort(list)
	}
	return facts, ctx.Err()
}

// answers hold what each of five changes does to the fields.
type answers struct{ changed, reverted, deferred, added, removed map[string]outcome }

func (s *subject) ask(ctx context.Context, fields []string) answers {
	return answers{
		changed:  s.try(ctx, fields, change{first, second}),
		reverted: s.try(ctx, fields, change{second, first}),
		deferred: s.try(ctx, fields, change{first, unknown}),
		added:    s.try(ctx, fields, change{unset, first}),
		removed:  s.try(ctx, fields, change{first, unset}),
	}
}

func (a answers) of(field string) []outcome {
	return []outcome{a.changed[field], a.reverted[field], a.deferred[field], a.added[field], a.removed[field]}
}

func (a answers) planned(field string) bool { return slices.Max(a.of(field)) > 0 }

// note records what the answers show of each field.
func (s *subject) note(ctx context.Context, facts *record.Replacement, smallest cty.Value, fields []string, a answers) {
	for _, field := range fields {
		sometimes := slices.Contains(a.of(field), replaces)
		// The provider does not say which of the nested attributes forced it.
		mayBeAlways := sometimes && s.attributes[field].AttributeNestedType == nil
		if mayBeAlways && s.alwaysReplaces(ctx, field, a.changed[field] == replaces && a.reverted[field] == replaces) {
			facts.ForceNew = append(facts.ForceNew, field)
			s.noteUnset(ctx, facts, field, a.added[field] == replaces && a.removed[field] == replaces)
			continue
		}
		if sometimes || !a.planned(field) {
			facts.MayForceNew = append(facts.MayForceNew, field)
		}
		if sometimes && s.replacesOnlyByPresence(field, a) {
			facts.ByPresence = append(facts.ByPresence, field)
		}
		s.noteUpdatable(facts, field, smallest)
	}
}

// replacesOnlyByPresence reports whether a field changes in place from one value to any other. An
// enum or a number is left out, since two of its values say little about the others.
func (s *subject) replacesOnlyByPresence(field string, a answers) bool {
	isFreeForm := len(s.enums(field)) == 0 && s.attributes[field].AttributeType != cty.Number
	differ := !s.sample(field, first).RawEquals(s.sample(field, second))
	return isFreeForm && differ && a.changed[field] == updates && a.reverted[field] == updates && a.deferred[field] == updates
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
