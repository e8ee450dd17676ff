package catalog

import (
	"testing"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

func TestOneTypeInEveryTool(t *testing.T) {
	for _, test := range []struct {
		tool               model.Tool
		typ, id, nameField string
	}{
		{model.OpenTofu, "aws_lambda_function", "aws_lambda_function", "function_name"},
		{model.Pulumi, "aws:lambda/function:Function", "aws_lambda_function", "name"},
		{model.Crossplane, "Function.lambda.aws.m.upbound.io", "aws_lambda_function", ExternalNameField},
		{model.Crossplane, "Queue.sqs.aws.m.upbound.io", "aws_sqs_queue", "spec.forProvider.name"},
		{model.Pulumi, "kubernetes:apps/v1:Deployment", "kubernetes_deployment_v1", "metadata.name"},
		{model.Crossplane, "ConfigMap", "kubernetes_config_map_v1", "metadata.name"},
	} {
		entry := Lookup(test.tool, test.typ)
		if entry == nil || entry.ID != test.id || entry.NameField != test.nameField {
			t.Errorf("Lookup(%s) = %+v, want %s named by %s", test.typ, entry, test.id, test.nameField)
		}
		if got := Counterpart(test.id, test.tool); got != test.typ {
			t.Errorf("Counterpart(%s, %s) = %q, want %q", test.id, test.tool, got, test.typ)
		}
	}
}
