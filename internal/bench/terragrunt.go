package main

import (
	"context"
	"fmt"
	"path/filepath"
)

const estateRoot = `locals {
  region = "eu-west-1"
}

remote_state {
  backend  = "s3"
  generate = { path = "backend.tf", if_exists = "overwrite" }
  config   = { bucket = "state", key = "${path_relative_to_include()}/tofu.tfstate", region = local.region }
}

generate "provider" {
  path      = "provider.tf"
  if_exists = "overwrite"
  contents  = "provider \"aws\" { region = \"${local.region}\" }"
}
`

const estateUnit = `include "root" {
  path = find_in_parent_folders("root.hcl")
}

terraform {
  source = "../../modules/queue"
}

inputs = {
  name = basename(get_terragrunt_dir())
}
`

// terragrunt has no unit depend on another, since rendering that would run OpenTofu for the outputs.
func (b *bench) terragrunt(ctx context.Context) error {
	count := b.size(50)
	files := map[string]string{"root.hcl": estateRoot, "modules/queue/main.tf": queueModule}
	renderer := job{label: "terragrunt render, on each unit in turn", args: []string{"terragrunt", "render", "--format", "json"}}
	for i := range count {
		unit := fmt.Sprintf("live/unit-%d", i)
		files[unit+"/terragrunt.hcl"] = estateUnit
		renderer.each = append(renderer.each, filepath.FromSlash(unit))
	}
	dir, err := b.write("terragrunt", files)
	if err != nil {
		return err
	}
	renderer.dir = dir
	return b.compare(ctx, fmt.Sprintf("A Terragrunt estate of %d units", count), ours(b.binary, ourLabel, dir, 2*count), renderer)
}
