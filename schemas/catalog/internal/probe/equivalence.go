package probe

import (
	"context"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/internal/tfplugin/planner"
	"github.com/iac-advisor/iac-advisor/schemas/catalog/internal/record"
)

// maxSplits bounds how often a set of fields is halved to find the ones that the provider refuses.
const maxSplits = 4

// maxSetFields bounds the fields in sets that are tried, each of which takes a plan.
const maxSetFields = 40

// A comparison learns what a provider takes for no change to one type. Each plan tries all the fields.
type comparison struct {
	*subject
	known record.Replacement
	facts record.Equivalence
	// fields are those that the provider plans together, and prior is the state with all of them set.
	fields []string
	prior  cty.Value
}

// Equivalence returns what the provider takes for no change to a type whose replacement is known.
func (p *Provider) Equivalence(ctx context.Context, resourceType string, known record.Replacement) (record.Equivalence, error) {
	c := &comparison{subject: p.subject(resourceType), known: known}
	all := c.subject.fields()
	if len(c.attributes) > largeType {
		for _, field := range all {
			c.facts.Depth = max(c.facts.Depth, depth(field)+1)
		}
		return c.facts, nil
	}
	c.useEnums()
	changed, planned := c.choose(ctx, keep(all, func(field string) bool {
		return c.setAround(field) == "" && c.sample(field, first).IsWhollyKnown()
	}))
	if !planned {
		return c.facts, ctx.Err()
	}
	c.facts.Compared = true
	c.noteUnsteady(changed)
	ignored := c.unchanged(c.prior, changed, c.varying())
	c.noteSuppressed(ctx, ignored)
	c.noteIgnoredInSets(ctx, keep(all, func(field string) bool { return c.setAround(field) != "" }))
	c.noteSpellings(ctx, all, ignored)
	c.noteDefaults(ctx, all)
	c.noteKept(ctx)
	c.noteReverse(ctx)
	return c.facts, ctx.Err()
}

func depth(field string) int { return strings.Count(field, ".") }

// setAround returns the outermost set of blocks that a field is in, or "". A change to one field of
// its element looks like a change to all.
func (s *subject) setAround(field string) string {
	block, keys := s.block, strings.Split(field, ".")
	for i, key := range keys[:len(keys)-1] {
		nested := block.NestedBlocks[key]
		if nested.NestingMode == tfjson.SchemaNestingModeSet {
			return strings.Join(keys[:i+1], ".")
		}
		block = nested.Block
	}
	return ""
}

// choose finds as many of the fields as the provider plans together, and returns its plan to change them all.
func (c *comparison) choose(ctx context.Context, fields []string) (changed plan, planned bool) {
	var add func(more []string, splits int)
	add = func(more []string, splits int) {
		tried := slices.Concat(c.fields, more)
		prior, answer, err := c.change(ctx, tried, change{first, second})
		if err == nil {
			c.fields, c.prior = tried, prior
			changed, planned = answer, true
		} else if half := len(more) / 2; half > 0 && splits > 0 {
			add(more[:half], splits-1)
			add(more[half:], splits-1)
		}
	}
	add(fields, maxSplits)
	return changed, planned
}

// varying returns the fields that have two different samples.
func (c *comparison) varying() []string {
	return keep(c.fields, func(field string) bool { return !c.sample(field, first).RawEquals(c.sample(field, second)) })
}

func keep(fields []string, wanted func(field string) bool) []string {
	return slices.DeleteFunc(slices.Clone(fields), func(field string) bool { return !wanted(field) })
}

// unchanged returns the fields that have a value, and that a plan leaves as they were.
func (c *comparison) unchanged(prior cty.Value, changed plan, fields []string) []string {
	return keep(fields, func(field string) bool {
		before, had := valueAt(prior, field)
		after, has := valueAt(changed.state, field)
		return had && has && before.RawEquals(after) && !slices.Contains(changed.replaces, field)
	})
}

// noteUnsteady compares the replacement with values that the provider accepts to that with made-up ones.
func (c *comparison) noteUnsteady(changed plan) {
	same := c.unchanged(c.prior, changed, c.fields)
	c.facts.Unsteady = keep(c.varying(), func(field string) bool {
		named := slices.Contains(changed.replaces, field)
		if slices.Contains(c.known.ForceNew, field) {
			return !named && !slices.Contains(same, field) &&
				!slices.ContainsFunc(changed.replaces, func(path string) bool { return under(field, path) || under(path, field) })
		}
		return named && !slices.Contains(c.known.MayForceNew, field)
	})
}

// noteSuppressed asks again about the fields whose new value was ignored, now without the other fields.
func (c *comparison) noteSuppressed(ctx context.Context, ignored []string) {
	if len(ignored) == 0 {
		return
	}
	c.facts.Suppressed = ignored
	if prior, changed, err := c.change(ctx, ignored, change{first, second}); err == nil {
		c.facts.Suppressed = c.unchanged(prior, changed, ignored)
	}
}

// noteIgnoredInSets finds the fields that SDKv2 overlooks because the hash of their set leaves them out.
func (c *comparison) noteIgnoredInSets(ctx context.Context, fields []string) {
	if !c.known.Legacy || len(fields) == 0 {
		return
	}
	slices.SortStableFunc(fields, func(a, b string) int { return depth(a) - depth(b) })
	fields = fields[:min(len(fields), maxSetFields)]
	emptied := c.emptied(fields, anyDepth)
	created, err := c.create(ctx, c.configure(emptied))
	if err != nil {
		return
	}
	prior := planner.Applied(created.state)
	for _, field := range fields {
		was, had := valueAt(prior, field)
		now := c.sample(field, first)
		if had && was.RawEquals(now) {
			now = c.sample(field, second)
		}
		if had && was.RawEquals(now) {
			continue
		}
		changed, err := c.update(ctx, prior, c.configure(emptied.with([]string{field}, func(string) cty.Value { return now })))
		if err == nil && len(c.unchanged(prior, changed, []string{c.setAround(field)})) > 0 {
			c.facts.Suppressed = append(c.facts.Suppressed, field)
		}
	}
}

// noteReverse changes the fields the other way, with the optional switches left alone. An enum may
// force a replacement in one direction only, and a field may be idle until its switch is on.
func (c *comparison) noteReverse(ctx context.Context) {
	fields := keep(c.fields, func(field string) bool { return c.attributes[field].AttributeType != cty.Bool })
	if len(fields) == len(c.fields) && len(c.samples) == 0 {
		return
	}
	prior, changed, err := c.change(ctx, fields, change{second, first})
	if err != nil {
		return
	}
	listed := slices.Concat(c.known.ForceNew, c.known.MayForceNew, c.facts.Unsteady)
	c.facts.Unsteady = append(c.facts.Unsteady, keep(fields, func(field string) bool {
		return slices.Contains(changed.replaces, field) && !slices.Contains(listed, field)
	})...)
	varying := c.varying()
	ignored := keep(c.unchanged(prior, changed, fields), func(field string) bool {
		return slices.Contains(varying, field) && !slices.Contains(c.facts.Suppressed, field)
	})
	if len(ignored) == 0 {
		return
	}
	if prior, changed, err := c.change(ctx, ignored, change{second, first}); err == nil {
		c.facts.Suppressed = append(c.facts.Suppressed, c.unchanged(prior, changed, ignored)...)
	}
}
