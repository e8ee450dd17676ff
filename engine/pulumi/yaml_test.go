package pulumi

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source/sourcetest"
)

const yamlPrelude = yamlProject + `config:
  size: {type: integer, default: 3}
  login: {type: string, secret: true}
variables:
  zones: {"fn::aws:getAvailabilityZones": {}}
  ports: [80, {tls: 443}]
resources:
  suffix: {type: "random:RandomString", properties: {length: 6}}
`

func TestYAMLExpressions(t *testing.T) {
	type value struct {
		Known           any
		Unknown, Secret bool
	}
	for expression, want := range map[string]value{
		`${size}`:                                          {Known: 3.0},
		`a-${size}-$${size}-${pulumi.stack}`:               {Known: "a-3-${size}-dev"},
		`${ports[1].tls}`:                                  {Known: 443.0},
		`${suffix.length}`:                                 {Known: 6.0},
		`{"fn::join": ["-", [a, "${size}"]]}`:              {Known: "a-3"},
		`{"fn::select": [1, {"fn::split": [",", "a,b"]}]}`: {Known: "b"},
		`{"fn::fromBase64": {"fn::toBase64": a}}`:          {Known: "a"},
		`{"fn::toJSON": "${ports}"}`:                       {Known: `[80,{"tls":443}]`},
		`{"fn::readFile": note.txt}`:                       {Known: "hello\n"},
		`x-${suffix.result}`:                               {Unknown: true},
		`{"fn::select": [2, "${zones.names}"]}`:            {Unknown: true},
		`${api-token}`:                                     {Unknown: true, Secret: true},
		`{"fn::secret": a}`:                                {Secret: true},
		`{"fn::toBase64": "user:${login}"}`:                {Unknown: true, Secret: true},
	} {
		g := evaluate(t, sourcetest.Tree(t, yamlPrelude+"outputs:\n  it: "+expression+"\n-- note.txt --\nhello\n"), nil)
		output := g.Declarations[len(g.Declarations)-1]
		if diff := cmp.Diff(want, value{output.Inputs["value"], len(output.Unknown) > 0, len(markedPaths(output.Values)) > 0}); diff != "" {
			t.Errorf("%s (-want +got):\n%s", expression, diff)
		}
	}
}

func TestYAMLFaults(t *testing.T) {
	bomb := "variables:\n  v0: xxxxxxxx\n"
	for i := range 40 {
		bomb += fmt.Sprintf("  v%d: ${v%d}${v%d}\n", i+1, i, i)
	}
	for program, want := range map[string]string{
		"variables: {prefix: a}\noutputs:\n  it: ${prefx}\n": `did you mean "prefix"?`,
		"variables:\n  a: ${b}\n  b: ${a}\n":                 "a depends on itself",
		"resources:\n  queue: {properties: {}}\n":            "has no type",
		"outputs:\n  it: {\"fn::readFile\": ../outside}\n":   "outside the repository",
		"outputs:\n  it: ${open\n":                           "no closing brace",
		bomb:                                                 "expand past the limit",
	} {
		g := evaluateWith(t, sourcetest.Tree(t, yamlProject+program), engine.Options{}, engine.Request{})
		if !g.Failed || !strings.Contains(g.Gaps[0].Reason, want) {
			t.Errorf("for %q the gaps are %+v", want, g.Gaps)
		}
	}
}

func TestYAMLConfigThatOnlyAStackNames(t *testing.T) {
	const program = yamlProject + "outputs:\n  it: ${region}\n"
	if g := evaluate(t, sourcetest.Tree(t, program), nil); len(g.Gaps) > 0 || len(g.Declarations[len(g.Declarations)-1].Unknown) != 1 {
		t.Errorf("with no stack file the key gets no placeholder: %+v", g.Gaps)
	}
	if g := evaluateWith(t, sourcetest.Tree(t, program+"-- Pulumi.dev.yaml --\n"), engine.Options{}, engine.Request{}); !g.Failed {
		t.Error("a key that the stack's file lacks does not fail the program")
	}
}

func TestScaffoldsAreNoProjects(t *testing.T) {
	tree := sourcetest.Tree(t, yamlProject+"-- a/Pulumi.yaml --\nname: ${{ values.name }}\n-- b/Pulumi.yaml --\nname: {{ cookiecutter.name }}\n")
	if projects := New(tree, engine.Options{}).Discover(); len(projects) != 1 || projects[0].Path != "." {
		t.Errorf("the projects are %+v", projects)
	}
}

func TestYAMLOptions(t *testing.T) {
	g := evaluate(t, sourcetest.Tree(t, yamlPrelude+`  west:
    type: pulumi:providers:aws
    defaultProvider: true
    properties: {region: us-west-2}
  queue:
    type: aws:sqs:Queue
    name: orders
    options: {parent: "${suffix}", dependsOn: ["${west}"], protect: true, ignoreChanges: ["tags[*]"], aliases: [{noParent: true}], import: the-id}
-- Pulumi.dev.yaml --
config:
  pulumi:autonaming: {pattern: "${project}-${name}"}
`), nil)
	queue := named(t, g, "orders")
	want := []any{
		"urn:pulumi:dev::shop::random:index/randomString:RandomString$aws:sqs/queue:Queue::orders",
		[]string{"urn:pulumi:dev::shop::pulumi:providers:aws::west"},
		map[string]any{"name": "shop-orders"},
		model.Provider{Name: "aws", Region: "us-west-2"},
		model.Lifecycle{
			Protect: true, IgnoreChanges: []model.Path{{"tags", "*"}}, Import: true, ImportID: "the-id",
			Aliases: []string{"urn:pulumi:dev::shop::aws:sqs/queue:Queue::orders"},
		},
	}
	if diff := cmp.Diff(want, []any{queue.Address, queue.Dependencies, queue.Inputs, queue.Provider, queue.Lifecycle}); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
