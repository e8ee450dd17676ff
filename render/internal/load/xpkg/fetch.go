package xpkg

import (
	"archive/tar"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/Masterminds/semver/v3"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"

	"github.com/iac-advisor/iac-advisor/internal/download"
)

const (
	maxStream = 200 << 20
	// MaxPackages bounds the packages that one declaration brings.
	MaxPackages = 500
)

// Fetch puts a package and all that it depends on in the cache, and tells the session how each went.
func Fetch(ctx context.Context, session *download.Session, root Reference) {
	seen := map[Reference]bool{}
	for wave := []Reference{root}; len(wave) > 0; {
		if len(seen)+len(wave) > MaxPackages {
			session.Report(download.Item{Name: "package " + root.String(), Err: fmt.Errorf("it needs more than the limit of %d packages", MaxPackages)})
			return
		}
		needs := make([][]Reference, len(wave))
		var group sync.WaitGroup
		for i, r := range wave {
			group.Go(func() { needs[i] = r.fetch(ctx, session) })
		}
		group.Wait()
		wave = slices.DeleteFunc(slices.Concat(needs...), func(r Reference) bool {
			known := seen[r]
			seen[r] = true
			return known
		})
	}
}

// fetch returns the package's dependencies.
func (r Reference) fetch(ctx context.Context, session *download.Session) []Reference {
	name := "package " + r.String()
	needs, _ := download.Once(ctx, session, name, name, func(ctx context.Context, item *download.Item) ([]Reference, error) {
		resolved, err := r.pull(ctx, session, item)
		if err != nil {
			return nil, err
		}
		item.Name = "package " + r.Repository + " " + resolved.Version
		content := open(resolved.Digest)
		if content == nil {
			return nil, errors.New("its copy in the cache is damaged; delete the cache")
		}
		return content.DependsOn, cache.Record(r.String(), resolved)
	})
	return needs
}

func (r Reference) pull(ctx context.Context, session *download.Session, item *download.Item) (resolution, error) {
	host, _, _ := strings.Cut(r.Repository, "/")
	if host == crossplaneRegistry || host == upboundRegistry {
		session = session.Unlimited()
	}
	// The base must be seen to name the host, even if nothing is asked of it.
	refused := session.Admit(host)
	var resolved resolution
	if r.isFixed() && cache.Recall(r.String(), &resolved) && open(resolved.Digest) != nil {
		item.Cached = true
		return resolved, nil
	}
	if refused != nil {
		return resolved, refused
	}
	var err error
	resolved.Version, err = r.choose(ctx, session)
	if err != nil {
		return resolved, err
	}
	separator := ":"
	if r.isDigest() {
		separator = "@"
	}
	image, err := session.Image(ctx, r.Repository+separator+resolved.Version)
	if err != nil {
		return resolved, err
	}
	digest, err := image.Digest()
	if err != nil {
		return resolved, download.ErrLayer
	}
	resolved.Digest = digest.Hex
	defer session.Lock("package " + digest.Hex)()
	item.Cached, err = cache.Fill(digest.Hex, func(dir string) error { return extract(image, dir) })
	return resolved, err
}

func (r Reference) isDigest() bool { return strings.HasPrefix(r.Version, "sha256:") }

// isFixed is false for a constraint, and for a tag such as v1 that is moved.
func (r Reference) isFixed() bool {
	_, err := semver.StrictNewVersion(strings.TrimPrefix(r.Version, "v"))
	return err == nil || r.isDigest()
}

func (r Reference) choose(ctx context.Context, session *download.Session) (string, error) {
	if r.Installed || r.isDigest() {
		return r.Version, nil
	}
	tags, err := session.Tags(ctx, r.Repository)
	if err != nil {
		return "", err
	}
	return download.Newest(tags, r.Version)
}

// extract reads package.yaml from the layer that is annotated as the base, or else from all the layers.
func extract(image v1.Image, dir string) error {
	files, err := baseLayer(image)
	if err != nil {
		return download.ErrLayer
	}
	defer func() { _ = files.Close() }()
	for archive := tar.NewReader(files); ; {
		file, err := archive.Next()
		switch {
		case errors.Is(err, io.EOF):
			return errors.New("it is no Crossplane package, since it has no package.yaml")
		case err != nil:
			return download.ErrLayer
		case path.Clean("/"+file.Name) != "/package.yaml":
		case file.Size > maxStream:
			return fmt.Errorf("its package.yaml is larger than the limit of %d MiB", maxStream>>20)
		default:
			return cmp.Or(unpack(archive, dir), verify(files))
		}
	}
}

// verify reads to the end, since only then is a layer's digest checked.
func verify(files io.Reader) error {
	if _, err := io.Copy(io.Discard, files); err != nil {
		return download.ErrLayer
	}
	return nil
}

func baseLayer(image v1.Image) (io.ReadCloser, error) {
	manifest, err := image.Manifest()
	if err != nil {
		return nil, err
	}
	index := slices.IndexFunc(manifest.Layers, func(layer v1.Descriptor) bool { return layer.Annotations["io.crossplane.xpkg"] == "base" })
	if index < 0 {
		return mutate.Extract(image), nil
	}
	layer, err := image.LayerByDigest(manifest.Layers[index].Digest)
	if err != nil {
		return nil, err
	}
	return layer.Uncompressed()
}
