package provider

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/internal/tfplugin"
	"github.com/iac-advisor/iac-advisor/internal/tooltest"
	"github.com/iac-advisor/iac-advisor/schemas/provider/internal/learn"
	"github.com/iac-advisor/iac-advisor/schemas/provider/internal/record"
)

var (
	trials  = flag.Int("trials", 300, "how many random blocks to give each provider")
	seed    = flag.Uint64("seed", 1, "the seed of the random blocks")
	plugins = flag.String("plugins", "", "a `pattern` of provider binaries to compare with, instead of the mirror's")
)

// TestAgainstValidation gives random blocks to Check and to the real provider. The blocks have the
// right names and types, since OpenTofu and not the provider refuses the others.
func TestAgainstValidation(t *testing.T) {
	if testing.Short() {
		t.Skip("runs providers")
	}
	pattern := *plugins
	if pattern == "" {
		pattern = filepath.Join(tooltest.NeedDir(t, "IAC_ADVISOR_TEST_PLUGINS"), "registry.terraform.io/hashicorp/*/*/*/terraform-provider-*")
	}
	binaries, _ := filepath.Glob(pattern)
	if len(binaries) == 0 {
		tooltest.Missing(t, "no provider matches "+pattern)
	}
	for _, binary := range binaries {
		name, version, _ := strings.Cut(strings.TrimPrefix(filepath.Base(binary), "terraform-provider-"), "_v")
		version, _, _ = strings.Cut(version, "_")
		t.Run(name+"-"+version, func(t *testing.T) { compare(t, binary, Requirement{Source: name, Locked: version}) })
	}
}

func compare(t *testing.T, binary string, r Requirement) {
	theirs, err := learn.Start(t.Context(), binary)
	if err != nil {
		t.Fatal(err)
	}
	defer theirs.Close()
	ours, entries := shared.Select(r), record.Convert(theirs.Schema)
	keys := slices.DeleteFunc(fromEntries(entries).keys(), func(key record.Key) bool {
		// One call for these takes seconds.
		return key.Kind == record.Function || strings.Contains(key.Name, "_wafv2_") || strings.Contains(key.Name, "_quicksight_")
	})
	slices.SortFunc(keys, func(a, b record.Key) int { return strings.Compare(a.String(), b.String()) })
	random := rand.New(rand.NewPCG(*seed, 0))
	var accepted, refused, caught int
	for range *trials {
		key := keys[random.IntN(len(keys))]
		schema, fault := ours.entry(key)
		if fault != nil && fault.Certain {
			t.Errorf("only we refuse %s", key)
		}
		g := &generator{random: random, mistakes: 1}
		var recorded *record.Field
		if schema != nil {
			recorded = schema.nearest()
		}
		body, config := g.block(entries[key], recorded)
		diagnostics, err := theirs.Validate(t.Context(), key, entries[key], config)
		if tfplugin.Crashed(err) {
			continue
		} else if err != nil {
			t.Fatal(err)
		}
		faults := slices.DeleteFunc(schema.Check(body), func(f Fault) bool { return !f.Certain })
		valid := len(diagnostics) == 0 && !g.incomplete
		switch {
		case valid && len(faults) > 0:
			t.Errorf("only we refuse %s: %s\n%.600s", key, faults[0].Message, fmt.Sprint(body))
		case valid:
			accepted++
		case len(faults) > 0:
			caught++
			refused++
		default:
			refused++
		}
	}
	t.Logf("the provider accepted %d and refused %d, of which we refuse %d", accepted, refused, caught)
	if accepted == 0 || caught == 0 && *trials >= 300 && len(keys) > 10 {
		t.Error("the blocks do not try both verdicts")
	}
}

// A generator makes a block that is nearly valid, since any second mistake would hide a false refusal.
type generator struct {
	random *rand.Rand
	// mistakes is how many more may be made.
	mistakes int
	// incomplete says that an argument was left out which the schema requires. OpenTofu refuses that itself.
	incomplete bool
}

func (g *generator) slips() bool {
	if g.mistakes == 0 || g.random.IntN(4) > 0 {
		return false
	}
	g.mistakes--
	return true
}

func pickOne[T any](g *generator, choices ...T) T { return choices[g.random.IntN(len(choices))] }

// block returns one body twice: for Check, and for the provider. What was recorded of the block only guides the choices.
func (g *generator) block(block, recorded *record.Field) (object, cty.Value) {
	if recorded == nil {
		recorded = block
	}
	chosen := g.choose(block, recorded)
	body, values := object{}, map[string]cty.Value{}
	for _, f := range block.Fields {
		if !chosen[f.Name] {
			g.incomplete = g.incomplete || f.Has(record.Required)
			continue
		}
		guide := recorded.Child(f.Name)
		if guide == nil {
			guide = f
		}
		if f.Form == record.Value {
			body[f.Name], values[f.Name] = g.value(guide, f.Type())
		} else {
			body[f.Name], values[f.Name] = g.objects(f, guide)
		}
	}
	return body, block.Object(values)
}

func (g *generator) choose(block, recorded *record.Field) map[string]bool {
	chosen := map[string]bool{}
	for _, f := range block.Fields {
		guide := recorded.Child(f.Name)
		required := f.Has(record.Required) || f.MinItems > 0 || guide != nil && (guide.Has(record.Required) || guide.MinItems > 0)
		if required {
			// OpenTofu itself counts the blocks that the schema requires.
			chosen[f.Name] = f.MinItems > 0 || g.random.IntN(8) > 0 || !g.slips()
		} else if g.random.IntN(len(block.Fields)) < 2 {
			chosen[f.Name] = !f.ReadOnly() && f.Name != "id" || g.random.IntN(4) == 0 && g.slips()
		}
	}
	for _, r := range recorded.Relations {
		isChosen := func(name string) bool { return chosen[name] }
		switch {
		case r.Rule == record.AtMostOne && g.slips():
			chosen[pickOne(g, r.Names...)], chosen[pickOne(g, r.Names...)] = true, true
		case r.Rule == record.AtLeastOne && !slices.ContainsFunc(r.Names, isChosen) && !g.slips():
			chosen[pickOne(g, r.Names...)] = true
		case r.Rule == record.Needs && chosen[r.Names[0]] && !g.slips():
			chosen[r.Names[1]] = true
		}
	}
	return chosen
}

func (g *generator) objects(f, guide *record.Field) (any, cty.Value) {
	count := max(1, f.MinItems)
	if f.Nesting == record.List && f.MaxItems == 0 && g.slips() {
		count++
	}
	var items []object
	var list []any
	var values []cty.Value
	for range count {
		body, value := g.block(f, guide)
		if f.Form == record.Objects && (f.Nesting == record.Single || f.Nesting == record.Map) {
			for _, child := range f.Fields {
				if _, written := body[child.Name]; !written {
					body[child.Name] = nil
				}
			}
		}
		items, list, values = append(items, body), append(list, body), append(values, value)
	}
	var written any = list
	switch {
	case f.Form == record.Block || f.Form == record.Objects && (f.Nesting == record.List || f.Nesting == record.Set):
		written = blocks(items...)
	case f.Nesting == record.Single:
		written = items[0]
	case f.Nesting == record.Map:
		written = object{"key": items[0]}
	}
	return written, f.Holding(values...)
}

func (g *generator) value(f *record.Field, of cty.Type) (any, cty.Value) {
	switch {
	case of == cty.Bool:
		value := pickOne(g, true, false)
		return value, cty.BoolVal(value)
	case of == cty.Number:
		value := g.number(f.Limits)
		return value, cty.NumberFloatVal(value)
	case of == cty.String || of == cty.DynamicPseudoType:
		value := g.text(f)
		return value, cty.StringVal(value)
	case of.IsMapType():
		value, typed := g.value(f, of.ElementType())
		return object{"key": value}, cty.MapVal(map[string]cty.Value{"key": typed})
	case of.IsCollectionType():
		var values []any
		var typed []cty.Value
		for range pickOne(g, 1, 1, 2) {
			value, element := g.value(f, of.ElementType())
			values, typed = append(values, value), append(typed, element)
		}
		if of.IsSetType() {
			return values, cty.SetVal(typed)
		}
		return values, cty.ListVal(typed)
	}
	return Unknown{}, cty.UnknownVal(of)
}

func (g *generator) number(l *record.Limits) float64 {
	if l == nil {
		return pickOne(g, 1.0, 5, 60)
	}
	var right []float64
	for _, text := range l.Enum {
		var value float64
		_, _ = fmt.Sscan(text, &value)
		right = append(right, value)
	}
	for _, bound := range []*float64{l.Min, l.Max} {
		if bound != nil {
			right = append(right, *bound)
		}
	}
	value := pickOne(g, right...)
	if g.slips() {
		return pickOne(g, value-1, value+1, 0, -1)
	}
	return value
}

const (
	someARN  = "arn:aws:iam::123456789012:role/example"
	someUUID = "11111111-1111-1111-1111-111111111111"
)

func (g *generator) text(f *record.Field) string {
	l, value := f.Limits, "example"
	switch {
	case l == nil && strings.Contains(f.Name, "arn"):
		return someARN
	case l == nil:
		return value
	case l.Enum != nil:
		value = pickOne(g, l.Enum...)
	case l.Format == record.CIDR || l.Format == record.Network:
		value = "10.0.0.0/16"
	case l.Format == record.JSON:
		value = `{"a": 1}`
	case l.Format == record.ARN:
		value = someARN
	case l.Name != nil && g.slips():
		return pickOne(g, "Example", "exAmple2", "my-app-01", "my_app", "my app", "ab", strings.Repeat("ab-c", 10), strings.Repeat("a", 70))
	case l.Max != nil:
		value = strings.Repeat("a", int(min(*l.Max, 3000)))
	}
	if g.slips() {
		return pickOne(g, "", "*", "0", "a", "none", "default", someARN, someUUID, "10.0.0.1", "10.0.0.1/8", "a: 1",
			strings.ToLower(value), strings.ToUpper(value), value+"a", value+" ", value+","+value)
	}
	return value
}
