package provider

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/go-version"

	"github.com/iac-advisor/iac-advisor/internal/process"
)

const (
	platform     = runtime.GOOS + "_" + runtime.GOARCH
	binaryPrefix = "terraform-provider-"
)

// FolderOptions say how the providers of a folder may be run.
type FolderOptions struct {
	// Timeout bounds a provider's start and each of its answers.
	Timeout time.Duration
	// Sandbox is nil for none.
	Sandbox *process.Sandbox
	// Refuse says why a file must not be run, or returns nil.
	Refuse func(file string) error
}

// A Folder is a plugin cache or mirror, whose providers are started when they are first needed. It
// is safe for concurrent use.
type Folder struct {
	dir     string
	options FolderOptions
	// lifetime ends the providers, which serve calls from many projects.
	lifetime context.Context

	mutex     sync.Mutex
	installed map[string]*installed
}

// OpenFolder takes a folder in the layout of `tofu init -plugin-dir`. The caller closes it.
func OpenFolder(ctx context.Context, dir string, options FolderOptions) (*Folder, error) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		_, err = os.ReadDir(dir)
	}
	if err != nil {
		return nil, err
	}
	return &Folder{dir: dir, options: options, lifetime: ctx, installed: map[string]*installed{}}, nil
}

// Close stops the providers. The folder may be nil.
func (f *Folder) Close() {
	if f == nil {
		return
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	for _, i := range f.installed {
		i.close()
	}
}

// find returns the locked version, or else the newest that the constraints allow, or nil.
func (f *Folder) find(source, name string, r Requirement) *installed {
	constraints, err := parseConstraints(r.Constraints)
	if r.Locked != "" {
		constraints, err = version.NewConstraint(r.Locked)
	}
	if err != nil {
		return nil
	}
	var newest *installed
	for _, dir := range sourceDirs(source) {
		for _, file := range packagesIn(os.DirFS(f.dir), dir, name) {
			v, err := version.NewVersion(versionOf(file, dir, name))
			// As for init, a prerelease is taken only where it is asked for.
			allowed := err == nil && constraints.Check(v) && (v.Prerelease() == "" || len(constraints) > 0)
			if allowed && (newest == nil || v.GreaterThan(newest.version)) {
				newest = &installed{folder: f, name: name, version: v, file: filepath.Join(f.dir, filepath.FromSlash(file))}
			}
		}
	}
	if newest == nil {
		return nil
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.installed[newest.file] == nil {
		f.installed[newest.file] = newest
	}
	return f.installed[newest.file]
}

// sourceDirs returns where a source may be. The two public registries have the same providers.
func sourceDirs(source string) []string {
	if strings.Count(source, "/") > 1 {
		return []string{source}
	}
	return []string{"registry.opentofu.org/" + source, "registry.terraform.io/" + source}
}

// packagesIn lists the binaries and the archives for this platform.
func packagesIn(files fs.FS, dir, name string) []string {
	unpacked, _ := fs.Glob(files, path.Join(dir, "*", platform, binaryPrefix+name+"*"))
	packed, _ := fs.Glob(files, path.Join(dir, binaryPrefix+name+"_*_"+platform+".zip"))
	return append(unpacked, packed...)
}

func versionOf(file, dir, name string) string {
	first, _, _ := strings.Cut(strings.TrimPrefix(file, dir+"/"), "/")
	return strings.TrimSuffix(strings.TrimPrefix(first, binaryPrefix+name+"_"), "_"+platform+".zip")
}

// unpack writes an archive into a folder, and returns the binary in it.
func unpack(archive, into string) (string, error) {
	reader, err := zip.OpenReader(archive)
	if err != nil {
		return "", fmt.Errorf("reading its archive: %w", err)
	}
	defer func() { _ = reader.Close() }()
	binaries, _ := fs.Glob(reader, binaryPrefix+"*")
	if len(binaries) == 0 {
		return "", errors.New("its archive holds no provider")
	}
	if err := os.CopyFS(into, reader); err != nil {
		return "", fmt.Errorf("unpacking its archive: %w", err)
	}
	binary := filepath.Join(into, binaries[0])
	return binary, os.Chmod(binary, 0o700)
}
