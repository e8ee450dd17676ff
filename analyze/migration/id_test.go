package migration

import (
	"testing"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

func TestImportIDs(t *testing.T) {
	type edits = []func(*model.Resource)
	state := func(attributes object) edits { return edits{recording(attributes)} }
	inProject := func(r *model.Resource) { r.Provider = model.Provider{Account: "shop", Region: "europe-west1"} }
	for _, test := range []struct {
		resourceType, inputs string
		edits                edits
		id, missing          string
	}{
		{"aws_api_gateway_authorizer", `{"rest_api_id":"api"}`, state(object{"id": "a1"}), "api/a1", ""},
		{"aws_api_gateway_model", `{"rest_api_id":"api","name":"Order"}`, state(object{"id": "m1"}), "api/Order", ""},
		{"aws_api_gateway_request_validator", `{}`, state(object{"id": "v1"}), "", "its id needs rest_api_id, which the state does not give"},
		{"aws_lambda_permission", `{"function_name":"f","statement_id":"s"}`, state(object{"qualifier": ""}), "f/s", ""},
		{"aws_lambda_permission", `{"function_name":"f","statement_id":"s","qualifier":"live"}`, nil, "f:live/s", ""},
		{"aws_lambda_permission", `{"function_name":"f","statement_id":"s"}`, edits{unknownAt("qualifier")}, "", "its id is in the state; give --state"},
		{"aws_route", `{"route_table_id":"rtb-1","destination_ipv6_cidr_block":"::/0"}`, nil, "rtb-1_::/0", ""},
		{"aws_ecs_service", `{"name":"web"}`, state(object{"cluster": "arn:aws:ecs:eu-west-1:1:cluster/main"}), "main/web", ""},
		{"aws_sqs_queue", `{"region":"us-east-2"}`, state(object{"id": "https://q"}), "https://q@us-east-2", ""},
		{
			"aws_security_group_rule", `{"security_group_id":"sg-1","type":"egress","protocol":"tcp","from_port":1,"to_port":2,"cidr_blocks":["10.0.0.0/8"],"self":true}`,
			state(object{"id": "sgrule-1", "source_security_group_id": ""}), "sg-1_egress_tcp_1_2_10.0.0.0/8_self", "",
		},
		{"aws_iam_user_group_membership", `{}`, state(object{"id": "terraform-1"}), "", "the form of its id is not known; see its provider's manual"},
		{"acme_thing", `{}`, state(object{"id": "1"}), "", "the form of its id is not known; see its provider's manual"},
		{"google_compute_network", `{"name":"main"}`, edits{inProject}, "projects/shop/global/networks/main", ""},
		{"google_compute_network", `{"name":"main"}`, nil, "", "its id is in the state; give --state"},
		{
			"google_compute_router_nat", `{"name":"nat","router":"https://www.googleapis.com/compute/v1/projects/hub/regions/us-east1/routers/r"}`,
			edits{inProject}, "", "its id is in the state; give --state",
		},
		{"google_sql_database", `{"name":"orders","instance":"projects/hub/instances/main"}`, edits{inProject}, "projects/hub/instances/main/databases/orders", ""},
		{
			"google_storage_bucket_iam_member", `{"role":"roles/viewer","member":"user:a@example.com","condition":[{"title":"office"}]}`,
			state(object{"id": "b/logs/roles/viewer/user:a@example.com/office//true"}), "b/logs roles/viewer user:a@example.com office", "",
		},
		{"random_id", `{"prefix":"web-"}`, state(object{"id": "p-9h"}), "web-,p-9h", ""},
		{"random_password", `{}`, state(object{"id": "none"}), "", "its id is a secret; import it by hand"},
		{"tls_private_key", `{}`, state(object{"id": "1"}), "", "its provider cannot import it"},
	} {
		source := side(model.OpenTofu, hcl(test.resourceType+".a", test.inputs, test.edits...))
		got := mustPlan(t, source, Request{To: model.OpenTofu, Root: "other"}).Resources[0]
		if got.ID != test.id || got.Missing != test.missing {
			t.Errorf("%s %s has the id %q and is missing %q, want %q and %q", test.resourceType, test.inputs, got.ID, got.Missing, test.id, test.missing)
		}
	}
}

func TestAStateIsNotAskedForTwice(t *testing.T) {
	source := side(model.OpenTofu, hcl("aws_vpc.new", `{}`), hcl("aws_vpc.old", `{}`, recording(object{"id": "vpc-1"})))
	if got := mustPlan(t, source, Request{To: model.Pulumi}).Resources[0].Missing; got != "it is not in the state" {
		t.Errorf("aws_vpc.new is missing %q", got)
	}
}
