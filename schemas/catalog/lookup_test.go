package catalog

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

func mustLookup(t *testing.T, tool model.Tool, resourceType string) *Entry {
	t.Helper()
	entry := Lookup(tool, resourceType)
	if entry == nil {
		t.Fatalf("no entry for %s in %s", resourceType, tool)
	}
	return entry
}

func TestOneTypeInEveryTool(t *testing.T) {
	for _, test := range []struct {
		tool               model.Tool
		typ, id, nameField string
	}{
		{model.OpenTofu, "aws_lambda_function", "aws_lambda_function", "function_name"},
		{model.Pulumi, "aws:lambda/function:Function", "aws_lambda_function", "name"},
		{model.Crossplane, "Function.lambda.aws.m.upbound.io", "aws_lambda_function", ExternalNameField},
		{model.Crossplane, "Queue.sqs.aws.m.upbound.io", "aws_sqs_queue", "spec.forProvider.name"},
		{model.Pulumi, "gcp:serviceaccount/account:Account", "google_service_account", "accountId"},
		{model.Pulumi, "azure:core/resourceGroup:ResourceGroup", "azurerm_resource_group", "name"},
		{model.Pulumi, "azure-native:storage:StorageAccount", "azure-native:storage:StorageAccount", "accountName"},
		{model.Pulumi, "kubernetes:apps/v1:Deployment", "kubernetes_deployment_v1", "metadata.name"},
		{model.Crossplane, "ConfigMap", "kubernetes_config_map_v1", "metadata.name"},
	} {
		if entry := mustLookup(t, test.tool, test.typ); entry.ID != test.id || entry.NameField != test.nameField {
			t.Errorf("%s is %s named by %s, want %s named by %s", test.typ, entry.ID, entry.NameField, test.id, test.nameField)
		}
		if got := Counterpart(test.id, test.tool); got != test.typ {
			t.Errorf("Counterpart(%s, %s) = %q, want %q", test.id, test.tool, got, test.typ)
		}
	}
}

func TestOlderNames(t *testing.T) {
	for query, id := range map[query]string{
		{model.OpenTofu, "aws_alb"}:                         "aws_lb",
		{model.OpenTofu, "kubernetes_secret"}:               "kubernetes_secret_v1",
		{model.Pulumi, "aws:s3/bucketV2:BucketV2"}:          "aws_s3_bucket",
		{model.Pulumi, "azure:role/assignment:Assignment"}:  "azurerm_role_assignment",
		{model.Crossplane, "Bucket.storage.gcp.upbound.io"}: "google_storage_bucket",
	} {
		if got := mustLookup(t, query.tool, query.name).ID; got != id {
			t.Errorf("%s is %s, want %s", query.name, got, id)
		}
	}
}

func TestUnknownTypes(t *testing.T) {
	for _, query := range []query{
		{model.OpenTofu, ""}, {model.OpenTofu, "aws_no_such_type"}, {model.OpenTofu, "aws:sqs/queue:Queue"},
		{model.Pulumi, "aws"}, {model.Pulumi, "aws_sqs_queue"}, {model.Pulumi, "kubernetes::"},
		{model.Crossplane, ""}, {model.Crossplane, "Queue.platform.example.org"}, {model.Crossplane, "Deployment.example.org"},
	} {
		if entry := Lookup(query.tool, query.name); entry != nil {
			t.Errorf("Lookup(%s, %q) = %s, want nil", query.tool, query.name, entry.ID)
		}
	}
}

func TestSecrets(t *testing.T) {
	database := mustLookup(t, model.OpenTofu, "aws_db_instance")
	parameter := mustLookup(t, model.Pulumi, "aws:ssm/parameter:Parameter")
	for name, holds := range map[string]bool{
		"a password is secret":          slices.Contains(database.Secrets, "password"),
		"a password is no container":    !slices.Contains(database.Containers, "password"),
		"write-only is known":           slices.Contains(database.WriteOnly, "password_wo"),
		"a value is a container":        slices.Contains(parameter.Containers, "value"),
		"Pulumi has no write-only":      len(parameter.WriteOnly) == 0,
		"a generated secret is known":   slices.Contains(mustLookup(t, model.Pulumi, "tls:index/privateKey:PrivateKey").SecretOutputs, "privateKeyPem"),
		"a data source has secrets":     slices.Contains(LookupData(model.OpenTofu, "aws_secretsmanager_secret_version").Secrets, "secret_string"),
		"an invoke has them too":        slices.Contains(LookupData(model.Pulumi, "aws:secretsmanager/getSecretVersion:getSecretVersion").Secrets, "secretString"),
		"a managed resource holds none": len(mustLookup(t, model.Crossplane, "Instance.rds.aws.m.upbound.io").Secrets) == 0,
	} {
		if !holds {
			t.Errorf("not so: %s", name)
		}
	}
}

func TestName(t *testing.T) {
	type object = map[string]any
	bucket := mustLookup(t, model.Crossplane, "Bucket.s3.aws.m.upbound.io")
	named := object{"metadata": object{"name": "logs"}}
	for _, test := range []struct {
		entry  *Entry
		values model.Values
		want   string
	}{
		{bucket, model.Values{Inputs: named}, "logs"},
		{bucket, model.Values{Inputs: object{"metadata": object{"name": "logs", "annotations": object{"crossplane.io/external-name": "acme"}}}}, "acme"},
		{bucket, model.Values{Inputs: named, Unknown: []model.Unknown{{Path: model.ParsePath(ExternalNameField)}}}, ""},
		{mustLookup(t, model.OpenTofu, "kubernetes_namespace"), model.Values{Inputs: object{"metadata": []any{object{"name": "shop"}}}}, "shop"},
		{mustLookup(t, model.OpenTofu, "aws_vpc"), model.Values{Inputs: named}, ""},
	} {
		if got := test.entry.Name(test.values); got != test.want {
			t.Errorf("the name of %s %v is %q, want %q", test.entry.ID, test.values, got, test.want)
		}
	}
}

func TestKeysMapBothWays(t *testing.T) {
	for _, test := range []struct {
		tool             model.Tool
		typ, block       string
		key, commonSpelt string
	}{
		{model.OpenTofu, "aws_dynamodb_table", "", "global_secondary_index", "globalSecondaryIndex"},
		{model.Pulumi, "aws:dynamodb/table:Table", "", "globalSecondaryIndexes", "globalSecondaryIndex"},
		{model.Pulumi, "aws:lambda/function:Function", "", "name", "functionName"},
		{model.Pulumi, "azure:storage/account:Account", "blobProperties[0]", "corsRules", "corsRule"},
	} {
		entry, block := mustLookup(t, test.tool, test.typ), model.ParsePath(test.block)
		own, _ := entry.OwnKey(block, test.commonSpelt)
		if diff := cmp.Diff([]string{test.commonSpelt, test.key}, []string{entry.CommonKey(block, test.key), own}); diff != "" {
			t.Errorf("%s: %s", test.typ, diff)
		}
	}
}

func TestResolveToken(t *testing.T) {
	for short, want := range map[string]string{
		"aws:sqs:Queue":                 "aws:sqs/queue:Queue",
		"aws:sqs/queue:Queue":           "aws:sqs/queue:Queue",
		"aws:getRegion":                 "aws:index/getRegion:getRegion",
		"random:RandomId":               "random:index/randomId:RandomId",
		"kubernetes:apps/v1:Deployment": "kubernetes:apps/v1:Deployment",
		"aws:sqs:Nothing":               "",
		"aws:":                          "",
	} {
		if got, ok := ResolveToken(short); ok != (want != "") || ok && got != want {
			t.Errorf("ResolveToken(%q) = %q, %v, want %q", short, got, ok, want)
		}
	}
}

func TestOutputs(t *testing.T) {
	want := map[string]string{"keepers": "object", "length": "number", "prefix": "string", "separator": "string"}
	if diff := cmp.Diff(want, Outputs("random:index/randomPet:RandomPet")); diff != "" {
		t.Error(diff)
	}
}

func TestHasProvider(t *testing.T) {
	got := []bool{HasProvider(model.Pulumi, "google"), HasProvider(model.OpenTofu, "gcp"), HasProvider(model.Crossplane, "random"), HasProvider(model.Pulumi, "")}
	if diff := cmp.Diff([]bool{true, true, false, false}, got); diff != "" {
		t.Error(diff)
	}
}

func BenchmarkFirstLookup(b *testing.B) {
	for b.Loop() {
		load("aws").find(provider{}, "aws_db_instance").entry(model.Pulumi)
	}
}
