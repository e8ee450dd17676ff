package provider

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

type object = map[string]any

var shared Library

func blocks(items ...object) Blocks { return Blocks{Items: items} }

func schemaOf(t testing.TB, r Requirement, name string) *Schema {
	t.Helper()
	schema, fault := shared.Select(r).Type(Resource, name)
	if schema == nil {
		t.Fatalf("no schema of %s: %v", name, fault)
	}
	return schema
}

var aws6 = Requirement{Source: "aws", Locked: "6.46.0"}

// brief writes faults as "problem path name", with "?" after an uncertain one and "→" before a suggestion.
func brief(faults ...Fault) string {
	var lines []string
	for _, f := range faults {
		line := fmt.Sprintf("%s %s", f.Problem, f.Path)
		if !strings.Contains(f.Path.String(), f.Name) {
			line = strings.TrimSpace(line) + " " + f.Name
		}
		if f.Nearest != "" {
			line += " → " + f.Nearest
		}
		if !f.Certain {
			line += "?"
		}
		lines = append(lines, strings.TrimSpace(line))
	}
	return strings.Join(lines, "; ")
}

func briefOne(fault *Fault) string {
	if fault == nil {
		return ""
	}
	return brief(*fault)
}

func TestCheck(t *testing.T) {
	const logs, group, queue, lifecycle = "aws_cloudwatch_log_group", "aws_security_group", "aws_sqs_queue", "aws_s3_bucket_lifecycle_configuration"
	rule := object{"from_port": 443, "to_port": "443", "protocol": "tcp"}
	wholeRule := object{
		"from_port": 0, "to_port": 0, "protocol": -1, "cidr_blocks": []any{"10.0.0.0/8"}, "description": nil,
		"ipv6_cidr_blocks": nil, "prefix_list_ids": []any{}, "security_groups": nil, "self": "false", "extra": 1,
	}
	expiring := func(expiration Blocks) object {
		return object{"bucket": "b", "rule": blocks(object{"id": "a", "status": "Enabled", "expiration": expiration})}
	}
	for name, test := range map[string]struct {
		resourceType string
		body         object
		want         string
	}{
		"conversions":       {logs, object{"name": 5, "retention_in_days": "30", "skip_destroy": "true", "tags": object{"a": true}}, ""},
		"numbers":           {queue, object{"delay_seconds": json.Number("5"), "max_message_size": 2048.0}, ""},
		"nulls":             {logs, object{"name": nil, "name_prefix": "a", "log_group_class": nil, "arn": nil}, ""},
		"unknowns":          {logs, object{"name": Unknown{}, "name_prefix": "a", "retention_in_days": Unknown{Type: cty.String}}, ""},
		"misspelt":          {logs, object{"retention_days": 30}, "unknown argument retention_days → retention_in_days"},
		"unknown and null":  {logs, object{"zzz": nil}, "unknown argument zzz"},
		"unknown block":     {logs, object{"timeouts": blocks(object{})}, "unknown block timeouts"},
		"missing":           {"aws_s3_bucket_public_access_block", object{}, "missing bucket"},
		"required null":     {"aws_s3_bucket_public_access_block", object{"bucket": nil}, "missing bucket"},
		"not a number":      {queue, object{"delay_seconds": "soon"}, "wrong type delay_seconds"},
		"unknown list":      {queue, object{"name": Unknown{Type: cty.List(cty.String)}}, "wrong type name"},
		"unknown bool":      {queue, object{"delay_seconds": Unknown{Type: cty.Bool}}, "wrong type delay_seconds"},
		"wrong element":     {queue, object{"tags": object{"a": []any{}}}, "wrong type tags.a"},
		"read-only":         {queue, object{"arn": "a", "id": "b"}, "read-only arn; read-only id"},
		"enum":              {logs, object{"log_group_class": "standard"}, "enum log_group_class → STANDARD"},
		"enum of numbers":   {logs, object{"retention_in_days": 31}, "enum retention_in_days"},
		"range":             {queue, object{"delay_seconds": 901}, "range delay_seconds"},
		"edge of range":     {queue, object{"delay_seconds": 900}, ""},
		"length":            {group, object{"description": strings.Repeat("a", 256)}, "length description"},
		"JSON":              {queue, object{"policy": "{"}, "format policy"},
		"CIDR":              {"aws_subnet", object{"vpc_id": "a", "cidr_block": "10.0.0.0"}, "format cidr_block"},
		"host bits":         {"aws_vpc_security_group_ingress_rule", object{"security_group_id": "a", "ip_protocol": "-1", "cidr_ipv4": "10.0.1.0/16"}, "format cidr_ipv4"},
		"name for an ARN":   {"aws_iam_role_policy_attachment", object{"role": "a", "policy_arn": "ReadOnlyAccess"}, "format policy_arn"},
		"space in a name":   {logs, object{"name": "shop api"}, "pattern name"},
		"short prefix":      {"aws_lb_target_group", object{"name_prefix": "shop-"}, ""},
		"keyword":           {"aws_ecr_pull_through_cache_rule", object{"ecr_repository_prefix": "ROOT", "upstream_registry_url": "a"}, ""},
		"no plain name":     {logs, object{"name": "/shop/api.v2"}, ""},
		"conflict":          {group, object{"name": "a", "name_prefix": "b"}, "conflict name_prefix"},
		"one of":            {"aws_route_table_association", object{"route_table_id": "a"}, "missing"},
		"one of, unknown":   {"aws_route_table_association", object{"route_table_id": "a", "subnet_id": Unknown{}}, ""},
		"required with":     {"aws_vpc", object{"ipv4_netmask_length": 20}, "missing ipv4_ipam_pool_id"},
		"as blocks":         {group, object{"ingress": blocks(rule), "egress": []any{wholeRule}}, ""},
		"as blocks, short":  {group, object{"ingress": blocks(object{"from_port": 1, "to_port": 1})}, "missing ingress[0] protocol"},
		"argument as block": {group, object{"tags": blocks(object{})}, "argument as block tags"},
		"block as argument": {group, object{"timeouts": object{}}, "block as argument timeouts"},
		"two single blocks": {group, object{"timeouts": blocks(object{}, object{})}, "too many timeouts[1]"},
		"nested":            {lifecycle, expiring(blocks(object{"day": 30})), "unknown argument rule[0].expiration[0].day → days"},
		"too many":          {lifecycle, expiring(blocks(object{}, object{})), "too many rule[0].expiration[1]"},
		"dynamic":           {lifecycle, expiring(Blocks{Items: []object{{}, {}}, Open: true}), ""},
		"missing block":     {"aws_s3_bucket_versioning", object{"bucket": "a", "versioning_configuration": blocks()}, "missing versioning_configuration"},
		"dynamic may add":   {"aws_s3_bucket_versioning", object{"bucket": "a", "versioning_configuration": Blocks{Open: true}}, ""},
	} {
		if got := brief(schemaOf(t, aws6, test.resourceType).Check(test.body)...); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestAzureNamesAndIDs(t *testing.T) {
	azure := Requirement{Source: "azurerm", Locked: "4.59.0"}
	container := func(name, account string) object { return object{"name": name, "storage_account_id": account} }
	const account = "/subscriptions/1/resourceGroups/a/providers/Microsoft.Storage/storageAccounts/b"
	for want, body := range map[string]object{
		"":                          container("build-logs", account),
		"pattern name":              container("build_logs", account),
		"length name":               container("ab", account),
		"format storage_account_id": container("logs", "shopstorage"),
	} {
		if got := brief(schemaOf(t, azure, "azurerm_storage_container").Check(body)...); got != want {
			t.Errorf("%v: got %q, want %q", body, got, want)
		}
	}
}

// The provider's own path for such a fault ends in either field of the block.
func TestALimitInADeepBlockBelongsToItsField(t *testing.T) {
	for _, locked := range []string{"3.62.1", "4.59.0", "4.74.0"} {
		app := schemaOf(t, Requirement{Source: "azurerm", Locked: locked}, "azurerm_linux_web_app")
		files := blocks(object{"retention_in_days": 7, "retention_in_mb": 1000})
		got := brief(app.Check(object{"logs": blocks(object{"http_logs": blocks(object{"file_system": files})})})...)
		if !strings.Contains(got, "retention_in_mb") || strings.Contains(got, "retention_in_days") {
			t.Errorf("%s: %s", locked, got)
		}
	}
}

func TestObjectNeedsEveryAttribute(t *testing.T) {
	body := object{"ingress": []any{object{"from_port": 443, "to_port": 443, "protocol": "tcp"}}}
	group := schemaOf(t, aws6, "aws_security_group")
	if got := brief(group.Check(body)...); !strings.HasPrefix(got, "missing ingress[0] cidr_blocks; ") {
		t.Errorf("as an argument: %q", got)
	}
	if got := brief(group.CheckPlain(body)...); got != "" {
		t.Errorf("as a plain value: %q", got)
	}
}

func TestCheckPlain(t *testing.T) {
	for _, test := range []struct {
		resourceType string
		body         object
		want         string
	}{
		{"aws_s3_bucket_versioning", object{"bucket": "a", "versioning_configuration": object{"status": "Enabled"}}, ""},
		{"aws_s3_bucket_versioning", object{"bucket": "a", "versioning_configuration": Unknown{}}, ""},
		{"aws_s3_bucket_versioning", object{"bucket": "a", "versioning_configuration": []any{}}, "missing versioning_configuration"},
		{"aws_s3_bucket_versioning", object{"bucket": "a", "versioning_configuration": "on"}, "wrong type versioning_configuration"},
		{"aws_sqs_queue", object{"policy": object{"Version": "2012-10-17"}, "zzz": nil}, ""},
		{"aws_dynamodb_table", object{"name": "a", "point_in_time_recovery": object{"enable": true}},
			"unknown argument point_in_time_recovery.enable → enabled; missing point_in_time_recovery enabled"},
		{"aws_security_group", object{"ingress": []any{object{"from_port": 1, "to_port": 1, "protocol": "tcp", "cidr_blocks": "10.0.0.0/8"}}},
			"wrong type ingress[0].cidr_blocks"},
	} {
		if got := brief(schemaOf(t, aws6, test.resourceType).CheckPlain(test.body)...); got != test.want {
			t.Errorf("%v: got %q, want %q", test.body, got, test.want)
		}
	}
}

func TestMessagesQuoteNoValue(t *testing.T) {
	const secret = "hunter2"
	var got []string
	for _, fault := range schemaOf(t, aws6, "aws_sqs_queue").Check(object{
		"deduplication_scope": secret, "delay_seconds": 7777, "fifo_queue": secret, "name": secret, "name_prefix": secret,
		"policy": secret, "tags": object{secret: []any{secret}}, "timeouts": blocks(object{"creat": secret}),
	}) {
		got = append(got, fault.Message)
	}
	want := []string{
		`"deduplication_scope" must be "messageGroup" or "queue"`,
		`"delay_seconds" must be from 0 to 900`,
		`"fifo_queue" must be true or false`,
		`"policy" must be valid JSON`,
		`each item of "tags" must be a string`,
		`"timeouts" in aws_sqs_queue has no argument "creat"`,
		`"name_prefix" cannot be set together with "name"`,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestReference(t *testing.T) {
	instance := schemaOf(t, aws6, "aws_instance")
	for _, test := range []struct {
		path model.Path
		want string
	}{
		{nil, ""},
		{model.Path{"tags", "Name"}, ""},
		{model.Path{"root_block_device", 0, "volume_id"}, ""},
		{model.Path{"root_block_device", "0", "volume_id"}, ""},
		{model.Path{"root_block_device", Unknown{}, "volume_id"}, ""},
		{model.Path{"ebs_block_device", Splat{}, "volume_id"}, ""},
		{model.Path{"id", Splat{}}, ""},
		{model.Path{"pubic_ip"}, "unknown attribute pubic_ip → public_ip"},
		{model.Path{"ebs_block_device", Splat{}, "volume_ids"}, "unknown attribute ebs_block_device.volume_ids → volume_id"},
		{model.Path{"ebs_block_device", 0, "volume_id"}, "wrong step ebs_block_device[0]"},
		{model.Path{"root_block_device", "volume_id"}, "wrong step root_block_device.volume_id"},
		{model.Path{"id", 0}, "wrong step id[0]"},
	} {
		if got := briefOne(instance.Reference(test.path)); got != test.want {
			t.Errorf("%v: got %q, want %q", test.path, got, test.want)
		}
	}
}

func TestField(t *testing.T) {
	database := schemaOf(t, aws6, "aws_db_instance")
	if f, _ := database.Field("password_wo"); !f.WriteOnly || !f.Sensitive || f.Computed {
		t.Errorf("password_wo: %+v", f)
	}
	if f, _ := database.Field("s3_import"); !f.Block || f.MaxItems != 1 || !f.Type.IsListType() || len(f.Names) == 0 {
		t.Errorf("s3_import: %+v", f)
	}
	if f, _ := database.Field("s3_import", "bucket_name"); !f.Required || f.Type != cty.String {
		t.Errorf("bucket_name: %+v", f)
	}
	if _, found := database.Field("s3_import", "zzz", "zzz"); found {
		t.Error("found a field that is not there")
	}
	if groups, _ := database.Field("vpc_security_group_ids"); !groups.Type.Equals(cty.Set(cty.String)) {
		t.Errorf("vpc_security_group_ids is a %s", groups.Type.FriendlyName())
	}
}
