package tofu_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source/sourcetest"
	"github.com/iac-advisor/iac-advisor/schemas/provider"
)

const (
	bucketNamed = `resource "aws_s3_bucket" "it" { bucket = %s }`
	groupWith   = `resource "aws_security_group" "it" {
%s
}`
	policyOf = `data "aws_iam_policy_document" "p" {
  statement {
    resources = [var.a]
    %s
  }
}
resource "aws_iam_policy" "it" { policy = data.aws_iam_policy_document.p.json }`
	encoded = `resource "aws_iam_policy" "it" { policy = jsonencode({ Resource = var.a, Action = %s }) }`
	tagged  = `provider "aws" {
  default_tags { tags = %s }
}
resource "aws_sqs_queue" "it" { tags = { own = "x" } }`
	inRegion = `provider "aws" { region = %s }
`
	eachOf = `resource "aws_s3_bucket" "it" {
  for_each = %s
  bucket   = each.key
}`
	keyedQueues = `resource "aws_sqs_queue" "q" {
  for_each      = var.list
  name          = each.key
  delay_seconds = %s
}
`
	byKey      = keyedQueues + `resource "aws_sqs_queue_policy" "it" { queue_url = aws_sqs_queue.q[var.a].id }`
	byLoop     = keyedQueues + `resource "aws_db_event_subscription" "it" { source_ids = [for q in aws_sqs_queue.q : q.name] }`
	delayByKey = keyedQueues + `resource "aws_sqs_queue" "it" { delay_seconds = aws_sqs_queue.q[var.a].delay_seconds }`
	misfit     = `variable "sizes" {
  type    = object({ delay = number, other = number })
  default = %s
}
resource "aws_sqs_queue" "it" { delay_seconds = var.sizes.delay }`
	serviceWith = `resource "google_cloud_run_v2_service" "it" {
  template {
    %s
  }
}`
	searchWith = `resource "aws_elasticsearch_domain" "it" {
  %s
}`
	chosenSubnet = `resource "aws_subnet" "s" { for_each = toset(%s) }
resource "aws_nat_gateway" "it" { subnet_id = aws_subnet.s[var.a].id }`
)

func ingress(ports ...any) string {
	var blocks strings.Builder
	for _, port := range ports {
		fmt.Fprintf(&blocks, "ingress {\nfrom_port = %v\nto_port = 999\nprotocol = \"tcp\"\n}\n", port)
	}
	return blocks.String()
}

func TestCertainty(t *testing.T) {
	schemas := provider.New()
	for name, c := range map[string]struct{ form, before, after, want string }{
		"known text in a template":    {bucketNamed, `"logs-${var.a}"`, `"audit-${var.a}"`, "replace"},
		"text between unknowns":       {bucketNamed, `"${var.a}-x-${var.b}"`, `"${var.a}-y-${var.b}"`, "replace"},
		"a suffix":                    {bucketNamed, `var.a`, `"${var.a}-2"`, "replace"},
		"another unknown":             {bucketNamed, `"logs-${var.a}"`, `"logs-${var.b}"`, "replace?"},
		"a literal that may match":    {bucketNamed, `"logs-eu"`, `"logs-${var.a}"`, "replace?"},
		"a literal that cannot":       {bucketNamed, `"audit"`, `"logs-${var.a}"`, "replace"},
		"the long form of a name":     {bucketNamed, `"net"`, `"projects/${var.a}/networks/net"`, "replace?"},
		"a set in another order":      {groupWith, ingress(80, 443), ingress(443, `"80"`), "same"},
		"a set that grows":            {groupWith, ingress(80), ingress(22, 80), "update"},
		"a number with a zero":        {groupWith, ingress(80), ingress(`"080"`), "same"},
		"a policy's actions":          {policyOf, `actions = ["a"]`, `actions = ["a", "b"]`, "update"},
		"a policy's default effect":   {policyOf, ``, `effect = "Allow"`, "update?"},
		"JSON with an unknown":        {encoded, `["a"]`, `["b"]`, "update"},
		"a list of one in JSON":       {encoded, `["a"]`, `"a"`, "update?"},
		"a default tag":               {tagged, `{ team = "a" }`, `{ team = "b" }`, "update"},
		"an overridden default tag":   {tagged, `{ own = "a" }`, `{ own = "b" }`, "same"},
		"another region":              {inRegion + `resource "aws_sqs_queue" "it" {}`, `"eu-west-1"`, `"eu-west-2"`, "same"},
		"a region of its own":         {`resource "aws_sqs_queue" "it" { region = %s }`, `"eu-west-1"`, `"eu-west-2"`, "replace"},
		"another region, global type": {inRegion + `resource "aws_iam_user" "it" { name = "u" }`, `"eu-west-1"`, `"eu-west-2"`, "same"},
		"a key beside unknown ones":   {eachOf, `toset([var.a, "x"])`, `toset([var.a, "x", "y"])`, "same? same create"},
		"a key beside an unknown set": {eachOf, `toset(var.list)`, `toset(concat(var.list, ["y"]))`, "same? create"},
		"a key that may remain":       {eachOf, `toset([var.a, "x"])`, `toset([var.a])`, "same? delete?"},
		"another argument, by key":    {byKey, `1`, `2`, "same"},
		"another argument, in a loop": {byLoop, `1`, `2`, "same"},
		"that argument, by key":       {delayByKey, `1`, `2`, "update?"},
		"beside a missing attribute":  {misfit, `{ delay = 1 }`, `{ delay = 1, other = 2 }`, "same"},
		"a wrong attribute":           {misfit, `{ delay = "x", other = 2 }`, `{ delay = 1, other = 2 }`, "update?"},
		"what the cloud fills in":     {serviceWith, ``, `timeout = "300s"`, "update?"},
		"another value than that":     {serviceWith, ``, `timeout = "600s"`, "update"},
		"a block that goes":           {serviceWith, "vpc_access {\nnetwork_interfaces { network = var.a }\n}", ``, "update"},
		"a block that may stay":       {serviceWith, "scaling { max_instance_count = var.a }", ``, "update?"},
		"a block that stays present":  {searchWith, `vpc_options { security_group_ids = ["a", "b"] }`, `vpc_options { security_group_ids = ["a"] }`, "update"},
		"a block that comes":          {searchWith, ``, `vpc_options { security_group_ids = ["a"] }`, "update?"},
		"an unknown index":            {chosenSubnet, `["x"]`, `["x", "y"]`, "replace?"},
	} {
		t.Run(name, func(t *testing.T) {
			evaluate := func(edit string) *model.Graph {
				const variables = "variable \"a\" {}\nvariable \"b\" {}\nvariable \"list\" {}\n"
				tree := sourcetest.Tree(t, "-- main.tf --\n"+variables+fmt.Sprintf(c.form, edit)+"\n")
				return evaluateTree(t, tree, engine.Options{}, engine.Request{Schemas: schemas})
			}
			var got []string
			for _, step := range engine.Diff(model.OpenTofu, evaluate(c.before), evaluate(c.after)).Steps {
				switch {
				case step.Resource().Name != "it":
				case step.Certain:
					got = append(got, string(step.Action))
				case step.Doubt.Reason == "":
					t.Errorf("%s is uncertain without a reason", step.Resource().Address)
				default:
					got = append(got, string(step.Action)+"?")
				}
			}
			if strings.Join(got, " ") != c.want {
				t.Errorf("got %v, want %s", got, c.want)
			}
		})
	}
}
