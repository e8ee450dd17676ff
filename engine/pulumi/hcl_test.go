package pulumi

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source/sourcetest"
	"github.com/iac-advisor/iac-advisor/schemas/provider"
)

const hclProject = "-- Pulumi.yaml --\nname: shop\nruntime: hcl\n"

func evaluateHCL(t *testing.T, archive string, prior *model.Graph) *model.Graph {
	t.Helper()
	request := engine.Request{Schemas: provider.New(), Prior: map[string]*model.Graph{"dev": prior}}
	return evaluateWith(t, sourcetest.Tree(t, hclProject+archive), engine.Options{NoExec: true}, request)
}

func TestHCLURNs(t *testing.T) {
	g := evaluateHCL(t, `-- main.tf --
terraform {
  required_providers {
    gcp        = { source = "pulumi/gcp" }
    kubernetes = { source = "pulumi/kubernetes" }
    awsx       = { source = "pulumi/awsx" }
  }
}
module "net" {
  source   = "./modules/my-net"
  for_each = toset(["a"])
}
resource "gcp_compute_u_r_l_map" "web" {}
resource "kubernetes_apps_v1_deployment" "app" {
  pulumi {
    name   = "app-${pulumi.stack}"
    parent = awsx_ec2_vpc.main
  }
}
resource "awsx_ec2_vpc" "main" {}
-- modules/my-net/main.tf --
resource "aws_sqs_queue" "jobs" {
  count = 1
}
`, nil)
	var got []string
	for _, resource := range g.Resources {
		got = append(got, model.WithoutStack(resource.Address))
	}
	want := []string{
		`components:index:MyNet::net["a"]`, "gcp:compute/uRLMap:URLMap::web", "awsx:ec2:Vpc$kubernetes:apps/v1:Deployment::app-dev",
		"awsx:ec2:Vpc::main", `components:index:MyNet$aws:index/sqsQueue:SqsQueue::net["a"].jobs[0]`,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if diff := cmp.Diff([]string{model.GapOpaqueComponent}, gapCodes(g)); diff != "" {
		t.Errorf("gaps (-want +got):\n%s", diff)
	}
}

func TestHCLProperties(t *testing.T) {
	g := evaluateHCL(t, `-- Pulumi.dev.yaml --
config:
  aws:region: eu-west-1
  shop:days: 7
  shop:tags: {cost_centre: a}
-- a.auto.tfvars --
days = 1
name = "auto"
-- terraform.tfvars --
name = "plain"
-- main.tf --
variable "name" {}
variable "days" { type = number }
variable "tags" { type = map(string) }
resource "aws_kms_key" "key" {}
resource "aws_dynamodb_table" "orders" {
  name = "${var.name}-${var.days + 1}"
  tags = var.tags
  server_side_encryption {
    enabled     = true
    kms_key_arn = aws_kms_key.key.key_id
  }
}
`, nil)
	table := named(t, g, "orders")
	want := map[string]any{
		"name": "auto-8", "tags": map[string]any{"cost_centre": "a"}, "serverSideEncryption": map[string]any{"enabled": true, "kmsKeyArn": nil},
	}
	if diff := cmp.Diff(want, table.Inputs); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	unknown := table.Unknown[0]
	origin := model.Origin{Kind: model.FromResource, Address: named(t, g, "key").Address, Attribute: "keyId"}
	if unknown.Path.String() != "serverSideEncryption.kmsKeyArn" || unknown.Origins[0] != origin {
		t.Errorf("the unknown is %+v", unknown)
	}
	if at := table.Locate(unknown.Path); at.Line != 10 {
		t.Errorf("the property is at %s", at)
	}
	if table.Provider.Region != "eu-west-1" {
		t.Errorf("the provider is %+v", table.Provider)
	}
}

func TestHCLTakesWhatOnlyPulumiHas(t *testing.T) {
	g := evaluateHCL(t, `-- main.tf --
terraform {
  required_providers {
    aws          = { source = "pulumi/aws" }
    azure-native = { source = "pulumi/azure-native" }
    kubernetes   = { source = "pulumi/kubernetes" }
  }
}
provider "aws" {
  alias = "east"
}
resource "aws_lambda_function" "api" {
  count    = true
  role     = "arn:aws:iam::123456789012:role/api"
  handler  = "index.handler"
  runtime  = "python3.12"
  filename = fileArchive("function")
}
resource "azure-native_containerservice_managed_cluster" "aks" {
  resource_group_name = "shop"
  enable_rbac         = true
}
resource "kubernetes_helm.sh_v3_release" "chart" {}
resource "kubernetes_core_v1_namespace" "web" {
  metadata = { labels = map("app", "web") }
}
call "aks" "kubeconfig" {}
output "all" {
  value = list(aws.east.region, recover(aws_lambda_function.api.arn, error), call.aks.kubeconfig.text, kubernetes_core_v1_namespace.web.metadata.name)
}
`, nil)
	for _, fact := range g.Facts {
		t.Errorf("%s: %+v", fact.Location, fact.Data)
	}
	if len(g.Gaps) > 0 || named(t, g, "aks").Inputs["enableRBAC"] != true || named(t, g, "api").Type != "aws:lambda/function:Function" {
		t.Errorf("the gaps are %+v, and the inputs %v", g.Gaps, named(t, g, "aks").Inputs)
	}
}

func TestHCLUnreadModuleHidesOnlyItsOwn(t *testing.T) {
	base := evaluateHCL(t, `-- main.tf --
module "net" { source = "./net" }
resource "aws_sqs_queue" "gone" {}
-- net/main.tf --
resource "aws_vpc" "main" {}
`, nil)
	head := evaluateHCL(t, "-- main.tf --\nmodule \"net\" { source = \"git::https://example.invalid/net.git\" }\n", base)
	got := map[string]bool{}
	for _, step := range engine.Diff(model.Pulumi, base, head).Steps {
		got[step.Resource().Name] = step.Certain
	}
	if diff := cmp.Diff(map[string]bool{"net": false, "net.main": false, "gone": true}, got); diff != "" {
		t.Errorf("certain steps (-want +got):\n%s", diff)
	}
}

func TestHCLAssetsAreComparedByContent(t *testing.T) {
	const program = "-- main.tf --\nresource \"terraform_data\" \"code\" { input = filearchive(\"app\") }\n-- app/lib/index.js --\n"
	base := evaluateHCL(t, program+"one\n", nil)
	for content, want := range map[string]model.Action{"one\n": model.Same, "two\n": model.Update} {
		if got := engine.Diff(model.Pulumi, base, evaluateHCL(t, program+content, base)).Steps[0].Action; got != want {
			t.Errorf("%q gives %s, want %s", content, got, want)
		}
	}
}

func TestHCLConfigThatOtherStacksSet(t *testing.T) {
	g := evaluateHCL(t, `-- Pulumi.dev.yaml --
config: {}
-- Pulumi.prod.yaml --
config: {team: a, size: b, zone: c}
-- terraform.tfvars --
zone = "a"
-- main.tf --
variable "size" { default = "small" }
variable "team" {}
variable "zone" {}
variable "build" {}
`, nil)
	got := map[string]string{}
	for _, fact := range g.Facts {
		unset := fact.Data.(*model.UnsetConfig)
		got[unset.Key] = fmt.Sprint(unset.SetIn, fact.Location)
	}
	if diff := cmp.Diff(map[string]string{"shop:team": "[prod] main.tf:2:1", "shop:build": "[] main.tf:4:1"}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
