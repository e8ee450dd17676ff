package engine

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
	"go.yaml.in/yaml/v4"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/tfplugin/planner"
	"github.com/iac-advisor/iac-advisor/internal/tooltest"
	"github.com/iac-advisor/iac-advisor/schemas/provider"
)

var (
	trials = flag.Int("trials", 100, "how many random edits to compare with each provider's plan")
	seed   = flag.Uint64("seed", 1, "the seed of the random edits")
)

// A writtenResource is an entry of testdata/edits.yaml.
type writtenResource struct {
	Inputs map[string]any `yaml:"inputs"`
	Edits  [][4]any       `yaml:"edits"`
}

func writtenResources(t *testing.T) map[string]writtenResource {
	t.Helper()
	var resources map[string]writtenResource
	text, err := os.ReadFile("testdata/edits.yaml")
	if err == nil {
		err = yaml.Load(text, &resources)
	}
	if err != nil {
		t.Fatal(err)
	}
	return resources
}

// A fieldEdit changes one field of a resource. The field's blocks occur once.
type fieldEdit struct {
	resourceType, field string
	inputs              map[string]any
	was, now            any
}

func (e fieldEdit) String() string {
	return fmt.Sprintf("%s.%s from %#v to %#v in %v", e.resourceType, e.field, e.was, e.now, e.inputs)
}

func (e fieldEdit) with(value any) map[string]any {
	var path model.Path
	for key := range strings.SplitSeq(e.field, ".") {
		path = append(path, key, 0)
	}
	return put(model.Copy(e.inputs, nil), path[:len(path)-1], value).(map[string]any)
}

func (e fieldEdit) step(library *provider.Library) *model.Step {
	name, _, _ := strings.Cut(e.resourceType, "_")
	schema, _ := library.Select(provider.Requirement{Source: name}).Type(provider.Resource, e.resourceType)
	side := func(value any) *model.Graph {
		resource := &model.Resource{Address: e.resourceType + ".this", Type: e.resourceType, Values: model.Values{Inputs: e.with(value)}, Schema: schema}
		return &model.Graph{Resources: []*model.Resource{resource}}
	}
	return Diff(model.OpenTofu, side(e.was), side(e.now)).Steps[0]
}

func (e fieldEdit) planned(t *testing.T, real *planner.Provider) (model.Action, error) {
	verdict, err := real.Judge(t.Context(), planner.Edit{Type: e.resourceType, Before: e.with(e.was), After: e.with(e.now)})
	switch {
	case err != nil:
		return "", err
	case len(verdict.Replaces) > 0:
		return model.Replace, nil
	case verdict.Keeps(model.ParsePath(e.field)):
		return model.Same, nil
	}
	return model.Update, nil
}

// eachWrittenEdit calls a function with the edits whose type has a prefix, and the action that each wants.
func eachWrittenEdit(t *testing.T, prefix string, check func(e fieldEdit, want model.Action)) {
	t.Helper()
	for name, resource := range writtenResources(t) {
		resourceType, _, _ := strings.Cut(name, " ")
		for _, edit := range resource.Edits {
			if strings.HasPrefix(name, prefix) {
				check(fieldEdit{resourceType, edit[0].(string), resource.Inputs, edit[1], edit[2]}, model.Action(edit[3].(string)))
			}
		}
	}
}

const unsure = "?"

func TestWrittenEdits(t *testing.T) {
	eachWrittenEdit(t, "", func(e fieldEdit, want model.Action) {
		step := e.step(embeddedSchemas())
		if step.Certain != (want != unsure) || step.Certain && step.Action != want {
			t.Errorf("%s: got %s (%s), want %s", e, step.Action, step.Why(), want)
		}
	})
}

func TestAgainstPlans(t *testing.T) {
	if testing.Short() {
		t.Skip("runs providers")
	}
	mirror := tooltest.NeedDir(t, "IAC_ADVISOR_TEST_PLUGINS")
	for _, name := range []string{"aws", "google", "azurerm"} {
		t.Run(name, func(t *testing.T) {
			binaries, _ := filepath.Glob(filepath.Join(mirror, "*/hashicorp", name, "*/*/terraform-provider-*"))
			if len(binaries) == 0 {
				tooltest.Missing(t, "the mirror has no provider "+name)
			}
			real, err := planner.Start(t.Context(), planner.Options{Name: name, Binary: binaries[0], Timeout: time.Minute, Env: []string{"GOGC=400"}})
			if err != nil {
				t.Fatal(err)
			}
			defer real.Close()
			eachWrittenEdit(t, name+"_", func(e fieldEdit, want model.Action) {
				if got, err := e.planned(t, real); err != nil || want != unsure && got != want {
					t.Errorf("%s: the provider plans %q (%v), want %s", e, got, err, want)
				}
			})
			if real.Unconfigured != nil {
				t.Errorf("the provider refused the made-up account: %v", real.Unconfigured)
			}
			compareRandomEdits(t, name, real)
		})
	}
}

func compareRandomEdits(t *testing.T, name string, real *planner.Provider) {
	g := newEditGenerator(t, name, real.Schema)
	planned, certain, types := 0, 0, map[string]bool{}
	for range *trials {
		e, ok := g.next()
		if !ok {
			continue
		}
		want, err := e.planned(t, real)
		if err != nil {
			continue
		}
		planned++
		types[e.resourceType] = true
		step := e.step(embeddedSchemas())
		if !step.Certain {
			continue
		}
		certain++
		// A real state has a zero value where the made-up one has none, so such a plan is no oracle.
		isZeroDefault := step.Action == model.Same && e.was == nil && isZero(e.now)
		if step.Action != want && !isZeroDefault {
			t.Errorf("we are sure of %s, and the provider plans %s: %s", step.Action, want, e)
		}
	}
	t.Logf("the provider planned %d edits to %d types, and we were certain of %d", planned, len(types), certain)
	if certain < *trials/3 {
		t.Errorf("only %d of %d edits were compared", certain, *trials)
	}
}

// An editGenerator edits the written resources, and the smallest resource of any other type.
type editGenerator struct {
	*rand.Rand
	schemas  map[string]*tfjson.Schema
	recorded *provider.Provider
	types    []string
	written  []fieldEdit
}

func newEditGenerator(t *testing.T, name string, schema *tfjson.ProviderSchema) *editGenerator {
	g := &editGenerator{Rand: rand.New(rand.NewPCG(*seed, 0)), schemas: schema.ResourceSchemas, recorded: embeddedSchemas().Select(provider.Requirement{Source: name})}
	for _, resourceType := range slices.Sorted(maps.Keys(g.schemas)) {
		// A plan of these takes seconds, or waits for the cloud.
		slow := slices.ContainsFunc([]string{"wafv2", "quicksight", "function_app", "logic_app_standard", "web_app"}, func(part string) bool { return strings.Contains(resourceType, part) })
		if !slow {
			g.types = append(g.types, resourceType)
		}
	}
	resources := writtenResources(t)
	for _, key := range slices.Sorted(maps.Keys(resources)) {
		if resourceType, _, _ := strings.Cut(key, " "); g.schemas[resourceType] != nil {
			g.written = append(g.written, fieldEdit{resourceType: resourceType, inputs: resources[key].Inputs})
		}
	}
	return g
}

func (g *editGenerator) next() (fieldEdit, bool) {
	e := g.written[g.IntN(len(g.written))]
	if g.IntN(4) > 0 {
		e = fieldEdit{resourceType: g.types[g.IntN(len(g.types))], inputs: map[string]any{}}
	}
	e.inputs = model.Copy(e.inputs, nil)
	block, inputs := g.schemas[e.resourceType].Block, e.inputs
	var keys []string
	g.complete(e.resourceType, keys, block, inputs)
	for nested := g.pickBlock(block); nested != ""; nested = g.pickBlock(block) {
		if inputs[nested] == nil {
			inputs[nested] = []any{map[string]any{}}
		}
		block, inputs, keys = block.NestedBlocks[nested].Block, inputs[nested].([]any)[0].(map[string]any), append(keys, nested)
		g.complete(e.resourceType, keys, block, inputs)
	}
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(block.Attributes)), func(name string) bool {
		a := block.Attributes[name]
		return !a.Optional && !a.Required || a.WriteOnly || holdsObjects(a.AttributeType) || name == "id" || name == "tags_all"
	})
	if len(names) == 0 {
		return e, false
	}
	name := names[g.IntN(len(names))]
	keys = append(keys, name)
	attribute := block.Attributes[name]
	e.field = strings.Join(keys, ".")
	e.was, e.now = g.value(e.resourceType, keys, attribute.AttributeType), g.value(e.resourceType, keys, attribute.AttributeType)
	text, isText := e.was.(string)
	switch kind := g.IntN(8); {
	case kind == 0 && isText && len(g.enum(e.resourceType, keys)) == 0:
		e.now = strings.ToUpper(text)
	case kind <= 2 && attribute.Optional:
		e.was = nil
	case kind == 3 && attribute.Optional:
		e.now = nil
	}
	return e, fmt.Sprint(e.was) != fmt.Sprint(e.now)
}

func holdsObjects(of cty.Type) bool {
	return of.IsObjectType() || of.IsCollectionType() && holdsObjects(of.ElementType())
}

// pickBlock returns a nested block to go into, or "" to stay.
func (g *editGenerator) pickBlock(block *tfjson.SchemaBlock) string {
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(block.NestedBlocks)), func(name string) bool { return name == "timeouts" })
	if len(names) == 0 || g.IntN(3) > 0 {
		return ""
	}
	return names[g.IntN(len(names))]
}

// complete adds what a block requires to its inputs.
func (g *editGenerator) complete(resourceType string, keys []string, block *tfjson.SchemaBlock, inputs map[string]any) {
	for _, name := range slices.Sorted(maps.Keys(block.Attributes)) {
		if attribute := block.Attributes[name]; attribute.Required && inputs[name] == nil {
			inputs[name] = g.value(resourceType, append(slices.Clone(keys), name), attribute.AttributeType)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(block.NestedBlocks)) {
		if nested := block.NestedBlocks[name]; nested.MinItems > 0 && inputs[name] == nil {
			inner := map[string]any{}
			g.complete(resourceType, append(slices.Clone(keys), name), nested.Block, inner)
			inputs[name] = []any{inner}
		}
	}
}

func (g *editGenerator) enum(resourceType string, keys []string) []string {
	schema, _ := g.recorded.Type(provider.Resource, resourceType)
	field, _ := schema.Field(keys...)
	return field.Enum
}

// value returns a value of the form that the field's name suggests. It is none that the probe used.
func (g *editGenerator) value(resourceType string, keys []string, of cty.Type) any {
	switch {
	case of == cty.Bool:
		return g.IntN(2) == 0
	case of == cty.Number:
		return []int{1, 2, 7, 64, 300}[g.IntN(5)]
	case of.IsMapType():
		return map[string]any{"team": g.value(resourceType, keys, of.ElementType())}
	case of.IsCollectionType():
		return []any{g.value(resourceType, keys, of.ElementType())}
	case of != cty.String:
		return nil
	}
	if enum := g.enum(resourceType, keys); len(enum) > 0 {
		return enum[g.IntN(len(enum))]
	}
	n := g.IntN(5)
	word, name := []string{"orders", "billing", "audit", "search", "media"}[n], keys[len(keys)-1]
	switch strings.TrimSuffix(name[strings.LastIndex(name, "_")+1:], "s") {
	case "arn":
		return "arn:aws:iam::111122223333:role/" + word
	case "block", "cidr", "range":
		return fmt.Sprintf("10.%d.0.0/20", n)
	case "policy", "document", "json", "content":
		return fmt.Sprintf(`{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":"s3:GetObject","Resource":"arn:aws:s3:::%s/*"}]}`, word)
	case "region":
		return []string{"eu-west-1", "eu-west-2", "eu-west-3", "us-east-2", "us-west-1"}[n]
	case "version":
		return fmt.Sprintf("%d.2", n+5)
	}
	return word
}
