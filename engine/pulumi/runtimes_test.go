package pulumi

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/internal/source/sourcetest"
	"github.com/iac-advisor/iac-advisor/internal/tooltest"
	"github.com/iac-advisor/iac-advisor/schemas/provider"
)

func TestESModuleBehindMain(t *testing.T) {
	t.Parallel()
	g := evaluate(t, withSDKs(t, javaScriptProject+`main: src/stack.js
-- package.json --
{"type": "module"}
-- src/stack.js --
import * as random from "@pulumi/random";

await Promise.resolve();
export const pet = new random.RandomPet("pet", { length: 3 }).id;
`), nil)
	if got, want := named(t, g, "pet").Locate(model.Path{"length"}).String(), "src/stack.js:4:50"; got != want {
		t.Errorf("the input is at %s, want %s", got, want)
	}
}

func TestCompilerOptionsThatOnlyTranspilingRejects(t *testing.T) {
	t.Parallel()
	g := evaluate(t, withSDKs(t, typeScriptProject+`-- tsconfig.json --
{"compilerOptions": {"module": "commonjs", "incremental": true}}
-- index.ts --
export const size: number = 3;
`), nil)
	if size := g.Declarations[0]; size.Inputs["value"] != 3.0 || size.Location.String() != "index.ts:1:14" {
		t.Errorf("the export is %+v", size)
	}
}

func TestCrashInACallbackKeepsTheRest(t *testing.T) {
	t.Parallel()
	g := evaluateWith(t, withSDKs(t, javaScriptProject+`-- index.js --
const { RandomPet } = require("@pulumi/random");
new RandomPet("second", { prefix: new RandomPet("first").id.apply(async (id) => { throw new Error("bad " + id + " " + id.slice(0, 9)); }) });
`), engine.Options{}, engine.Request{})
	if !slices.Equal(unknownPaths(named(t, g, "second").Values), []string{"prefix"}) ||
		g.Status() != model.Partial || !strings.HasSuffix(g.Gaps[0].Reason, "bad <first.id> <unknown>") {
		t.Errorf("the gaps are %+v", g.Gaps)
	}
}

func TestBaseUsesItsOwnWorkspacePackages(t *testing.T) {
	t.Parallel()
	workspace := func(length string) string {
		return strings.Replace(javaScriptProject, "Pulumi.yaml", "stacks/app/Pulumi.yaml", 1) + `-- stacks/app/index.js --
require("@acme/names").pet();
-- packages/names/package.json --
{"name": "@acme/names"}
-- packages/names/index.js --
exports.pet = () => new (require("@pulumi/random").RandomPet)("pet", { length: ` + length + ` });
`
	}
	base, head := sourcetest.Tree(t, workspace("2")), withSDKs(t, workspace("3"))
	base.Installed = head
	if err := os.MkdirAll(head.Abs("node_modules/@acme"), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink("../../packages/names", head.Abs("node_modules/@acme/names")); err != nil {
		t.Fatal(err)
	}
	reads := &source.Reads{}
	g := evaluateWith(t, base, engine.Options{}, engine.Request{Reads: reads})
	if pet := named(t, g, "pet"); pet.Inputs["length"] != 2.0 || pet.Location.File != "packages/names/index.js" {
		t.Errorf("the base has %v at %s", pet.Inputs, pet.Location)
	}
	if !reads.AffectedBy(source.Change{Name: "packages/names/index.js"}) {
		t.Errorf("it reads %v", reads.Names())
	}
}

// The SDK is made to look like an older one, which counts frames and sends a single position.
func TestPythonSDKWithoutStackTraces(t *testing.T) {
	t.Parallel()
	tree := withSDKs(t, pythonProject+`-- old.py --
import runpy, sys
from pulumi.runtime import resource

class Older(type(resource)):
    def __getattribute__(self, name):
        if name == "_get_stack_trace":
            raise AttributeError(name)
        return super().__getattribute__(name)

resource._get_stack_trace = resource.source_pb2.StackTrace
resource.__class__ = Older
sys.argv = sys.argv[1:]
runpy.run_path(sys.argv[0], run_name="__main__")
-- venv/bin/python --
#!/bin/sh
exec python3 old.py "$@"
-- __main__.py --
import pulumi
import pulumi_random as random

class Pets(pulumi.ComponentResource):
    def __init__(self):
        super().__init__("shop:index:Pets", "pets")
        random.RandomPet("pet")

Pets()
`)
	if err := os.Chmod(tree.Abs("venv/bin/python"), 0o700); err != nil {
		t.Fatal(err)
	}
	g := evaluate(t, tree, nil)
	if pet, pets := named(t, g, "pet").Location, named(t, g, "pets").Location; pet.Line != 7 || pets.Line != 9 {
		t.Errorf("the resource is at %s and its component at %s", pet, pets)
	}
}

func TestPythonPrefersTheProjectsEnvironment(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct{ files, environment string }{
		"virtualenv":   {"-- app/Pulumi.yaml --\nname: shop\nruntime: {name: python, options: {virtualenv: env}}\n", "app/env"},
		"uv workspace": {"-- uv.lock --\n-- app/Pulumi.yaml --\nname: shop\nruntime: python\n", ".venv"},
		"poetry":       {"-- app/Pulumi.yaml --\nname: shop\nruntime: {name: python, options: {toolchain: poetry}}\n", "app/.venv"},
	} {
		t.Run(name, func(t *testing.T) {
			python := test.environment + "/bin/python"
			tree := sourcetest.Tree(t, test.files+"-- "+python+" --\n#!/bin/sh\necho chosen >&2; exit 1\n")
			if err := os.Chmod(tree.Abs(python), 0o700); err != nil {
				t.Fatal(err)
			}
			if g := evaluateWith(t, tree, engine.Options{}, engine.Request{}); len(g.Gaps) != 1 || !strings.HasSuffix(g.Gaps[0].Reason, "chosen") {
				t.Errorf("the gaps are %+v", g.Gaps)
			}
		})
	}
}

// The program starts from this module's requirements, so that most of its build is in the cache.
func TestGoProgram(t *testing.T) {
	t.Parallel()
	var archive strings.Builder
	for _, file := range []string{"testdata/go.txtar", "../../go.mod", "../../go.sum"} {
		content, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		if strings.HasPrefix(file, "..") {
			archive.WriteString("-- " + filepath.Base(file) + " --\n")
		}
		archive.WriteString(strings.Replace(string(content), "module github.com/iac-advisor/iac-advisor", "module example.org/shop", 1))
	}
	tree := sourcetest.Tree(t, archive.String())
	resolve := exec.CommandContext(t.Context(), tooltest.Need(t, "go"), "list", "-mod=mod", "-deps", ".")
	resolve.Dir = tree.Root
	if output, err := resolve.CombinedOutput(); err != nil {
		t.Skipf("the modules of Pulumi's Go SDK cannot be had: %.400s", output)
	}
	g := evaluate(t, tree, nil)
	queue := named(t, g, "orders")
	got := []any{queue.Locate(model.Path{"name"}).String(), queue.Inputs["name"], unknownPaths(queue.Values), queue.Secrets[0].Source}
	want := []any{"main.go:19:4", "orders-dev", []string{"tags.login", "tags.zone"}, `config key "dbPassword"`}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestFailures(t *testing.T) {
	for name, test := range map[string]struct {
		archive, code, at, says string
		status                  model.Status
	}{
		"python package": {pythonProject + "-- uv.lock --\n-- __main__.py --\nimport absent_sdk\n", "packages-missing", "__main__.py:1:1", "run `uv sync --compile-bytecode`", model.Failed},
		"python syntax":  {pythonProject + "-- __main__.py --\n\nx = (1,,)\n", "invalid-syntax", "__main__.py:2:1", "does not parse", model.Failed},
		"python raises":  {pythonProject + "-- __main__.py --\n\nraise KeyError('size')\n", "program-failed", "__main__.py:2:1", "KeyError: 'size'", model.Failed},
		"python raises at length": {
			pythonProject + "-- __main__.py --\nraise ValueError('two faults\\nsize\\n  missing\\nzone\\n  missing')\n",
			"program-failed", "__main__.py:1:1", "ValueError: two faults", model.Failed,
		},
		"node package": {javaScriptProject + "-- index.js --\nrequire('absent-sdk');\n", "packages-missing", "index.js:1:1", "absent-sdk is not installed", model.Failed},
		"node syntax":  {javaScriptProject + "-- index.js --\n\nconst = 1;\n", "invalid-syntax", "index.js:2:1", "does not parse", model.Failed},
		"ts syntax":    {typeScriptProject + "-- index.ts --\n\nconst x: = 1;\n", "invalid-syntax", "index.ts:2:10", "does not parse", model.Failed},
		"ts as a module": {
			typeScriptProject + "-- package.json --\n{\"type\": \"module\"}\n-- index.ts --\nexport const x: number = 1;\n",
			"packages-missing", "Pulumi.yaml:2:10", "add ts-node", model.Failed,
		},
		"tsconfig from a package": {
			typeScriptProject + "-- tsconfig.json --\n{\"extends\": \"@acme/tsconfig/base.json\"}\n-- index.ts --\nexport const x = 1;\n",
			"packages-missing", "Pulumi.yaml:2:10", "@acme/tsconfig/base.json is not installed", model.Failed,
		},
		"file that git would have": {
			pythonProject + "-- .gitignore --\ndist\n-- __main__.py --\nopen('src/app.zip')\n", "program-failed", "__main__.py:1:1", "src/app.zip", model.Failed,
		},
		"placeholder config": {
			javaScriptProject + "-- index.js --\nconst tier = new (require('@pulumi/pulumi').Config)().require('tier');\nthrow new Error(`no tier ${tier} in ${__dirname}`);\n",
			"placeholder-crash", "index.js:2:1", "no tier <tier> in <repository>", model.Partial,
		},
		"required property left out": {
			javaScriptProject + secureStack + configPrelude + "const { RandomId } = require('@pulumi/random');\nnew RandomId('a', { prefix: config.require('tier') });\n",
			"program-failed", "index.js:5:1", "byteLength", model.Failed,
		},
		"required property from a placeholder": {
			javaScriptProject + secureStack + configPrelude + "const { RandomId } = require('@pulumi/random');\nnew RandomId('a', { byteLength: { small: 4 }[config.require('tier')] });\n",
			"placeholder-crash", "index.js:5:1", "byteLength", model.Partial,
		},
		"id as a dependency": {
			javaScriptProject + secureStack + configPrelude + "const a = new RandomPet(config.require('tier'));\nnew RandomPet('b', {}, { dependsOn: [a.id] });\n",
			"program-failed", "index.js:5:38", "failed: Error: 'dependsOn'", model.Failed,
		},
		"output that a resource lacks": {
			pythonProject + secureStack + "-- __main__.py --\nimport pulumi, pulumi_random\npulumi_random.RandomPet('a', prefix=pulumi.Config().require('tier')).colour\n",
			"program-failed", "__main__.py:2:1", "colour", model.Failed,
		},
		"python without a login": {
			pythonProject + "-- __main__.py --\nimport json, subprocess\njson.loads(subprocess.run('./sops -d keys', shell=True, capture_output=True).stdout)\n",
			"needs-network", "__main__.py:2:1", "after it ran sops", model.Partial,
		},
		"node without a login": {
			javaScriptProject + "-- index.js --\nrequire('child_process').execSync('./sops -d keys');\n", "needs-network", "index.js:1:1", "after it ran sops", model.Partial,
		},
		"mistake after a login": {
			javaScriptProject + "-- index.js --\nrequire('child_process').spawnSync('./sops');\nsufix;\n", "program-failed", "index.js:2:1", "sufix", model.Failed,
		},
		"dotnet":               {"-- Pulumi.yaml --\nname: shop\nruntime: dotnet\n", "unsupported-runtime", "Pulumi.yaml:2:10", "pulumi-language-dotnet", model.Partial},
		"main outside":         {pythonProject + "main: ../other\n", "program-failed", "Pulumi.yaml:3:7", "outside the repository", model.Failed},
		"stack file":           {yamlProject + "-- Pulumi.dev.yaml --\nconfig: [a]\n", "invalid-syntax", "Pulumi.dev.yaml:1:1", "does not parse", model.Failed},
		"encrypted stack file": {yamlProject + "-- Pulumi.dev.yaml --\n$ANSIBLE_VAULT;1.1\n", "unreadable-file", "Pulumi.dev.yaml", "decrypt it", model.Failed},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			g := evaluateWith(t, withSDKs(t, test.archive), engine.Options{}, engine.Request{})
			if len(g.Gaps) != 1 {
				t.Fatalf("the gaps are %+v", g.Gaps)
			}
			gap := g.Gaps[0]
			if g.Status() != test.status || gap.Code != test.code || gap.Location.String() != test.at || !strings.Contains(gap.Reason+gap.Remedy, test.says) {
				t.Errorf("the status is %s, and the gap is %+v", g.Status(), gap)
			}
		})
	}
}

func TestMadeUpValues(t *testing.T) {
	t.Parallel()
	tree := withSDKs(t, javaScriptProject+`-- Pulumi.dev.yaml --
config:
  version: 1.30
  port: {secure: AAAA}
  db: {user: app, password: {secure: BBBB}}
-- index.js --
const pulumi = require("@pulumi/pulumi");
const { RandomPet } = require("@pulumi/random");
const { getAvailabilityZones } = require("@pulumi/aws/getAvailabilityZones");
const { getRegion } = require("@pulumi/aws/getRegion");
const { Deployment } = require("@pulumi/kubernetes/apps/v1");
const { Chart } = require("@pulumi/kubernetes/helm/v3");

module.exports = async () => {
    const config = new pulumi.Config();
    const db = config.requireObject("db");
    const network = new pulumi.StackReference("acme/network/dev");
    new RandomPet("values", { keepers: {
        version: config.require("version"), user: db.user, region: (await getRegion()).name,
        port: config.requireSecretNumber("port"), password: db.password, unset: config.require("un" + "set").slice(0, 4),
        subnet: network.requireOutput("subnetIds").apply((ids) => ids.join()), generated: new Deployment("web", { metadata: {}, spec: {} }).metadata.name,
    } });
    for (const zone of (await getAvailabilityZones()).names) {
        new RandomPet("in-" + zone);
    }
    new Chart("ingress", { chart: "nginx" }).getResourceProperty("v1/Service", "nginx", "status");
};
`)
	settings := engine.Settings{Fixtures: map[string]any{"aws:index/getRegion:getRegion": map[string]any{"name": "eu-west-1"}}}
	g := evaluateWith(t, tree, engine.Options{}, engine.Request{Settings: settings})
	values := named(t, g, "values")
	got := []any{gapCodes(g), values.Inputs["keepers"], markedPaths(values.Values), named(t, g, "in-<getAvailabilityZones.names[1]>").Uncertain}
	want := []any{
		[]string{"unknown-count", "opaque-component"},
		map[string]any{"version": "1.30", "user": "app", "region": "eu-west-1", "port": nil, "password": nil, "unset": nil, "subnet": nil, "generated": nil},
		[]string{"keepers.port"},
		true,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s%+v", diff, g.Gaps)
	}
	for _, resource := range g.Resources {
		if encoded, _ := json.Marshal([]any{resource.Address, resource.Values, resource.Dependencies}); strings.Contains(string(encoded), "x7zq") {
			t.Errorf("a placeholder is left in %s", encoded)
		}
	}
}

func BenchmarkStack(b *testing.B) {
	for name, archive := range map[string]string{
		"typescript": typeScriptProject + "-- index.ts --\nimport * as aws from '@pulumi/aws';\nfor (let i = 0; i < 20; i++) new aws.sqs.Queue(`q${i}`);\n",
		"python":     pythonProject + "-- __main__.py --\nimport pulumi_aws as aws\nfor i in range(20): aws.sqs.Queue(f'q{i}')\n",
	} {
		b.Run(name, func(b *testing.B) {
			tree := withSDKs(b, archive)
			for b.Loop() {
				evaluate(b, tree, nil)
			}
		})
	}
}

func TestMadeUpValuesAdaptToTheProgram(t *testing.T) {
	t.Parallel()
	g := evaluate(t, withSDKs(t, pythonProject+`-- __main__.py --
import ipaddress
import pulumi
import pulumi_aws as aws
import pulumi_random as random

config = pulumi.Config()
with open(config.require("keyPath")) as key:
    first = random.RandomPet("first", length=int(config.require("size")), prefix=key.read())
random.RandomPet("second", prefix=first.keepers.apply(lambda keepers: keepers["owner"]))
random.RandomPet("third", length=first.id.apply(int))
ipaddress.IPv6Network(aws.ec2.get_vpc(default=True).ipv6_cidr_block)
`), nil)
	got := [][]string{unknownPaths(named(t, g, "first").Values), unknownPaths(named(t, g, "second").Values), unknownPaths(named(t, g, "third").Values)}
	if diff := cmp.Diff([][]string{{"length", "prefix"}, {"prefix"}, {"length"}}, got); diff != "" {
		t.Errorf("unknown inputs (-want +got):\n%s", diff)
	}
}

func TestArgumentsThatTheSDKIgnores(t *testing.T) {
	t.Parallel()
	g := evaluate(t, withSDKs(t, typeScriptProject+`-- index.ts --
import { RandomPet } from "@pulumi/random";
import { getRegion, getRegionOutput } from "@pulumi/aws/getRegion";
const shared = { length: 2, protect: true };
new RandomPet("slip", { prefx: "a" });
new RandomPet("cast", { colour: "red" } as any);
new RandomPet("spread", { ...shared }, { protect: true });
class Dog extends RandomPet {}
new Dog("subclass", { breed: "pug" });
new RandomPet("option", {}, { protected: true, retainOnDelete: true });
getRegionOutput({ nme: "eu-west-1" });
getRegion({ ...shared, name: "eu-west-1" });
`), nil)
	var got []string
	for _, fact := range g.Facts {
		fault := fact.Data.(*model.InvalidInput)
		got = append(got, fmt.Sprintln(fact.Location, fault.Name, fault.Nearest, fault.Certain))
	}
	want := []string{"index.ts:4:25 prefx prefix true\n", "index.ts:5:25 colour  false\n", "index.ts:9:31 protected protect true\n", "index.ts:10:19 nme name true\n"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestArgumentsThatTheCompilerRefuses(t *testing.T) {
	t.Parallel()
	g := evaluateWith(t, withSDKs(t, typeScriptProject+`-- index.ts --
import { RandomPet, RandomShuffle } from "@pulumi/random";

const pet = new RandomPet("text", { length: "2", prefix: 7 });
new RandomPet("resource", { prefix: pet });
new RandomShuffle("single", { inputs: "a" });
const loose: any = pet;
new RandomPet("unchecked", { length: JSON.parse('"2"'), prefix: loose });
new RandomPet("cast", { length: "2" as any });
new RandomShuffle("right", { inputs: ["a"], resultCount: "ab".length, seed: pet.id });
class Dog extends RandomPet {
  constructor(name: string, args: { length: string }) { super(name, { length: Number(args.length) }); }
}
new Dog("subclass", { length: "2" });
`), engine.Options{}, engine.Request{Schemas: provider.New()})
	var got []string
	for _, fact := range g.Facts {
		got = append(got, fmt.Sprint(fact.Location, " ", strings.TrimSuffix(fact.Data.(*model.InvalidInput).Message, ", so the program does not compile")))
	}
	slices.Sort(got)
	want := []string{
		`index.ts:3:37 "length" must be a number, not a string`, `index.ts:3:50 "prefix" must be a string, not a number`,
		`index.ts:4:29 "prefix" must be a string, not a resource`, `index.ts:5:31 "inputs" must be a list, not a string`,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestOutputsThatAResourceLacks(t *testing.T) {
	t.Parallel()
	g := evaluate(t, withSDKs(t, typeScriptProject+`-- index.ts --
import * as pulumi from "@pulumi/pulumi";
import { RandomPet } from "@pulumi/random";
import { inspect } from "util";

class Kennel extends pulumi.ComponentResource {
  readonly gate: string | undefined;
  readonly door = "red";
  constructor() { super("shop:index:Kennel", "kennel"); }
}
const pet = new RandomPet("pet");
const kennel = new Kennel();
export const slip = pet.prefx;
export const guess = `+"`${pet.colour}`"+`;
export const cast = (pet as any).prefx;
export const own = [kennel.dor, kennel.gate];

const loose = (resource: any) => resource.tags ?? resource.arn;
const wide = (pet: { id: unknown; owner?: string }) => pet.owner;
export const probes = [loose(pet), wide(pet), (pet as any).tags, (pet as any)["la" + "bels"], inspect(pet).length > 0, JSON.stringify(kennel).length > 0];
export const awaited = (async () => (await pet).id)();
`), nil)
	var got []string
	for _, fact := range g.Facts {
		fault := fact.Data.(*model.InvalidInput)
		got = append(got, fmt.Sprint(fact.Location, " ", fault.Name, " ", fault.Nearest, " ", fault.Certain))
	}
	want := []string{"index.ts:12:25 prefx prefix true", "index.ts:13:29 colour  true", "index.ts:14:34 prefx prefix false", "index.ts:15:28 dor door true"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestFieldsThatAnOutputLacks(t *testing.T) {
	t.Parallel()
	g := evaluate(t, withSDKs(t, typeScriptProject+`-- index.ts --
import { Cluster } from "@pulumi/aws/elasticache/cluster";
import { getRegionOutput } from "@pulumi/aws/getRegion";

const cache = new Cluster("cache", { engine: "redis" });
const region = getRegionOutput();
export const nested = cache.cacheNodes[0].host;
export const result = region.title;
export const declared = [cache.cacheNodes[0].address.length, cache.cacheNodes.length, cache.tagsAll.team, region.name];
export const computed = region.apply((found) => ({ title: found.name })).title;
`), nil)
	var got []string
	for _, fact := range g.Facts {
		fault := fact.Data.(*model.InvalidInput)
		got = append(got, fmt.Sprint(fact.Location, " ", fault.Message, " ", fault.Certain))
	}
	want := []string{
		`index.ts:6:43 aws:elasticache:Cluster has no output "cacheNodes[0].host", so this is undefined true`,
		`index.ts:7:30 aws:getRegion has no output "title", so this is undefined true`,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestFilesThatGitLeavesOutGetPlaceholders(t *testing.T) {
	const ignore = "-- .gitignore --\ndist\nkey\n"
	for name, archive := range map[string]string{
		"JSON": pythonProject + ignore + `-- __main__.py --
import json
from pulumi_random import RandomPet
RandomPet("pet", prefix=json.load(open("dist/build.json"))["version"])`,
		"module of JSON": javaScriptProject + ignore + "-- lib/build.js --\nmodule.exports = require('../dist/build.json');\n" + configPrelude +
			`new RandomPet("pet", { prefix: Object.keys(require("./lib/build"))[0] });`,
		"folder":              javaScriptProject + ignore + configPrelude + `new RandomPet("pet", { prefix: require("fs").readdirSync("dist")[0] });`,
		"file with no ending": javaScriptProject + ignore + configPrelude + `new RandomPet("pet", { prefix: require("fs").readFileSync("key", "utf8") });`,
		"function of YAML":    yamlProject + "resources: {pet: {type: 'random:RandomPet', properties: {prefix: {'fn::readFile': dist/name.txt}}}}\n" + ignore,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tree := withSDKs(t, archive)
			g := evaluateWith(t, tree, engine.Options{}, engine.Request{})
			if g.Failed && !slices.ContainsFunc(g.Notes, func(note string) bool { return strings.Contains(note, "no write access") }) {
				t.Skip("only a confined program gets placeholder files")
			}
			got := []any{gapCodes(g), unknownPaths(named(t, g, "pet").Values)}
			if diff := cmp.Diff([]any{[]string{model.GapUntrackedFile}, []string{"prefix"}}, got); diff != "" {
				t.Errorf("(-want +got):\n%s%+v", diff, g.Gaps)
			}
			if _, err := os.Stat(tree.Abs("dist")); err == nil {
				t.Error("the placeholder is in the repository")
			}
		})
	}
}

func TestSyntaxOfANewerPythonIsNoError(t *testing.T) {
	t.Parallel()
	g := evaluateWith(t, withSDKs(t, pythonProject+`-- __main__.py --
zone = f"{"eu.west".split(".")[0]}"
`), engine.Options{}, engine.Request{})
	// A Python that has the syntax runs the program.
	if len(g.Facts) > 0 || len(g.Gaps) > 0 && !strings.Contains(g.Gaps[0].Reason, "needs Python 3.12") {
		t.Errorf("the facts are %+v, and the gaps %+v", g.Facts, g.Gaps)
	}
}
