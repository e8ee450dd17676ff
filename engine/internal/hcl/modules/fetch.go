package modules

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/download"
)

const cache download.Cache = "modules"

// A resolution is what a source stood for when it was last fetched. The cache stores it.
type resolution struct {
	// Key names the download's folder in the cache, and Subdir the package's folder in that.
	Key    string `json:"key"`
	Subdir string `json:"subdir"`
	// Version is the release that a registry's module resolved to.
	Version string `json:"version,omitempty"`

	cached bool
}

// identity is the same for all modules of one package.
func (a address) identity(constraint string) string {
	if !a.registry {
		constraint = ""
	}
	return strings.Join([]string{a.host, strings.ToLower(a.name), a.git, a.ref, a.other, strings.Join(strings.Fields(constraint), "")}, "\n")
}

func recall(identity string) (resolution, bool) {
	var found resolution
	if !cache.Recall(identity, &found) {
		return found, false
	}
	_, found.cached = cache.Folder(found.Key)
	return found, found.cached
}

// fetch downloads the package that holds a module, and records it for the runs that have no network.
func fetch(ctx context.Context, session *download.Session, source, constraint string) (resolution, error) {
	wanted := parseAddress(source)
	identity := wanted.identity(constraint)
	name := strings.TrimSpace("module " + Display(source) + " " + constraint)
	return download.Once(ctx, session, identity, name, func(ctx context.Context, item *download.Item) (resolution, error) {
		found, err := downloader{session: session}.download(ctx, wanted, constraint)
		if err != nil {
			return found, err
		}
		item.Cached = found.cached
		if found.Version != "" {
			item.Name = "module " + Display(source) + " " + found.Version
		}
		return found, cache.Record(identity, found)
	})
}

// maxHops bounds the servers that may each name another.
const maxHops = 10

// A downloader follows one source to its package.
type downloader struct {
	session *download.Session
	hops    int
}

var errUnsupported = errors.New("only registry, git, HTTP and OCI sources can be downloaded")

func (d downloader) download(ctx context.Context, wanted address, constraint string) (resolution, error) {
	switch {
	case wanted.registry:
		return d.fromRegistry(ctx, wanted, constraint)
	case wanted.git != "":
		return d.fromGit(ctx, wanted)
	case wanted.hasScheme("oci"):
		return d.fromOCI(ctx, wanted.other)
	case wanted.hasScheme("https", "http"):
		return d.fromHTTP(ctx, wanted.other)
	}
	return resolution{}, errUnsupported
}

// follow downloads the source that a server names.
func (d downloader) follow(ctx context.Context, location string) (resolution, error) {
	target := parseAddress(location)
	d.hops++
	if d.hops > maxHops || target.registry {
		return resolution{}, errors.New("the server names no valid download")
	}
	found, err := d.download(ctx, target, "")
	found.Subdir = path.Join(found.Subdir, target.subdir)
	return found, err
}

// store fills the folder for content that never changes.
func (d downloader) store(identity string, fill func(dir string) error) (resolution, error) {
	key := download.Key(identity)
	defer d.session.Lock(key)()
	cached, err := cache.Fill(key, fill)
	return resolution{Key: key, Subdir: ".", cached: cached}, err
}

func (d downloader) fromGit(ctx context.Context, wanted address) (resolution, error) {
	identity, fill, err := d.session.Git(ctx, wanted.git, wanted.ref)
	if err != nil {
		return resolution{}, err
	}
	return d.store(identity, fill)
}

// expand resolves a pattern such as "*", by which a source names an archive's one top folder.
func expand(dir, subdir string) (string, error) {
	if !strings.Contains(subdir, "*") {
		return subdir, nil
	}
	matches, _ := fs.Glob(os.DirFS(dir), subdir)
	if len(matches) != 1 {
		return "", fmt.Errorf("%s matches %d folders of the download, and must match one", subdir, len(matches))
	}
	return matches[0], nil
}
