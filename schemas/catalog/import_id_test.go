package catalog

import (
	"io/fs"
	"path"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/schemas/catalog/internal/probe"
	"github.com/iac-advisor/iac-advisor/schemas/catalog/internal/record"
	schemas "github.com/iac-advisor/iac-advisor/schemas/provider"
)

func TestImportFormsNameRealFields(t *testing.T) {
	names, _ := fs.Glob(files, "imports/*.tsv")
	for _, file := range names {
		name := strings.TrimSuffix(path.Base(file), ".tsv")
		recorded := schemas.New().Select(schemas.Requirement{Source: name})
		text, _ := files.ReadFile(file)
		for line := range strings.Lines(string(text)) {
			short, rest, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
			if rest == "p\t"+record.StateID {
				continue
			}
			schema, _ := recorded.Type(schemas.Resource, name+"_"+short)
			for _, field := range record.FormField.FindAllString(rest, -1) {
				key, _, _ := strings.Cut(strings.Trim(field, "{}"), ":")
				if _, has := schema.Field(strings.Split(key, ".")...); !has && key != "" {
					t.Errorf("%s_%s has no field %s", name, short, key)
				}
			}
		}
	}
}

// importSamples are states, with those attributes that the provider's parser gives back from an id.
var importSamples = map[string]map[string]any{
	"aws_api_gateway_authorizer":        {"id": "a1", "rest_api_id": "api"},
	"aws_api_gateway_request_validator": {"id": "v1", "rest_api_id": "api"},
	"aws_apigatewayv2_authorizer":       {"id": "a1", "api_id": "api"},
	"aws_cloudwatch_event_target":       {"event_bus_name": "orders", "rule": "placed", "target_id": "mail"},
	"aws_lambda_permission":             {"function_name": "f", "qualifier": "live", "statement_id": "s"},
	"aws_lb_target_group_attachment":    {"target_group_arn": "arn:aws:elasticloadbalancing:us-east-1:1:targetgroup/a/1", "target_id": "i-1", "availability_zone": "all", "port": 80},
	"aws_route":                         {"route_table_id": "rtb-1", "destination_prefix_list_id": "pl-1"},
	"aws_security_group_rule":           {"security_group_id": "sg-1", "type": "egress", "protocol": "-1", "from_port": 0, "to_port": 0, "source_security_group_id": "sg-2"},
	"google_compute_subnetwork":         {"project": "shop", "region": "europe-west1", "name": "web"},
	"google_sql_user":                   {"project": "shop", "instance": "main", "name": "app"},
}

// checkImports gives our ids to the provider, which must find in each the values that it was built from.
func checkImports(t *testing.T, name string, provider *probe.Provider) {
	t.Helper()
	for resourceType, attributes := range importSamples {
		if !strings.HasPrefix(resourceType, name+"_") {
			continue
		}
		id, _ := ImporterOf(model.OpenTofu, resourceType).ID(func(field string) (any, bool) { return attributes[field], attributes[field] != nil })
		// This is how an id names another region than the provider's.
		if name == "aws" {
			id += "@eu-west-1"
		}
		state, err := provider.Import(t.Context(), resourceType, id)
		if err != nil {
			t.Errorf("%s refuses %q: %v", resourceType, id, err)
			continue
		}
		for key, value := range attributes {
			// The provider leaves the qualifier on the function's name until it reads the permission.
			if text, isText := value.(string); isText && key != "function_name" && !state.GetAttr(key).RawEquals(cty.StringVal(text)) {
				t.Errorf("%s reads %s in %q as %#v", resourceType, key, id, state.GetAttr(key))
			}
		}
	}
}

func TestImportIDsAgainstProviders(t *testing.T) {
	for _, name := range []string{"aws", "google"} {
		t.Run(name, func(t *testing.T) {
			provider, err := probe.Start(t.Context(), name, install(t, name).binary)
			if err != nil {
				t.Fatal(err)
			}
			defer provider.Close()
			checkImports(t, name, provider)
		})
	}
}
