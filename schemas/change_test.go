package schemas

import (
	"strings"
	"testing"
)

func summary(changes []Change) string {
	var lines []string
	for _, change := range changes {
		line := strings.TrimSpace(change.Field.String() + " " + change.Problem)
		if !change.Certain {
			line += "?"
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "; ")
}

func TestFieldChanges(t *testing.T) {
	const object, text = "type: object, ", "{type: string}"
	const pair, either = object + "properties: {b: " + text + ", c: " + text + "}, ", "[{required: [b]}, {required: [c]}]"
	cases := map[string]struct{ before, after, want string }{
		"a new optional field":    {object, object + "properties: {b: " + text + "}", ""},
		"a lost field":            {object + "properties: {b: " + text + "}", object, "spec.a.b is gone"},
		"a field that stays open": {object + "properties: {b: " + text + "}", object + "x-kubernetes-preserve-unknown-fields: true", ""},
		"a field becomes a key":   {object + "properties: {b: " + text + "}", object + "additionalProperties: " + text, ""},
		"a map closes":            {object + "additionalProperties: " + text, object, "spec.a no longer keeps the fields that it does not list"},
		"newly required":          {object, object + "required: [b], properties: {b: " + text + "}", "spec.a.b is now required, and has no default"},
		"required with a default": {object, object + "required: [b], properties: {b: {type: string, default: c}}", ""},
		"a default goes": {
			object + "required: [b], properties: {b: {type: string, default: c}}", object + "required: [b], properties: {b: " + text + "}",
			"spec.a.b is now required, and has no default",
		},
		"required in a new parent": {object, object + "properties: {b: {type: object, required: [c]}}", ""},
		"another type":             {"type: string", "type: integer", "spec.a changes from a string to an integer"},
		"a wider type":             {"type: integer", "type: number", ""},
		"int or string":            {"type: string", "x-kubernetes-int-or-string: true", ""},
		"an item's type":           {"type: array, items: {type: number}", "type: array, items: {type: integer}", "spec.a.* changes from a number to an integer"},
		"a lost value":             {"type: string, enum: [b, c]", "type: string, enum: [c, d]", "spec.a no longer takes b"},
		"no more enum":             {"type: string, enum: [b]", "type: string", ""},
		"a tighter bound":          {"type: integer, maximum: 5", "type: integer, maximum: 4", "spec.a has its maximum tightened from 5 to 4"},
		"a looser bound":           {"type: integer, minimum: 5", "type: integer, minimum: 4", ""},
		"the same bound respelt":   {"type: integer, minimum: 0, exclusiveMinimum: true", "type: integer, minimum: 1", ""},
		"a new bound":              {"type: string", "type: string, maxLength: 3, minLength: 0", "spec.a gains a maxLength of 3"},
		"a bound around an enum":   {"type: string, enum: [b]", "type: string, enum: [b], maxLength: 3, pattern: b", ""},
		"a new pattern":            {"type: string", "type: string, pattern: b", "spec.a must now match b"},
		"another pattern":          {"type: string, pattern: b", "type: string, pattern: b|c", "spec.a must now match b|c?"},
		"a new oneOf":              {pair, pair + "oneOf: " + either, "spec.a must now satisfy a new oneOf"},
		"a new anyOf":              {pair, pair + "anyOf: " + either, "spec.a must now satisfy a new anyOf"},
		"an anyOf that held":       {pair + "required: [b]", pair + "required: [b], anyOf: " + either, ""},
		"anyOf becomes oneOf":      {pair + "anyOf: " + either, pair + "oneOf: " + either, "spec.a must now satisfy a narrower oneOf"},
		"oneOf becomes anyOf":      {pair + "oneOf: " + either, pair + "anyOf: " + either, ""},
		"a lost branch":            {pair + "anyOf: " + either, pair + "anyOf: [{required: [b]}]", "spec.a must now satisfy a narrower anyOf"},
		"reordered branches":       {pair + "oneOf: " + either, pair + "oneOf: [{required: [c]}, {required: [b]}]", ""},
		"a branch for a new field": {object + "properties: {b: " + text + "}, oneOf: [{required: [b]}]", pair + "oneOf: " + either, ""},
		"a branch's lost value": {
			pair + "anyOf: [{properties: {b: {enum: [p, q]}}}]", pair + "anyOf: [{properties: {b: {enum: [p]}}}]", "spec.a must now satisfy a narrower anyOf",
		},
		"one more pattern":        {"type: string, anyOf: [{pattern: b}]", "type: string, anyOf: [{pattern: b}, {pattern: c}]", ""},
		"one pattern fewer":       {"type: string, anyOf: [{pattern: b}, {pattern: c}]", "type: string, anyOf: [{pattern: b}]", "spec.a must now satisfy a narrower anyOf?"},
		"int or string spelt out": {"x-kubernetes-int-or-string: true", "x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}]", ""},
		"a new rule":              {"type: string", "type: string, x-kubernetes-validations: [{rule: 'true'}]", "spec.a has a new or changed CEL rule?"},
	}
	define := func(schema string) *Definition {
		return Define(parse(t, xrdWith("{type: object, properties: {a: {"+schema+"}}}")))
	}
	for name, c := range cases {
		if got := summary(define(c.after).Changes(define(c.before))); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestDefinitionChanges(t *testing.T) {
	served := xrdWith("{type: object}")
	unserved := strings.Replace(served, "served: true", "served: false", 1)
	cases := map[string]struct{ before, after, want string }{
		"no longer served":  {served, unserved, "is no longer served"},
		"renamed":           {served, strings.Replace(served, "name: v1", "name: v2", 1), "is no longer served"},
		"was not served":    {unserved, strings.Replace(served, "name: v1", "name: v2", 1), ""},
		"no more claim":     {legacyXRD, strings.Replace(legacyXRD, "claimNames", "# claimNames", 1), "no longer offers the claim Queue"},
		"another scope":     {served, served + "  scope: Cluster", "spec.scope is no longer Namespaced"},
		"the default scope": {served, served + "  scope: Namespaced", ""},
	}
	for name, c := range cases {
		if got := summary(Define(parse(t, c.after)).Changes(Define(parse(t, c.before)))); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
