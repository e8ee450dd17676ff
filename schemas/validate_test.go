package schemas

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

func sentences(violations []Violation) []string {
	var lines []string
	for _, v := range violations {
		lines = append(lines, strings.TrimSpace(v.Path.String()+" "+v.Problem+" "+v.Nearest))
	}
	return lines
}

func TestValidate(t *testing.T) {
	widget := Define(parse(t, everyKeyword)).Type("v1", "Widget")
	cases := map[string]struct {
		spec, unknown string
		want          []string
	}{
		"a default fills a required field": {spec: "region: eu-1"},
		"missing":                          {spec: "low: 1", want: []string{"spec.region is required"}},
		"null is missing":                  {spec: "region: null", want: []string{"spec.region is required"}},
		"enum":                             {spec: "region: eu-1, size: smal", want: []string{"spec.size must be one of small, large small"}},
		"type":                             {spec: "region: NO", want: []string{"spec.region must be a string, but is a boolean"}},
		"an object for a list":             {spec: "region: eu-1, zones: {a: b}", want: []string{"spec.zones must be a list, but is an object"}},
		"misspelt":                         {spec: "region: eu-1, backup: {day: 1}", want: []string{"spec.backup.day is not in the schema days"}},
		"a rule after defaults":            {spec: "region: eu-1, low: 5", want: []string{"spec breaks a rule: low must not exceed high"}},
		"a rule under a dotted key":        {spec: "region: eu-1, tags: {a.b: x}", want: []string{"spec.tags[a.b] breaks a rule: failed rule: self != 'x'"}},
		"a set":                            {spec: "region: eu-1, zones: [a, a]", want: []string{"spec.zones[1] repeats an earlier item"}},
		"a computed message":               {spec: "region: eu-1, password: hunter22", want: []string{"spec.password breaks a rule: *** is short"}},
		"an unknown value":                 {spec: "region: '?'", unknown: "spec.region"},
		"a value yet to arrive":            {spec: "low: 1", unknown: "spec.region"},
		"a rule that reads an unknown":     {spec: "region: eu-1, low: 5", unknown: "spec.high"},
		"a rule that does not":             {spec: "region: eu-1, low: 5", unknown: "spec.note", want: []string{"spec breaks a rule: low must not exceed high"}},
		"an unknown value's unknown field": {spec: "region: eu-1, zzz: 1", unknown: "spec.zzz", want: []string{"spec.zzz is not in the schema"}},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			object := parse(t, "{apiVersion: example.org/v1, kind: Widget, metadata: {name: a}, spec: {"+c.spec+"}}")
			var unknown []model.Path
			if c.unknown != "" {
				unknown = append(unknown, model.ParsePath(c.unknown))
			}
			before := copyObject(object)
			if diff := cmp.Diff(c.want, sentences(widget.Validate(object, unknown))); diff != "" {
				t.Error(diff)
			}
			if diff := cmp.Diff(before, object); diff != "" {
				t.Errorf("the object changed: %s", diff)
			}
		})
	}
}

func TestNoViolationRepeatsAValue(t *testing.T) {
	const value = "Zq9! never printed"
	widget, sample := Define(parse(t, everyKeyword)).Type("v1", "Widget"), parse(t, everyField)
	for _, path := range pathsIn(nil, sample) {
		for _, sentence := range sentences(widget.Validate(edited(sample, path, value), nil)) {
			if strings.Contains(sentence, "Zq9") {
				t.Errorf("at %s: %s", path, sentence)
			}
		}
	}
}

func TestXRDFaults(t *testing.T) {
	const spec = "spec.versions[0].schema.openAPIV3Schema.properties.spec."
	valid := xrdWith("{type: object}")
	cases := map[string]struct{ xrd, want string }{
		"valid":             {everyKeyword, ""},
		"valid with claims": {legacyXRD, ""},
		"the name":          {strings.Replace(valid, "widgets.example", "widget.example", 1), "metadata.name"},
		"not referenceable": {strings.Replace(valid, "referenceable: true", "referenceable: false", 1), "spec.versions[0].referenceable"},
		"not served":        {strings.Replace(valid, "served: true", "served: false", 1), "spec.versions[0].served"},
		"claims in v2":      {valid + "  claimNames: {kind: W, plural: ws}", "spec.claimNames"},
		"a misplaced field": {valid + "  served: true", "spec.served"},
		"no type":           {xrdWith("{properties: {a.b: {}}}"), spec + "properties[a.b].type"},
		"required: true":    {xrdWith("{properties: {a: {type: string, required: true}}}"), spec + "properties.a.required"},
		"a bad default":     {xrdWith("{properties: {a: {type: array, items: {type: string, default: 1}}}}"), spec + "properties.a.items.default"},
		"bad CEL":           {xrdWith("{x-kubernetes-validations: [{rule: self.nope}]}"), spec + "x-kubernetes-validations[0].rule"},
		"in a second version": {
			valid + "  - {name: v2, served: true, referenceable: false, schema: {openAPIV3Schema: {properties: {spec: {properties: {a: {}}}}}}}",
			"spec.versions[1].schema.openAPIV3Schema.properties.spec.properties.a.type",
		},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			faults := XRDFaults(parse(t, c.xrd), nil)
			var paths []string
			for _, fault := range faults {
				paths = append(paths, fault.Path.String())
			}
			if got := strings.Join(paths, " "); got != c.want {
				t.Errorf("got %q, want a fault at %q", sentences(faults), c.want)
			}
		})
	}
}

func TestEveryBuiltinKindHasASchema(t *testing.T) {
	for key, kind := range builtinTypes() {
		if kind.Schema() == nil || kind.Plural == "" || kind.Scope != Namespaced && kind.Scope != Cluster {
			t.Errorf("%s is %+v", key, kind)
		} else if kind.compiled().values() == nil {
			t.Errorf("the schema of %s does not compile", key)
		}
	}
}

func TestAt(t *testing.T) {
	schema := Define(parse(t, everyKeyword)).Type("v1", "Widget").Schema()
	for path, want := range map[string]string{
		"spec.ports[0].number":            "an integer",
		"spec.ports[*].name":              "a string",
		"spec.tags[a.b]":                  "a string",
		"spec.crossplane.resourceRefs":    "a list",
		"metadata.labels.any":             "any type",
		"spec.extra.free[0].deep":         "any type",
		"spec.template.metadata.name":     "any type",
		"spec.extra.known.b":              "ends at spec.extra.known",
		"spec.ports.name":                 "ends at spec.ports",
		"spec.backup[0]":                  "ends at spec.backup",
		"spec.region.more":                "ends at spec.region",
		"spec.writeConnectionSecretToRef": "ends at spec",
	} {
		found, good := schema.At(model.ParsePath(path))
		got := "ends at " + model.ParsePath(path)[:good].String()
		if found != nil {
			got = found.noun()
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
}

func TestKindsWithoutASchema(t *testing.T) {
	for typeName, want := range map[string]Scope{
		"s3.aws.upbound.io/v1beta1 Bucket":               Cluster,
		"s3.aws.m.upbound.io/v1beta1 Bucket":             Namespaced,
		"aws.m.upbound.io/v1beta1 ClusterProviderConfig": Cluster,
		"aws.platform.upbound.io/v1alpha1 Network":       "",
		"cert-manager.io/v1 Certificate":                 "",
		"rbac.authorization.k8s.io/v1 ClusterRole":       Cluster,
		"protection.crossplane.io/v1beta1 Usage":         Namespaced,
		"kubernetes.m.crossplane.io/v1alpha1 Object":     Namespaced,
		"apiextensions.crossplane.io/v1alpha9 Unheard":   "",
		"apiextensions.crossplane.io/v1beta1 Usage":      Cluster,
	} {
		apiVersion, kind, _ := strings.Cut(typeName, " ")
		if got := ScopeOf(apiVersion, kind); got != want {
			t.Errorf("%s: got %q, want %q", typeName, got, want)
		}
	}
}

func BenchmarkFirstValidation(b *testing.B) {
	xrd, object := parse(b, everyKeyword), parse(b, everyField)
	for b.Loop() {
		Define(xrd).Type("v1", "Widget").Validate(object, nil)
	}
}

func BenchmarkValidate(b *testing.B) {
	widget, object := Define(parse(b, everyKeyword)).Type("v1", "Widget"), parse(b, everyField)
	for b.Loop() {
		widget.Validate(object, nil)
	}
}
