package probe

import (
	"context"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/internal/tfplugin/planner"
)

// maxEnumDefaults is how many of an enum's values are tried as its default.
const maxEnumDefaults = 3

const anyDepth = 100

// emptied returns settings that have the blocks of the fields, down to a depth, and nothing optional in them.
func (c *comparison) emptied(fields []string, deepest int) settings {
	set := c.base.settings()
	for _, field := range fields {
		keys := strings.Split(field, ".")
		if blocks := keys[:min(len(keys)-1, deepest)]; len(blocks) > 0 {
			// No attribute has an empty name, so this setting only makes its block appear.
			set[strings.Join(blocks, ".")+"."] = cty.NilVal
		}
	}
	return set
}

func (c *comparison) isOptionalScalar(field string) bool {
	_, isBase := c.base[field]
	return !isBase && c.attributes[field].Optional && c.attributes[field].AttributeType.IsPrimitiveType()
}

// noteDefaults reads the defaults in blocks off a new resource that has every block, with nothing in it.
func (c *comparison) noteDefaults(ctx context.Context, all []string) {
	c.facts.MoreDefaults = map[string]any{}
	for _, fields := range [][]string{all, c.fields} {
		set := c.emptied(fields, anyDepth)
		created, err := c.create(ctx, c.configure(set))
		if err != nil {
			continue
		}
		for _, field := range keep(fields, c.isOptionalScalar) {
			value, has := valueAt(created.state, field)
			if has && c.isNewDefault(field, plain(value)) {
				c.facts.MoreDefaults[field] = plain(value)
			}
		}
		// Google's provider leaves many defaults to the API, and ignores them where they are written out.
		if c.provider.name == "google" {
			c.noteEnumDefaults(ctx, set, planner.Applied(created.state))
		}
		return
	}
}

func (c *comparison) isNewDefault(field string, value any) bool {
	// The SDK gives zero values to all that is not set in the element of a set.
	isZero := value == "" || value == 0.0 || value == false
	fromAccount := slices.Contains([]any{planner.MadeUp, planner.GoogleRegion, planner.GoogleZone, planner.NilUUID, "us-east-1"}, value)
	return !fromAccount && value != c.known.Defaults[field] && (depth(field) > 0 || field == "location") &&
		(!isZero || !c.attributes[field].Computed || !c.known.Legacy)
}

func (c *comparison) noteEnumDefaults(ctx context.Context, emptied settings, prior cty.Value) {
	isUnset := func(state cty.Value, field string) bool {
		value, has := valueAt(state, field)
		return !has || value.RawEquals(cty.StringVal(""))
	}
	fields := keep(c.fields, func(field string) bool {
		attribute := c.attributes[field]
		return c.isOptionalScalar(field) && attribute.AttributeType == cty.String && !attribute.Computed && isUnset(prior, field) && len(c.enums(field)) > 1
	})
	ignored := map[string][]string{}
	for round := range maxEnumDefaults {
		tried := keep(fields, func(field string) bool { return round < len(c.enums(field)) })
		if len(tried) == 0 {
			break
		}
		set := emptied.with(tried, func(field string) cty.Value { return cty.StringVal(c.enums(field)[round]) })
		changed, err := c.update(ctx, prior, c.configure(set))
		if err != nil {
			return
		}
		for _, field := range tried {
			if value := c.enums(field)[round]; value != "" && isUnset(changed.state, field) {
				ignored[field] = append(ignored[field], value)
			}
		}
	}
	for field, values := range ignored {
		if len(values) == 1 {
			c.facts.MoreDefaults[field] = values[0]
		}
	}
}

// noteKept removes the optional blocks, one level at a time, and at last the optional fields.
func (c *comparison) noteKept(ctx context.Context) {
	deepest := 0
	for _, field := range c.fields {
		deepest = max(deepest, depth(field))
	}
	for level := 0; level <= deepest; level++ {
		config := c.configure(c.emptied(c.fields, level))
		changed, err := c.update(ctx, c.prior, config)
		if err != nil {
			continue
		}
		c.noteKeptBlocks(level, config, changed)
		if level == deepest {
			c.noteKeptFields(ctx, changed)
		}
	}
}

func (c *comparison) noteKeptBlocks(level int, config cty.Value, changed plan) {
	has := func(state cty.Value, block string) bool {
		blocks, known := valueAt(cty.UnknownAsNull(state), block)
		if known {
			_, known = instance(blocks)
		}
		return known
	}
	for _, field := range c.fields {
		keys := strings.Split(field, ".")
		if len(keys) <= level+1 {
			continue
		}
		block := strings.Join(keys[:level+1], ".")
		if !slices.Contains(c.facts.KeptBlocks, block) && !has(config, block) && has(changed.state, block) {
			c.facts.KeptBlocks = append(c.facts.KeptBlocks, block)
		}
	}
}

func (c *comparison) noteKeptFields(ctx context.Context, changed plan) {
	for _, field := range c.unchanged(c.prior, changed, keep(c.fields, c.isOptionalScalar)) {
		value, _ := valueAt(c.prior, field)
		isDefault := plain(value) == c.known.Defaults[field] || plain(value) == c.facts.MoreDefaults[field]
		if isDefault || slices.Contains(c.known.Computed, field) || slices.Contains(c.facts.Suppressed, field) {
			continue
		}
		if c.attributes[field].Computed || c.keptAlone(ctx, field) {
			c.facts.Kept = append(c.facts.Kept, field)
		}
	}
}

// keptAlone tells a field whose removal is ignored from one that the removal of another made idle.
func (c *comparison) keptAlone(ctx context.Context, field string) bool {
	set := c.settings(c.fields, first)
	set[field] = cty.NullVal(c.attributes[field].AttributeType)
	changed, err := c.update(ctx, c.prior, c.configure(set))
	return err == nil && len(c.unchanged(c.prior, changed, []string{field})) > 0
}
