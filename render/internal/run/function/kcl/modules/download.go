package modules

import (
	"context"
	"crypto/sha256"
	"errors"
	"io"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/download"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

const (
	maxDownload = 128 << 20
	maxUnpacked = 512 << 20
	// publicRegistry is KCL's own, which a dependency with only a version comes from.
	publicRegistry = "ghcr.io/kcl-lang/"
)

// Fetch downloads a source and all that it depends on. The session is told of each outcome.
func Fetch(ctx context.Context, session *download.Session, repository *source.Tree, s Source) {
	resolver := &Resolver{repository: repository}
	resolver.get = func(a address) (string, error) {
		session := session
		if a.scheme == fromOCI && strings.HasPrefix(a.location, publicRegistry) {
			session = session.Unlimited()
		}
		return download.Once(ctx, session, "kcl\n"+a.identity(), "KCL module "+a.String(), func(ctx context.Context, item *download.Item) (string, error) {
			return downloader{session, item}.download(ctx, a)
		})
	}
	// What else is wrong with the source is for a check to say.
	_, _ = resolver.Resolve(s)
}

type downloader struct {
	session *download.Session
	item    *download.Item
}

// download returns the folder of what an address leads to now, and records it for later runs.
func (d downloader) download(ctx context.Context, a address) (string, error) {
	fetch := map[scheme]func(context.Context, address) (string, error){fromOCI: d.oci, fromGit: d.git, fromHTTP: d.http}[a.scheme]
	key, err := fetch(ctx, a)
	if err == nil {
		err = cache.Record(a.identity(), key)
	}
	if err != nil {
		return "", err
	}
	return cached(a)
}

// store fills the folder for some content, and returns its key.
func (d downloader) store(content string, fill func(dir string) error) (key string, err error) {
	key = download.Key(content)
	defer d.session.Lock(key)()
	d.item.Cached, err = cache.Fill(key, fill)
	return key, err
}

func (d downloader) oci(ctx context.Context, a address) (string, error) {
	reference, err := d.reference(ctx, a)
	if err != nil {
		return "", err
	}
	image, err := d.session.Image(ctx, reference)
	if err != nil {
		return "", err
	}
	manifest, err := image.Manifest()
	if err != nil || len(manifest.Layers) != 1 {
		return "", errors.New("it is no KCL module, which has one layer")
	}
	layer := manifest.Layers[0].Digest
	return d.store(layer.String(), func(dir string) error { return download.UnpackLayer(image, layer, dir, maxDownload, maxUnpacked) })
}

// reference takes the highest version where an address has no tag, as KCL does.
func (d downloader) reference(ctx context.Context, a address) (string, error) {
	if strings.Contains(a.ref, ":") {
		return a.location + "@" + a.ref, nil
	}
	if a.ref != "" {
		return a.location + ":" + a.ref, nil
	}
	tags, err := d.session.Tags(ctx, a.location)
	if err != nil {
		return "", err
	}
	newest, err := download.Newest(tags, "")
	return a.location + ":" + newest, err
}

func (d downloader) git(ctx context.Context, a address) (string, error) {
	identity, fill, err := d.session.Git(ctx, a.location, a.ref)
	if err != nil {
		return "", err
	}
	return d.store(identity, fill)
}

// http takes one file of KCL, or an archive.
func (d downloader) http(ctx context.Context, a address) (string, error) {
	endpoint, err := url.Parse(a.location)
	if err != nil {
		return "", errors.New("its URL is not valid")
	}
	response, err := d.session.Get(ctx, endpoint, "")
	if err != nil {
		return "", err
	}
	defer func() { _ = response.Body.Close() }()
	file, err := download.Save(response.Body, maxDownload)
	if err != nil {
		return "", err
	}
	defer file.Close()
	digest, err := file.Sum(sha256.New())
	if err != nil {
		return "", err
	}
	return d.store(digest, func(dir string) error {
		if path.Ext(endpoint.Path) != ".k" {
			return file.Unpack(dir, maxUnpacked)
		}
		text, err := io.ReadAll(file.Content())
		return errors.Join(err, os.WriteFile(filepath.Join(dir, "main.k"), text, 0o644))
	})
}
