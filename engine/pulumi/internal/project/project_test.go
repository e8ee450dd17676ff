package project

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/iac-advisor/iac-advisor/internal/source/sourcetest"
)

func load(t *testing.T, dir, archive string) *Project {
	t.Helper()
	p, err := Load(sourcetest.Tree(t, archive), dir)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestStackLiesOverTheProject(t *testing.T) {
	p := load(t, ".", `-- Pulumi.yaml --
name: shop
runtime: nodejs
stackConfigDir: stacks
config:
  size: {type: integer, default: 1}
  aws:region: eu-west-1
  aws:defaultTags: {value: {tags: {team: a}}}
  unset: {type: string}
-- stacks/Pulumi.prod.deploy.yaml --
-- stacks/Pulumi.prod.yaml --
environment: {values: {pulumiConfig: {plain: a, computed: "${b}"}}}
config:
  shop:size: 1.30
  account: 012345
  db: {password: {secure: AAAA}}
`)
	stack, err := p.Stack("prod", map[string]any{"aws:region": "us-east-1"})
	if err != nil {
		t.Fatal(err)
	}
	got := map[string]any{"stacks": p.Stacks(nil)}
	for key, setting := range stack.Settings {
		got[key] = setting.Value
	}
	want := map[string]any{
		"stacks": []string{"prod"}, "shop:size": "1.30", "shop:account": "012345", "shop:unset": nil, "shop:plain": "a", "aws:region": "us-east-1",
		"aws:defaultTags": map[string]any{"tags": map[string]any{"team": "a"}}, "shop:db": map[string]any{"password": Encrypted{"AAAA"}},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestPins(t *testing.T) {
	for _, test := range []struct{ runtime, file, content, want string }{
		{"nodejs", "package-lock.json", `{"packages": {"": {"dependencies": {"@pulumi/aws": "^7"}},` + "\n" + `"node_modules/@pulumi/aws": {"version": "7.1.0"}}}`, "7.1.0 at package-lock.json:2:1"},
		{"nodejs", "yarn.lock", "\"@pulumi/aws@^7\":\n  version \"7.1.0\"", "7.1.0 at yarn.lock:1:1"},
		{"nodejs", "pnpm-lock.yaml", "packages:\n  '@pulumi/aws@7.1.0':", "7.1.0 at pnpm-lock.yaml:2:1"},
		{"nodejs", "app/package.json", `{"dependencies": {"@pulumi/pulumi": "^3", "@pulumi/aws": "^7"}}`, "^7 at app/package.json:1:1"},
		{"python", "uv.lock", "[[package]]\nname = \"pulumi-aws\"\nversion = \"7.1.0\"", "7.1.0 at uv.lock:2:1"},
		{"python", "app/requirements.txt", "pulumi>=3\npulumi_aws>=7,<8 # cloud", ">=7,<8 at app/requirements.txt:2:1"},
		{"go", "go.mod", "require github.com/pulumi/pulumi-aws/sdk/v7 v7.1.0", "v7.1.0 at go.mod:1:1"},
	} {
		pins := load(t, "app", fmt.Sprintf("-- app/Pulumi.yaml --\nname: shop\nruntime: %s\n-- %s --\n%s\n", test.runtime, test.file, test.content)).Pins()
		if len(pins) != 1 || pins[0].Provider != "aws" || pins[0].Version+" at "+pins[0].Location.String() != test.want {
			t.Errorf("%s gives %+v, want aws %s", test.file, pins, test.want)
		}
	}
}

func TestNaming(t *testing.T) {
	for config, want := range map[string]Naming{
		`{mode: verbatim}`:                     {Name: "logs", DeletesFirst: true},
		`{mode: disabled}`:                     {DeletesFirst: true},
		`{pattern: "${name}-${hex(4)}"}`:       {},
		`{pattern: "${stack}-${name}"}`:        {Name: "dev-logs", DeletesFirst: true},
		`{pattern: "${organization}-${name}"}`: {DeletesFirst: true},
		`{mode: verbatim, providers: {aws: {resources: {"aws:s3/bucket:Bucket": {mode: default}}}}}`: {},
	} {
		p := load(t, ".", "-- Pulumi.yaml --\nname: shop\n-- Pulumi.dev.yaml --\nconfig:\n  pulumi:autonaming: "+config+"\n")
		stack, err := p.Stack("dev", nil)
		if err != nil {
			t.Fatal(err)
		}
		if got := p.Naming(stack, "aws:s3/bucket:Bucket", "logs"); got != want {
			t.Errorf("%s gives %+v, want %+v", config, got, want)
		}
	}
}
