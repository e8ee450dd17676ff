package tofu_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/internal/source/sourcetest"
)

func resourceAt(t *testing.T, graph *model.Graph, address string) *model.Resource {
	t.Helper()
	for _, resource := range graph.Resources {
		if resource.Address == address {
			return resource
		}
	}
	t.Fatalf("no %s; the gaps are %+v", address, graph.Gaps)
	return nil
}

const upstream = `
variable "unset" {}
resource "a_net" "one" {
  name = "n"
  size = null
  rule { port = 1 }
  dynamic "none" {
    for_each = []
    content {}
  }
}
resource "a_net" "many" { count = 2 }
data "a_zones" "all" { state = "up" }
`

func withValue(t *testing.T, expression string) (*model.Graph, *model.Resource) {
	graph := evaluate(t, "up.tf", upstream, "main.tf", "resource \"a_b\" \"c\" {\n  v = "+expression+"\n}")
	return graph, resourceAt(t, graph, "a_b.c")
}

// A want is a known value, or the origins of each unknown, with "~" if it is computed from them.
func TestWhatIsKnownWithoutSchemas(t *testing.T) {
	for expression, want := range map[string]string{
		`[a_net.one.name, a_net.one.rule[0].port, a_net.one.rule.port]`: "[n 1 1]",
		`[a_net.one.id != null, "x${var.unset}" == ""]`:                 "[true false]",
		`length(slice(data.a_zones.all.names, 0, 3))`:                   "3",
		`length(compact(formatlist("%s/*", a_net.many[*].arn)))`:        "2",
		`data.a_zones.all.state`:                                        "up",

		`a_net.one.id`:                                "v=a_net.one.id",
		`a_net.one.size`:                              "v=a_net.one.size",
		`a_net.one.none[0].id`:                        "v=~a_net.one.none",
		`a_net.one.rule[0].id`:                        "v=~a_net.one.rule",
		`try(a_net.many[1].id, "")`:                   "v=a_net.many[1].id",
		`a_net.many[*].id`:                            "v[0]=a_net.many[0].id v[1]=a_net.many[1].id",
		`[for n in [a_net.one] : lookup(n, "arn")]`:   "v[0]=a_net.one.arn",
		`merge({ k = a_net.one.id }, { j = 1 })`:      "v.k=a_net.one.id",
		`"${var.unset.x}${upper(a_net.many[0].id)}"`:  "v=~var.unset.x,a_net.many[0].id",
		`jsonencode(a_net.one)`:                       "v=~a_net.one.rule,a_net.one.",
		`var.unset ? data.a_zones.all.id : [][0]`:     "v=~var.unset.,data.a_zones.all.id",
		`[for x in var.unset : "${x}${timestamp()}"]`: "v=~var.unset.,timestamp().",
	} {
		t.Run(expression, func(t *testing.T) {
			graph, resource := withValue(t, expression)
			var got []string
			for _, unknown := range resource.Unknown {
				var origins []string
				for _, origin := range unknown.Origins {
					origins = append(origins, origin.Address+"."+origin.Attribute)
				}
				got = append(got, fmt.Sprintf("%s=%s%s", unknown.Path, map[bool]string{true: "~"}[unknown.Expression != ""], strings.Join(origins, ",")))
			}
			if got == nil {
				got = []string{fmt.Sprint(resource.Inputs["v"])}
			}
			if strings.Join(got, " ") != want || len(graph.Gaps) > 0 {
				t.Errorf("got %s, want %s; gaps %+v", got, want, graph.Gaps)
			}
		})
	}
}

func TestExpressionIdentity(t *testing.T) {
	for _, test := range []struct {
		a, b string
		same bool
	}{
		{`upper(a_net.one.id)`, `upper(a_net.many[0].id)`, true},
		{`"${a_net.one.id}-n"`, `join("-", [a_net.one.id, a_net.one.name])`, true},
		{`upper(a_net.one.id)`, `lower(a_net.one.id)`, false},
		{`"${a_net.one.id}-a"`, `"${a_net.one.id}-b"`, false},
		{`var.unset + 1`, `var.unset - 1`, false},
		{`[for x in var.unset : x.a]`, `[for x in var.unset : x.b]`, false},
		{`[for x in var.unset : x]`, `[for x in var.unset : x if x != ""]`, false},
		{`"${var.unset}${a_net.one.id}${var.unset}"`, `"${var.unset}${a_net.one.id}${a_net.one.id}"`, false},
	} {
		_, a := withValue(t, test.a)
		_, b := withValue(t, test.b)
		if same := a.Unknown[0].Expression == b.Unknown[0].Expression; same != test.same {
			t.Errorf("%s and %s: the same expression is %t", test.a, test.b, same)
		}
	}
}

func TestDependenciesNameTheInstancesUsed(t *testing.T) {
	graph := evaluate(t, "up.tf", upstream, "main.tf", `
data "a_lookup" "x" { net = a_net.one.name }
resource "a_b" "by_origin" { v = a_net.many[1].id }
resource "a_b" "by_key" {
  count      = 2
  depends_on = [a_net.many]
}
resource "a_b" "all" { depends_on = [a_net.many, data.a_lookup.x] }`)
	for address, want := range map[string][]string{
		"a_b.by_origin": {"a_net.many[1]"}, "a_b.by_key[0]": {"a_net.many[0]"}, "a_b.all": {"a_net.many[0]", "a_net.many[1]", "a_net.one"},
	} {
		if diff := cmp.Diff(want, resourceAt(t, graph, address).Dependencies); diff != "" {
			t.Errorf("%s: %s", address, diff)
		}
	}
}

func TestUnknownInstancesHaveOneStandInAndOneGap(t *testing.T) {
	tree := sourcetest.Tree(t, files("up.tf", upstream, "main.tf", `
resource "a_b" "c" {
  for_each = toset(data.a_zones.all.names)
  fixed    = "x"
}
resource "a_b" "d" { count = length(a_b.c) }`))
	graph := evaluateTree(t, tree, engine.Options{}, engine.Request{})
	if standIn := resourceAt(t, graph, "a_b.c[*]"); !standIn.Uncertain || standIn.Inputs["fixed"] != "x" {
		t.Errorf("the stand-in is %+v", standIn)
	}
	if len(graph.Gaps) != 1 || !cmp.Equal(graph.Gaps[0].Hides, []string{"a_b.c[", "a_b.d["}) {
		t.Errorf("the gaps are %+v", graph.Gaps)
	}
	fixtures := engine.Settings{Fixtures: map[string]any{"data.a_zones.all": map[string]any{"names": []any{"z"}}}}
	graph = evaluateTree(t, tree, engine.Options{}, engine.Request{Settings: fixtures})
	resourceAt(t, graph, `a_b.c["z"]`)
	if len(graph.Gaps) > 0 {
		t.Errorf("with a fixture, the gaps are %+v", graph.Gaps)
	}
}

func TestProviderScope(t *testing.T) {
	graph := evaluate(t, "main.tf", `
provider "aws" {
  region              = "home"
  allowed_account_ids = ["1"]
}
provider "aws" {
  alias    = "in"
  for_each = { far = 2 }
  region   = each.key
  assume_role { role_arn = "arn:aws:iam::${each.value}:role/x" }
}
provider "google" { project = "p" }
resource "aws_x" "own_region" { region = "own" }
resource "google_x" "own_project" { project = "q" }
module "inherits" { source = "./m" }
module "passed" {
  source    = "./m"
  providers = { aws = aws.in["far"] }
}`, "m/main.tf", `resource "aws_x" "y" {}`)
	for address, want := range map[string]string{
		"aws_x.own_region": "{aws 1 own}", "google_x.own_project": "{google q }",
		"module.inherits.aws_x.y": "{aws 1 home}", "module.passed.aws_x.y": "{aws 2 far}",
	} {
		found := resourceAt(t, graph, address).Provider
		if got := fmt.Sprintf("{%s %s %s}", found.Name, found.Account, found.Region); got != want {
			t.Errorf("%s: got %s, want %s", address, got, want)
		}
	}
}

const calledModule = `variable "v" {}
resource "a_b" "c" {
  passed   = var.v.inner
  computed = "${var.v.inner}!"
  own      = { key = 1 }
  block {
    field = 2
  }
}`

func TestPlaceToEdit(t *testing.T) {
	graph := evaluate(t, "main.tf", `variable "v" {}
module "from_tfvars" {
  source = "./m"
  v      = var.v
}
module "installed" {
  source  = "acme/m/aws"
  version = "~> 1.2"
  v = {
    inner = "x"
  }
}`, "terraform.tfvars", "v = {\n  inner = \"x\"\n}", "m/main.tf", calledModule, ".terraform/modules/installed/main.tf", calledModule,
		".terraform/modules/modules.json", manifest("1.4.0"))
	for subject, want := range map[[2]string]string{
		{"from_tfvars", "passed"}:         "terraform.tfvars:2:11",
		{"from_tfvars", "computed"}:       "m/main.tf:4:14",
		{"from_tfvars", "own.key"}:        "m/main.tf:5:14",
		{"from_tfvars", "block[0].field"}: "m/main.tf:7:13",
		{"from_tfvars", "unset"}:          "m/main.tf:2:1",
		{"installed", "passed"}:           "main.tf:10:13",
		{"installed", "computed"}:         "main.tf:10:13",
		{"installed", "own"}:              "main.tf:6:1",
	} {
		if got := resourceAt(t, graph, "module."+subject[0]+".a_b.c").Locate(model.ParsePath(subject[1])).String(); got != want {
			t.Errorf("%s: got %s, want %s", subject, got, want)
		}
	}
}

func manifest(version string) string {
	return `{"Modules": [{"Key": "installed", "Source": "registry.terraform.io/acme/m/aws", "Version": "` + version + `", "Dir": ".terraform/modules/installed"}]}`
}

func TestInstalledModuleMustFit(t *testing.T) {
	for call, want := range map[string]model.Status{
		"source = \"acme/m/aws\"\nversion = \">= 1.0, < 2\"": model.Checked,
		"source = \"acme/m/aws\"\nversion = \"2.0.0\"":       model.Partial,
		"source = \"acme/other/aws\"":                        model.Partial,
		"source = \"acme/other/aws\"\ncount = 0":             model.Checked,
	} {
		graph := evaluate(t, "main.tf", "module \"installed\" {\n"+call+"\n}",
			".terraform/modules/modules.json", manifest("1.4.0"), ".terraform/modules/installed/main.tf", "")
		if graph.Status() != want {
			t.Errorf("%s: %s, with the gaps %+v", call, graph.Status(), graph.Gaps)
		}
	}
}

func TestSourceInAnotherCallsDownload(t *testing.T) {
	const root = `module "installed" { source = "acme/m/aws" }
module "part" { source = "./.terraform/modules/installed/part" }`
	graph := evaluate(t, "main.tf", root, ".terraform/modules/modules.json", manifest("1.4.0"),
		".terraform/modules/installed/main.tf", "", ".terraform/modules/installed/part/main.tf", `resource "a_b" "c" {}`)
	resourceAt(t, graph, "module.part.a_b.c")
	graph = evaluate(t, "main.tf", root)
	if len(graph.Facts) > 0 || len(graph.Gaps) != 2 || graph.Gaps[1].Remedy != model.RemedyFetch {
		t.Errorf("before the download: the facts %+v and the gaps %+v", graph.Facts, graph.Gaps)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	// The family is one grapheme of three code points.
	const native = "resource \"a_b\" \"c\" {\n\tv = { \"👩‍👧\" = 1, k = \"x\" }\n}"
	const inJSON = "{\"resource\": {\"a_b\": {\"c\": {\n\t\"v\": {\"👩‍👧\":1, \"k\": \"x\"}}}}}"
	inUTF16 := func(text string) string {
		var encoded []byte
		for _, unit := range utf16.Encode([]rune("\uFEFF" + text)) {
			encoded = append(encoded, byte(unit), byte(unit>>8))
		}
		return string(encoded)
	}
	for file, text := range map[string]string{"é a/main.tf": native, "é a/main.tf.json": inJSON} {
		for name, saved := range map[string]string{
			"plain": text, "CRLF": strings.ReplaceAll(text, "\n", "\r\n"), "byte order mark": "\uFEFF" + text, "UTF-16": inUTF16(text),
		} {
			dir := t.TempDir()
			sourcetest.Write(t, dir, txtar.File{Name: file, Data: []byte(saved)}, txtar.File{Name: "main.tf", Data: []byte(calling(`"./é a"`))})
			tree, err := source.Open(dir)
			if err != nil {
				t.Fatal(err)
			}
			graph := evaluateTree(t, tree, engine.Options{}, engine.Request{})
			toolsRefuse := name == "UTF-16" || name == "byte order mark" && text == inJSON
			if refused := len(graph.Facts) > 0; refused != toolsRefuse {
				t.Errorf("%s, %s: refused is %t", file, name, refused)
			}
			resource := resourceAt(t, graph, "module.m.a_b.c")
			want := map[string]string{native: ":2:23", inJSON: ":2:22"}[text]
			if got := resource.Locate(model.ParsePath("v.k")).String(); got != file+want {
				t.Errorf("%s, %s: got %s, want %s", file, name, got, want)
			}
		}
	}
}

func TestCountedModulesShareTheirDependencies(t *testing.T) {
	graph := evaluate(t, "queue/main.tf", `resource "terraform_data" "a" {}
resource "terraform_data" "b" { input = terraform_data.a.id }`, "main.tf", `module "first" {
  source = "./queue"
  count  = 10
}
module "second" {
  source     = "./queue"
  count      = 2
  depends_on = [module.first]
}`)
	var want []string
	for i := range 10 {
		want = append(want, fmt.Sprintf("module.first[%d].terraform_data.a", i), fmt.Sprintf("module.first[%d].terraform_data.b", i))
	}
	want = append(want, "module.second[1].terraform_data.a")
	one, other := resourceAt(t, graph, "module.second[1].terraform_data.b"), resourceAt(t, graph, "module.second[0].terraform_data.a")
	if diff := cmp.Diff(want, one.AllDependencies()); diff != "" {
		t.Error(diff)
	}
	if len(one.SharedDependencies) != 2 || !slices.Equal(one.SharedDependencies, other.SharedDependencies) {
		t.Errorf("the instances do not share the same two lists: %v and %v", one.SharedDependencies, other.SharedDependencies)
	}
}
