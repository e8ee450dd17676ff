package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

const ourLabel = "iac-advisor check"

// rootModule has two resources more than the product of its arguments. One range could not count so high.
const rootModule = `provider "aws" {
  region = "eu-west-1"
}

variable "environment" {
  type    = string
  default = "prod"
}

resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/8"
}

resource "aws_s3_bucket" "logs" {
  bucket_prefix = "logs-${var.environment}-"
}

resource "aws_security_group" "service" {
  for_each    = { for pair in setproduct(range(%d), range(%d)) : join("-", pair) => pair }
  name_prefix = "${var.environment}-${each.key}-"
  vpc_id      = aws_vpc.main.id
  tags        = { Service = each.key, Logs = aws_s3_bucket.logs.id }
}
`

const conftestPolicy = `package main

deny contains message if {
	some name, blocks in input.resource.aws_security_group
	some block in blocks
	block.name
	message := sprintf("%s has a fixed name", [name])
}
`

// root returns a root module with tens of security groups, and its number of resources.
func root(tens int) (text string, resources int) {
	return fmt.Sprintf(rootModule, tens, 10), tens*10 + 2
}

// write lays out files in a new folder of the scratch folder.
func (b *bench) write(name string, files map[string]string) (string, error) {
	dir := filepath.Join(b.scratch, name)
	for file, text := range files {
		target := filepath.Join(dir, filepath.FromSlash(file))
		if err := os.MkdirAll(filepath.Dir(target), 0o750); err != nil {
			return "", err
		}
		if err := os.WriteFile(target, []byte(text), 0o600); err != nil {
			return "", err
		}
	}
	return dir, nil
}

func (b *bench) linters(ctx context.Context) error {
	if len(b.checkouts) == 0 {
		return errors.New("name a repository with --checkout")
	}
	for _, dir := range b.checkouts {
		tflint := job{label: "tflint --recursive", dir: dir, args: []string{"tflint", "--recursive"}, findings: 2}
		trivy := job{label: "trivy config", dir: dir, args: []string{
			"trivy", "config", "--quiet", "--skip-check-update", "--skip-version-check", "--disable-telemetry",
			"--cache-dir", filepath.Join(b.scratch, "trivy"), ".",
		}}
		if err := b.compare(ctx, filepath.Base(dir), ours(b.binary, ourLabel, dir, 1), tflint, trivy); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) small(ctx context.Context) error {
	text, resources := root(1)
	dir, err := b.write("small", map[string]string{"main.tf": text, "policy/main.rego": conftestPolicy})
	if err != nil {
		return err
	}
	conftest := job{label: "conftest test, with one rule", dir: dir, args: []string{"conftest", "test", "main.tf"}}
	return b.compare(ctx, fmt.Sprintf("One project of %d resources", resources), conftest, ours(b.binary, ourLabel, dir, resources))
}
