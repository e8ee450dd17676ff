package run

import (
	"context"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

func TestLimits(t *testing.T) {
	transforms := func(transform string) string {
		return patched("\nresources: [{name: a, base: {kind: Thing}, patches: [{fromFieldPath: spec.size, transforms: [" + strings.Repeat(transform+",", 200) + "]}]}]")
	}
	cases := map[string]string{
		"until":              templated(`{{ until 2000000000 }}`),
		"untilStep":          templated(`{{ untilStep 9223372036854775000 9223372036854775807 1000 }}`),
		"seq":                templated(`{{ seq 1 2 2000000000 }}`),
		"repeat":             templated(`{{ repeat 2000000000 "ab" }}`),
		"indent":             templated(`{{ nindent 2000000000 "a" }}`),
		"random text":        templated(`{{ randAlpha 2000000000 }}`),
		"replace":            templated(`{{ $a := repeat 100000 "a" }}{{ replace "" $a $a }}`),
		"regexReplaceAll":    templated(`{{ $a := repeat 100000 "a" }}{{ regexReplaceAll "" $a $a }}`),
		"printf":             templated(`{{ printf "%999999d" (until 10000) }}`),
		"join":               templated(`{{ join (repeat 100000 "a") (until 50000) }}`),
		"uniq":               templated(`{{ uniq (until 100000) }}`),
		"without":            templated(`{{ without (until 100000) ` + strings.Repeat("-1 ", 10000) + `}}`),
		"an empty loop":      templated(`{{ range 9000000000000 }}{{ end }}`),
		"output":             templated(`{{ range 100000 }}` + strings.Repeat("a", 100) + `{{ end }}`),
		"doubled text":       templated(`{{ $a := "a" }}{{ range 64 }}{{ $a = print $a $a }}{{ end }}`),
		"doubled list":       templated(`{{ $a := list }}{{ range 64 }}{{ $a = list $a $a }}{{ end }}{{ $a }}`),
		"doubled in place":   templated(`{{ $top := dict }}{{ $a := $top }}{{ range 64 }}{{ $b := dict }}{{ $_ := set (set $a "l" $b) "r" $b }}{{ $a = $b }}{{ end }}{{ $top }}`),
		"a cycle":            templated(`{{ $a := dict }}{{ $_ := set $a "a" $a }}{{ toYaml $a }}`),
		"many large values":  templated(`{{ range 100000 }}{{ $_ := repeat 1000000 "a" }}{{ end }}`),
		"include recursion":  templated(`{{ define "a" }}{{ include "a" . }}{{ end }}{{ include "a" . }}`),
		"template recursion": templated(`{{ define "a" }}{{ template "a" . }}{{ end }}{{ template "a" . }}`),
		"aliases":            templated(`{kind: Thing, a: &a {{ repeat 100000 "a" }}, b: [{{ repeat 900 "*a," }}]}`),
		"a look-up":          templated(`{{ getHostByName "example.invalid" }}`),
		"a doubling format":  transforms(`{type: string, string: {type: Format, fmt: '%[1]s%[1]s'}}`),
		"a doubling replace": transforms(`{type: string, string: {type: Replace, replace: {search: l, replace: ll}}}`),
		"base64 of base64":   transforms(`{type: string, string: {type: Convert, convert: ToBase64}}`),
		"wildcards": patched(`
resources:
- name: a
  base: {kind: Thing}
  patches:
  - {fromFieldPath: spec.size, toFieldPath: 'a[1000][0]'}
  - {fromFieldPath: spec.list, toFieldPath: 'a[*]'}
  - {fromFieldPath: spec.list, toFieldPath: 'a[*][*]'}`),
	}
	xr := function.Overlay(shop(), object{"spec": object{"list": make([]any, 100)}})
	for name, spec := range cases {
		t.Run(name, func(t *testing.T) {
			var before, after runtime.MemStats
			f := compile(t, Options{}, spec)
			runtime.ReadMemStats(&before)
			failure := f.run(t, Input{XR: xr}).Failure
			runtime.ReadMemStats(&after)
			if failure == nil || failure.Kind != function.Limit || len(failure.Message) > 300 {
				t.Fatalf("got %.400v, want a short failure of kind limit", failure)
			}
			if allocated := (after.TotalAlloc - before.TotalAlloc) >> 20; allocated > 512 {
				t.Errorf("it allocated %d MiB", allocated)
			}
		})
	}
}

func TestLargeTemplatesRender(t *testing.T) {
	f := compile(t, Options{}, templated(`
{{- define "tags" }}{{ toJson .root.observed.composite.resource.spec.tags }}{{ end }}
{{- $seen := dict }}
{{- range $i := until 2000 }}
{{- $_ := set $seen (toString $i) true }}
---
{kind: Thing, metadata: {annotations: {NAME: n{{ $i }} }}, tags: {{ include "tags" (dict "root" $) }} }
{{- end }}`))
	observed := map[string]function.Resource{}
	for _, resource := range f.render(t, Input{}).Resources {
		observed[resource.Name] = function.Resource{Object: resource.Object}
	}
	expect(t, "resources", 2000, len(f.render(t, Input{Observed: observed}).Resources))
}

func TestASlowSearchStopsWithItsPass(t *testing.T) {
	// Each of these would take hours. The first fails only after it has read all the text, and the
	// others read all that is left for each match.
	for _, call := range []string{
		`regexMatch (print (repeat 300 "[ab]{0,1000}") "c") $a`, `regexFindAll "a*b|a" $a -1`, `mustRegexSplit "\\Ba*b|a" $a -1`, `regexReplaceAll "a*b|a" $a ""`,
	} {
		ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
		failure := compile(t, Options{}, templated(`{{ $a := repeat 1000000 "a" }}{{ `+call+` }}`)).Run(ctx, Input{XR: shop()}).Failure
		cancel()
		if failure == nil || failure.Kind != function.Limit || !strings.Contains(failure.Message, "out of time") {
			t.Errorf("%s: got %v, want it out of time", call, failure)
		}
	}
}

func TestQuickSearchesOfLongTextRun(t *testing.T) {
	f := compile(t, Options{}, templated(`{{ $a := repeat 100000 "a" }}
{{- $counts := list (regexFindAll "a*b|a" $a 2 | len) (regexReplaceAll "é?" $a "-" | len) (regexSplit "^a" $a -1 | len) }}
{{- if ne (toString $counts) "[2 200001 2]" }}{{ fail (toString $counts) }}{{ end }}`))
	f.render(t, Input{})
}

func TestACancelledPassStops(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	failure := compile(t, Options{}, templated(`{{ range 5000 }}{{ end }}`)).Run(ctx, Input{XR: shop()}).Failure
	if failure == nil || !strings.Contains(failure.Message, "out of time") {
		t.Errorf("got %v", failure)
	}
}

func TestAKeyThatIsAWildcard(t *testing.T) {
	f := compile(t, Options{}, patched(`
resources: [{name: a, base: {kind: Thing, rules: {'*': 1}}, patches: [{fromFieldPath: spec.size, toFieldPath: 'rules[*]'}]}]`))
	expect[any](t, "rules", object{"*": "small"}, f.render(t, Input{}).Resources[0].Object["rules"])
}
