package modules

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"sync"

	"github.com/hashicorp/go-version"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

// InstallDir is where init puts modules, from the root module's folder.
const InstallDir = ".terraform/modules"

// A Resolver finds modules for the projects of one tree. It is safe for concurrent use.
type Resolver struct {
	installed *config.Loader
	// fetcher is nil unless downloads were asked for.
	fetcher   *Fetcher
	manifests sync.Map
}

// NewResolver returns a resolver. fetcher may be nil.
func NewResolver(tree *source.Tree, fetcher *Fetcher) *Resolver {
	return &Resolver{installed: config.NewForeignLoader(tree.Installed), fetcher: fetcher}
}

// A Call asks for a module.
type Call struct {
	// Root is the root module's folder, and Key the names of the calls from there, joined by dots.
	Root, Key       string
	Source, Version string
	From            Found
	// Own reads the user's own modules.
	Own *config.Loader
}

// Found is a module and the place that it has for the configuration.
type Found struct {
	Module *config.Module
	// Path is path.module.
	Path string
	// Mount is where a downloaded package would be if init had installed it.
	Mount string
}

// errNotInstalled is the error for a remote module that init has not installed.
var errNotInstalled = errors.New("it is not installed")

// Resolve returns a call's module. Its errors complete the sentence "the module was not read:".
func (r *Resolver) Resolve(ctx context.Context, call Call) (Found, error) {
	if IsLocal(call.Source) {
		loader := call.Own
		if call.From.Module.Foreign() {
			loader = call.From.Module.Loader
		}
		return open(loader, LocalDir(call.From.Module.Dir, call.Source), Found{Path: LocalDir(call.From.Path, call.Source)})
	}
	wanted := parseAddress(call.Source)
	dir, err := r.installedDir(call, wanted)
	if err == nil {
		return open(r.installed, path.Join(call.Root, dir), Found{Path: dir})
	}
	if r.fetcher == nil {
		return Found{}, err
	}
	loader, subdir, err := r.fetcher.fetch(ctx, wanted, call.Version)
	if err != nil {
		return Found{}, err
	}
	mount := path.Join(InstallDir, call.Key)
	return open(loader, subdir, Found{Path: path.Join(mount, subdir), Mount: mount})
}

func open(loader *config.Loader, dir string, found Found) (Found, error) {
	resolved, err := loader.Tree.Resolve(dir)
	if errors.Is(err, source.ErrOutside) {
		return Found{}, err
	}
	if err != nil {
		return Found{}, missingFolder{err}
	}
	found.Module = loader.Module(resolved)
	return found, nil
}

type missingFolder struct{ cause error }

func (missingFolder) Error() string   { return "its folder does not exist" }
func (m missingFolder) Unwrap() error { return m.cause }

type manifestEntry struct{ Key, Source, Version, Dir string }

func (r *Resolver) installedDir(call Call, wanted address) (string, error) {
	entry, listed := r.manifest(call.Root)[call.Key]
	switch {
	case !listed:
		return "", errNotInstalled
	case parseAddress(entry.Source) != wanted:
		return "", fmt.Errorf("%w from this source", errNotInstalled)
	case wanted.registry && !fits(entry.Version, call.Version):
		return "", fmt.Errorf("%w in this version, only in %s", errNotInstalled, entry.Version)
	}
	return LocalDir(".", entry.Dir), nil
}

func (r *Resolver) manifest(root string) map[string]manifestEntry {
	if cached, found := r.manifests.Load(root); found {
		return cached.(map[string]manifestEntry)
	}
	var manifest struct{ Modules []manifestEntry }
	if content, err := r.installed.Tree.Read(path.Join(root, InstallDir, "modules.json")); err == nil {
		// A damaged manifest lists nothing, and init is the remedy either way.
		_ = json.Unmarshal(content, &manifest)
	}
	entries := make(map[string]manifestEntry, len(manifest.Modules))
	for _, entry := range manifest.Modules {
		entries[entry.Key] = entry
	}
	r.manifests.Store(root, entries)
	return entries
}

func fits(release, constraint string) bool {
	parsed, err := version.NewVersion(release)
	if err != nil || constraint == "" {
		return err == nil && parsed.Prerelease() == ""
	}
	constraints, err := version.NewConstraint(constraint)
	return err == nil && constraints.Check(parsed)
}
