package load

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// namedBucket is a template of a bucket with the name in the values.
var namedBucket = strings.Replace(bucket, "logs", `"{{ .Values.name }}"`, 1)

func chartAt(dir, fields string) string {
	return fmt.Sprintf("-- %s/Chart.yaml --\napiVersion: v2\nname: %s\nversion: 1.0.0\n%s", dir, dir[strings.LastIndex(dir, "/")+1:], fields)
}

func TestCharts(t *testing.T) {
	named := chartAt("c", "") + "-- c/values.yaml --\nname: own\n-- c/templates/a.yaml --\n" + namedBucket
	required := chartAt("c", "") + "-- c/templates/a.yaml --\n" + bucket + "a: {{ required \"give it\" .Values.a }}\n"
	failing := chartAt("c", "") + "-- c/templates/a.yaml --\n" + bucket + "a: {{ .Values.a.b }}\n"
	cases := map[string]struct {
		archive string
		want    []string
	}{
		"nothing of Crossplane's": {archive: chartAt("c", "") + "-- c/templates/a.yaml --\n{{ broken\n"},
		"only a mention":          {archive: chartAt("c", "") + "-- c/templates/a.yaml --\napiGroups: [pkg.crossplane.io]\n{{ fail \"\" }}\n"},
		"environments": {
			named + "-- c/values-prod.yaml --\nname: p\n-- c/ci/ha-values.yaml --\nname: h\n-- c/envs/dev/values.yaml --\nname: d\n-- c/values.schema.yaml --\n",
			[]string{"ci/ha: managed Bucket/h", "default: managed Bucket/own", "dev: managed Bucket/d", "prod: managed Bucket/p"},
		},
		"values for every environment": {
			named + "-- c/values-common.yaml --\nname: all\n-- c/prod.values.yml --\n", []string{"default: managed Bucket/all", "prod: managed Bucket/all"},
		},
		"a required value":      {required, []string{"default: managed Bucket/logs", "default: gap helm-chart c/templates/a.yaml:4"}},
		"one that ci gives":     {required + "-- c/ci/a.yaml --\na: 1\n", []string{"ci/a: managed Bucket/logs", "default: managed Bucket/logs"}},
		"a failure":             {failing, []string{"default: gap helm-chart c/templates/a.yaml:4"}},
		"one that values mend":  {failing + "-- c/values-prod.yaml --\na: {b: 1}\n", []string{"prod: managed Bucket/logs"}},
		"a template's syntax":   {named + "{{ end }}\n", []string{"default: error c/templates/a.yaml:4"}},
		"the syntax it prints":  {named + "{{- if true }}\n\n  a: b\n{{- end }}\n", []string{"default: error c/templates/a.yaml:6"}},
		"a key twice":           {named + "spec: {a: 1, a: 2}\n", []string{"default: managed Bucket/own"}},
		"an invalid Chart.yaml": {"-- c/Chart.yaml --\n-- c/templates/a.yaml --\n" + bucket, []string{"default: error c/Chart.yaml:1"}},
		"a dependency beside it": {
			named + chartAt("top", "dependencies: [{name: c, version: 1.0.0, repository: 'file://../c'}]\n") + "-- top/values.yaml --\nc: {name: top}\n",
			[]string{"default: managed Bucket/top"},
		},
		"a dependency that is not fetched": {
			chartAt("c", "dependencies:\n- {name: cache, version: 1.0.0, condition: cached, repository: 'oci://a.example'}\n- {name: db, version: 1.0.0, repository: 'oci://a.example'}\n") +
				"-- c/values.yaml --\ncached: false\n-- c/templates/a.yaml --\n" + bucket,
			[]string{"default: managed Bucket/logs", "default: gap helm-chart c/Chart.yaml:6"},
		},
		"another's subchart that fails": {
			named + chartAt("c/charts/db", "") + "-- c/charts/db/templates/a.yaml --\n{{ fail \"\" }}\n", []string{"default: managed Bucket/own"},
		},
		"files that it prints": {
			chartAt("c", "") + "-- c/apis/a.yaml --\n" + bucket + "-- c/apis/b.yaml --\n{{- if true }}\n" + strings.Replace(bucket, "logs", "b", 1) + "{{- end }}\n" +
				"-- c/templates/a.yaml --\n{{ range $name, $_ := .Files.Glob \"apis/*\" }}\n---\n{{ tpl ($.Files.Get $name) $ }}\n{{ end }}\n",
			[]string{"default: managed Bucket/logs", "default: managed Bucket/b"},
		},
		"claims of another chart's XRD": {
			chartAt("a", "") + "-- a/templates/a.yaml --\napiVersion: example.org/v1\nkind: Cache\nmetadata: {name: a}\n" + chartAt("b", "") + "-- b/templates/a.yaml --\n" + xrd,
			[]string{"default: claim Cache/a", "default: xrd CompositeResourceDefinition/xcaches.example.org"},
		},
		"in a kustomization": {
			named + "-- e/values.yaml --\nname: file\n-- e/kustomization.yaml --\nnameSuffix: -e\nhelmGlobals: {chartHome: ..}\nhelmCharts:\n" +
				"- {name: c, valuesFile: values.yaml}\n- {name: c, valuesFile: values.yaml, valuesInline: {name: inline}}\n- {name: c, valuesMerge: merge, valuesInline: {name: b}}\n",
			[]string{"e: managed Bucket/file-e", "e: managed Bucket/inline-e", "e: managed Bucket/own-e"},
		},
		"another's chart that an overlay patches": {
			base + chartAt("e/charts/web", "") + "-- e/charts/web/templates/a.yaml --\n{apiVersion: v1, kind: Service, metadata: {name: web}}\n" +
				"-- e/kustomization.yaml --\nresources: [../base]\nhelmCharts: [{name: web}]\npatches: [{patch: '{apiVersion: v1, kind: Service, metadata: {name: web}}'}]\n",
			[]string{"e: managed Bucket/logs"},
		},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			if diff := cmp.Diff(c.want, outline(load(t, c.archive))); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestDefaultValuesMayLackWhatAnEnvironmentGives(t *testing.T) {
	r := load(t, chartAt("c", "")+"-- c/values-prod.yaml --\nsize: 1\n-- c/templates/a.yaml --\n"+bucket+"spec:\n  a: b\n  {{ with .Values.size }}size: {{ . }}{{ end }}\n")
	if got := fmt.Sprint(r.Environments[0].Objects[0].Unknown, r.Environments[1].Objects[0].Unknown); got != "[spec.size] []" {
		t.Errorf("unknown are %s", got)
	}
}

func TestEachEnvironmentSeesItsOwnRelease(t *testing.T) {
	r := load(t, chartAt("c", "")+"-- c/values-prod.yaml --\nname: prod\n-- c/values.yaml --\nname: own\n-- c/templates/a.yaml --\n"+namedBucket+"-- plain.yaml --\n"+bucket)
	for i, want := range []string{"own logs", "prod logs"} {
		var names []string
		for _, o := range r.Environments[i].Visible("c/templates/a.yaml", Managed) {
			names = append(names, o.Name)
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%s sees %s, want %s", r.Environments[i].Name, got, want)
		}
	}
	if scope := r.Environments[1].Scope([]string{"c/values-prod.yaml"}); !slices.Contains(scope, "c") {
		t.Errorf("asking about the values covers %v", scope)
	}
}

func TestAChartThatStopsRenderingDeletesNothing(t *testing.T) {
	env := load(t, chartAt("c", "")+"-- c/values-prod.yaml --\na: {b: 1}\n-- c/templates/a.yaml --\n"+bucket+"a: {{ .Values.a.b }}\n-- plain.yaml --\n"+bucket).Environments[0]
	for file, want := range map[string]int{"c/templates/a.yaml": 1, "plain.yaml": 0} {
		base := &model.Graph{Resources: []*model.Resource{{Source: model.Source{Location: model.Location{File: file}}}}}
		if got := env.LostCharts(base); len(got) != want {
			t.Errorf("with a resource of %s in the base: got %v", file, got)
		}
	}
}

func TestAnEnvironmentStaysWhenItsValuesTurnEverythingOff(t *testing.T) {
	off := chartAt("c", "") + "-- c/templates/a.yaml --\n{{- if .Values.enabled }}\n" + bucket + "{{- end }}\n-- c/values-prod.yaml --\n"
	for archive, notes := range map[string]int{off: 1, off + "-- c/values.yaml --\nenabled: true\n-- c/values-prod.yaml --\nenabled: false\n": 0} {
		r := load(t, archive)
		if len(r.Environments) != 2 || r.Environments[1].Name != "prod" || len(r.Environments[0].Notes()) != notes {
			t.Errorf("%s has %d environments, and not %d notes", archive, len(r.Environments), notes)
		}
	}
}
