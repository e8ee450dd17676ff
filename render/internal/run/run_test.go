package run

import (
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/iac-advisor/iac-advisor/internal/yamldoc"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

func TestFunctionsAreIdentified(t *testing.T) {
	cases := map[string]struct{ name, reference, input, builtin, version string }{
		"by package":      {"ready", "registry:5000/a/function-auto-ready:v0.5.1@sha256:00", "{}", AutoReady, "v0.5.1"},
		"with no tag":     {"ready", "registry:5000/a/function-auto-ready", "{}", AutoReady, ""},
		"a fork":          {"mine", "example.org/templates:v0.0.1", "{apiVersion: gotemplating.fn.crossplane.io/v1beta1}", GoTemplating, ""},
		"by name":         {"crossplane-contrib-function-sequencer", "", "{}", Sequencer, ""},
		"by short name":   {"auto-ready", "", "{}", AutoReady, ""},
		"input over name": {"auto-ready", "", "{apiVersion: pt.fn.crossplane.io/v1beta1}", PatchAndTransform, ""},
		"another package": {"auto-ready", "example.org/function-cue:v1.0.0", "{apiVersion: cue.fn.crossplane.io/v1beta1}", "", ""},
		"unknown":         {"function-cue", "", "{}", "", ""},
	}
	for name, c := range cases {
		options := Options{Package: func(string) string { return c.reference }}
		step := compile(t, options, "\npipeline: [{step: s, functionRef: {name: "+c.name+"}, input: "+c.input+"}]").Steps[0]
		expect(t, name, [2]string{c.builtin, c.version}, [2]string{step.Builtin, step.Version})
	}
}

func at(version string) Options {
	return Options{Package: func(name string) string { return "example.org/" + name + ":" + version }}
}

func TestAutoReadyByVersion(t *testing.T) {
	spec := templated("{apiVersion: v1, kind: ConfigMap, metadata: {annotations: {NAME: a}}}") + "- {step: ready, functionRef: {name: function-auto-ready}}"
	in := Input{Observed: map[string]function.Resource{"a": {Object: object{"apiVersion": "v1", "kind": "ConfigMap"}}}}
	for version, ready := range map[string]bool{"v0.5.2": false, "v0.6.0-rc.1": true, "v0.6.0": true, "latest": true, "v0.0.0-20260101-abc": true} {
		expect(t, version, ready, compile(t, at(version), spec).render(t, in).Ready)
	}
}

func TestInputByVersion(t *testing.T) {
	kindOf := func(version, patch string) function.FailureKind {
		spec := patched("\nresources: [{name: a, base: {kind: Thing}, patches: [{fromFieldPath: spec.tags, " + patch + "}]}]")
		if failure := compile(t, at(version), spec).run(t, Input{}).Failure; failure != nil {
			return failure.Kind
		}
		return ""
	}
	expect(t, "old options", "", kindOf("v0.3.0", "policy: {mergeOptions: {keepMapValues: true}}"))
	expect(t, "old options, later", function.InvalidInput, kindOf("v0.4.0", "policy: {mergeOptions: {keepMapValues: true}}"))
	expect(t, "an unknown field, early on", "", kindOf("v0.3.0", "novel: 1"))
	expect(t, "an unknown field", function.InvalidInput, kindOf("v0.9.0", "novel: 1"))
	expect(t, "a field that may be new", function.Unavailable, kindOf("v9.0.0", "novel: 1"))
}

func TestAForkMayHaveOtherFields(t *testing.T) {
	f := compile(t, Options{}, `
pipeline:
- {step: s, functionRef: {name: function-extended-patch-and-transform}, input: {apiVersion: pt.fn.crossplane.io/v1beta1, condition: "true"}}`)
	expect(t, "kind", function.Unavailable, f.run(t, Input{}).Failure.Kind)
}

func TestResourcesMode(t *testing.T) {
	f := compile(t, Options{}, `
environment:
  defaultData: {zone: a}
  environmentConfigs: [{ref: {name: shared}}]
resources:
- base: {kind: Database, metadata: {name: ignored}, spec: {place: null, status: null, tags: {team: base, own: tag}}}
  patches:
  - {fromFieldPath: spec.count, transforms: [{type: math, math: {multiply: 10}}, {type: string, string: {fmt: '%dGi'}}]}
  - {fromFieldPath: spec.tags, policy: {mergeOptions: {keepMapValues: true}}}
  - {type: CombineFromEnvironment, toFieldPath: spec.place, combine: {strategy: string, string: {fmt: '%s%s'}, variables: [{fromFieldPath: region}, {fromFieldPath: zone}]}}
  - {type: ToCompositeFieldPath, fromFieldPath: status.replicas, toFieldPath: spec.replicas}
  connectionDetails: [{fromConnectionSecretKey: user}]
  readinessChecks: [{type: MatchInteger, fieldPath: status.replicas, matchInteger: 1}]`)
	in := Input{LegacyXR: true, Objects: func(string, string) []object {
		return []object{value(t, "{metadata: {name: shared}, data: {region: eu-1}}")}
	}}
	first := f.render(t, in).Resources[0]
	expect(t, "resource", value(t, "{kind: Database, metadata: {}, spec: {count: 20Gi, place: eu-1a, tags: {team: base, own: tag}}}"), first.Written)

	observed := function.Resource{Object: value(t, "status: {replicas: 1}"), ConnectionDetails: map[string][]byte{"user": []byte("admin")}}
	in.Observed = map[string]function.Resource{"resource 1": observed}
	out := f.render(t, in)
	expect(t, "second pass", []any{true, int64(1), "admin"}, []any{out.Ready, function.Get[any](out.XR, "spec", "replicas"), string(out.Desired.ConnectionDetails["user"])})
}

func TestRandomValuesFollowTheSeed(t *testing.T) {
	f := compile(t, Options{}, templated(`
{{- $ca := genCA "ca" 1 }}
{{- $kept := buildCustomCert (b64enc $ca.Cert) (b64enc $ca.Key) }}
kind: Thing
metadata: {annotations: {NAME: a}}
values: {{ list (randAlphaNum 9) (randAscii 9) (randNumeric 9) uuidv4 (randBytes 9) (randInt 0 99999) (shuffle "abcdefghijk") (now | unixEpoch) (ago 0)
  (bcrypt "a") (htpasswd "a" "b") (genPrivateKey "rsa") (genSignedCert "a" nil nil 1 $kept).Cert (encryptAES "a" "b") | toJson }}
day: {{ now | date "2006-01-02" }}`))
	draw := func(seed uint64) object { return f.render(t, Input{Seed: seed}).Resources[0].Object }
	first, other := draw(1), draw(2)
	expect(t, "the same seed", first, draw(1))
	expect(t, "the day", first["day"], other["day"])
	for i, drawn := range function.Get[[]any](first, "values") {
		if drawn == function.Get[[]any](other, "values")[i] {
			t.Errorf("value %d is %v for both seeds", i, drawn)
		}
	}
}

// workload has five resources, by each of the two functions that compose.
func workload(t testing.TB) map[string]fixture {
	t.Helper()
	var resources, templates string
	for _, name := range []string{"a", "b", "c", "d", "e"} {
		resources += strings.ReplaceAll(`
- name: ID
  base: {apiVersion: example.org/v1, kind: Thing, spec: {forProvider: {region: eu-west-1, encrypted: true, tags: {own: tag}}, providerConfigRef: {name: default}}}
  patches:
  - {fromFieldPath: spec.size, toFieldPath: spec.forProvider.class, transforms: [{type: map, map: {small: t3.small}}]}
  - {fromFieldPath: spec.tags, toFieldPath: spec.forProvider.tags, policy: {toFieldPath: MergeObjects}}
  - {fromFieldPath: metadata.name, toFieldPath: spec.forProvider.name, transforms: [{type: string, string: {type: Format, fmt: '%s-ID'}}]}
  - {type: ToCompositeFieldPath, fromFieldPath: metadata.name, toFieldPath: status.ID}`, "ID", name)
		templates += strings.ReplaceAll(`
---
apiVersion: example.org/v1
kind: Thing
metadata:
  annotations:
    {{ setResourceNameAnnotation "ID" }}
spec:
  forProvider:
    region: eu-west-1
    name: {{ printf "%s-ID" $xr.metadata.name | quote }}
    class: {{ $xr.spec.size | default "small" }}
    tags: {{ mergeOverwrite $xr.spec.tags (dict "own" "tag") | toJson }}`, "ID", name)
	}
	const ready = "- {step: ready, functionRef: {name: function-auto-ready}}"
	return map[string]fixture{
		"patches":   compile(t, Options{}, patched("\nresources:"+resources)+ready),
		"templates": compile(t, Options{}, templated("{{ $xr := .observed.composite.resource }}"+templates)+ready),
	}
}

func observe(out *Output) Input {
	in := Input{XR: out.XR, Context: out.Context, Observed: map[string]function.Resource{}}
	for _, resource := range out.Resources {
		in.Observed[resource.Name] = function.Resource{Object: resource.Object}
	}
	return in
}

func TestPassesShareNothingThatChanges(t *testing.T) {
	for name, f := range workload(t) {
		in := observe(f.render(t, Input{}))
		xr := function.Copy(in.XR)
		want := function.Copy(f.render(t, in).Resources[0].Object)
		var group sync.WaitGroup
		for range 8 {
			group.Go(func() {
				for range 20 {
					expect(t, name, want, f.run(t, in).Resources[0].Object)
				}
			})
		}
		group.Wait()
		expect(t, name+": the XR", xr, in.XR)
	}
}

// BenchmarkXR takes a new XR through ten passes.
func BenchmarkXR(b *testing.B) {
	for name, f := range workload(b) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				in := Input{XR: function.Overlay(shop(), object{"metadata": object{"name": "shop-" + strconv.Itoa(i)}})}
				for range 10 {
					in = observe(f.Run(b.Context(), in))
				}
			}
		})
	}
}

func FuzzComposition(f *testing.F) {
	for _, seed := range workload(f) {
		f.Add(seed.text)
	}
	f.Add("spec: {environment: {environmentConfigs: [{type: Selector, selector: {matchLabels: [{key: a}]}}]}, resources: [{base: {kind: A}, readinessChecks: [{type: MatchCondition}]}]}")
	f.Add("spec: {pipeline: [{step: a, functionRef: {name: sequencer}, input: {rules: [{sequence: [a, b], condition: 'true'}]}}]}")
	f.Fuzz(func(t *testing.T, text string) {
		doc, fault := yamldoc.ParseOne("composition.yaml", []byte(text), yamldoc.Kubernetes)
		if fault != nil {
			return
		}
		composition := Compile(doc, Options{})
		out := composition.Run(t.Context(), Input{XR: shop()})
		if out.Failure == nil {
			out = composition.Run(t.Context(), observe(out))
		}
		if out.Failure != nil && out.Failure.Location.Line < 1 {
			t.Errorf("a failure has no place: %+v", out.Failure)
		}
		for _, resource := range out.Resources {
			if at := resource.Origin.Source.Locate([]any{"spec", "forProvider", "name"}); at.Line < 1 {
				t.Errorf("a field of %s has no place", resource.Name)
			}
		}
	})
}
