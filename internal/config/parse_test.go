package config

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// This is a version 1 file with every key. Every later release must read it whole.
const everyKey = `version: 1
exclude: [legacy/**]
rules:
  missing-usage: off
  fixed-name: {severity: error, exclude: [bootstrap]}
projects:
  infra:
    environments:
      prod: {var_files: [envs/prod.tfvars], values: {account: "012"}}
    fixtures: {data.aws_region.current: {name: eu-west-1}}
schemas: [../crds]
policies: [policy]
baseline: known.json
accept:
  - {rule: destroys-data, address: a.b, reason: moved, project: infra}
migration:
  pairs: {a.b: c}
`

func TestEveryKey(t *testing.T) {
	got, err := Parse("team/"+FileName, []byte(everyKey))
	if err != nil {
		t.Fatal(err)
	}
	want := &Config{
		File: "team/" + FileName, Exclude: Globs{"team/legacy/**"},
		Rules: map[string]Rule{"missing-usage": {Severity: Off}, "fixed-name": {"error", Globs{"team/bootstrap"}}},
		Projects: map[string]Project{"team/infra": {
			Key:          "infra",
			Environments: map[string]Environment{"prod": {[]string{"team/infra/envs/prod.tfvars"}, map[string]any{"account": "012"}}},
			Fixtures:     map[string]any{"data.aws_region.current": map[string]any{"name": "eu-west-1"}},
		}},
		Schemas: []string{"crds"}, Policies: []string{"team/policy"}, Baseline: "team/known.json",
		Accept: []Acceptance{{"destroys-data", "a.b", "moved", "team/infra"}}, Pairs: map[string]string{"a.b": "c"},
	}
	if diff := cmp.Diff(want, got, cmpopts.IgnoreUnexported(Config{})); diff != "" {
		t.Error(diff)
	}
	if globs := got.Rules["fixed-name"].Exclude; !globs.Match("team/bootstrap/a/main.tf") || globs.Match("team/bootstrap2/main.tf") {
		t.Error("a folder's glob must match what is under it, and nothing beside it")
	}
}

func TestFaults(t *testing.T) {
	for text, want := range map[string]string{
		"exlude: []":                          `f:1:1: unknown key "exlude"; did you mean "exclude"?`,
		"rules:\n  a: {severty: off}":         `f:2:7: unknown key "severty"; did you mean "severity"?`,
		"rules:\n  a: {severity: fatal}":      `f:2:17: rules.a.severity cannot be "fatal"; the choices are error, warning, info, off`,
		"exclude: legacy":                     "f:1:10: exclude must be a list",
		"exclude: ['a[']":                     `f:1:11: "a[" is not a valid glob`,
		"policies: [../../etc]":               `f:1:12: "../../etc" is outside the repository`,
		"baseline: /etc/passwd":               `f:1:11: "/etc/passwd" is outside the repository`,
		"accept:\n- {rule: a, address: b}":    `f:2:3: accept[0] needs a value for "reason"`,
		"version: 2\nnovelty: true":           "f:1:10: this release reads version 1",
		"- a":                                 "f:1:1: the configuration must be a mapping",
		"exclude: []\nrules: {}\nexclude: []": `f:3:1: duplicate key "exclude"`,
	} {
		if _, err := Parse("f", []byte(text)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q:\ngot  %v\nwant %s", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(everyKey)
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := Parse("f", []byte(text)); err != nil && !strings.HasPrefix(err.Error(), "f:") {
			t.Errorf("the fault has no place: %v", err)
		}
	})
}
