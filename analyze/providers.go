package analyze

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"sync"
	"time"

	"github.com/iac-advisor/iac-advisor/schemas/provider"
)

// providerTimeout is ample for the largest provider to start on a busy machine.
const providerTimeout = time.Minute

// openProviders opens the folder of --providers, if there is one.
func (c *checker) openProviders(ctx context.Context) error {
	options := c.options.Engine
	if options.ProvidersDir == "" || c.options.fetching {
		return nil
	}
	committed := sync.OnceValues(func() (func(string) bool, error) { return c.committed(ctx) })
	folder, err := provider.OpenFolder(ctx, options.ProvidersDir, provider.FolderOptions{
		Timeout: cmp.Or(options.Timeout, providerTimeout),
		Sandbox: options.Sandbox(c.tree.Root),
		Refuse: func(file string) error {
			if options.NoExec {
				return errors.New("--no-exec forbids running it")
			}
			isCommitted, err := committed()
			if err == nil && c.reachedThrough(file, isCommitted) {
				return errors.New("it is part of the repository")
			}
			return err
		},
	})
	if err != nil {
		return fmt.Errorf("--providers: %w", err)
	}
	c.providers = folder
	return nil
}

// committed returns a test for the files, links and submodules that came with the repository.
// Outside git that may be any of them.
func (w *workspace) committed(ctx context.Context) (func(name string) bool, error) {
	if w.repository == nil {
		return func(string) bool { return true }, nil
	}
	names, err := w.repository.Tracked(ctx)
	tracked := map[string]bool{}
	for _, name := range names {
		tracked[name] = true
	}
	return func(name string) bool { return tracked[name] }, err
}

// reachedThrough reports whether a file, a folder above it or what one of them links to is committed.
func (w *workspace) reachedThrough(file string, isCommitted func(name string) bool) bool {
	for at := file; at != filepath.Dir(at); at = filepath.Dir(at) {
		parent, parentErr := filepath.EvalSymlinks(filepath.Dir(at))
		target, targetErr := filepath.EvalSymlinks(at)
		if parentErr != nil || targetErr != nil {
			return true
		}
		for _, candidate := range []string{filepath.Join(parent, filepath.Base(at)), target} {
			name, inside := w.tree.Rel(candidate)
			for ; inside && name != "." && name != ""; name = path.Dir(name) {
				if isCommitted(name) {
					return true
				}
			}
		}
	}
	return false
}
