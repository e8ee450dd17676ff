terraform {
  required_version = ">= 1.10"

  required_providers {
    aws    = { source = "hashicorp/aws", version = "~> 6.0" }
    random = { source = "hashicorp/random", version = "~> 3.7" }
  }

  backend "s3" {
    bucket = "acme-state"
    key    = "databases.tfstate"
    region = "eu-west-1"
  }
}

provider "aws" {
  region = "eu-west-1"
}

data "terraform_remote_state" "network" {
  backend   = "s3"
  workspace = "prod"
  config = {
    bucket = "acme-state"
    key    = "network.tfstate"
    region = "eu-west-1"
  }
}

locals {
  # A team asks for a database by adding a line here, and waits for the platform team to apply it.
  teams = {
    billing  = { size = "db.m7g.large", readers = ["finance", "support"] }
    catalog  = { size = "db.t4g.medium", readers = [] }
    delivery = { size = "db.t4g.medium", readers = ["support"] }
    loyalty  = { size = "db.t4g.small", readers = [] }
    returns  = { size = "db.t4g.small", readers = [] }
    stock    = { size = "db.t4g.medium", readers = [] }
  }

  grants = merge([
    for team, settings in local.teams : {
      for reader in settings.readers : "${team}-${reader}" => { team = team, reader = reader }
    }
  ]...)
}

module "database" {
  source   = "../modules/database"
  for_each = local.teams

  team           = each.key
  instance_class = each.value.size
  subnet_group   = data.terraform_remote_state.network.outputs.database_subnet_group
  security_group = data.terraform_remote_state.network.outputs.database_security_group
}

resource "aws_iam_role_policy" "reader" {
  for_each = local.grants

  name = "read-${each.value.team}-database"
  role = each.value.reader
  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Effect   = "Allow"
      Action   = "secretsmanager:GetSecretValue"
      Resource = module.database[each.value.team].secret_arn
    }]
  })
}
