package normal

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

func decode(t *testing.T, text string) (value map[string]any) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return value
}

type sample struct {
	tool         model.Tool
	name, inputs string
	unknown      []string
}

func (s sample) resource(t *testing.T, provider model.Provider) (*Type, *model.Resource) {
	t.Helper()
	r := &model.Resource{Type: s.name, Provider: provider, Values: model.Values{Inputs: decode(t, s.inputs)}}
	for _, path := range s.unknown {
		r.Unknown = append(r.Unknown, model.Unknown{Path: model.ParsePath(path)})
	}
	return new(Types).Of(s.tool, r), r
}

func TestOneFormInEveryTool(t *testing.T) {
	defaults := &model.Values{Inputs: map[string]any{"tags_all": map[string]any{"owner": "web", "tier": 1}}}
	for name, c := range map[string]struct {
		provider model.Provider
		want     string
		samples  []sample
	}{
		"blocks, plurals and the keys of maps": {
			want: `{"name": "logs", "location": "EU", "region": "eu", "versioning": [{"enabled": true}], "labels": {"costCenter": "7"},
				"tags": {"costCenter": "7"}, "lifecycle_rule": [{"condition": [{"age": 30}]}]}`,
			samples: []sample{
				{model.OpenTofu, "google_storage_bucket", `{"name": "logs", "location": "EU", "versioning": [{"enabled": "true"}], "project": null,
					"labels": {"costCenter": 7, "gone": null}, "lifecycle_rule": [{"condition": [{"age": "30"}]}]}`, nil},
				{model.Pulumi, "gcp:storage/bucket:Bucket", `{"name": "logs", "location": "EU", "versioning": {"enabled": true},
					"labels": {"costCenter": "7"}, "lifecycleRules": [{"condition": {"age": 30}}]}`, nil},
				{model.Crossplane, "Bucket.storage.gcp.m.upbound.io", `{"metadata": {"name": "logs"}, "spec": {"initProvider": {"location": "US"},
					"forProvider": {"location": "EU", "versioning": {"enabled": true}, "labels": {"costCenter": "7"}, "lifecycleRule": [{"condition": [{"age": 30}]}]}}}`, nil},
			},
		},
		"unknown values and references": {
			provider: model.Provider{Region: "eu-west-1"},
			want:     `{"subnet_ids": null, "name": "db", "tags": {"owner": null}, "region": "eu-west-1"}`,
			samples: []sample{
				{model.OpenTofu, "aws_db_subnet_group", `{"name": "db", "subnet_ids": null, "tags": {"owner": null}}`, []string{"subnet_ids", "tags.owner"}},
				{model.Pulumi, "aws:rds/subnetGroup:SubnetGroup", `{"name": "db", "subnetIds": null, "tags": {"owner": null}}`, []string{"subnetIds", "tags.owner"}},
				{
					model.Crossplane, "SubnetGroup.rds.aws.upbound.io",
					`{"metadata": {"name": "db"}, "spec": {"forProvider": {"subnetIdRefs": [{"name": "a"}], "tags": {"owner": null}}}}`, []string{"spec.forProvider.tags.owner"},
				},
			},
		},
		"a field that Pulumi renames, default tags and an unknown region": {
			provider: model.Provider{DefaultTags: defaults},
			want:     `{"function_name": "api", "tags": {"owner": "ops", "tier": "1"}, "region": null}`,
			samples: []sample{
				{model.OpenTofu, "aws_lambda_function", `{"function_name": "api", "tags": {"owner": "ops"}}`, nil},
				{model.Pulumi, "aws:lambda/function:Function", `{"name": "api", "tags": {"owner": "ops"}}`, nil},
			},
		},
		"a global type with unknown tags": {
			provider: model.Provider{Region: "us-east-1", DefaultTags: defaults},
			want:     `{"tags": null}`,
			samples: []sample{
				{model.OpenTofu, "aws_route53_zone", `{"tags": null}`, []string{"tags"}},
				{model.Crossplane, "Zone.route53.aws.upbound.io", `{"spec": {"forProvider": {"region": "us-east-1", "tags": null}}}`, []string{"spec.forProvider.tags"}},
			},
		},
		"unknown default tags": {
			provider: model.Provider{DefaultTags: &model.Values{Unknown: []model.Unknown{{Path: model.Path{"tags_all"}}}}},
			want:     `{"tags": null}`,
			samples:  []sample{{model.OpenTofu, "aws_iam_role", `{"tags": {"a": "b"}}`, nil}},
		},
		"tags as blocks, which get no defaults": {
			provider: model.Provider{Region: "eu-west-1", DefaultTags: defaults},
			want:     `{"tag": [{"key": "a", "value": "b"}], "tags": {"a": "b"}, "region": "eu-west-1"}`,
			samples: []sample{
				{model.OpenTofu, "aws_autoscaling_group", `{"tag": [{"key": "a", "value": "b"}]}`, nil},
				{model.Pulumi, "aws:autoscaling/group:Group", `{"tags": [{"key": "a", "value": "b"}]}`, nil},
			},
		},
		"a zone, and network tags": {
			want:    `{"zone": "europe-west1-b", "region": "europe-west1", "google_tags": ["ssh"], "tags": {}}`,
			samples: []sample{{model.Pulumi, "gcp:compute/instance:Instance", `{"zone": "europe-west1-b", "tags": ["ssh"]}`, nil}},
		},
		"labels in a block": {
			provider: model.Provider{Region: "us-east1"},
			want:     `{"settings": [{"user_labels": {"a": "b"}}], "tags": {"a": "b"}, "region": "us-east1"}`,
			samples:  []sample{{model.Pulumi, "gcp:sql/databaseInstance:DatabaseInstance", `{"settings": {"userLabels": {"a": "b"}}}`, nil}},
		},
		"a native provider": {
			provider: model.Provider{Name: "azure-native", Region: "West Europe"},
			want:     `{"security_rules": [{"source_address_prefix": "*"}], "tags": {"costCenter": "7"}, "region": "westeurope"}`,
			samples: []sample{
				{model.Pulumi, "azure-native:network:NetworkSecurityGroup", `{"securityRules": [{"sourceAddressPrefix": "*"}], "tags": {"costCenter": "7"}}`, nil},
			},
		},
		"a Kubernetes object": {
			want: `{"metadata": [{"labels": {"appName": "a"}}], "spec": [{"port": [{"target_port": "80"}]}]}`,
			samples: []sample{
				{model.Pulumi, "kubernetes:core/v1:Service", `{"metadata": {"labels": {"appName": "a"}}, "spec": {"ports": [{"targetPort": 80}]}}`, nil},
			},
		},
		"a global type with no schema": {
			provider: model.Provider{Name: "aws"},
			want:     `{}`,
			samples:  []sample{{model.Crossplane, "Role.iam.aws.crossplane.io", `{"spec": {"forProvider": {"region": "us-west-2"}}}`, nil}},
		},
		"aws-native": {
			provider: model.Provider{Name: "aws-native", Region: "eu-west-1"},
			want:     `{"tags": {"a": "b"}, "region": "eu-west-1"}`,
			samples:  []sample{{model.Pulumi, "aws-native:s3:Bucket", `{"tags": [{"key": "a", "value": "b"}]}`, nil}},
		},
		"a type with no schema": {
			want:    `{"zone_id": "z", "data": {"keyTag": 1}}`,
			samples: []sample{{model.Pulumi, "cloudflare:index/record:Record", `{"zoneId": "z", "data": {"keyTag": 1}}`, nil}},
		},
	} {
		for _, s := range c.samples {
			kind, resource := s.resource(t, c.provider)
			text, _ := json.Marshal(kind.Fields(resource))
			if diff := cmp.Diff(decode(t, c.want), decode(t, string(text))); diff != "" {
				t.Errorf("%s, %s (-want +got):\n%s", name, s.name, diff)
			}
		}
	}
}

func TestTypes(t *testing.T) {
	for _, c := range []struct {
		tool           model.Tool
		name, opentofu string
		taggable       bool
	}{
		{model.OpenTofu, "aws_s3_bucket_policy", "aws_s3_bucket_policy", false},
		{model.OpenTofu, "google_compute_firewall", "google_compute_firewall", false},
		{model.OpenTofu, "azuread_application", "azuread_application", false},
		{model.OpenTofu, "cloudflare_record", "cloudflare_record", false},
		{model.Pulumi, "aws:s3/bucketV2:BucketV2", "aws_s3_bucket", true},
		{model.Pulumi, "aws:index/sqsQueue:SqsQueue", "aws_sqs_queue", true},
		{model.Pulumi, "aws-native:s3:Bucket", "", true},
		{model.Pulumi, "azure:core/resourceGroup:ResourceGroup", "azurerm_resource_group", true},
		{model.Crossplane, "Ledger.qldb.aws.upbound.io", "aws_qldb_ledger", true},
		{model.Crossplane, "App.example.org", "", false},
	} {
		kind := new(Types).Of(c.tool, &model.Resource{Type: c.name})
		if kind.OpenTofu != c.opentofu || kind.Taggable() != c.taggable {
			t.Errorf("%s is %q with tags %v, want %q and %v", c.name, kind.OpenTofu, kind.Taggable(), c.opentofu, c.taggable)
		}
	}
}

func TestAPathLeadsBackToTheInputs(t *testing.T) {
	kind, resource := sample{model.Pulumi, "gcp:storage/bucket:Bucket", `{"location": "EU", "labels": {"a": "b"}, "lifecycleRules": [{"condition": {"age": 1}}]}`, nil}.
		resource(t, model.Provider{})
	for path, want := range map[string]string{
		"lifecycle_rule[0].condition[0].age": "lifecycleRules[0].condition.age",
		"lifecycleRules[0].condition.age":    "lifecycleRules[0].condition.age",
		"tags.owner":                         "labels.owner",
		"region":                             "location",
		"website":                            "website",
	} {
		if got := kind.Origin(resource, model.ParsePath(path)).String(); got != want {
			t.Errorf("%s leads to %s, want %s", path, got, want)
		}
	}
}
