package helm

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"go.yaml.in/yaml/v3"
	"helm.sh/helm/v4/pkg/chart/loader/archive"

	"github.com/iac-advisor/iac-advisor/internal/download"
)

const (
	cache       download.Cache = "charts"
	archiveName                = "chart.tgz"
	chartLayer                 = "application/vnd.cncf.helm.chart.content.v1.tar+gzip"
	maxIndex                   = 256 << 20
)

// A Remote is a chart in a repository. Its version may be a constraint, or empty for the newest.
type Remote struct{ Repository, Name, Version string }

// A resolution is what the cache records for a Remote.
type resolution struct{ Version, Digest string }

func (r Remote) identity() string {
	return strings.Join([]string{strings.TrimSuffix(r.Repository, "/"), r.Name, r.Version}, " ")
}

func (r Remote) cached() ([]byte, bool) {
	var resolved resolution
	if !cache.Recall(r.identity(), &resolved) {
		return nil, false
	}
	dir, found := cache.Folder(resolved.Digest)
	if !found {
		return nil, false
	}
	content, err := os.ReadFile(filepath.Join(dir, archiveName))
	return content, err == nil
}

// Fetch puts the chart in the cache, and tells the session how that went.
func (r Remote) Fetch(ctx context.Context, session *download.Session) {
	name := strings.TrimSpace("chart " + r.Name + " " + r.Version)
	_, _ = download.Once(ctx, session, "chart "+r.identity(), name, func(ctx context.Context, item *download.Item) (resolution, error) {
		resolved, err := r.fetch(ctx, session, item)
		if err != nil {
			return resolved, err
		}
		item.Name = "chart " + r.Name + " " + resolved.Version
		return resolved, cache.Record(r.identity(), resolved)
	})
}

func (r Remote) fetch(ctx context.Context, session *download.Session, item *download.Item) (resolution, error) {
	repository, err := url.Parse(r.Repository)
	if err != nil || !slices.Contains([]string{"http", "https", "oci"}, repository.Scheme) {
		return resolution{}, errors.New("its repository is no http, https or oci URL; write the URL in place of an alias")
	}
	// The base must be seen to name the host, even if nothing is asked of it.
	refused := session.Admit(repository.Host)
	var earlier resolution
	if _, found := r.cached(); found && cache.Recall(r.identity(), &earlier) && earlier.Version == r.Version {
		item.Cached = true
		return earlier, nil
	}
	switch {
	case refused != nil:
		return resolution{}, refused
	case repository.Scheme == "oci":
		return r.pull(ctx, session, repository.Host+strings.TrimSuffix(repository.Path, "/")+"/"+r.Name, item)
	}
	return r.download(ctx, session.Unlimited(), repository, item)
}

// An entry is one version in a repository's index.
type entry struct {
	Version string   `yaml:"version"`
	Digest  string   `yaml:"digest"`
	URLs    []string `yaml:"urls"`
}

func (r Remote) download(ctx context.Context, session *download.Session, repository *url.URL, item *download.Item) (resolution, error) {
	entries, err := r.entries(ctx, session, repository)
	if err != nil {
		return resolution{}, err
	}
	versions := make([]string, len(entries))
	for i, offered := range entries {
		versions[i] = offered.Version
	}
	version, err := download.Newest(versions, r.Version)
	if err != nil {
		return resolution{}, err
	}
	chosen := entries[slices.Index(versions, version)]
	if len(chosen.URLs) == 0 {
		return resolution{}, errors.New("the repository's index has no URL for it")
	}
	address, err := repository.JoinPath("index.yaml").Parse(chosen.URLs[0])
	if err != nil {
		return resolution{}, errors.New("the repository's index has no valid URL for it")
	}
	return store(resolution{version, chosen.Digest}, item, func() (io.ReadCloser, error) {
		response, err := session.Get(ctx, address, "")
		if err != nil {
			return nil, err
		}
		return response.Body, nil
	})
}

func (r Remote) entries(ctx context.Context, session *download.Session, repository *url.URL) ([]entry, error) {
	// An index can take hundreds of megabytes to parse.
	defer session.Lock("index of " + repository.Host)()
	response, err := session.Get(ctx, repository.JoinPath("index.yaml"), "")
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	var index struct {
		Entries map[string][]entry `yaml:"entries"`
	}
	if yaml.NewDecoder(io.LimitReader(response.Body, maxIndex)).Decode(&index) != nil {
		return nil, fmt.Errorf("%s has no index of charts that can be read", repository.Host)
	}
	if len(index.Entries[r.Name]) == 0 {
		return nil, fmt.Errorf("%s has no chart of that name", repository.Host)
	}
	return index.Entries[r.Name], nil
}

// pull writes "_" for the "+" of a version, as Helm does, since a tag cannot hold it.
func (r Remote) pull(ctx context.Context, session *download.Session, repository string, item *download.Item) (resolution, error) {
	version := r.Version
	if _, err := semver.StrictNewVersion(version); err != nil {
		tags, err := session.Tags(ctx, repository)
		if err != nil {
			return resolution{}, err
		}
		for i, tag := range tags {
			tags[i] = strings.ReplaceAll(tag, "_", "+")
		}
		version, err = download.Newest(tags, r.Version)
		if err != nil {
			return resolution{}, err
		}
	}
	image, err := session.Image(ctx, repository+":"+strings.ReplaceAll(version, "+", "_"))
	if err != nil {
		return resolution{}, err
	}
	manifest, err := image.Manifest()
	if err != nil {
		return resolution{}, errors.New("its manifest cannot be read")
	}
	index := slices.IndexFunc(manifest.Layers, func(layer v1.Descriptor) bool { return layer.MediaType == chartLayer })
	if index < 0 {
		return resolution{}, errors.New("it is no Helm chart")
	}
	digest := manifest.Layers[index].Digest
	return store(resolution{version, digest.Hex}, item, func() (io.ReadCloser, error) {
		layer, err := image.LayerByDigest(digest)
		if err != nil {
			return nil, download.ErrLayer
		}
		content, err := layer.Compressed()
		if err != nil {
			return nil, download.ErrLayer
		}
		return content, nil
	})
}

// store keeps an archive under its digest, which must be the promised one if there is one.
func store(promised resolution, item *download.Item, open func() (io.ReadCloser, error)) (resolution, error) {
	promised.Digest = strings.TrimPrefix(promised.Digest, "sha256:")
	if _, found := cache.Folder(promised.Digest); found && len(promised.Digest) == 2*sha256.Size {
		item.Cached = true
		return promised, nil
	}
	body, err := open()
	if err != nil {
		return promised, err
	}
	defer func() { _ = body.Close() }()
	content, err := io.ReadAll(io.LimitReader(body, maxSize))
	if err != nil || len(content) == maxSize {
		return promised, fmt.Errorf("the download was cut off, damaged or larger than the limit of %d MiB", maxSize>>20)
	}
	digest := fmt.Sprintf("%x", sha256.Sum256(content))
	if promised.Digest != "" && digest != promised.Digest {
		return promised, errors.New("the download does not have the digest that its repository gives")
	}
	if _, err := archive.LoadArchiveFiles(bytes.NewReader(content)); err != nil {
		return promised, errors.New("the download is no archive of a chart")
	}
	_, err = cache.Fill(digest, func(dir string) error { return os.WriteFile(filepath.Join(dir, archiveName), content, 0o644) })
	return resolution{promised.Version, digest}, err
}
