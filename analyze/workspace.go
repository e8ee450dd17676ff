package analyze

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/config"
	"github.com/iac-advisor/iac-advisor/internal/git"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

// A workspace is the repository that the user's paths are in, and the copies made of its history.
type workspace struct {
	tree *source.Tree
	// repository is nil outside git.
	repository *git.Repository
	given      []string
	// paths are the given paths, from the root.
	paths []string
	// checkout is nil outside git, and if git cannot list the files.
	checkout *git.Checkout
	exports  map[string]*source.Tree
	// earlyListing waits for what git says of the base, which it is asked while the working tree is walked.
	// It is nil once it is used.
	earlyListing func() (*baseListing, error)
	// baseCopy is nil until a base is asked for.
	baseCopy *baseCopy
	scratch  string
}

func openWorkspace(ctx context.Context, options Options) (*workspace, error) {
	// A list of affected projects also has those that the change removes.
	w, err := locate(options.Paths, options.Affected)
	if err != nil {
		return nil, err
	}
	if options.Base != "" && w.repository != nil {
		w.earlyListing = inBackground(func() (*baseListing, error) { return listBase(ctx, w.repository, options.Base) })
	}
	w.checkout = w.list(ctx)
	w.tree, err = w.openTree(w.checkout)
	if err == nil && w.checkout != nil {
		w.tree.LeftOut = w.checkout.LeftOut()
	}
	return w, err
}

// locate finds the repository. Its tree can be read, but lists no files yet.
func locate(given []string, mayBeGone bool) (*workspace, error) {
	if len(given) == 0 {
		given = []string{"."}
	}
	w := &workspace{given: given, exports: map[string]*source.Tree{}}
	absolute := make([]string, len(given))
	for i, name := range given {
		var err error
		absolute[i], err = resolve(name)
		if err != nil && mayBeGone {
			absolute[i], err = resolveGone(name)
		}
		if err != nil {
			return nil, err
		}
	}
	var root string
	if repository, ok := git.Find(absolute[0]); ok {
		w.repository, root = &repository, repository.Root
	} else {
		root = rootWithoutGit(absolute)
	}
	for i, abs := range absolute {
		name, inside := (&source.Tree{Root: root}).Rel(abs)
		if !inside {
			return nil, fmt.Errorf("%s and %s are not in one repository; check each in a run of its own", given[0], given[i])
		}
		w.paths = append(w.paths, name)
	}
	var err error
	w.tree, err = source.OpenListed(root, nil)
	return w, err
}

func resolve(name string) (string, error) {
	abs, err := filepath.Abs(name)
	if err == nil {
		abs, err = filepath.EvalSymlinks(abs)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("%s: no such file or folder", name)
	}
	return abs, err
}

// resolveGone resolves as much of a path as exists.
func resolveGone(name string) (string, error) {
	abs, err := resolve(name)
	if err == nil || filepath.Dir(name) == name {
		return abs, err
	}
	abs, err = resolveGone(filepath.Dir(name))
	return filepath.Join(abs, filepath.Base(name)), err
}

// rootWithoutGit is the folder with the configuration, else the working directory if it holds the
// paths, else the paths' own common folder.
func rootWithoutGit(paths []string) string {
	holdsAll := func(dir string) bool {
		return !slices.ContainsFunc(paths, func(abs string) bool {
			_, inside := (&source.Tree{Root: dir}).Rel(abs)
			return !inside
		})
	}
	common := paths[0]
	if info, err := os.Stat(common); err == nil && !info.IsDir() {
		common = filepath.Dir(common)
	}
	for !holdsAll(common) && common != filepath.Dir(common) {
		common = filepath.Dir(common)
	}
	for dir := common; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, config.FileName)); err == nil {
			return dir
		}
	}
	// From the top of the disk or the home folder, the walk would take in everything else there.
	home, _ := os.UserHomeDir()
	if cwd, err := resolve("."); err == nil && holdsAll(cwd) && cwd != home && cwd != filepath.Dir(cwd) {
		return cwd
	}
	return common
}

// list returns nil when git cannot say what is ignored.
func (w *workspace) list(ctx context.Context) *git.Checkout {
	if w.repository == nil {
		return nil
	}
	checkout, _ := w.repository.Checkout(ctx)
	return checkout
}

// openTree walks everything if checkout is nil. A path that the user names is walked even if git ignores it.
func (w *workspace) openTree(checkout *git.Checkout) (*source.Tree, error) {
	if checkout == nil {
		return source.Open(w.tree.Root)
	}
	unlisted := filter(w.paths, func(asked string) bool {
		return !slices.ContainsFunc(checkout.Files, func(name string) bool { return source.Within(name, asked) })
	})
	return source.OpenListed(w.tree.Root, slices.Concat(checkout.Files, unlisted))
}

// isAsked reports whether a file or a folder lies under one of the user's paths.
func (w *workspace) isAsked(name string) bool {
	return slices.ContainsFunc(w.paths, func(asked string) bool { return source.Within(name, asked) })
}

func (w *workspace) describePaths() string { return strings.Join(w.given, ", ") }

// configDir is where the search for the configuration starts.
func (w *workspace) configDir() string {
	inside := make([]string, len(w.paths))
	for i, name := range w.paths {
		inside[i] = name
		if !w.tree.Has(name) {
			inside[i] = path.Join(name, config.FileName)
		}
	}
	return source.CommonDir(inside)
}

// export returns a copy of a commit, outside the repository.
func (w *workspace) export(ctx context.Context, commit string) (*source.Tree, error) {
	if tree := w.exports[commit]; tree != nil {
		return tree, nil
	}
	entries, err := w.repository.Entries(ctx, commit)
	if err != nil {
		return nil, err
	}
	tree, err := w.copyCommit(ctx, commit, "whole", entries)
	w.exports[commit] = tree
	return tree, err
}

func (w *workspace) copyCommit(ctx context.Context, commit, purpose string, entries []git.Entry) (*source.Tree, error) {
	if w.scratch == "" {
		var err error
		w.scratch, err = os.MkdirTemp("", "iac-advisor-")
		if err != nil {
			return nil, err
		}
	}
	// The copy keeps the repository's folder name, which programs can see and put in their resources.
	dir := filepath.Join(w.scratch, purpose+"-"+commit[:12], filepath.Base(w.tree.Root))
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	missing, err := w.repository.Export(ctx, entries, dir)
	if err != nil {
		return nil, fmt.Errorf("reading commit %.12s: %w", commit, err)
	}
	// Without a large data file a project only gets a gap. Without its source it would seem smaller than it was.
	if index := slices.IndexFunc(missing, isSource); index >= 0 {
		return nil, fmt.Errorf("this clone lacks %s as of %.12s; run: git fetch --refetch --no-filter origin", missing[index], commit)
	}
	tree, err := source.Open(dir)
	if err != nil {
		return nil, err
	}
	tree.Installed = w.tree
	return tree, nil
}

func (w *workspace) needGit(flag string) error {
	if w.repository == nil {
		return fmt.Errorf("%s needs a git repository, and %s is in none", flag, w.given[0])
	}
	return nil
}

func (w *workspace) close() {
	if w.scratch != "" {
		_ = os.RemoveAll(w.scratch)
	}
}

func isSource(name string) bool {
	return slices.ContainsFunc([]string{".tf", ".tofu", ".tfvars", ".yaml", ".yml"}, func(suffix string) bool {
		return strings.HasSuffix(strings.TrimSuffix(name, ".json"), suffix)
	})
}
