package main

import (
	"context"
	"fmt"
	"os/exec"
	"strings"
)

// affected compares a full run with one on the affected projects, for a change of one line.
func (b *bench) affected(ctx context.Context) error {
	count := b.size(1000)
	files, resources := roots(count, 2)
	if err := b.commit(ctx, "affected", files); err != nil {
		return err
	}
	const changed = "root-0/main.tf"
	dir, err := b.write("affected", map[string]string{changed: strings.Replace(files[changed], "10.0.0.0/8", "10.0.0.0/16", 1)})
	if err != nil {
		return err
	}
	full, narrow := ours(b.binary, "--base", dir, resources), ours(b.binary, "--base --affected", dir, resources/count)
	full.args = append(full.args, "--base", "HEAD")
	narrow.args = append(narrow.args, "--base", "HEAD", "--affected")
	return b.compare(ctx, fmt.Sprintf("One changed line among %d roots", count), narrow, full)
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
