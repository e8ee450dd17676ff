package run

import (
	"testing"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

func TestPatchesAreLocated(t *testing.T) {
	f := compile(t, Options{}, patched(`
patchSets:
- name: common
  patches:
  - {fromFieldPath: spec.count, toFieldPath: 'spec.disks[*].count'} # at: set
resources:
- name: db # at: entry
  base:
    kind: Database
    spec: # at: spec
      size: large
      engine: postgres # at: engine
      disks: [{gb: 1, count: 0}] # at: disks
      tags: {own: tag} # at: tags
  patches:
  - {fromFieldPath: spec.size} # at: size
  - {fromFieldPath: spec.absent, toFieldPath: spec.engine}
  - {fromFieldPath: spec.tags, policy: {toFieldPath: MergeObjects}} # at: merge
  - {fromFieldPath: spec.size, toFieldPath: spec.made.up} # at: made
  - {type: PatchSet, patchSetName: common}
  - {type: ToCompositeFieldPath, fromFieldPath: status.host} # at: status`))
	out := f.render(t, Input{Observed: map[string]function.Resource{"db": {Object: value(t, "status: {host: a}")}}})
	f.expectFields(t, out.Resources[0].Origin.Source, map[string]string{
		"": "entry", "spec.engine": "engine", "spec.size": "size", "spec.tags.own": "tags", "spec.tags.team": "merge",
		"spec.made": "made", "spec.disks[0].count": "set", "spec.disks[0].gb": "disks", "spec.missing": "spec",
	})
	f.expectFields(t, out.Desired.Origin.Source, map[string]string{"status.host": "status"})
}

func TestTemplateLinesAreLocated(t *testing.T) {
	f := compile(t, Options{}, templated(`
{{- $spec := .observed.composite.resource.spec }}
{{- if $spec.size }} # at: if
{{- range until 2 }}
{{- with $spec.tags }} # at: with
---
# A comment.
apiVersion: v1 # at: first
kind: Thing
metadata:
  annotations:
    NAME: same # at: name
spec:
  tags:
    {{- toYaml . | nindent 4 }} # at: tags
  note: é {{ $spec.size }} # at: note
  {{- if false }}
  skipped: 1
  {{- end }}
  key: {{ randAlpha 4 }} # at: random
{{- end }}
{{- end }}
{{- end }}`)+`- step: refine
  functionRef: {name: function-patch-and-transform}
  input:
    resources: [{name: same, patches: [{fromFieldPath: spec.count}]}] # at: refine`)
	out := f.render(t, Input{})
	f.expectFields(t, out.Resources[0].Origin.Source, map[string]string{
		"spec.count": "refine", "apiVersion": "first", "spec.tags.team": "tags", "spec.note": "note", "spec.key": "random",
	})
	expect(t, "column", len("          note: ")+2+1, out.Resources[0].Origin.Source.Locate(model.Path{"spec", "note"}).Column)
	duplicate := out.Trace.Duplicates[0]
	call := out.Trace.Calls[0]
	expect(t, "duplicate", []string{"templates", "same", "name"}, []string{duplicate.Step, duplicate.Name, f.label(duplicate.Second)})
	expect(t, "calls", []any{1, "randAlpha", "random"}, []any{len(out.Trace.Calls), call.Function, f.label(call.Location)})

	f.Steps = f.Steps[:1]
	origin := f.render(t, Input{}).Resources[0].Origin
	guards := origin.Guards()
	expect(t, "origin", []string{"first", "if", "with"}, []string{f.label(origin.Source.Location), f.label(guards[0]), f.label(guards[1])})
}

func TestTemplateFilesAreLocated(t *testing.T) {
	f := compile(t, Options{}, `
pipeline:
- {step: files, functionRef: {name: function-go-templating}, input: {source: FileSystem, fileSystem: {dirPath: /templates}}}`,
		"apis/templates/a.tmpl", "{{ $a := 1 }}\n", "apis/templates/b.tmpl", "\n  {{ fail \"no\" }}", "templates/farther.tmpl", "{{")
	expect(t, "place", "apis/templates/b.tmpl:2:6", f.run(t, Input{}).Failure.Location.String())
}

func TestFailures(t *testing.T) {
	step := func(name, input string) string {
		return "\npipeline:\n- {step: s, functionRef: {name: " + name + "}, input: " + input + "} # at: here"
	}
	cases := map[string]struct {
		spec    string
		kind    function.FailureKind
		subject string
	}{
		"a template's own fail": {templated("{{ define \"a\" }}\n{{ fail \"no\" }} # at: here\n{{ end }}\n{{ include \"a\" . }}"), function.Refused, ""},
		"a nil map":             {templated("\n\n{{ index .observed.resources \"a\" }} # at: here"), function.Failed, ""},
		"an unknown function":   {templated("a: 1\n{{ lookup }} # at: here"), function.InvalidInput, "lookup"},
		"no name":               {templated("---\nkind: Thing # at: here"), function.NameMissing, "Thing"},
		"bad indentation":       {templated("{{ if true }}\nkind: Thing\nspec:\n  a: 1\n b: 2 # at: here\n{{ end }}"), function.Failed, ""},
		"a stray colon":         {templated("kind: Thing\nspec: {{ \"a: b\" }} # at: here\nmore: 1"), function.Failed, ""},
		"a number annotation":   {templated("kind: Thing\nmetadata:\n  annotations:\n    a: 1 # at: here"), function.Failed, ""},
		"an invalid name":       {templated("kind: Thing\nmetadata:\n  annotations: {NAME: a}\n  name: A # at: here"), function.Failed, ""},
		"a map key": {patched(`
resources:
- name: a
  base: {kind: Thing}
  patches:
  - fromFieldPath: spec.size
    transforms:
    - {type: map, map: {large: 1}} # at: here`), function.MapKeyMissing, "small"},
		"an entry with no name": {patched("\nresources:\n- base: {kind: Thing} # at: here"), function.NameMissing, "Thing"},
		"a misspelt field":      {patched("\nresources:\n- name: a\n  patchs: [] # at: here"), function.InvalidInput, "resources[0].patchs"},
		"a mistyped field":      {patched("\nresources:\n- name: a\n  patches: {} # at: here"), function.InvalidInput, ""},
		"another function":      {step("function-cue", "{}"), function.Unavailable, "function-cue"},
		"a folder outside":      {step("function-go-templating", "{source: FileSystem, fileSystem: {dirPath: ../../..}}"), function.Unavailable, "function-go-templating"},
		"no EnvironmentConfig":  {step("function-environment-configs", "{spec: {environmentConfigs: [{ref: {name: a}}]}}"), function.Absent, "EnvironmentConfig a"},
		"no steps":              {"\npipeline: [] # at: here", function.InvalidInput, ""},
		"a step's name twice":   {"\npipeline:\n- {step: s, functionRef: {name: a}}\n- {step: s, functionRef: {name: a}} # at: here", function.InvalidInput, ""},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			f := compile(t, Options{}, c.spec)
			failure := f.run(t, Input{}).Failure
			if failure == nil {
				t.Fatal("it rendered")
			}
			expect(t, failure.Message, []any{c.kind, c.subject, "here"}, []any{failure.Kind, failure.Subject, f.label(failure.Location)})
		})
	}
}

func TestTraceOfWaiting(t *testing.T) {
	f := compile(t, Options{}, patched(`
resources:
- name: checked
  base: {kind: Thing}
  readinessChecks:
  - {type: None}
  - {type: NonEmpty, fieldPath: status.id} # at: check
- {name: plain, base: {kind: Thing}}
- {name: ordered, base: {kind: Thing}}
- name: patched
  base: {kind: Thing}
  patches: [{fromFieldPath: status.id, policy: {fromFieldPath: Required}}] # at: patch`)+`
- {step: ready, functionRef: {name: function-auto-ready}} # at: auto
- {step: order, functionRef: {name: function-sequencer}, input: {rules: [{sequence: [plain, ordered]}]}} # at: rule
- {step: env, functionRef: {name: function-environment-configs}, input: {spec: {policy: {resolution: Optional}, environmentConfigs: [{ref: {name: a}}]}}}`)
	out := f.render(t, Input{Observed: map[string]function.Resource{"checked": {Object: object{}}, "old": {Object: object{}}}})
	var got [][]any
	for _, r := range out.Resources {
		got = append(got, []any{r.Name, r.Readiness.Method, f.label(r.Readiness.Location)})
	}
	for _, w := range out.Trace.Withheld {
		got = append(got, []any{w.Name, w.Field, w.After, f.label(w.Location)})
	}
	expect(t, "trace", [][]any{
		{"checked", function.ByChecks, "check"}, {"plain", function.ByReadyCondition, "auto"},
		{"patched", "status.id", []string(nil), "patch"}, {"ordered", "", []string{"plain"}, "rule"},
	}, got)
	expect(t, "deleted", []string{"old"}, out.Deleted)
	expect(t, "missing", "a", out.Missing[0].Selector.GetMatchName())
}
