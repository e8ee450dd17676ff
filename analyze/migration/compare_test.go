package migration

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// differences lists the target's paths that differ, with a "!" on those that force a replacement.
func differences(from, to *member) []string {
	var paths []string
	for _, d := range compare(from, to, counterparts{}).differences {
		path := d.Path.String()
		if d.Forces {
			path += "!"
		}
		paths = append(paths, path)
	}
	return paths
}

func TestDifferences(t *testing.T) {
	const table, function, database = "aws:dynamodb/table:Table", "aws:lambda/function:Function", "aws:rds/instance:Instance"
	inRegion := func(region string) func(*model.Resource) {
		return func(r *model.Resource) { r.Provider.Region = region }
	}
	for name, test := range map[string]struct {
		from, to *model.Resource
		want     []string
	}{
		"case, plurals, order and single blocks": {
			from: hcl("aws_dynamodb_table.a", `{"name":"a","hash_key":"id","read_capacity":5,"ttl":[{"attribute_name":"until"}],
				"attribute":[{"name":"id","type":"S"},{"name":"at","type":"N"}],"tags":{"cost_centre":"x"}}`),
			to: program(table, "a", `{"name":"a","hashKey":"id","readCapacity":"5","ttl":{"attributeName":"until"},
				"attributes":[{"name":"at","type":"N"},{"name":"id","type":"S"}],"tags":{"cost_centre":"x"}}`),
		},
		"each of them changed": {
			from: hcl("aws_dynamodb_table.a", `{"name":"a","hash_key":"id","ttl":[{"attribute_name":"until"}],
				"attribute":[{"name":"id","type":"S"},{"name":"at","type":"N"}],"tags":{"cost_centre":"x"}}`),
			to: program(table, "a", `{"name":"a","hashKey":"key","ttl":{"attributeName":"till"},
				"attributes":[{"name":"at","type":"S"},{"name":"id","type":"S"}],"tags":{"cost_centre":"y"}}`),
			want: []string{"attributes[0].type", "hashKey!", "tags.cost_centre", "ttl.attributeName"},
		},
		"renamed and unmapped fields": {
			from: hcl("aws_lambda_function.a", `{"function_name":"a","filename":"a.zip","timeouts":[{"create":"5m"}]}`),
			to:   program(function, "a", `{"name":"a","code":{"path":"a.zip"}}`),
		},
		"defaults, computed and empty fields": {
			from: hcl("aws_db_instance.a", `{"identifier":"a","storage_encrypted":false,"auto_minor_version_upgrade":true,"availability_zone":"x","tags":{}}`),
			to:   program(database, "a", `{"identifier":"a","port":5432}`),
		},
		"set on one side only": {
			from: hcl("aws_db_instance.a", `{"identifier":"a","storage_encrypted":true,"auto_minor_version_upgrade":false}`),
			to:   program(database, "a", `{"identifier":"a","deletionProtection":true}`),
			want: []string{"autoMinorVersionUpgrade", "storageEncrypted!", "deletionProtection"},
		},
		"unknown and ignored": {
			from: hcl("aws_sqs_queue.a", `{"name":"a","kms_master_key_id":null,"delay_seconds":1,"tags":{"a":"b"}}`, unknownAt("kms_master_key_id"), ignoringChanges("tags")),
			to:   program(pulumiQueue, "a", `{"name":"a","kmsMasterKeyId":"k","delaySeconds":2}`, ignoringChanges("delaySeconds")),
		},
		"one JSON document": {
			from: hcl("aws_sqs_queue.a", `{"name":"a","policy":"{\"a\":1,\"b\":2}"}`),
			to:   program(pulumiQueue, "a", `{"name":"a","policy":"{ \"b\": 2, \"a\": 1 }"}`),
		},
		"auto-naming": {from: hcl("aws_sqs_queue.a", `{"name":"a"}`), to: program(pulumiQueue, "a", `{}`), want: []string{"name!"}},
		"a prefix":    {from: hcl("aws_sqs_queue.a", `{"name_prefix":"a"}`), to: program(pulumiQueue, "a", `{"namePrefix":"a"}`)},
		"a name that only the state knows": {
			from: hcl("aws_sqs_queue.a", `{"name":null}`, unknownAt("name"), recording(map[string]any{"name": "a-1"})),
			to:   program(pulumiQueue, "a", `{"name":"a-2"}`),
			want: []string{"name!"},
		},
		"the providers' regions": {
			from: hcl("aws_sqs_queue.a", `{"name":"a"}`, inRegion("eu-west-1")),
			to:   program(pulumiQueue, "a", `{"name":"a"}`, inRegion("us-east-1")),
			want: []string{"region!"},
		},
		"a global type has no region": {
			from: hcl("aws_iam_user.a", `{"name":"a"}`, inRegion("eu-west-1")),
			to:   program("aws:iam/user:User", "a", `{"name":"a"}`, inRegion("us-east-1")),
		},
	} {
		got := differences(newMember(model.OpenTofu, test.from, test.from), newMember(model.Pulumi, test.to, nil))
		if diff := cmp.Diff(test.want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestCrossplaneDiffersOnlyInWhatBothSet(t *testing.T) {
	from := hcl("aws_db_instance.a", `{"engine":"postgres","storage_encrypted":true,"instance_class":"small"}`)
	to := resource("a", "Instance.rds.aws.m.upbound.io", "a", `{"spec":{"forProvider":{"engine":"mysql","instanceClass":"small","kmsKeyIdRef":{"name":"k"}}}}`)
	got := differences(newMember(model.OpenTofu, from, nil), newMember(model.Crossplane, to, nil))
	if diff := cmp.Diff([]string{"spec.forProvider.engine!"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestGuardsAreSpeltForTheCounterpart(t *testing.T) {
	const function = "aws:lambda/function:Function"
	source := func(edits ...func(*model.Resource)) *member {
		return newMember(model.OpenTofu, hcl("aws_lambda_function.a", `{"environment":[{"variables":{"db_url":null}}]}`, edits...), nil)
	}
	target := func(edits ...func(*model.Resource)) *member {
		return newMember(model.Pulumi, program(function, "a", `{"environment":{"variables":{"db_url":"x"}}}`, edits...), nil)
	}
	ignored, marked := ignoringChanges("vpc_config[0].subnet_ids"), secretAt("environment[0].variables.db_url")
	got := [][]string{
		unignored(source(ignored), target()),
		unignored(source(ignored), target(ignoringChanges("vpcConfig"))),
		unignored(source(ignoringChanges("tags.cost_centre")), target()),
		unignored(source(ignoringChanges("*")), target(ignoringChanges("tags"))),
	}
	if diff := cmp.Diff([][]string{{"vpcConfig.subnetIds"}, nil, {"tags.cost_centre"}, {"*"}}, got); diff != "" {
		t.Error(diff)
	}
	unmarked := [][]model.Path{compare(source(marked), target(), counterparts{}).unmarked, compare(source(marked), target(secretAt("environment")), counterparts{}).unmarked}
	if diff := cmp.Diff([][]model.Path{{{"environment", "variables", "db_url"}}, nil}, unmarked); diff != "" {
		t.Error(diff)
	}
}
