package load

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/internal/source/sourcetest"
	"github.com/iac-advisor/iac-advisor/internal/yamldoc"
)

const (
	xrd = `apiVersion: apiextensions.crossplane.io/v1
kind: CompositeResourceDefinition
metadata: {name: xcaches.example.org}
spec:
  group: example.org
  names: {kind: XCache, plural: xcaches}
  claimNames: {kind: Cache, plural: caches}
  versions: [{name: v1, served: true, referenceable: true}]
`
	bucket = "apiVersion: s3.aws.upbound.io/v1beta1\nkind: Bucket\nmetadata: {name: logs}\n"
	crd    = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: disks.acme.example}
spec:
  group: "acme.example"
  names: {kind: Disk, plural: disks}
  versions: [{name: v1, served: true, schema: {openAPIV3Schema: {type: object, description: gone, properties: {description: {type: string}}}}}]
`
)

func load(t *testing.T, archive string) *Repository {
	t.Helper()
	return Manifests(sourcetest.Tree(t, archive), engine.Options{})
}

// outline lists each environment's Crossplane objects, syntax errors and gaps.
func outline(r *Repository) []string {
	var lines []string
	for _, env := range r.Environments {
		for _, o := range env.Objects {
			if o.IsCrossplane() {
				lines = append(lines, fmt.Sprintf("%s: %s %s", env.Name, o.Role, o.Address()))
			}
		}
		for _, fact := range env.Facts {
			lines = append(lines, fmt.Sprintf("%s: error %s:%d", env.Name, fact.Location.File, fact.Location.Line))
		}
		for _, gap := range env.Gaps {
			lines = append(lines, fmt.Sprintf("%s: gap %s %s:%d", env.Name, gap.Code, gap.Location.File, gap.Location.Line))
		}
	}
	return lines
}

func TestWhatIsCrossplanes(t *testing.T) {
	const defined = "default: xrd CompositeResourceDefinition/xcaches.example.org"
	const claim = "apiVersion: example.org/v1\nkind: Cache\nmetadata: {name: a}\n"
	cases := map[string]struct {
		archive string
		want    []string
	}{
		"other people's YAML": {archive: "-- a.yaml --\napiVersion: v1\nkind: Pod\n  x: [\n-- b.json --\n{\"apiVersion\": 1"},
		"a mention":           {archive: "-- a.yaml --\napiVersion: argoproj.io/v1alpha1\nkind: Application\nspec: [crossplane, x.crossplane.io\n"},
		"CRDs alone":          {archive: "-- a.yaml --\n" + crd + "# forProvider\n"},
		"roles": {
			"-- a.yml --\n" + xrd + "---\n" + claim + "---\n" + strings.Replace(claim, "Cache", "XCache", 1) + "---\n" + bucket,
			[]string{defined, "default: claim Cache/a", "default: xr XCache/a", "default: managed Bucket/logs"},
		},
		"a misspelt kind": {"-- a.yaml --\n" + xrd + "---\n" + strings.Replace(claim, "Cache", "Cahce", 1), []string{defined, "default: xr Cahce/a"}},
		"a List in JSON": {
			`-- a.json --` + "\n" + `{"apiVersion": "v1", "kind": "List", "items": [{"apiVersion": "a.example/v1", "kind": "B", "spec": {"forProvider": {}}}]}`,
			[]string{"default: managed B"},
		},
		"a broken claim costs one document": {
			"-- xrd.yaml --\n" + xrd + "-- a.yaml --\n" + claim + "kind: Store\n---\n" + bucket + "---\napiVersion: v1\nkind: [\n",
			[]string{"default: managed Bucket/logs", defined, "default: error a.yaml:4"},
		},
		"no kind":               {"-- a.yaml --\n" + strings.Replace(bucket, "kind", "Kind", 1), []string{"default: error a.yaml:1"}},
		"no apiVersion":         {"-- a.yaml --\n" + strings.Replace(bucket, "apiVersion", "apiversion", 1), []string{"default: error a.yaml:1"}},
		"a chart's values":      {archive: "-- values.yaml --\napiVersion: s3.aws.upbound.io/v1beta1\nregion: a\n"},
		"broken JSON":           {"-- a.json --\n{\n\"apiVersion\": \"s3.aws.upbound.io/v1\",\n\"kind\": \"B\" \"x\"}", []string{"default: error a.json:3"}},
		"an indented first key": {"-- a.yaml --\n " + bucket, []string{"default: error a.yaml:2"}},
		"Jinja":                 {"-- a.yaml --\n{% for b in buckets %}\n" + bucket + "{% endfor %}\n", []string{"default: gap unexpanded-template a.yaml:2"}},
		"an unquoted action":    {"-- a.yaml --\n" + bucket + "spec: {{ spec }}\n", []string{"default: gap unexpanded-template a.yaml:1"}},
		"envsubst on a line":    {"-- a.yaml --\n" + bucket + "${SPEC}\nstatus: {}\n", []string{"default: gap unexpanded-template a.yaml:1"}},
		"ytt":                   {"-- a.yaml --\n#@ load(\"@ytt:data\", \"data\")\n" + bucket, []string{"default: gap unexpanded-template a.yaml:2"}},
		"a function's template": {archive: "-- a.yaml --\n{{ $xr := .observed.composite.resource }}\n" + bucket},
		"a fault beside an inline template": {
			"-- a.yaml --\n" + bucket + "template: |\n  {{ if .x }}\n  {{ end }}\nkind: Queue\n", []string{"default: error a.yaml:7"},
		},
		"a line that left its template": {
			"-- a.yaml --\n" + bucket + "template: |\n  {{ if .x }}\n{{ end }}\nspec: {}\n", []string{"default: error a.yaml:6"},
		},
		"a render's output": {
			"-- xrd.yaml --\n" + xrd + "-- out.yaml --\n" + claim + "status: {}\n---\n" +
				strings.Replace(bucket, "name: logs", "annotations: {crossplane.io/composition-resource-name: a}", 1),
			[]string{defined},
		},
		"a Chainsaw test's update": {
			"-- install.yaml --\n" + bucket + "-- grow.yaml --\n" + strings.Replace(bucket, "name: logs", "name: logs, namespace: ($namespace)", 1) +
				"-- t.yaml --\napiVersion: chainsaw.kyverno.io/v1alpha1\nkind: Test\nspec: {steps: [{try: [{apply: {file: install.yaml}}, {apply: {file: grow.yaml}}]}]}\n",
			[]string{"default: managed Bucket/logs"},
		},
		"a KUTTL test's update": {
			"-- 00-install.yaml --\n" + bucket + "-- 00-assert.yaml --\n" + bucket + "-- 01-grow.yaml --\n" + bucket,
			[]string{"default: managed Bucket/logs"},
		},
		"a test's expectations": {
			"-- 01-assert.yaml --\n" + bucket + "-- assert-unused.yaml --\n" + bucket + "-- ready.yaml --\n" + bucket + "-- apply.yaml --\n" + bucket +
				"-- t.yaml --\napiVersion: chainsaw.kyverno.io/v1alpha1\nkind: Test\nspec: {steps: [{try: [{apply: {file: apply.yaml}}, {assert: {file: re*.yaml}}]}]}\n",
			[]string{"default: managed Bucket/logs"},
		},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			r := load(t, c.archive)
			if diff := cmp.Diff(c.want, outline(r)); diff != "" {
				t.Error(diff)
			}
			if (len(r.Files) == 0) != (c.want == nil) {
				t.Errorf("the project's files are %v", r.Files)
			}
		})
	}
}

func TestTheNearestDefinitionWins(t *testing.T) {
	env := load(t, "-- apis/aws/xrd.yaml --\n"+xrd+"-- apis/gcp/xrd.yaml --\n"+xrd+"-- team/own/xrd.yaml --\n"+xrd).Environments[0]
	for from, want := range map[string]string{
		"apis/gcp/examples/a.yaml": "apis/gcp/xrd.yaml",
		"examples/gcp/a.yaml":      "apis/gcp/xrd.yaml",
		"team/gcp/a.yaml":          "team/own/xrd.yaml",
		"a.yaml":                   "apis/aws/xrd.yaml",
	} {
		visible := env.Visible(from, XRD)
		if got := env.Definer(from, "example.org/v1", "Cache").File(); got != want || len(visible) != 1 || visible[0].File() != want {
			t.Errorf("%s sees %s and %d XRDs, want %s alone", from, got, len(visible), want)
		}
	}
}

func TestCRDsAreFoundWhenAskedFor(t *testing.T) {
	const crossplane = "-- bucket.yaml --\n" + bucket
	outside := engine.Options{SchemaDirs: []string{sourcetest.Tree(t, "-- deep/disks.yaml --\n"+crd).Root}}
	for name, r := range map[string]*Repository{
		"in the repository": load(t, crossplane+"-- crds/disks.yaml --\n"+crd),
		"in another folder": Manifests(sourcetest.Tree(t, crossplane), outside),
	} {
		env := r.Environments[0]
		if disk := env.Type("a.yaml", "acme.example/v1", "Disk"); disk == nil || disk.Schema().Properties["description"] == nil {
			t.Errorf("%s: got %+v", name, disk)
		}
		if other := env.Type("a.yaml", "acme.example/v2", "Disk"); other != nil {
			t.Errorf("%s: a version that the CRD lacks is %+v", name, other)
		}
	}
}

func TestPlaceholders(t *testing.T) {
	for text, want := range map[string]bool{
		"${REGION}": true, "db-$(suffix)": true, "$CLUSTER_NAME": true, "{{ name }}": true, "<your-id>": true,
		"<path:kv/db#user>": true, "ENC[AES256_GCM,data:a]": true, "__NAME__": true, "($kind)": true,
		"eu-west-1": false, "25%": false, "a@example.org": false, "$5": false, "a < b > c": false, "x\n${Y}": false,
	} {
		if got := len(Placeholders(map[string]any{"a": []any{text}})) == 1; got != want {
			t.Errorf("%q: got %t", text, got)
		}
	}
}

func FuzzParseFile(f *testing.F) {
	f.Add(bucket + "a: |\n  {{ x }}\n${Y}\n---\n{\"apiVersion\": [")
	f.Fuzz(func(t *testing.T, text string) {
		facts, gaps := parseFile("a.yaml", []byte(text), yamldoc.Kubernetes).problems(groups{})
		for _, fact := range facts {
			if fact.Location.Line < 1 || len(gaps) > 0 {
				t.Errorf("got an error at %v and %d gaps", fact.Location, len(gaps))
			}
		}
	})
}
