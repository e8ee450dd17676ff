package pulumi

import (
	"fmt"
	"strings"
	"testing"

	"github.com/iac-advisor/iac-advisor/schemas/provider"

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
		`{"fn::unsecret": {"fn::secret": a}}`:              {Known: "a"},
		`{"fn::sha1": a}`:                                  {Known: "86f7e437faa5a7fce15d1ddcb9eaeaea377667b8"},
		`{"fn::length": "e\u0301x"}`:                       {Known: 2.0},
		`{"fn::singleOrNone": [a]}`:                        {Known: "a"},
		`{"fn::filebase64": note.txt}`:                     {Known: "aGVsbG8K"},
		`{"fn::filebase64sha256": note.txt}`:               {Known: "WJG1tSLV3whtD/CxEPvZ0hu0/HFjrzTQgoai6Eb2vgM="},
		`{"fn::pulumiResourceName": "${suffix}"}`:          {Known: "suffix"},
		`{"fn::pulumiResourceType": "${suffix}"}`:          {Known: "random:index/randomString:RandomString"},
		`{"fn::toJSON": {"Fn::Sub": a}}`:                   {Known: `{"Fn::Sub":"a"}`},
		`{"fn::length": "${zones.names}"}`:                 {Unknown: true},
		`{"fn::stackReference": [acme/net/dev, vpc]}`:      {Unknown: true},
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
		"resources:\n  queue: {properties: {}}\n":          "has no type",
		"outputs:\n  it: {\"fn::readFile\": ../outside}\n": "outside the repository",
		bomb: "expand past the limit",
	} {
		g := evaluateWith(t, sourcetest.Tree(t, yamlProject+program), engine.Options{}, engine.Request{})
		if !g.Failed || !strings.Contains(g.Gaps[0].Reason, want) {
			t.Errorf("for %q the gaps are %+v", want, g.Gaps)
		}
	}
}

// Each line that is refused ends in a comment with a part of the message, or of the suggestion.
func TestYAMLRefusals(t *testing.T) {
	const program = yamlProject + `variables:
  prefix: a
  misspelt: ${prefx} # prefix
  loop: ${loop} # depends on itself
  open: ${open # no closing brace
  hash: {"fn::sha2": a} # sha1
  zones: {"fn::invoke": {Function: "aws:getAvailabilityZones", Return: names}}
  region: {"fn::aws:getRegoin": {}} # aws:getRegion
resources:
  typo:
    type: aws:sqs:Queeu # aws:sqs:Queue
  lower:
    type: aws:sqs:queue
  misplaced:
    type: aws:iam:Role
    propertis: {assumeRolePolicy: "{}"} # properties
    protect: true # is an option
  old:
    type: gcp:storage:Bucket
    properties: {location: EU, forceDestory: true} # forceDestroy
    options:
      version: 8.10.0
      retainOnDelet: true # retainOnDelete
  other:
    type: acme:index:Thing
    properties: {anything: "${zones[0]}"}
outputs:
  id: ${lower.id}
  arn: ${lower.arnn} # arn
  nested: ${old.versioning.enabld} # enabled
  free: ${other.anything.at.all}
`
	g := evaluateWith(t, sourcetest.Tree(t, program), engine.Options{}, engine.Request{Schemas: provider.New()})
	said := map[int]string{}
	for _, fact := range g.Facts {
		said[fact.Location.Line] += fmt.Sprint(fact.Fields()["message"], "; ", fact.Fields()["nearest"])
	}
	for number, line := range strings.Split(program, "\n") {
		if _, want, refused := strings.Cut(line, " # "); refused != (said[number] != "") || !strings.Contains(said[number], want) {
			t.Errorf("of %q it says %q", line, said[number])
		}
	}
	if len(g.Gaps) > 0 {
		t.Errorf("the gaps are %+v", g.Gaps)
	}
}

func TestYAMLConfigThatOnlyAStackNames(t *testing.T) {
	const program = yamlProject + "outputs:\n  it: ${region}\n"
	if g := evaluate(t, sourcetest.Tree(t, program), nil); len(g.Gaps) > 0 || len(g.Declarations[len(g.Declarations)-1].Unknown) != 1 {
		t.Errorf("with no stack file the key gets no placeholder: %+v", g.Gaps)
	}
	if g := evaluateWith(t, sourcetest.Tree(t, program+"-- Pulumi.dev.yaml --\n"), engine.Options{}, engine.Request{}); len(g.Facts) != 1 {
		t.Errorf("for a key that the stack's file lacks, the facts are %+v", g.Facts)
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

func TestPasswordOfANativeResourceIsASecret(t *testing.T) {
	g := evaluate(t, sourcetest.Tree(t, yamlProject+`resources:
  db:
    type: azure-native:sql:Server
    properties: {resourceGroupName: shop, administratorLoginPassword: Xk29-dkE83jsq}
`), nil)
	if secrets := named(t, g, "db").Secrets; len(secrets) != 1 || secrets[0].Literal.Line != 6 {
		t.Errorf("the secrets are %+v", secrets)
	}
}
