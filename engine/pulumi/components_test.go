package pulumi

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/record"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/internal/source/sourcetest"
	"github.com/iac-advisor/iac-advisor/internal/tooltest"
)

const yamlUser = `resources:
  pair:
    type: pets:index:Pair
    properties: {prefix: a}
    options: {protect: true}
  reader:
    type: random:RandomPet
    properties: {prefix: "${pair.youngest}"}
`

// javaScriptUser does what a generated SDK does.
const javaScriptUser = `-- index.js --
const pulumi = require("@pulumi/pulumi");
const { RandomPet } = require("@pulumi/random");

const before = new RandomPet("before");
const pair = new pulumi.ComponentResource("pets:index:Pair", "pair", { prefix: before.id, youngest: undefined }, { retainOnDelete: true }, true);
new RandomPet("reader", { prefix: pair.youngest });
new pulumi.ComponentResource("pets:index:Pair", "hidden", { prefix: pulumi.secret("a") }, { parent: pair, protect: true }, true);
`

func withComponents(t *testing.T, project string) *source.Tree {
	t.Helper()
	packages, err := os.ReadFile("testdata/components.txtar")
	if err != nil {
		t.Fatal(err)
	}
	return withSDKs(t, string(packages)+project)
}

func TestComponentsFromYAML(t *testing.T) {
	for runtime, at := range map[string]string{"nodejs": "nodejs/index.ts:13", "python": "python/__main__.py:18", "yaml": "yaml/PulumiPlugin.yaml:8"} {
		t.Run(runtime, func(t *testing.T) {
			t.Parallel()
			reads := &source.Reads{}
			tree := withComponents(t, yamlProject+"packages: {pets: ./"+runtime+"}\n"+yamlUser)
			g := evaluateWith(t, tree, engine.Options{}, engine.Request{Reads: reads})
			first, pair := named(t, g, "pair-first"), named(t, g, "pair")
			got := []any{
				gapCodes(g), fmt.Sprint(first.Location.File, ":", first.Location.Line), first.Inputs["prefix"], first.Lifecycle.Protect, first.Parent,
				pair.Location.File, named(t, g, "reader").Unknown[0].Origins[0].Address, reads.AffectedBy(source.Change{Name: first.Location.File}),
			}
			want := []any{[]string(nil), at, "a", true, pair.Address, "Pulumi.yaml", named(t, g, "pair-second").Address, true}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestSameComponentsAsTheRealEngine(t *testing.T) {
	t.Parallel()
	tree, real := withComponents(t, javaScriptProject+"packages: {pets: ./nodejs}\n"+javaScriptUser), newOracle(t)
	ours := evaluate(t, tree, nil)
	real.attachPackage(tree, javaScriptProject)
	real.compare(tree, ours, 8)
}

// Here the program runs on Pulumi's own language host, which also serves the package that is written in YAML.
func TestSameComponentsFromYAMLAsTheRealEngine(t *testing.T) {
	tooltest.Need(t, "pulumi-language-yaml")
	for _, runtime := range []string{"yaml", "nodejs"} {
		t.Run(runtime, func(t *testing.T) {
			t.Parallel()
			tree, real := withComponents(t, yamlProject+"packages: {pets: ./"+runtime+"}\n"+yamlUser), newOracle(t)
			ours := evaluate(t, tree, nil)
			real.client = ""
			if runtime == "nodejs" {
				real.attachPackage(tree, yamlProject+yamlUser)
			}
			real.compare(tree, ours, 4)
		})
	}
}

// attachPackage starts the package in Node.js, whose language host the CLI lacks, and gives the tree a project file that does not name it.
func (o *oracle) attachPackage(tree *source.Tree, project string) {
	o.t.Helper()
	sourcetest.Write(o.t, tree.Root, txtar.Parse([]byte(project)).Files...)
	runner := filepath.Join(os.Getenv(sdkVariable), "node_modules", "@pulumi", "pulumi", "cmd", "run-plugin")
	plugin := exec.CommandContext(o.t.Context(), "node", runner, tree.Abs("nodejs"), "127.0.0.1:1")
	plugin.Dir = tree.Abs("nodejs")
	output, _ := plugin.StdoutPipe()
	if err := plugin.Start(); err != nil {
		o.t.Fatal(err)
	}
	o.t.Cleanup(func() { _ = plugin.Wait() })
	port, _ := bufio.NewReader(output).ReadString('\n')
	o.attach("pets", strings.TrimSpace(port))
}

// compare deploys a tree, and demands that our graph has what the real preview and state have.
func (o *oracle) compare(tree *source.Tree, ours *model.Graph, resources int) {
	o.t.Helper()
	o.init(tree.Root)
	first, err := record.ParsePreview(o.preview(tree.Root))
	if err != nil {
		o.t.Fatal(err)
	}
	o.up(tree.Root)
	state, err := record.ReadState("state.json", o.run(tree.Root, "stack", "export"))
	if err != nil || len(state.Resources) != resources {
		o.t.Fatalf("the state is %+v: %v", state, err)
	}
	if diff := cmp.Diff(realSummaries(state, first), ourSummaries(ours), cmpopts.EquateEmpty()); diff != "" {
		o.t.Errorf("(-real +ours):\n%s", diff)
	}
}

func TestInstalledPlugin(t *testing.T) {
	tree := withComponents(t, yamlProject+strings.ReplaceAll(yamlUser, "pets:", "eks:"))
	home := t.TempDir()
	t.Setenv("PULUMI_HOME", home)
	if g := evaluateWith(t, tree, engine.Options{}, engine.Request{}); len(g.Gaps) != 1 || !strings.Contains(g.Gaps[0].Remedy, "pulumi install") {
		t.Errorf("without the plugin the gaps are %+v", g.Gaps)
	}

	source, _ := os.ReadFile(tree.Abs("python/__main__.py"))
	binary := filepath.Join(home, "plugins", "resource-eks-v4.0.0", "pulumi-resource-eks")
	if err := os.MkdirAll(filepath.Dir(binary), 0o755); err != nil {
		t.Fatal(err)
	}
	script := "#!/usr/bin/env python3\n" + strings.ReplaceAll(string(source), "pets", "eks")
	if err := os.WriteFile(binary, []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	if second := named(t, evaluate(t, tree, nil), "pair-second"); second.Location.String() != "Pulumi.yaml:4:3" {
		t.Errorf("the child is at %s", second.Location)
	}
	if g := evaluateWith(t, tree, engine.Options{NoExec: true}, engine.Request{}); !slices.Equal(gapCodes(g), []string{model.GapOpaqueComponent}) {
		t.Errorf("with --no-exec the gaps are %+v", g.Gaps)
	}
}

func TestBrokenComponentFailsItsUser(t *testing.T) {
	t.Parallel()
	tree := withSDKs(t, yamlProject+"packages: {pets: ./pets}\n"+yamlUser+"-- pets/PulumiPlugin.yaml --\nruntime: python\n-- pets/__main__.py --\nserve()\n")
	if g := evaluateWith(t, tree, engine.Options{}, engine.Request{}); !g.Failed || !strings.Contains(g.Gaps[0].Reason, "pets/__main__.py:1:1: NameError") {
		t.Errorf("the gaps are %+v", g.Gaps)
	}
}

// The test's binary serves as the language host of the runtime "other", which is JavaScript.
func TestLanguageHost(t *testing.T) {
	tree := withSDKs(t, "-- Pulumi.yaml --\nname: shop\nruntime: other\n-- Pulumi.dev.yaml --\nconfig: {size: 3}\n"+configPrelude+
		"const first = new RandomPet('first', { length: config.requireNumber('size') });\nnew RandomPet('second', { prefix: first.separator });\n")
	self, _ := os.Executable()
	dir := t.TempDir()
	script := fmt.Sprintf("#!/bin/sh\n%s=%q exec %q %s\n", sdkVariable, filepath.Dir(tree.Root), self, hostArgument)
	if err := os.WriteFile(filepath.Join(dir, "pulumi-language-other"), []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", strings.Join([]string{dir, filepath.Dir(self), os.Getenv(sdkVariable), os.Getenv("PATH")}, string(os.PathListSeparator)))
	g := evaluate(t, tree, nil)
	got := []any{named(t, g, "first").Inputs["length"], named(t, g, "second").Unknown[0].Origins[0].Attribute}
	if diff := cmp.Diff([]any{3.0, "separator"}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
