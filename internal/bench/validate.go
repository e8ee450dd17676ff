package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// validate compares a check of each checkout with tofu validate on those of its roots that can be
// initialized. That is done beforehand, in a copy.
func (b *bench) validate(ctx context.Context) error {
	if len(b.checkouts) == 0 || b.plugins == "" {
		return errors.New("name a repository with --checkout, and a mirror of its providers with --plugins")
	}
	mirror, err := b.mirror()
	if err != nil {
		return err
	}
	for i, dir := range b.checkouts {
		roots, err := b.rootsOf(ctx, dir)
		if err != nil {
			return err
		}
		tofu := job{dir: filepath.Join(b.scratch, fmt.Sprint("validate-", i)), args: []string{"tofu", "validate"}}
		if err := os.CopyFS(tofu.dir, os.DirFS(dir)); err != nil {
			return err
		}
		var failure error
		for _, root := range roots[:b.size(len(roots))] {
			initialize := job{label: root, dir: filepath.Join(tofu.dir, root), args: []string{"tofu", "init", "-backend=false", "-plugin-dir", mirror}}
			_, failure = initialize.run(ctx)
			if failure == nil {
				tofu.each = append(tofu.each, root)
			}
		}
		if len(tofu.each) == 0 {
			return fmt.Errorf("no root of %s could be initialized: %w", dir, failure)
		}
		tofu.label = fmt.Sprintf("tofu validate, on %d of %d roots in turn", len(tofu.each), len(roots))
		if err := b.compare(ctx, filepath.Base(dir), ours(b.binary, ourLabel, dir, 1), tofu); err != nil {
			return err
		}
	}
	return nil
}

// mirror returns a folder that has the providers under the name of OpenTofu's registry.
func (b *bench) mirror() (string, error) {
	plugins, err := filepath.Abs(b.plugins)
	if err != nil {
		return "", err
	}
	mirror := filepath.Join(b.scratch, "mirror")
	// Each is at REGISTRY/NAMESPACE/NAME/VERSION/PLATFORM. OpenTofu follows no link above that.
	packages, _ := fs.Glob(os.DirFS(plugins), "*/*/*/*/*")
	for _, name := range packages {
		_, inRegistry, _ := strings.Cut(name, "/")
		link := filepath.Join(mirror, "registry.opentofu.org", inRegistry)
		if err := os.MkdirAll(filepath.Dir(link), 0o750); err != nil {
			return "", err
		}
		if err := os.Symlink(filepath.Join(plugins, name), link); err != nil && !errors.Is(err, fs.ErrExist) {
			return "", err
		}
	}
	return mirror, nil
}

func (b *bench) rootsOf(ctx context.Context, dir string) ([]string, error) {
	var result checked
	check := ours(b.binary, ourLabel, dir, 1)
	check.verify = func(stdout []byte) error { return json.Unmarshal(stdout, &result) }
	if _, err := check.run(ctx); err != nil {
		return nil, err
	}
	if len(result.Projects) == 0 {
		return nil, fmt.Errorf("%s has no project", dir)
	}
	var roots []string
	for _, project := range result.Projects {
		roots = append(roots, filepath.FromSlash(project.Path))
	}
	return roots, nil
}
