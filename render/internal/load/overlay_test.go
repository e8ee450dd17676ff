package load

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source/sourcetest"
)

const base = `-- base/kustomization.yaml --
resources: [my buckét.yaml]
-- base/my buckét.yaml --
apiVersion: s3.aws.upbound.io/v1beta1
kind: Bucket
metadata:
  name: logs
spec:
  forProvider:
    country: NO
    region: base
    rules:
    - name: first
`

func TestOverlaysPointAtTheSource(t *testing.T) {
	r := load(t, base+`-- prod/kustomization.yaml --
bases: [../base]
namespace: shop
namePrefix: prod-
commonLabels: {a: b}
patchesStrategicMerge: [region.yaml]
patches:
- target: {kind: Bucket}
  patch: |
    - op: add
      path: /spec/forProvider/rules/0
      value:
        name: inserted
-- prod/region.yaml --
apiVersion: s3.aws.upbound.io/v1beta1
kind: Bucket
metadata: {name: logs}
spec:
  forProvider:
    region: patched
`)
	if diff := cmp.Diff([]string{"prod: managed Bucket/shop/prod-logs"}, outline(r)); diff != "" {
		t.Fatal(diff)
	}
	built := r.Environments[0].Objects[0]
	for path, want := range map[string]string{
		"spec.forProvider.country":       "NO at base/my buckét.yaml:7:14",
		"spec.forProvider.region":        "patched at prod/region.yaml:6:13",
		"spec.forProvider.rules[0].name": "inserted at prod/kustomization.yaml:12:15",
		"spec.forProvider.rules[1].name": "first at base/my buckét.yaml:10:13",
		"spec.forProvider.missing":       "<nil> at base/my buckét.yaml:6:3",
		"metadata.namespace":             "shop at prod/kustomization.yaml:2:12",
		"metadata.annotations":           "<nil> at base/my buckét.yaml:3:1",
	} {
		value, _ := model.ParsePath(path).In(built.Fields)
		if got := fmt.Sprint(value, " at ", built.Locate(model.ParsePath(path))); got != want {
			t.Errorf("%s is %s, want %s", path, got, want)
		}
	}
	if got := built.Sub("spec", "forProvider").Locate(model.Path{"region"}).File; got != "prod/region.yaml" {
		t.Errorf("a part of the object places the region in %s", got)
	}
}

func TestEnvironments(t *testing.T) {
	const overlay = "resources: [../../base]\n"
	failed := []string{"e: gap kustomize-build o/e/kustomization.yaml:1"}
	cases := map[string]struct {
		archive string
		want    []string
	}{
		"a list of files is none": {"", []string{"default: managed Bucket/logs"}},
		"names": {
			"-- a/dev/kustomization.yaml --\n" + overlay + "-- b/dev/kustomization.yml --\n" + overlay + "-- b/prod/Kustomization --\n" + overlay + "-- x.yaml --\n" + xrd,
			[]string{"a/dev: managed Bucket/logs", "b/dev: managed Bucket/logs", "default: xrd CompositeResourceDefinition/xcaches.example.org", "prod: managed Bucket/logs"},
		},
		"a component": {
			"-- o/e/kustomization.yaml --\n" + overlay + "components: [../c]\n-- o/c/kustomization.yaml --\nkind: Component\nnameSuffix: -c\n",
			[]string{"e: managed Bucket/logs-c"},
		},
		"a built-in transformer": {
			"-- o/e/kustomization.yaml --\n" + overlay + "transformers: [t.yaml]\n-- o/e/t.yaml --\n" +
				"{apiVersion: builtin, kind: SuffixTransformer, metadata: {name: t}, suffix: -t, fieldSpecs: [{path: metadata/name}]}\n",
			[]string{"e: managed Bucket/logs-t"},
		},
		"a secret's missing file": {
			"-- o/e/kustomization.yaml --\n" + overlay + "secretGenerator: [{name: s, envs: [.env]}]\n", []string{"e: managed Bucket/logs"},
		},
		"a chart": {
			"-- o/e/kustomization.yaml --\n" + overlay + "helmCharts: [{name: c}]\n",
			[]string{"e: managed Bucket/logs", "e: gap kustomize-helm o/e/kustomization.yaml:2"},
		},
		"a plugin":            {"-- o/e/kustomization.yaml --\n" + overlay + "transformers: [t.yaml]\n-- o/e/t.yaml --\n{apiVersion: a.example/v1, kind: T}\n", failed},
		"a patch for nothing": {"-- o/e/kustomization.yaml --\n" + overlay + "patches: [path: p.yaml]\n-- o/e/p.yaml --\n" + strings.Replace(bucket, "logs", "x", 1), failed},
		"a cycle":             {"-- o/e/kustomization.yaml --\nresources: [../../base, .]\n", failed},
		"a broken patch": {
			"-- o/e/kustomization.yaml --\n" + overlay + "patches: [path: p.yaml]\n-- o/e/p.yaml --\n" + bucket + "kind: B\n",
			append([]string{"e: error o/e/p.yaml:4"}, failed...),
		},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			if diff := cmp.Diff(c.want, outline(load(t, base+c.archive))); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestKustomizeStaysInTheTree(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		t.Errorf("Kustomize asked for %s", r.URL)
	}))
	defer server.Close()
	outside := sourcetest.Tree(t, "-- b.yaml --\n"+strings.Replace(bucket, "logs", "outside", 1))
	url := strings.Replace(server.URL, "://", "://user:token9@", 1) + "/a/b.yaml"
	for _, field := range []string{
		"bases: [%q]", "components: [%q]", "patches: [{path: %q}]", "patches: [{Path: %q}]", "patchesStrategicMerge: [%q]",
		"replacements: [{path: %q}]", "configurations: [%q]", "crds: [%q]", "openapi: {path: %q}", "generators: [%q]",
		"validators: [%q]", "transformers: [%q]", "configMapGenerator: [{name: a, files: [%q], env: %[1]q}]",
		"transformers:\n- |\n  apiVersion: builtin\n  kind: PatchTransformer\n  metadata: {name: a}\n  path: %q",
	} {
		for _, reference := range []string{url, outside.Abs("b.yaml")} {
			tree := sourcetest.Tree(t, base+"-- e/kustomization.yaml --\nresources: [../base]\n"+fmt.Sprintf(field, reference))
			r := Manifests(tree, engine.Options{})
			said := fmt.Sprint(outline(r), r.Environments[0].Gaps)
			if strings.Contains(said, "Bucket/outside") || strings.Contains(said, "token9") || strings.Contains(said, tree.Root) {
				t.Errorf("%s: %s", field, said)
			}
		}
	}
}

func TestPipedObjectsPointAtTheirTemplate(t *testing.T) {
	tree := sourcetest.Tree(t, `-- charts/folder/Chart.yaml --
-- charts/folder/templates/bucket.yaml --
{{- /* A bucket. */ -}}
apiVersion: s3.aws.upbound.io/v1beta1
kind: Bucket
metadata:
  name: {{ .Release.Name }}
  labels:
    {{- include "labels" . | nindent 4 }}
spec:
  {{- if .Values.orphan }}
  deletionPolicy: Orphan
  {{- end }}
  zones:
  {{- range .Values.zones }}
  - name: {{ . }}
  {{- end }}
  region: {{ .Values.region }}
`)
	r := Manifests(tree, engine.Options{ManifestsDir: "charts/folder", Manifests: []byte(`---
# Source: name/templates/bucket.yaml
apiVersion: s3.aws.upbound.io/v1beta1
kind: Bucket
metadata:
  name: logs
  labels:
    a: b
    c: d
spec:
  zones:
  - name: a
  - name: b
  region: eu
---
` + bucket)})
	if diff := cmp.Diff([]string{"default: managed Bucket/logs", "default: managed Bucket/logs"}, outline(r)); diff != "" {
		t.Fatal(diff)
	}
	objects := r.Environments[0].Objects
	for path, want := range map[string]string{
		"kind": "3:7", "metadata.name": "5:9", "metadata.labels.c": "7:5", "spec.zones[0].name": "14:11", "spec.zones[1].name": "14:11", "spec.region": "16:11",
	} {
		if got := objects[0].Locate(model.ParsePath(path)).String(); got != "charts/folder/templates/bucket.yaml:"+want {
			t.Errorf("%s is at %s, want %s", path, got, want)
		}
	}
	if got := objects[1].Locate(model.Path{"kind"}).String(); got != "charts/folder/(stdin):17:7" {
		t.Errorf("an object with no source is at %s", got)
	}
}

func TestPipedObjectsStandForWhatMadeThem(t *testing.T) {
	for archive, want := range map[string]string{
		base + "-- e/kustomization.yaml --\nresources: [../base]\nhelmCharts: [{name: c}]\n": "e: managed Bucket/logs",
		"-- e/a.yaml --\n{% if a %}\n" + bucket + "{% endif %}\n":                            "default: managed Bucket/logs",
	} {
		r := Manifests(sourcetest.Tree(t, archive), engine.Options{ManifestsDir: "e", Manifests: []byte(bucket)})
		if diff := cmp.Diff([]string{want}, outline(r)); diff != "" {
			t.Error(diff)
		}
	}
}

func TestWhatFluxPatchesIsUnknown(t *testing.T) {
	r := load(t, base+"-- other/bucket.yaml --\n"+bucket+`-- flux/kustomization.yaml --
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: buckets}
spec:
  path: ./base
  patches:
  - patch: "{apiVersion: s3.aws.upbound.io/v1beta1, kind: Bucket, metadata: {name: logs}, spec: {forProvider: {region: a}}}"
  - target: {kind: Bucket}
    patch: "[{op: add, path: /spec/forProvider/rules/-, value: {name: b}}]"
  - target: {kind: Queue}
    patch: "[{op: add, path: /spec/size, value: 1}]"
`)
	var got []string
	for _, o := range r.Environments[0].Objects {
		if o.Role == Managed {
			got = append(got, fmt.Sprint(o.Unknown))
		}
	}
	if diff := cmp.Diff([]string{"[spec.forProvider.region spec.forProvider.rules]", "[]"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestAskingAboutAnOverlayCoversItsBase(t *testing.T) {
	env := load(t, base+"-- prod/kustomization.yaml --\nresources: [../base]\n").Environments[0]
	for path, want := range map[string]bool{"prod": true, "other": false} {
		if got := slices.Contains(env.Scope([]string{path}), "base/my buckét.yaml"); got != want {
			t.Errorf("%s: got %t", path, got)
		}
	}
}
