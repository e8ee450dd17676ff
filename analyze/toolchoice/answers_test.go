package toolchoice

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func TestParseAnswers(t *testing.T) {
	got, err := ParseAnswers("a.yaml", []byte("\uFEFFversion: 1\r\ngroups:\r\n"+
		"  - &first {name: net, paths: [./infra/, 'more\\infra'], drift: detected, production_cluster: false}\r\n"+
		"  - {<<: *first, name: db, paths: [], tool: pulumi, drift: null, languages: [go]}\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	want := []*Answers{
		{Name: "net", Paths: []string{"infra", "more/infra"}, Values: map[string]any{"drift": "detected", "production_cluster": false}},
		{Name: "db", Tool: "pulumi", Values: map[string]any{"production_cluster": false}, Languages: []string{"go"}},
	}
	if diff := cmp.Diff(want, got, cmpopts.IgnoreUnexported(Answers{})); diff != "" {
		t.Error(diff)
	}
}

func TestParseAnswersNamesEachFaultAtItsPlace(t *testing.T) {
	tests := map[string]struct{ text, want string }{
		"a wrong choice":   {"groups:\n- name: a\n  drift: often", `a.yaml:3:10: drift cannot be "often"; the choices are ignored, detected, reverted`},
		"a word as a bool": {"groups:\n- {name: a, configures_hosts: no}", `a.yaml:2:31: configures_hosts cannot be "no"; the choices are false, true`},
		"a list as choice": {"groups:\n- name: a\n  plan_review: [required]", "a.yaml:3:3: plan_review takes one value; the choices are required, optional"},
		"a wrong tool":     {"groups:\n- {name: a, tool: chef}", `a.yaml:2:19: tool cannot be "chef"; the choices are opentofu, pulumi, crossplane, terraform`},
		"a misspelt key":   {"groups:\n- name: a\n  chnged_by: product", `a.yaml:3:3: unknown key "chnged_by"; did you mean "changed_by"?`},
		"no name":          {"groups:\n- drift: ignored", "a.yaml:2:3: the group has no name"},
		"a number as name": {"groups:\n- name: 7", "a.yaml:2:9: name must be text that is not empty"},
		"a name twice":     {"groups:\n- name: a\n- name: a", `a.yaml:3:9: a group named "a" is already on line 2`},
		"text as a list":   {"groups:\n- name: a\n  paths: infra", "a.yaml:3:10: paths must be a list"},
		"an absolute path": {"groups:\n- name: a\n  paths: [/infra]", "a.yaml:3:11: a path must lead from the repository's root or from this file's folder"},
		"a list on top":    {"- name: a", "a.yaml:1:1: the answers file must be a mapping, with the keys version, groups"},
		"a later version":  {"version: 2", "a.yaml:1:10: version must be 1"},
		"two faults":       {"groups:\n- {name: a, paths: x}\n- {name: b, languages: [1]}", "a.yaml:2:20: paths must be a list\na.yaml:3:25: an item of languages must be text that is not empty"},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			if _, err := ParseAnswers("a.yaml", []byte(test.text)); err == nil || err.Error() != test.want {
				t.Errorf("got %v\nwant %s", err, test.want)
			}
		})
	}
}

func TestUpdateAnswers(t *testing.T) {
	const added = "groups:\n  - name: pulumi\n    tool: pulumi\n    drift: reverted\n    languages: [go]\n"
	tests := map[string]struct{ before, want string }{
		"a new file":    {"", added},
		"only comments": {"# To do.\n", "# To do.\n" + added},
		"no groups yet": {"groups: []\n", added},
		"comments and an open key": {
			"# Ours.\ngroups:\n  - name: net # the VPC\n    drift:\n    languages: []\n    changed_by: one-team\n",
			"# Ours.\ngroups:\n  - name: net # the VPC\n    drift: reverted\n    languages: [go]\n    changed_by: one-team\n",
		},
		"a merge key": {
			"groups:\n  - &a {name: a, changed_by: product, drift: reverted, languages: [go]}\n  - <<: *a\n    name: b\n",
			"groups:\n  - &a {name: a, changed_by: product, drift: reverted, languages: [go]}\n  - <<: *a\n    name: b\n",
		},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			groups, err := ParseAnswers("a.yaml", []byte(test.before))
			if err != nil {
				t.Fatal(err)
			}
			if !strings.Contains(test.before, "name:") {
				groups = []*Answers{{Name: "pulumi", Tool: "pulumi", Values: map[string]any{}}}
			}
			groups[0].Values["drift"], groups[0].Languages = "reverted", []string{"go"}
			got, err := UpdateAnswers([]byte(test.before), groups)
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(test.want, string(got)); diff != "" {
				t.Error(diff)
			}
		})
	}
}
