package inputs

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/go-version"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/schemas/provider"
)

func TestCheck(t *testing.T) {
	const (
		queue      = "aws:sqs/queue:Queue"
		table      = "aws:dynamodb/table:Table"
		group      = "aws:ec2/securityGroup:SecurityGroup"
		function   = "aws:lambda/function:Function"
		deployment = "kubernetes:apps/v1:Deployment"
		oneRule    = `{"ingress": [{"protocol": "tcp", "fromPort": 1, "toPort": 1, "cidrBlocks": "10.0.0.0/8"}]}`
	)
	library := provider.New()
	for name, test := range map[string]struct{ runtime, token, version, inputs, want string }{
		"name filled in":      {"yaml", "aws:ecr/repository:Repository", "", `{}`, ""},
		"object for JSON":     {"nodejs", "aws:iam/role:Role", "7.48.0", `{"assumeRolePolicy": {"Version": "2012-10-17"}}`, ""},
		"asset":               {"yaml", function, "", `{"role": "arn:aws:iam::123456789012:role/r", "code": {"path": "."}, "handler": "h", "runtime": "nodejs22.x"}`, ""},
		"older major":         {"yaml", "aws:ec2/eip:Eip", "6.50.0", `{"vpc": true}`, ""},
		"unrecorded major":    {"yaml", queue, "4.0.0", `{"anything": 1}`, ""},
		"newer SDK's input":   {"python", queue, "7.99.0", `{"novelty": 1}`, ""},
		"bridge's fallback":   {"python", table, "7.48.0", `{"ttl": {"attribute_name": "a", "enabled": true}}`, ""},
		"output as an input":  {"nodejs", table, "7.48.0", `{"replicas": [{"regionName": "eu-west-1", "arn": "a"}]}`, ""},
		"unknown":             {"yaml", queue, "", `{"delaySeconds": null}`, ""},
		"patch":               {"nodejs", deployment + "Patch", "4.0.0", `{"spec": {"replicas": 1}}`, ""},
		"dropped by a major":  {"yaml", "aws:ec2/eip:Eip", "", `{"vpc": true}`, `error vpc: aws:ec2:Eip has no property "vpc"; version 6.83.4 had it`},
		"perhaps newer":       {"yaml", queue, "", `{"novelty": 1}`, `warning novelty: aws:sqs:Queue has no property "novelty"`},
		"missing":             {"yaml", "aws:iam/role:Role", "", `{}`, `error : aws:iam:Role needs the property "assumeRolePolicy"`},
		"one for a list":      {"yaml", group, "", oneRule, `error ingress[0].cidrBlocks: "cidrBlocks" must be a list of strings`},
		"bridge makes a list": {"python", group, "7.48.0", oneRule, `warning ingress[0].cidrBlocks: "cidr_blocks" must be a list of strings`},
		"misspelt": {
			"python", table, "7.51.1", `{"ttl": {"attribute_nme": "a"}}`,
			`error ttl.attribute_nme: "ttl" in aws:dynamodb:Table has no property "attribute_nme" (attribute_name)`,
		},
		"range": {"go", queue, "7.10.0", `{"delaySeconds": 901}`, `error delaySeconds: "DelaySeconds" must be from 0 to 900`},
		"enum": {
			"python", table, "6.60.0", `{"billingMode": "PROVISONED"}`,
			`error billingMode: "billing_mode" must be "PAY_PER_REQUEST" or "PROVISIONED" (PROVISIONED)`,
		},
		"enum of a beta": {
			"nodejs", "gcp:compute/network:Network", "8.41.1", `{"routingMode": "ORBITAL"}`, `warning routingMode: "routingMode" must be "GLOBAL" or "REGIONAL"`,
		},
		"conflict": {"nodejs", queue, "7.48.0", `{"name": "a", "namePrefix": "b"}`, `error namePrefix: "namePrefix" cannot be set together with "name"`},
		"native": {
			"yaml", "azure-native:storage:StorageAccount", "", `{"resourceGroupName": "a", "kind": "StorageV2", "sku": {"naem": "b"}}`,
			`error sku.naem: "sku" in azure-native:storage:StorageAccount has no property "naem" (name)`,
		},
		"kubernetes": {
			"python", deployment, "4.0.0", `{"spec": {"selector": {"matchLabel": {}}, "template": {"spec": {"containers": []}}}}`,
			`error spec.selector.matchLabel: "spec.selector.matchLabel" in kubernetes:apps/v1:Deployment is not in the schema (match_labels)`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			var values model.Values
			if err := json.Unmarshal([]byte(test.inputs), &values.Inputs); err != nil {
				t.Fatal(err)
			}
			if name == "unknown" {
				values.Unknown = []model.Unknown{{Path: model.Path{"delaySeconds"}}}
			}
			inUse, _ := version.NewVersion(test.version)
			var got []string
			for _, fault := range (Checker{library, test.runtime}).Check(Type{Token: test.token, Version: inUse}, values) {
				severity := map[bool]string{true: "error", false: "warning"}[fault.Certain]
				got = append(got, strings.TrimSuffix(fmt.Sprintf("%s %s: %s (%s)", severity, fault.Path, fault.Message, fault.Nearest), " ()"))
			}
			if diff := cmp.Diff(test.want, strings.Join(got, "\n")); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestASecretFromTheConfigConflicts(t *testing.T) {
	password := model.Path{"password"}
	for origin, want := range map[model.OriginKind]int{model.FromVariable: 1, model.FromResource: 0} {
		faults := Checker{provider.New(), "nodejs"}.Check(Type{Token: "aws:rds/instance:Instance"}, model.Values{
			Inputs:  map[string]any{"instanceClass": "db.t4g.micro", "manageMasterUserPassword": true, "password": nil},
			Unknown: []model.Unknown{{Path: password, Origins: []model.Origin{{Kind: origin}}}},
			Secrets: []model.Secret{{Path: password, Marked: true}},
		})
		if len(faults) != want {
			t.Errorf("from a %v, the faults are %+v", origin, faults)
		}
	}
}
