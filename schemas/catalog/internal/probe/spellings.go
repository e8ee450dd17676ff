package probe

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/internal/tfplugin/planner"
	"github.com/iac-advisor/iac-advisor/schemas/catalog/internal/record"
)

// A respelling writes the value of a field in two ways.
type respelling struct {
	name record.Spelling
	// after is another spelling, which a field must ignore for this one to be worth a plan.
	after record.Spelling
	// only matches the "type.field" that it is tried on. Nil is all of them.
	only *regexp.Regexp
	// pair returns what the state holds, or "" for what the provider made of the sample, and the new text.
	pair func(field, sample string) (before, after string)
}

const policy = `{"Statement":[{"Action":["s3:GetObject"],"Effect":"Allow","Resource":"*"}],"Version":"2012-10-17"}`

func document(field string) string {
	if strings.HasSuffix(field, "schema") || strings.HasSuffix(field, "definitions") {
		return `[{"name":"one"}]`
	}
	return policy
}

func googleID(field string) string {
	collection := record.Camel(field[strings.LastIndex(field, ".")+1:]) + "s"
	return "projects/" + planner.MadeUp + "/locations/" + planner.GoogleRegion + "/" + collection + "/one"
}

var respellings = sync.OnceValue(func() []respelling {
	const parts = planner.MadeUp + "/" + planner.GoogleRegion + "/one"
	google, keys := regexp.MustCompile(`^google_`), regexp.MustCompile(`^google_.*\..*(ring|key)$`)
	return []respelling{
		{name: record.Case, pair: func(_, sample string) (string, string) {
			if upper := strings.ToUpper(sample); upper != sample {
				return "", upper
			}
			return "", strings.ToLower(sample)
		}},
		{name: record.Spaces, after: record.Case, only: regexp.MustCompile(`\..*(location|region|zone)`), pair: func(_, sample string) (string, string) {
			return "", sample[:1] + " " + sample[1:]
		}},
		{
			name: record.Padding, only: regexp.MustCompile(`(_key|certificate|_chain|pem|_data|body|content|script|text|query|code|template)$`),
			pair: func(_, sample string) (string, string) { return "", sample + "\n" },
		},
		{
			name: record.Dot, only: regexp.MustCompile(`(dns|route53|domain|certificate).*\..*(name|names|domain|record|records|rrdatas|target)$|domain(_name)?$`),
			pair: func(_, sample string) (string, string) { return "", sample + "." },
		},
		{name: record.Layout, pair: func(field, _ string) (string, string) {
			return document(field), strings.ReplaceAll(document(field), `":`, `": `)
		}},
		{name: record.Policy, after: record.Layout, only: regexp.MustCompile(`^aws_.*polic`), pair: func(string, string) (string, string) {
			return policy, strings.Replace(policy, `["s3:GetObject"]`, `"s3:GetObject"`, 1)
		}},
		{name: record.ToName, only: google, pair: func(field, _ string) (string, string) { return googleID(field), "one" }},
		{name: record.FromName, after: record.ToName, pair: func(field, _ string) (string, string) { return "one", googleID(field) }},
		{name: record.ToParts, only: keys, pair: func(field, _ string) (string, string) { return googleID(field), parts }},
		{name: record.FromParts, only: keys, pair: func(field, _ string) (string, string) { return parts, googleID(field) }},
		{name: record.Link, only: google, pair: func(field, _ string) (string, string) {
			return "https://www.googleapis.com/compute/v1/" + googleID(field), googleID(field)
		}},
	}
})

func textOf(value cty.Value) string {
	if value.Type() != cty.String {
		value = value.AsValueSlice()[0]
	}
	return value.AsString()
}

// noteSpellings tries each spelling on the text fields in which a new value was a change.
func (c *comparison) noteSpellings(ctx context.Context, all, ignored []string) {
	texts := keep(all, func(field string) bool { return holdsText(c.attributes[field].AttributeType) })
	fields := keep(texts, func(field string) bool {
		return slices.Contains(c.fields, field) && !slices.Contains(ignored, field) && textOf(c.sample(field, first)) != ""
	})
	c.facts.Ignores = map[record.Spelling][]string{}
	var withCase []string
	for _, r := range respellings() {
		answered := c.respell(ctx, r, keep(fields, func(field string) bool { return c.suits(r, field) }), maxSplits/2)
		if r.name == record.Case {
			withCase = answered
		}
	}
	idle := c.idle(ctx)
	for name, ignoring := range c.facts.Ignores {
		c.facts.Ignores[name] = keep(ignoring, func(field string) bool { return !slices.Contains(idle, field) })
	}
	maps.DeleteFunc(c.facts.Ignores, func(_ record.Spelling, ignoring []string) bool { return len(ignoring) == 0 })
	withCase = keep(withCase, func(field string) bool { return !slices.Contains(idle, field) })
	for _, field := range texts {
		untested := field
		if set := c.setAround(field); set != "" {
			untested = set
		}
		if !slices.Contains(withCase, field) && !slices.Contains(c.facts.Untested, untested) {
			c.facts.Untested = append(c.facts.Untested, untested)
		}
	}
}

// idle returns those fields that ignored a spelling and, beside these other fields, ignore any value.
func (c *comparison) idle(ctx context.Context) []string {
	fields := slices.Concat(slices.Collect(maps.Values(c.facts.Ignores))...)
	if len(fields) == 0 {
		return nil
	}
	set := c.settings(c.fields, first).with(fields, func(field string) cty.Value { return c.sample(field, second) })
	changed, err := c.update(ctx, c.prior, c.configure(set))
	if err != nil {
		return nil
	}
	return c.unchanged(c.prior, changed, keep(fields, func(field string) bool { return slices.Contains(c.varying(), field) }))
}

func (c *comparison) suits(r respelling, field string) bool {
	sample := textOf(c.sample(field, first))
	_, isBase := c.base[field]
	hasForm := isBase || len(c.enums(field)) > 0 || strings.HasPrefix(sample, "arn:")
	before, after := r.pair(field, sample)
	switch {
	case r.only != nil && !r.only.MatchString(c.name+"."+field), before == "" && after == sample:
		return false
	case r.after != "":
		return slices.Contains(c.facts.Ignores[r.after], field)
	case r.name == record.Case:
		// The plugin framework refuses to plan a value that its type does not take.
		return c.known.Legacy || !hasForm
	}
	return c.known.Legacy && !hasForm
}

// respell notes the fields that ignore a spelling, and returns those about which the provider answered.
func (c *comparison) respell(ctx context.Context, r respelling, fields []string, splits int) []string {
	if len(fields) == 0 {
		return nil
	}
	prior, set := c.prior, c.settings(c.fields, first)
	for _, field := range fields {
		before, after := r.pair(field, textOf(set[field]))
		if before != "" {
			prior = replaceAt(prior, field, asField(c.attributes[field], before))
		}
		set[field] = asField(c.attributes[field], after)
	}
	changed, err := c.update(ctx, prior, c.configure(set))
	if err != nil {
		half := len(fields) / 2
		if half == 0 || splits == 0 {
			return nil
		}
		return slices.Concat(c.respell(ctx, r, fields[:half], splits-1), c.respell(ctx, r, fields[half:], splits-1))
	}
	if same := c.unchanged(prior, changed, fields); len(same) > 0 {
		c.facts.Ignores[r.name] = append(c.facts.Ignores[r.name], same...)
	}
	return fields
}
