package standalone

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/internal/tooltest"
	"github.com/iac-advisor/iac-advisor/internal/yamldoc"
	"github.com/iac-advisor/iac-advisor/render/internal/run"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function/remote"
)

// parts are what chains of patches and transforms are drawn from.
const parts = `
spec: {word: small, path: a/b-c, digits: "42", truth: "true", quantity: 1500m, encoded: c21hbGw=, json: '{"a":[1,2.5]}', array: '[1,"x"]',
  count: 3, big: 2500000, ratio: 2.5, one: 1, flag: true, blank: "", nothing: null, list: [x, 2], rows: [{a: 1}, {b: 2}], tags: {a: "1", b: {c: 2}}}
base: {apiVersion: example.org/v1, kind: Thing, spec: {text: t, list: [x, z], rows: [{a: 0}, {}], tags: {a: "0", b: {d: 1}}, nothing: null}}
sources: [word, word, path, digits, truth, quantity, encoded, json, array, count, big, ratio, one, flag, blank, nothing, list, rows, tags,
  'list[1]', 'list[5]', 'rows[0].a', 'tags[b].c', gone, nothing.deeper, word.deeper, 'tags[0]']
targets: [out, out, out, out, text, list, rows, tags, tags.b, 'list[3]', 'rows[*].c', 'tags[*]', 'new[1].a[x.y]', 'gone[*].a', text.deeper, nothing.deeper]
policies: [Replace, MergeObjects, MergeObjectsAppendArrays, ForceMergeObjects, ForceMergeObjectsAppendArrays, AppendArray, MergeObject]
formats: ['%s-%s', '%v/%v', '%d:%.1f', '%s']
transforms:
- {type: math, math: {type: Multiply, multiply: 1000}}
- {type: math, math: {type: ClampMin, clampMin: 3}}
- {type: math, math: {type: ClampMax, clampMax: 2}}
- {type: map, map: {small: 2, "42": {k: [1]}, "true": large, "": null}}
- {type: match, match: {patterns: [{type: literal, literal: small, result: 7}, {type: regexp, regexp: '^[0-9]', result: [n]}], fallbackValue: other}}
- {type: match, match: {patterns: [{type: regexp, regexp: /, result: {slash: true}}], fallbackTo: Input}}
- {type: match, match: {patterns: [{type: literal, literal: none, result: 1}]}}
- {type: string, string: {type: Format, fmt: '%s!'}}
- {type: string, string: {type: Format, fmt: '%d'}}
- {type: string, string: {type: Format, fmt: '%v'}}
- {type: string, string: {type: Format, fmt: '%05.0f'}}
- {type: string, string: {type: Convert, convert: ToUpper}}
- {type: string, string: {type: Convert, convert: ToLower}}
- {type: string, string: {type: Convert, convert: ToJson}}
- {type: string, string: {type: Convert, convert: ToBase64}}
- {type: string, string: {type: Convert, convert: FromBase64}}
- {type: string, string: {type: Convert, convert: ToSha1}}
- {type: string, string: {type: Convert, convert: ToSha256}}
- {type: string, string: {type: Convert, convert: ToSha512}}
- {type: string, string: {type: Convert, convert: ToAdler32}}
- {type: string, string: {type: TrimPrefix, trim: s}}
- {type: string, string: {type: TrimSuffix, trim: m}}
- {type: string, string: {type: Regexp, regexp: {match: '(\w)(\w+)', group: 2}}}
- {type: string, string: {type: Regexp, regexp: {match: '\d+'}}}
- {type: string, string: {type: Join, join: {separator: ', '}}}
- {type: string, string: {type: Join, join: {separator: ''}}}
- {type: string, string: {type: Replace, replace: {search: l, replace: '--'}}}
- {type: convert, convert: {toType: string}}
- {type: convert, convert: {toType: int}}
- {type: convert, convert: {toType: int64}}
- {type: convert, convert: {toType: bool}}
- {type: convert, convert: {toType: float64}}
- {type: convert, convert: {toType: float64, format: quantity}}
- {type: convert, convert: {toType: object, format: json}}
- {type: convert, convert: {toType: array, format: json}}
`

type generator struct {
	*rand.Rand
	Spec, Base                          object
	Sources, Targets, Policies, Formats []string
	Transforms                          []object
}

func newGenerator(t *testing.T, seed uint64) *generator {
	t.Helper()
	g := &generator{}
	must(t, yaml.Unmarshal([]byte(parts), g))
	g.Rand = rand.New(rand.NewPCG(seed, 0))
	g.Spec = function.Copy(g.Spec)
	return g
}

func pick[T any](g *generator, choices []T) T { return choices[g.IntN(len(choices))] }

func (g *generator) patch() object {
	source := func() object { return object{"fromFieldPath": "spec." + pick(g, g.Sources)} }
	patch := source()
	if g.IntN(6) == 0 {
		patch = object{"type": "CombineFromComposite", "combine": object{
			"strategy": "string", "string": object{"fmt": pick(g, g.Formats)}, "variables": []any{source(), source()},
		}}
	}
	transforms := []any{}
	for range g.IntN(4) {
		transforms = append(transforms, pick(g, g.Transforms))
	}
	patch["toFieldPath"] = "spec." + pick(g, g.Targets)
	patch["transforms"] = transforms
	if patch["combine"] != nil {
		// A combine patch writes a wildcard as the key "*", on which the real function later crashes.
		patch["toFieldPath"] = strings.Replace(function.Text(patch, "toFieldPath"), "[*]", "[0]", 1)
	}
	if g.IntN(3) == 0 {
		patch["policy"] = object{"toFieldPath": pick(g, g.Policies), "fromFieldPath": pick(g, []string{"Optional", "Required"})}
	}
	return patch
}

func (g *generator) resource(name string) object {
	return object{"name": name, "base": g.Base, "patches": []any{g.patch(), g.patch()}[:1+g.IntN(2)]}
}

func (g *generator) scenario(name string, resources ...any) scenario {
	return scenario{name: name, XR: object{"spec": g.Spec}, Steps: []object{{"patch-and-transform": object{"resources": resources}}}}
}

func (g *generator) run(t *testing.T, external remote.Servers, resource object) *run.Output {
	t.Helper()
	encoded, err := yaml.Marshal(g.scenario("", resource).composition())
	must(t, err)
	doc, _ := yamldoc.ParseOne("composition.yaml", encoded, yamldoc.Kubernetes)
	xr := object{"apiVersion": "example.org/v1", "kind": "App", "metadata": object{"name": "shop"}, "spec": g.Spec}
	return run.Compile(doc, run.Options{External: external}).Run(t.Context(), run.Input{XR: xr})
}

// generatedScenarios packs the chains that render into a few scenarios, since one that fails hides
// the others and the real renderer is slow to start. TestGeneratedChains takes each by itself.
func generatedScenarios(t *testing.T) []scenario {
	t.Helper()
	const renders, perRender, failures = 3, 20, 15
	g := newGenerator(t, 1)
	var scenarios, failing []scenario
	var batch []any
	for i := 0; len(scenarios) < renders; i++ {
		resource := g.resource(fmt.Sprint("chain-", i))
		if g.run(t, nil, resource).Failure != nil {
			failing = append(failing, g.scenario(function.Text(resource, "name"), resource))
			continue
		}
		batch = append(batch, resource)
		if len(batch) == perRender {
			scenarios = append(scenarios, g.scenario(fmt.Sprint("chains-up-to-", i), batch...))
			batch = nil
		}
	}
	return append(scenarios, failing[:failures]...)
}

// TestGeneratedChains has the pipeline start the real function, and compares it with the built-in one.
func TestGeneratedChains(t *testing.T) {
	const name = "function-patch-and-transform"
	external := remote.NewServers(engine.Options{Functions: map[string]string{name: tooltest.Optional(t, name)}})
	defer external.Close()
	outcome := func(out *run.Output) (summary []any) {
		if out.Failure != nil {
			return []any{out.Failure.Message}
		}
		for _, resource := range out.Resources {
			summary = append(summary, resource.Object)
		}
		for _, result := range out.Results {
			summary = append(summary, result.Message)
		}
		return append(summary, out.XR)
	}
	g := newGenerator(t, 2)
	for range 1000 {
		resource := g.resource("chain")
		if diff := cmp.Diff(outcome(g.run(t, external, resource)), outcome(g.run(t, nil, resource))); diff != "" {
			t.Errorf("%v (-real +ours):\n%s", resource["patches"], diff)
		}
	}
}
