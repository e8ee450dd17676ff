package main

import (
	"context"
	"fmt"
	"os/exec"
	"strings"
)

// rootSettings give a root, by its number, what most real ones have. --affected has to parse those blocks.
const rootSettings = `terraform {
  required_providers {
    aws = { source = "hashicorp/aws", version = "~> 6.0" }
  }
  backend "s3" {
    bucket       = "states"
    key          = "root-%[1]d.tfstate"
    region       = "eu-west-1"
    use_lockfile = true
  }
}

module "jobs" {
  source = "../modules/queue"
  name   = "jobs-%[1]d"
}
`

// affected compares a full run with one on the affected projects, for a change of one line.
func (b *bench) affected(ctx context.Context) error {
	count := b.size(1000)
	files, resources := roots(count, 2)
	title := fmt.Sprintf("One changed line among %d roots", count)
	if err := b.compareAffected(ctx, title, files, resources, resources/count); err != nil {
		return err
	}
	files["modules/queue/main.tf"] = queueModule
	for i := range count {
		files[fmt.Sprintf("root-%d/settings.tf", i)] = fmt.Sprintf(rootSettings, i)
	}
	return b.compareAffected(ctx, title+" with a backend and a module call", files, resources, resources/count)
}

func (b *bench) compareAffected(ctx context.Context, title string, files map[string]string, resources, inOne int) error {
	if err := b.commit(ctx, title, files); err != nil {
		return err
	}
	const changed = "root-0/main.tf"
	dir, err := b.write(title, map[string]string{changed: strings.Replace(files[changed], "10.0.0.0/8", "10.0.0.0/16", 1)})
	if err != nil {
		return err
	}
	full, narrow := ours(b.binary, "--base", dir, resources), ours(b.binary, "--base --affected", dir, inOne)
	full.args = append(full.args, "--base", "HEAD")
	narrow.args = append(narrow.args, "--base", "HEAD", "--affected")
	return b.compare(ctx, title, narrow, full)
}

// commit makes a folder of the scratch folder a repository, with some files as its first commit.
func (b *bench) commit(ctx context.Context, name string, files map[string]string) error {
	dir, err := b.write(name, files)
	if err != nil {
		return err
	}
	for _, args := range [][]string{{"init"}, {"add", "-A"}, {"-c", "user.name=bench", "-c", "user.email=bench@example.org", "commit", "-m", "base"}} {
		if out, err := exec.CommandContext(ctx, "git", append([]string{"-C", dir}, args...)...).CombinedOutput(); err != nil {
			return fmt.Errorf("git %s: %w\n%s", args[0], err, out)
		}
	}
	return nil
}
