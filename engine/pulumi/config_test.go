package pulumi

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source/sourcetest"
)

const (
	configPrelude = "-- index.js --\nconst pulumi = require('@pulumi/pulumi');\nconst config = new pulumi.Config();\n" +
		"const { RandomPet } = require('@pulumi/random');\n"
	secureStack = "-- Pulumi.dev.yaml --\nconfig:\n  tier: {secure: AAAA}\n"
)

func TestBlamesAPlaceholderOnlyOnEvidence(t *testing.T) {
	const check = "const tier = config.require('tier');\nif (tier !== 'small') {\n  throw new Error('no such tier');\n}\n"
	for name, test := range map[string]struct {
		code string
		base *model.Graph
		want string
	}{
		"undefined name":        {"new RandomPet('a', { prefix: config.require('tier') + sufix });\n", nil, model.GapProgramFailed},
		"misspelt method":       {"config.requireSecrett('tier');\n", nil, model.GapProgramFailed},
		"in a callback":         {"new RandomPet('a').id.apply((id) => sufix);\n", nil, model.GapProgramFailed},
		"duplicate":             {"new RandomPet('a', { prefix: config.require('tier') });\nnew RandomPet('a');\n", nil, model.GapProgramFailed},
		"unrelated":             {"const tier = config.require('tier');\nthrow new Error('unfinished');\n", nil, model.GapProgramFailed},
		"check of the value":    {check, nil, model.GapPlaceholderCrash},
		"check that base lacks": {check, &model.Graph{}, model.GapProgramFailed},
		"error differs":         {"throw new Error(`length ${config.require('tier').length}`);\n", &model.Graph{}, model.GapPlaceholderCrash},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			request := engine.Request{Prior: map[string]*model.Graph{"dev": test.base}}
			g := evaluateWith(t, withSDKs(t, javaScriptProject+secureStack+configPrelude+test.code), engine.Options{}, request)
			if !slices.Equal(gapCodes(g), []string{test.want}) {
				t.Errorf("the gaps are %+v", g.Gaps)
			}
		})
	}
}

func TestConfigThatIsMisspelt(t *testing.T) {
	t.Parallel()
	g := evaluate(t, withSDKs(t, javaScriptProject+`-- Pulumi.dev.yaml --
config: {accessKeyId: a, clusterName: b, subnetA: c, pagerAddress: d}
`+configPrelude+`config.require("accesKeyId");
config.require("clusterName");
config.require("clusterNme");
config.require("subnetB");
if (pulumi.getStack() === "prod") config.require("pagerAdress");
`), nil)
	got := map[string]string{}
	for _, fact := range g.Facts {
		if unset := fact.Data.(*model.UnsetConfig); unset.Nearest != "" {
			got[unset.Key] = unset.Nearest
		}
	}
	if diff := cmp.Diff(map[string]string{"shop:accesKeyId": "shop:accessKeyId"}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestConfigThatOtherStacksSet(t *testing.T) {
	t.Parallel()
	tree := withSDKs(t, javaScriptProject+`-- Pulumi.dev.yaml --
config: {}
-- Pulumi.prod.yaml --
config: {team: a, pager: b, token: c}
`+configPrelude+`config.require("team");
config.require("token");
config.require("buildNumber");
if (pulumi.getStack() === "prod") config.require("pager");
`)
	base := &model.Graph{Facts: []*model.Fact{{Data: &model.UnsetConfig{Key: "shop:token"}}}}
	g := evaluateWith(t, tree, engine.Options{}, engine.Request{Environment: "dev", Prior: map[string]*model.Graph{"dev": base}})
	got := map[string]string{}
	for _, fact := range g.Facts {
		if unset := fact.Data.(*model.UnsetConfig); len(unset.SetIn) > 0 {
			got[unset.Key] = unset.SetIn[0] + " " + fact.Location.String()
		}
	}
	if diff := cmp.Diff(map[string]string{"shop:team": "prod index.js:4:1"}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestKeysThatESCMaySet(t *testing.T) {
	t.Parallel()
	g := evaluateWith(t, withSDKs(t, javaScriptProject+"-- Pulumi.dev.yaml --\nenvironment: [shop/dev]\n"+configPrelude+`
new RandomPet("always", { prefix: config.get("prefix") ?? "a", length: 2 });
if (config.getBoolean("archive")) new RandomPet("archive");
`), engine.Options{}, engine.Request{})
	if !slices.Equal(gapCodes(g), []string{model.GapUnknownCount}) {
		t.Fatalf("the gaps are %+v", g.Gaps)
	}
	got := []any{unknownPaths(named(t, g, "always").Values), g.Gaps[0].Hides}
	if diff := cmp.Diff([]any{[]string{"prefix"}, []string{"urn:pulumi:dev::shop::random:index/randomPet:RandomPet::"}}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestSecretInParsedJSONAndRegion(t *testing.T) {
	t.Parallel()
	g := evaluate(t, withSDKs(t, pythonProject+`-- Pulumi.dev.yaml --
config: {"aws:region": eu-north-1}
-- __main__.py --
import json
import os
import pulumi
import pulumi_aws as aws

login = json.loads(aws.secretsmanager.get_secret_version(secret_id="db").secret_string)
pulumi.export("a", login["username"])
pulumi.export("b", login["password"])
pulumi.export("region", os.environ["AWS_DEFAULT_REGION"])
`), nil)
	outputs := g.Declarations[1:]
	got := []any{len(outputs[0].Unknown), len(outputs[0].Secrets), len(outputs[1].Secrets), outputs[2].Inputs["value"]}
	if diff := cmp.Diff([]any{1, 0, 1, "eu-north-1"}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestAClientGetsARegionThatTheStackLacks(t *testing.T) {
	t.Parallel()
	g := evaluate(t, withSDKs(t, pythonProject+`-- __main__.py --
import os
import pulumi_random as random

if "AWS_DEFAULT_REGION" not in os.environ:
    raise RuntimeError("You must specify a region.")
random.RandomPet("pet", prefix=os.environ["AWS_DEFAULT_REGION"])
`), nil)
	if got := unknownPaths(named(t, g, "pet").Values); !slices.Equal(got, []string{"prefix"}) {
		t.Errorf("the unknown inputs are %v", got)
	}
}

func TestDefaultTags(t *testing.T) {
	for stack, want := range map[string]*model.Values{
		"config: {}": nil,
		`config: {"aws:defaultTags": '{"tags": {"a": "b"}}'}`: {Inputs: map[string]any{"tagsAll": map[string]any{"a": "b"}}},
		`config: {"aws:defaultTags": {secure: AAAA}}`:         {Unknown: []model.Unknown{{Path: model.Path{"defaultTags"}}}},
		"environment: [shop/dev]":                             {Unknown: []model.Unknown{{Path: model.Path{"defaultTags"}}}},
	} {
		for _, program := range []string{
			yamlProject + "resources: {jobs: {type: 'aws:sqs:Queue'}}\n", hclProject + "-- main.tf --\nresource \"aws_sqs_queue\" \"jobs\" {}\n",
		} {
			g := evaluate(t, sourcetest.Tree(t, program+"-- Pulumi.dev.yaml --\n"+stack+"\n"), nil)
			if diff := cmp.Diff(want, named(t, g, "jobs").Provider.DefaultTags); diff != "" {
				t.Errorf("%s (-want +got):\n%s", stack, diff)
			}
		}
	}
}

func TestEnvironmentVariablesGetPlaceholders(t *testing.T) {
	const python = pythonProject + "-- __main__.py --\nimport os\nfrom pulumi_random import RandomPet\n"
	for name, archive := range map[string]string{
		"key error": python + `RandomPet("pet", separator=os.getenv("GLUE", "-"), prefix=os.environ["TEAM"])`,
		"check that names none": python + `glue = os.getenv("GLUE", "-")
team = os.getenv("TEAM", "")
if not all(
    [team]
):
    raise ValueError("fill in your settings")
RandomPet("pet", separator=glue, prefix=team)`,
		"helper": javaScriptProject + configPrelude + `function need(name) {
  if (!process.env[name]) throw new Error("set " + name);
  return process.env[name];
}
new RandomPet("pet", { separator: process.env.GLUE ?? "-", prefix: need("TEAM") });`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			g := evaluate(t, withSDKs(t, archive), nil)
			if pet := named(t, g, "pet"); pet.Inputs["separator"] != "-" || !slices.Equal(unknownPaths(pet.Values), []string{"prefix"}) || len(g.Facts) > 0 {
				t.Errorf("the values are %+v, and the facts %+v", pet.Values, g.Facts)
			}
		})
	}
}

func TestCodeBehindAValueThatNoRunHasIsAGap(t *testing.T) {
	const (
		node   = javaScriptProject + configPrelude
		python = pythonProject + "-- __main__.py --\nimport os\nfrom pulumi_random import RandomPet\n"
		branch = "if (stage === 'prod') new RandomPet('pet');\n"
	)
	for name, test := range map[string]struct {
		archive string
		passed  []string
		want    string
	}{
		"optional variable": {node + "const stage = process.env.TIER;\n" + branch, nil, "TIER index.js:5:1"},
		"required variable": {python + "if os.environ['TIER'] == 'prod':\n    RandomPet('pet')\n", nil, "TIER __main__.py:3:1"},
		"required key":      {node + "const stage = config.require('tier');\n" + branch, nil, "shop:tier index.js:5:1"},
		"passed unset":      {node + "const stage = process.env.TIER;\n" + branch, []string{"TIER"}, ""},
		"set by the code":   {node + "process.env.TIER = 'dev';\nconst stage = process.env.TIER;\n" + branch, nil, ""},
		"taken":             {node + "const stage = process.env.TIER ?? 'prod';\n" + branch, nil, ""},
		"taken in python":   {python + "def add():\n    RandomPet('pet')\nif not os.getenv('TIER'):\n    add()\n", nil, ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var got []string
			for _, gap := range evaluateWith(t, withSDKs(t, test.archive), engine.Options{PassEnv: test.passed}, engine.Request{}).Gaps {
				got = append(got, gap.Subject, gap.Location.String())
			}
			if strings.Join(got, " ") != test.want {
				t.Errorf("the gaps are %q, want %q", got, test.want)
			}
		})
	}
}

func TestMoreVariablesThanRoundsGetPlaceholders(t *testing.T) {
	t.Setenv("GLUE", "+")
	var checks strings.Builder
	for _, name := range strings.Fields("A B C D E F G H I J K L M N GLUE") {
		checks.WriteString("if (!process.env." + name + ")\n  throw Error('" + name + " is not set');\n")
	}
	g := evaluateWith(t, withSDKs(t, javaScriptProject+configPrelude+checks.String()+`
new RandomPet("pet", { prefix: process.env.N, separator: process.env.GLUE });
`), engine.Options{PassEnv: []string{"GLUE"}}, engine.Request{})
	if pet := named(t, g, "pet"); pet.Inputs["separator"] != "+" || !slices.Equal(unknownPaths(pet.Values), []string{"prefix"}) {
		t.Errorf("the values are %+v", pet.Values)
	}
}

func TestPlaceholdersGetTheAffixesThatTheProgramDemands(t *testing.T) {
	t.Parallel()
	g := evaluate(t, withSDKs(t, javaScriptProject+configPrelude+`
const settings = { siteHost: config.require("siteHost") };
const zone = config.require("dns-zone");
if (!settings.siteHost.startsWith("www.")) {
  throw new Error("the site is not under www");
}
if (!zone.endsWith(".")) throw new Error("the zone is not absolute");
new RandomPet("pet", { prefix: settings.siteHost, separator: zone });
`), nil)
	if got := unknownPaths(named(t, g, "pet").Values); !slices.Equal(got, []string{"prefix", "separator"}) {
		t.Errorf("the unknown inputs are %v", got)
	}
}

func TestBlanksOfASampleStackGetPlaceholders(t *testing.T) {
	t.Parallel()
	g := evaluate(t, withSDKs(t, javaScriptProject+"-- Pulumi.README.yaml --\nconfig:\n  words:\n  team:\n"+configPrelude+`
if (!config.get("team")) throw new Error("fill in the team");
new RandomPet("pet", { length: config.getNumber("words") ?? 2, prefix: config.get("team") });
`), nil)
	if pet := named(t, g, "pet"); pet.Inputs["length"] != 2.0 || !slices.Equal(unknownPaths(pet.Values), []string{"prefix"}) {
		t.Errorf("the values are %+v", pet.Values)
	}
}

func TestDataNamedLikeAStackIsNoStack(t *testing.T) {
	g := evaluate(t, sourcetest.Tree(t, yamlProject+"-- Pulumi.allowed.yaml --\n- 10.0.0.0/8\n-- Pulumi.prod.yaml --\n"), nil)
	if g.Environment != "prod" {
		t.Errorf("the first stack is %s", g.Environment)
	}
}
