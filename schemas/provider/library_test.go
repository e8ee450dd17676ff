package provider

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/go-version"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

func TestSelect(t *testing.T) {
	for r, want := range map[Requirement]string{
		{Source: "aws"}: "6.46.0 to none",
		{Source: "HashiCorp/aws", Constraints: ">= 4.0"}:                  "6.46.0 to none",
		{Source: "registry.opentofu.org/hashicorp/aws", Locked: "6.46.0"}: "6.46.0 to 6.46.0",
		{Source: "aws", Constraints: ">= 4.0", Locked: "5.40.0"}:          "5.16.0 to 5.100.0",
		{Source: "aws", Constraints: "~> 5.0"}:                            "5.100.0 to 5.100.0",
		{Source: "aws", Constraints: "~> 5"}:                              "5.100.0 to 5.100.0",
		{Source: "aws", Constraints: ">= 3.0, , < 5.0.0"}:                 "4.67.0 to 4.67.0",
		{Source: "aws", Constraints: "~> 5.31.0"}:                         "5.16.0 to 5.100.0",
		{Source: "aws", Constraints: "<= 6.0"}:                            "6.0.0 to 6.0.0",
		{Source: "aws", Constraints: "= 6.0.0-beta1"}:                     "5.100.0 to 6.0.0",
		{Source: "aws", Locked: "3.20.0"}:                                 "none to 3.74.1",
		{Source: "azurerm", Constraints: "~> 3.0"}:                        "3.62.1 to 4.59.0",
		{Source: "hashicorp/google-beta", Locked: "7.33.0"}:               "7.33.0 to 7.33.0",
		{Source: "aws", Constraints: "~> 2.70"}:                           "",
		{Source: "aws", Constraints: "~> 5.0, ~> 6.0"}:                    "",
		{Source: "aws", Constraints: "latest"}:                            "",
		{Source: "acme/aws"}:                                              "",
		{Source: "example.com/hashicorp/aws"}:                             "",
		{Source: "hashicorp/consul"}:                                      "",
		{Source: "../aws"}:                                                "",
		{}:                                                                "",
	} {
		p, got := shared.Select(r), ""
		if p != nil {
			name := func(i int) string {
				if i == none {
					return "none"
				}
				return p.versions[i].Core().String()
			}
			got = name(p.older) + " to " + name(p.newer)
		}
		if got != want || p != shared.Select(r) {
			t.Errorf("%+v: got %q, want %q", r, got, want)
		}
	}
}

func TestVersions(t *testing.T) {
	const queue = "aws_sqs_queue"
	aws := func(locked string) Requirement { return Requirement{Source: "aws", Locked: locked} }
	unpinned, beta := Requirement{Source: "aws"}, Requirement{Source: "google-beta"}
	azure3, azure4 := Requirement{Source: "azurerm", Locked: "3.117.1"}, Requirement{Source: "azurerm", Locked: "4.20.0"}
	lateGoogle := Requirement{Source: "google", Locked: "5.45.0"}
	group := func(name string) object { return object{"name": "a", "location": "b", name: "c"} }
	for name, test := range map[string]struct {
		Requirement
		resourceType string
		body         object
		want         string
	}{
		"kept by an old major":    {aws("5.40.0"), "aws_eip", object{"vpc": true}, ""},
		"removed":                 {unpinned, "aws_eip", object{"vpc": true}, "unknown argument vpc"},
		"added by a later major":  {aws("5.40.0"), queue, object{"region": "a"}, "unknown argument region"},
		"added between":           {aws("5.40.0"), "aws_db_instance", object{"instance_class": "a", "dedicated_log_volume": true}, ""},
		"in neither neighbour":    {aws("6.20.0"), queue, object{"tenant_policy": "a", "delay_seconds": 901}, "range delay_seconds; unknown argument tenant_policy"},
		"range widened between":   {aws("6.20.0"), queue, object{"max_message_size": 1048576}, ""},
		"perhaps new":             {unpinned, queue, object{"tenant_policy": "a", "deduplication_scope": "tenant"}, "enum deduplication_scope?; unknown argument tenant_policy?"},
		"misspelt in any version": {aws("19.2.0"), queue, object{"dealy_seconds": 1}, "unknown argument dealy_seconds → delay_seconds"},
		"singular in a new major": {aws("19.2.0"), queue, object{"tag": blocks(object{})}, ""},
		"renamed in a new major":  {aws("19.2.0"), "aws_sqs_queue_policy", object{"policy": "{}", "target": "a"}, ""},
		"missing, unpinned":       {unpinned, "aws_sqs_queue_policy", object{"policy": "{}"}, "missing queue_url"},
		"missing, newer":          {aws("6.90.0"), "aws_sqs_queue_policy", object{"policy": "{}"}, "missing queue_url?"},
		"wrong type, newer":       {aws("6.90.0"), queue, object{"name": []any{}}, "wrong type name"},
		"older than any":          {aws("3.20.0"), queue, object{"tenant_policy": "a"}, "unknown argument tenant_policy?"},
		"in neither major":        {lateGoogle, "google_compute_network", object{"name": "a", "zzz": 1}, "unknown argument zzz"},
		"perhaps backported":      {lateGoogle, "google_compute_network", object{"name": "a", "network_profile": "b"}, "unknown argument network_profile?"},
		"beta may have it":        {beta, "google_compute_network", object{"name": "a", "zzz": 1, "routing_mode": "ORBITAL"}, ""},
		"misspelt in beta":        {beta, "google_compute_network", object{"name": "a", "dexcription": "b"}, "unknown argument dexcription → description"},
		"azurerm 3 may have it":   {azure3, "azurerm_resource_group", group("zzz"), ""},
		"misspelt in azurerm 3":   {azure3, "azurerm_resource_group", group("tgas"), "unknown argument tgas → tags"},
		"in no azurerm":           {azure4, "azurerm_resource_group", group("zzz"), "unknown argument zzz"},
		"helm 2 has blocks":       {Requirement{Source: "helm", Constraints: "~> 2.0"}, "helm_release", object{"name": "a", "chart": "b", "set": blocks(object{"name": "a", "value": 1})}, ""},
		"helm 3 has not":          {Requirement{Source: "helm"}, "helm_release", object{"name": "a", "chart": "b", "set": blocks(object{})}, "argument as block set"},
		"nested attributes":       {Requirement{Source: "helm"}, "helm_release", object{"name": "a", "chart": "b", "set": []any{object{"name": "a"}, object{}}}, "missing set[1] name"},
		"built in":                {Requirement{Source: "terraform.io/builtin/terraform"}, "terraform_data", object{"input": []any{1, "a"}, "output": 1}, "read-only output"},
	} {
		if got := brief(schemaOf(t, test.Requirement, test.resourceType).Check(test.body)...); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestUnknownType(t *testing.T) {
	for _, test := range []struct {
		Requirement
		resourceType, want string
	}{
		{aws6, "aws_sqs_queu", "unknown type aws_sqs_queu → aws_sqs_queue"},
		{aws6, "aws_caller_identity", "unknown type aws_caller_identity"},
		{Requirement{Source: "aws"}, "aws_simpledb_domain", "unknown type aws_simpledb_domain"},
		{Requirement{Source: "aws"}, "aws_teleporter_pad", "unknown type aws_teleporter_pad?"},
		{Requirement{Source: "aws", Constraints: "~> 5.0"}, "aws_simpledb_domain", ""},
		{Requirement{Source: "google-beta"}, "google_teleporter_pad", ""},
		{Requirement{Source: "azurerm", Locked: "4.20.0"}, "azurerm_sql_server", "unknown type azurerm_sql_server?"},
		{Requirement{Source: "acme/aws"}, "aws_sqs_queu", ""},
	} {
		schema, fault := shared.Select(test.Requirement).Type(Resource, test.resourceType)
		if fault != nil && !strings.Contains(test.want, "→") {
			fault.Nearest = ""
		}
		if got := briefOne(fault); got != test.want || fault != nil && schema != nil {
			t.Errorf("%s: got %q, want %q", test.resourceType, got, test.want)
		}
	}
}

func TestMisspelling(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"anme", "name"}: true, {"tag", "tags"}: true, {"instanceType", "instance_type"}: true, {"instence_type", "instance_type"}: true,
		{"pod_cidrs", "pod_cidr"}: false, {"ipv6_pool", "ipv4_pool"}: false, {"evs", "ecs"}: false, {"password_wo", "password"}: false,
	} {
		if _, got := nearestName(pair[0], pair[1:]); got != want {
			t.Errorf("%s for %s is a misspelling: %v", pair[0], pair[1], got)
		}
	}
	if _, got := nearestValue("Premium_ZRS", []string{"Premium_LRS"}); got {
		t.Error("Premium_ZRS is a misspelling")
	}
}

func TestConfiguration(t *testing.T) {
	if got := brief(shared.Select(aws6).Configuration().Check(object{"regoin": "a"})...); got != "unknown argument regoin → region" {
		t.Errorf("aws: %q", got)
	}
	// Its schema requires an address, unless VAULT_ADDR is set.
	if got := brief(shared.Select(Requirement{Source: "vault", Locked: "3.0.1"}).Configuration().Check(nil)...); got != "" {
		t.Errorf("vault: %q", got)
	}
}

func TestFunction(t *testing.T) {
	if schema, fault := shared.Select(aws6).Function("arn_parse"); schema == nil || fault != nil {
		t.Errorf("arn_parse: %+v", fault)
	}
	if _, fault := shared.Select(aws6).Function("arn_pars"); briefOne(fault) != "unknown type arn_pars → arn_parse" {
		t.Errorf("arn_pars: %+v", fault)
	}
}

const acme = `{"format_version":"1.0","provider_schemas":{
  "registry.opentofu.org/acme/aws":{"resource_schemas":{"aws_anvil":{"block":{
    "attributes":{"weight":{"type":"number","required":true},"parts":{"optional":true,"nested_type":{
      "nesting_mode":"map","attributes":{"size":{"type":"number","required":true}}}}},
    "block_types":{"face":{"nesting_mode":"list","min_items":2,"block":{}}}}}}},
  "registry.terraform.io/hashicorp/random":{"resource_schemas":{"random_card":{"block":{}}}}}}`

func TestAdd(t *testing.T) {
	library, random := New(), Requirement{Source: "random", Locked: "3.9.0"}
	embedded := library.Select(random)
	if err := library.Add([]byte(acme)); err != nil {
		t.Fatal(err)
	}
	if card, _ := library.Select(random).Type(Resource, "random_card"); card == nil || library.Select(random) == embedded {
		t.Error("the embedded schema is preferred")
	}
	anvil, _ := library.Select(Requirement{Source: "acme/aws", Constraints: "~> 9.0"}).Type(Resource, "aws_anvil")
	faults := anvil.Check(object{"colour": 1, "face": blocks(object{}), "parts": object{"hunter2": object{}}})
	if got, want := brief(faults...), "unknown argument colour; too few face; missing parts.hunter2 size; missing weight"; got != want {
		t.Fatalf("got %q, want %q", got, want)
	}
	if got, want := faults[2].Message, `"parts" in aws_anvil needs the argument "size"`; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if fault := anvil.Reference(model.Path{"parts", "a", "size"}); fault != nil {
		t.Error(fault)
	}
}

func TestAddRefusesOtherFiles(t *testing.T) {
	for _, text := range []string{
		"", "[]", `{"kind":"provider_schemas"}`, acme[:200], `{"provider_schemas":{"a/b/c/d":{}}}`, `{"provider_schemas":{"a/b":null}}`,
	} {
		if err := New().Add([]byte(text)); err == nil {
			t.Errorf("%q is taken", text)
		}
	}
	if !IsSchemas([]byte("\n"+acme)) || IsSchemas([]byte(`{"kind":"provider_schemas"}`)) {
		t.Error("IsSchemas does not tell the files apart")
	}
}

func TestEmbeddedData(t *testing.T) {
	list, err := os.ReadFile("versions.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range strings.Split(strings.TrimSpace(string(list)), "\n")[1:] {
		words := strings.Fields(line)
		p := New().Select(Requirement{Source: words[0]})
		var versions []string
		for _, v := range p.versions {
			versions = append(versions, v.Original())
		}
		if !slices.Equal(versions, words[1:]) || !slices.IsSortedFunc(p.versions, (*version.Version).Compare) {
			t.Errorf("%s is recorded in %v and listed in %v", words[0], versions, words[1:])
		}
		for _, key := range p.keys() {
			if len(p.read(key)) != len(versions) {
				t.Errorf("%s is not there for each version", key)
			}
		}
	}
}

// BenchmarkFirstUse compares one type from a new library with one that is already read.
func BenchmarkFirstUse(b *testing.B) {
	for name, library := range map[string]func() *Library{"cold": New, "warm": func() *Library { return &shared }} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				schema, _ := library().Select(aws6).Type(Resource, "aws_subnet")
				schema.Check(object{"vpc_id": "a", "cidr_block": "10.0.0.0/24"})
			}
		})
	}
}
