package modules

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"github.com/hashicorp/go-version"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/internal/download"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

// InstallDir is where init puts modules, from the root module's folder.
const InstallDir = ".terraform/modules"

// A Resolver finds modules for the projects of one tree. It is safe for concurrent use.
type Resolver struct {
	// OnProvider, unless it is nil, is told of each provider that an evaluated project needs.
	OnProvider func(project, source, constraints string)

	installed *config.Loader
	// session is nil unless downloads were asked for.
	session *download.Session
	// fetchAll says that what init installed is downloaded too.
	fetchAll bool
	// manifests are by root module, and packages by their key in the cache.
	manifests, packages *sync.Map
}

// NewResolver returns a resolver. With a session, which may be nil, it downloads what is not installed.
func NewResolver(tree *source.Tree, session *download.Session) *Resolver {
	return &Resolver{installed: config.NewForeignLoader(tree.Installed), session: session, manifests: &sync.Map{}, packages: &sync.Map{}}
}

// ForPulumi returns a resolver that reads modules as Pulumi HCL.
func (r *Resolver) ForPulumi() *Resolver {
	return &Resolver{installed: r.installed.ForPulumi(), session: r.session, manifests: r.manifests, packages: &sync.Map{}}
}

// Fetching returns a resolver that brings every module that it is asked for into the cache.
func (r *Resolver) Fetching(session *download.Session) *Resolver {
	fetching := *r
	fetching.session, fetching.fetchAll = session, true
	return &fetching
}

// A Call asks for a module.
type Call struct {
	// Root is the root module's folder, and Key the names of the calls from there, joined by dots.
	Root, Key       string
	Source, Version string
	From            Found
	// Own reads the user's own modules.
	Own *config.Loader
	// Owner, unless it is nil, is the root's call that downloads the folder that Source names under InstallDir.
	Owner *config.Block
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
	if call.Owner != nil {
		return r.resolveInPackage(ctx, call)
	}
	if IsLocal(call.Source) {
		loader := call.Own
		if call.From.Module.Foreign() {
			loader = call.From.Module.Loader
		}
		return open(loader, LocalDir(call.From.Module.Dir, call.Source), Found{Path: LocalDir(call.From.Path, call.Source)})
	}
	wanted := parseAddress(call.Source)
	dir, err := r.installedDir(call, wanted)
	if err == nil && (!r.fetchAll || !Downloadable(call.Source)) {
		return open(r.installed, path.Join(call.Root, dir), Found{Path: dir})
	}
	if r.session == nil {
		found, cached := recall(wanted.identity(call.Version))
		if !cached {
			return Found{}, err
		}
		return r.openCached(found, wanted, call)
	}
	r.fetchSiblings(ctx, call)
	found, err := fetch(ctx, r.session, call.Source, call.Version)
	if err != nil {
		return Found{}, fmt.Errorf("downloading it failed: %w", err)
	}
	return r.openCached(found, wanted, call)
}

// resolveInPackage serves the roots that download a repository of modules once, and call its folders by their paths.
func (r *Resolver) resolveInPackage(ctx context.Context, call Call) (Found, error) {
	owner, err := r.Resolve(ctx, Call{
		Root: call.Root, Key: call.Owner.Labels[0],
		Source: config.Constant(call.Owner.Expr("source")), Version: config.Constant(call.Owner.Expr("version")),
	})
	if err != nil {
		return Found{}, err
	}
	wanted := LocalDir(call.From.Path, call.Source)
	steps, err := filepath.Rel(owner.Path, wanted)
	if err != nil {
		return Found{}, err
	}
	return open(owner.Module.Loader, LocalDir(owner.Module.Dir, steps), Found{Path: wanted, Mount: owner.Mount})
}

// fetchSiblings downloads the other modules of a caller side by side, since an evaluation asks for one at a time.
func (r *Resolver) fetchSiblings(ctx context.Context, call Call) {
	caller := call.From.Module
	if caller == nil {
		return
	}
	prefix := call.Key[:strings.LastIndex(call.Key, ".")+1]
	config.Derived(caller, r.session, func() struct{} {
		var all sync.WaitGroup
		for _, name := range caller.Calls.Names {
			block := caller.Calls.Get(name)
			sibling := Call{Root: call.Root, Key: prefix + name, Source: config.Constant(block.Expr("source")), Version: config.Constant(block.Expr("version"))}
			if IsLocal(sibling.Source) || !Downloadable(sibling.Source) || sibling.Version == "" && block.Expr("version") != nil {
				continue
			}
			if _, err := r.installedDir(sibling, parseAddress(sibling.Source)); err != nil || r.fetchAll {
				// The session keeps the result for the call itself.
				all.Go(func() { _, _ = fetch(ctx, r.session, sibling.Source, sibling.Version) })
			}
		}
		all.Wait()
		return struct{}{}
	})
}

func (r *Resolver) openCached(found resolution, wanted address, call Call) (Found, error) {
	dir, _ := cache.Folder(found.Key)
	load, _ := r.packages.LoadOrStore(found.Key, sync.OnceValues(func() (*config.Loader, error) {
		tree, err := source.OpenListed(dir, nil)
		if r.installed.Pulumi() {
			return config.NewForeignLoader(tree).ForPulumi(), err
		}
		return config.NewForeignLoader(tree), err
	}))
	loader, err := load.(func() (*config.Loader, error))()
	if err != nil {
		return Found{}, errors.New("the cache cannot be read")
	}
	subdir, err := expand(dir, path.Join(found.Subdir, wanted.subdir))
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
	case parseAddress(entry.Source).asInstalled() != wanted.asInstalled():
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
