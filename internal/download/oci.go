package download

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/Masterminds/semver/v3"
	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/remote/transport"
)

// ErrLayer stands for any error in reading a layer, which may quote a signed URL.
var ErrLayer = errors.New("a layer of it could not be downloaded whole")

var errReference = errors.New("it is no valid OCI reference")

// Image returns what an OCI registry has under HOST/NAME:TAG or HOST/NAME@DIGEST, with the login of
// Docker or Podman. Of an index it takes the image for linux/amd64, or else the first. Its layers are
// downloaded when they are read.
func (s *Session) Image(ctx context.Context, reference string) (v1.Image, error) {
	parsed, err := name.ParseReference(reference, name.StrictValidation)
	if err != nil {
		return nil, errReference
	}
	host := parsed.Context().RegistryStr()
	if err := s.Admit(host); err != nil {
		return nil, err
	}
	descriptor, err := remote.Get(parsed, s.registryOptions(ctx)...)
	if err != nil {
		return nil, registryError(host, err)
	}
	image, err := imageOf(descriptor)
	if err != nil {
		return nil, fmt.Errorf("%s has no image under that name", host)
	}
	return image, nil
}

func imageOf(descriptor *remote.Descriptor) (v1.Image, error) {
	image, noDefault := descriptor.Image()
	if noDefault == nil || !descriptor.MediaType.IsIndex() {
		return image, noDefault
	}
	index, err := descriptor.ImageIndex()
	if err != nil {
		return nil, err
	}
	manifest, err := index.IndexManifest()
	if err != nil || len(manifest.Manifests) == 0 {
		return nil, noDefault
	}
	return index.Image(manifest.Manifests[0].Digest)
}

// Tags lists the tags of HOST/NAME.
func (s *Session) Tags(ctx context.Context, repository string) ([]string, error) {
	parsed, err := name.NewRepository(repository, name.StrictValidation)
	if err != nil {
		return nil, errReference
	}
	if err := s.Admit(parsed.RegistryStr()); err != nil {
		return nil, err
	}
	tags, err := remote.List(parsed, s.registryOptions(ctx)...)
	if err != nil {
		return nil, registryError(parsed.RegistryStr(), err)
	}
	return tags, nil
}

func (s *Session) registryOptions(ctx context.Context) []remote.Option {
	return []remote.Option{remote.WithContext(ctx), remote.WithTransport(s.transport), remote.WithAuthFromKeychain(authn.DefaultKeychain)}
}

func registryError(host string, err error) error {
	if refused, is := errors.AsType[*transport.Error](err); is {
		return badStatus(host, refused.StatusCode)
	}
	return unreachable(host, err)
}

// Newest returns the highest version that a constraint allows, as Helm and Crossplane choose. An empty
// constraint allows any release.
func Newest(versions []string, constraint string) (string, error) {
	if slices.Contains(versions, constraint) {
		return constraint, nil
	}
	allowed, err := semver.NewConstraint(cmp.Or(constraint, "*"))
	if err != nil {
		return "", errors.New("its version is no constraint that can be read")
	}
	var newest *semver.Version
	for _, text := range versions {
		version, err := semver.NewVersion(text)
		if err == nil && allowed.Check(version) && (newest == nil || version.GreaterThan(newest)) {
			newest = version
		}
	}
	if newest == nil {
		return "", errors.New("no published version meets its constraint")
	}
	return newest.Original(), nil
}

// UnpackLayer writes the archive in a layer into a folder, within limits on its size and on that of its files.
func UnpackLayer(image v1.Image, digest v1.Hash, dir string, maxDownload, maxUnpacked int64) error {
	layer, err := image.LayerByDigest(digest)
	if err != nil {
		return ErrLayer
	}
	body, err := layer.Compressed()
	if err != nil {
		return ErrLayer
	}
	defer func() { _ = body.Close() }()
	file, err := Save(body, maxDownload)
	if err != nil {
		return err
	}
	defer file.Close()
	return file.Unpack(dir, maxUnpacked)
}
