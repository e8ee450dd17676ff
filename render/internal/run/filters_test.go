package run

import (
	"testing"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

func TestCELFilter(t *testing.T) {
	filtered := func(expression string) fixture {
		return compile(t, Options{}, patched("\nresources: [{name: a, base: {kind: Thing}}, {name: ab, base: {kind: Thing}}]")+`
- step: filter
  functionRef: {name: function-cel-filter}
  input: {filters: [{name: a, expression: "`+expression+`"}]}`)
	}
	expect(t, "kept", 2, len(filtered("observed.composite.resource.spec.count == 2").render(t, Input{}).Resources))
	dropped := filtered("observed.composite.resource.spec.count > 2").render(t, Input{})
	expect(t, "the name is anchored", []any{1, "ab", 0}, []any{len(dropped.Resources), dropped.Resources[0].Name, len(dropped.Trace.Withheld)})
	expect(t, "not a boolean", function.InvalidInput, filtered("observed.composite.resource.spec.count").run(t, Input{}).Failure.Kind)
	expect(t, "a missing field", function.Failed, filtered("observed.composite.resource.spec.absent == 1").run(t, Input{}).Failure.Kind)

	waiting := filtered("'ab' in observed.resources && observed.resources['ab'].resource.status.phase == 'Bound'")
	expect(t, "withheld", "a", waiting.render(t, Input{}).Trace.Withheld[0].Name)
	read := waiting.Steps[1].Outline.Reads[1]
	expect(t, "read", []any{model.ParsePath("observed.resources.ab.resource.status.phase"), []any{"Bound"}}, []any{read.Path, read.Choices})
}

func TestStatusTransformer(t *testing.T) {
	in := Input{Observed: map[string]function.Resource{
		"db-a": {Object: value(t, "status: {conditions: [{type: Synced, status: 'False', message: 'failed: no quota'}]}")},
		"db-b": {Object: value(t, "status: {conditions: [{type: Synced, status: 'True'}]}")},
	}}
	const failed = "{type: Synced, status: 'False', message: 'failed: (?P<Why>.+)'}"
	cases := map[string]struct{ matcher, message, success string }{
		"any resource":     {"type: AnyResourceMatchesAnyCondition, conditions: [" + failed + "]", "no quota", "True"},
		"all by default":   {"conditions: [" + failed + "]", "fallback", "True"},
		"all, either":      {"type: AllResourcesMatchAnyCondition, conditions: [" + failed + ", {type: Synced, status: 'True'}]", "no quota", "True"},
		"any, both":        {"type: AnyResourceMatchesAllConditions, conditions: [" + failed + ", {type: Ready, status: 'True'}]", "fallback", "True"},
		"absent condition": {"conditions: [{type: Ready, status: Unknown}]", "{{ .Why }}", "True"},
		"bad expression":   {"conditions: [{type: Synced, message: '('}]", "fallback", "False"},
		"unknown field":    {"novel: 1", "", "False"},
	}
	for name, c := range cases {
		out := compile(t, Options{}, `
pipeline:
- step: status
  functionRef: {name: function-status-transformer}
  input:
    statusConditionHooks:
    - matchers: [{resources: [{name: db}], `+c.matcher+`}]
      setConditions: [{condition: {type: Stored, status: "False", message: "{{ .Why }}"}}]
    - matchers: [{resources: [{name: db}], conditions: [{type: Synced}]}]
      setConditions: [{condition: {type: Stored, status: "True", message: fallback}}]`).render(t, in)
		message := function.Text(function.Condition(out.XR, "Stored"), "message")
		success := function.Text(function.Condition(out.XR, "StatusTransformationSuccess"), "status")
		expect(t, name, [2]string{c.message, c.success}, [2]string{message, success})
	}
}
