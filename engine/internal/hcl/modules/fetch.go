package modules

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"sync"
	"time"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

const fetchTimeout = 5 * time.Minute

// A Fetcher downloads modules into a cache. It is safe for concurrent use.
type Fetcher struct {
	// Cache is a folder outside the repository. Empty is one under the user's cache folder.
	Cache  string
	Client *http.Client

	packages sync.Map
}

type fetched struct {
	loader *config.Loader
	// subdir is the folder of the download that a registry names as the package.
	subdir string
}

// fetch returns the package that holds a module, and the module's folder in it.
func (f *Fetcher) fetch(ctx context.Context, wanted address, constraint string) (*config.Loader, string, error) {
	subdir := wanted.subdir
	wanted.subdir = "."
	load, _ := f.packages.LoadOrStore(fmt.Sprint(wanted, constraint), sync.OnceValues(func() (fetched, error) {
		ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
		defer cancel()
		return f.download(ctx, wanted, constraint)
	}))
	pkg, err := load.(func() (fetched, error))()
	if err != nil {
		return nil, "", fmt.Errorf("downloading it failed: %w", err)
	}
	return pkg.loader, path.Join(pkg.subdir, subdir), nil
}

func (f *Fetcher) download(ctx context.Context, wanted address, constraint string) (_ fetched, err error) {
	var dir string
	switch {
	case wanted.registry:
		dir, wanted, err = f.fromRegistry(ctx, wanted, constraint)
	case wanted.git != "":
		dir, err = f.fromGit(ctx, wanted)
	default:
		err = errors.New("only registry and git sources can be downloaded")
	}
	if err != nil {
		return fetched{}, err
	}
	tree, err := source.OpenListed(dir, nil)
	if err != nil {
		return fetched{}, errors.New("the cache cannot be read")
	}
	return fetched{config.NewForeignLoader(tree), wanted.subdir}, nil
}

var errCache = errors.New("the cache folder cannot be written")

// cached returns the folder for content that never changes. fill writes it the first time, to a
// folder that is renamed once it is whole, so that runs side by side never see half of it.
func (f *Fetcher) cached(identity string, fill func(dir string) error) (string, error) {
	cache := f.Cache
	if cache == "" {
		user, err := os.UserCacheDir()
		if err != nil {
			return "", errCache
		}
		cache = filepath.Join(user, "iac-advisor", "modules")
	}
	digest := sha256.Sum256([]byte(identity))
	dir := filepath.Join(cache, hex.EncodeToString(digest[:16]))
	if _, err := os.Stat(dir); err == nil {
		return dir, nil
	}
	if err := os.MkdirAll(cache, 0o700); err != nil {
		return "", errCache
	}
	partial, err := os.MkdirTemp(cache, "partial-")
	if err != nil {
		return "", errCache
	}
	defer func() { _ = os.RemoveAll(partial) }()
	if err := fill(partial); err != nil {
		return "", err
	}
	if os.Rename(partial, dir) != nil {
		if _, err := os.Stat(dir); err != nil {
			return "", errCache
		}
	}
	return dir, nil
}
