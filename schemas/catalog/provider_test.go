package catalog

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/tooltest"
	"github.com/iac-advisor/iac-advisor/schemas/catalog/internal/probe"
)

// A realProvider is a provider of the mirror, in a root module of its own.
type realProvider struct {
	t                 *testing.T
	name, binary, dir string
}

func install(t *testing.T, name string) realProvider {
	t.Helper()
	if testing.Short() {
		t.Skip("runs a provider")
	}
	mirror := tooltest.NeedDir(t, "IAC_ADVISOR_TEST_PLUGINS")
	binaries, _ := filepath.Glob(filepath.Join(mirror, "registry.terraform.io/hashicorp", name, "*/*/terraform-provider-*"))
	if len(binaries) == 0 {
		tooltest.Missing(t, "the mirror has no provider "+name)
	}
	p := realProvider{t: t, name: name, binary: binaries[0], dir: t.TempDir()}
	p.write("versions.tf", fmt.Sprintf("terraform {\n required_providers {\n %[1]s = { source = \"registry.terraform.io/hashicorp/%[1]s\" }\n }\n}\n", name))
	p.tofu("init", "-plugin-dir", mirror)
	return p
}

func (p realProvider) write(name, text string) {
	if err := os.WriteFile(filepath.Join(p.dir, name), []byte(text), 0o600); err != nil {
		p.t.Fatal(err)
	}
}

func (p realProvider) tofu(args ...string) []byte {
	var stderr strings.Builder
	command := exec.CommandContext(p.t.Context(), tooltest.Need(p.t, "tofu"), args...)
	command.Dir, command.Stderr = p.dir, &stderr
	command.Env = []string{"HOME=" + p.dir, "CHECKPOINT_DISABLE=1", "AWS_EC2_METADATA_DISABLED=true"}
	out, err := command.Output()
	if err != nil {
		p.t.Fatalf("tofu %s: %v\n%s", args[0], err, &stderr)
	}
	return out
}

func hasField(block *tfjson.SchemaBlock, field string) bool {
	key, rest, nested := strings.Cut(field, ".")
	if inner := block.NestedBlocks[key]; inner != nil {
		return !nested || hasField(inner.Block, rest)
	}
	return block.Attributes[key] != nil && !nested
}

func TestAgainstProviders(t *testing.T) {
	for _, name := range []string{"aws", "google", "azurerm", "kubernetes", "random", "tls"} {
		t.Run(name, func(t *testing.T) {
			p := install(t, name)
			provider, err := probe.Start(t.Context(), name, p.binary)
			if err != nil {
				t.Fatal(err)
			}
			defer provider.Close()
			checkCuratedFields(t, name, provider.Schema)
			if name == "aws" {
				checkAnswers(t, provider)
				checkEdits(t, p)
			}
		})
	}
}

func checkCuratedFields(t *testing.T, provider string, schema *tfjson.ProviderSchema) {
	t.Helper()
	for _, r := range curatedTypes(t, provider) {
		c := r.curated
		fields := slices.Concat([]string{c.Name, c.Prefix}, c.Within, c.ForceNew, c.MayForceNew, c.Volatile, c.Containers)
		for _, field := range fields {
			if field != "" && !hasField(schema.ResourceSchemas[r.opentofu].Block, field) {
				t.Errorf("%s has no field %s", r.opentofu, field)
			}
		}
	}
}

// checkAnswers asks about every field, so that a missing entry fails as a wrong one does.
func checkAnswers(t *testing.T, provider *probe.Provider) {
	t.Helper()
	for i, r := range curatedTypes(t, "aws") {
		// One plan of this type takes seconds.
		if r.opentofu == "aws_wafv2_web_acl" {
			continue
		}
		t.Run(r.opentofu, func(t *testing.T) {
			replacement, err := provider.Replacement(context.WithoutCancel(t.Context()), r.opentofu)
			compareAnswer(t, replacement, r.Replacement, err)
			// A fifth of the types shows a change in the probe, and keeps the test quick.
			if i%5 == 0 {
				equivalence, err := provider.Equivalence(context.WithoutCancel(t.Context()), r.opentofu, r.Replacement)
				compareAnswer(t, equivalence, r.Equivalence, err)
			}
		})
	}
}

func compareAnswer(t *testing.T, answer, published any, err error) {
	t.Helper()
	if err != nil {
		t.Error(err)
	} else if diff := cmp.Diff(answer, published, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("(-provider +published):\n%s", diff)
	}
}

// An edit changes one field of a resource, with values that a user might write.
type edit struct {
	resourceType, field string
	before, after       any
	others              map[string]any
}

func (e edit) with(value any) map[string]any {
	values := map[string]any{e.field: value}
	for field, other := range e.others {
		if field != e.field {
			values[field] = other
		}
	}
	return values
}

func edits() []edit {
	database := map[string]any{"identifier": "orders", "engine": "postgres", "instance_class": "db.t4g.micro", "username": "app"}
	group := map[string]any{"name": "web", "port": 80, "protocol": "HTTP", "vpc_id": "vpc-1"}
	function := map[string]any{"function_name": "api", "role": "arn:aws:iam::123456789012:role/api", "handler": "a.b", "runtime": "python3.13", "filename": "a.zip"}
	subnet := map[string]any{"vpc_id": "vpc-1", "cidr_block": "10.0.1.0/24"}
	return []edit{
		{"aws_db_instance", "storage_encrypted", false, true, database},
		{"aws_db_instance", "engine", "postgres", "mysql", database},
		{"aws_db_instance", "username", "app", "admin", database},
		{"aws_db_instance", "identifier", "orders", "sales", database},
		{"aws_db_instance", "instance_class", "db.t4g.micro", "db.t4g.large", database},
		{"aws_db_instance", "allocated_storage", 20, 50, database},
		{"aws_ebs_volume", "availability_zone", "eu-west-1a", "eu-west-1b", map[string]any{"size": 10}},
		{"aws_ebs_volume", "size", 10, 20, map[string]any{"availability_zone": "eu-west-1a"}},
		{"aws_lambda_function", "function_name", "api", "web", function},
		{"aws_lambda_function", "runtime", "python3.12", "python3.13", function},
		{"aws_lb_target_group", "port", 80, 81, group},
		{"aws_lb_target_group", "deregistration_delay", "30", "60", group},
		{"aws_s3_bucket", "bucket", "acme-one", "acme-two", nil},
		{"aws_s3_bucket", "force_destroy", false, true, nil},
		{"aws_security_group", "description", "one", "two", nil},
		{"aws_sqs_queue", "name", "one", "two", nil},
		{"aws_sqs_queue", "delay_seconds", 0, 5, nil},
		{"aws_subnet", "cidr_block", "10.0.1.0/24", "10.0.2.0/24", subnet},
		{"aws_subnet", "map_public_ip_on_launch", false, true, subnet},
	}
}

// checkEdits takes another road to the provider than the generator does, and so checks the probe itself.
func checkEdits(t *testing.T, aws realProvider) {
	t.Helper()
	type object = map[string]any
	blocks, recorded, byAddress := map[string]object{}, []object{}, map[string]edit{}
	for _, e := range edits() {
		if blocks[e.resourceType] == nil {
			blocks[e.resourceType] = object{}
		}
		attributes := e.with(e.before)
		attributes["id"], attributes["region"] = "made-up", "eu-west-1"
		blocks[e.resourceType][e.field], byAddress[e.resourceType+"."+e.field] = e.with(e.after), e
		recorded = append(recorded, object{
			"mode": "managed", "type": e.resourceType, "name": e.field, "provider": `provider["registry.terraform.io/hashicorp/aws"]`,
			"instances": []object{{"attributes": attributes}},
		})
	}
	for name, content := range map[string]object{
		"terraform.tfstate": {"version": 4, "serial": 1, "lineage": "made-up", "resources": recorded},
		"main.tf.json": {"resource": blocks, "provider": object{"aws": object{
			"region": "eu-west-1", "access_key": "made-up", "secret_key": "made-up",
			"skip_credentials_validation": true, "skip_requesting_account_id": true, "skip_metadata_api_check": true,
		}}},
	} {
		text, _ := json.Marshal(content)
		aws.write(name, string(text))
	}
	aws.tofu("plan", "-refresh=false", "-lock=false", "-out=plan")
	var plan tfjson.Plan
	if err := json.Unmarshal(aws.tofu("show", "-json", "plan"), &plan); err != nil || len(plan.ResourceChanges) != len(byAddress) {
		t.Fatalf("the plan has %d changes: %v", len(plan.ResourceChanges), err)
	}
	for _, change := range plan.ResourceChanges {
		e := byAddress[change.Address]
		replaced := slices.ContainsFunc(change.Change.ReplacePaths, func(path any) bool { return path.([]any)[0] == e.field })
		if ours := Covers(mustLookup(t, model.OpenTofu, e.resourceType).ForceNew, model.Path{e.field}); ours != replaced {
			t.Errorf("%s forces a replacement: %v in the catalog, %v in the plan", change.Address, ours, replaced)
		}
	}
}
