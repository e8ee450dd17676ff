package download

import (
	"context"
	"errors"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/remote/transport"
)

// Image returns what an OCI registry has under HOST/NAME:TAG or HOST/NAME@DIGEST, with the login of
// Docker or Podman. Its layers are downloaded when they are read.
func (s *Session) Image(ctx context.Context, reference string) (v1.Image, error) {
	parsed, err := name.ParseReference(reference, name.StrictValidation)
	if err != nil {
		return nil, errors.New("it is no valid OCI reference")
	}
	host := parsed.Context().RegistryStr()
	if err := s.Admit(host); err != nil {
		return nil, err
	}
	image, err := remote.Image(parsed, s.registryOptions(ctx)...)
	return image, registryError(host, err)
}

// Tags lists the tags of HOST/NAME.
func (s *Session) Tags(ctx context.Context, repository string) ([]string, error) {
	parsed, err := name.NewRepository(repository, name.StrictValidation)
	if err != nil {
		return nil, errors.New("it is no valid OCI reference")
	}
	if err := s.Admit(parsed.RegistryStr()); err != nil {
		return nil, err
	}
	tags, err := remote.List(parsed, s.registryOptions(ctx)...)
	return tags, registryError(parsed.RegistryStr(), err)
}

func (s *Session) registryOptions(ctx context.Context) []remote.Option {
	return []remote.Option{remote.WithContext(ctx), remote.WithTransport(s.transport), remote.WithAuthFromKeychain(authn.DefaultKeychain)}
}

func registryError(host string, err error) error {
	if refused, is := errors.AsType[*transport.Error](err); is {
		return badStatus(host, refused.StatusCode)
	}
	if err != nil {
		return unreachable(host, err)
	}
	return nil
}

var errLayer = errors.New("the registry does not give its layer")

// UnpackLayer writes the archive in a layer into a folder, within limits on its size and on that of its files.
func UnpackLayer(image v1.Image, digest v1.Hash, dir string, maxDownload, maxUnpacked int64) error {
	layer, err := image.LayerByDigest(digest)
	if err != nil {
		return errLayer
	}
	body, err := layer.Compressed()
	if err != nil {
		return errLayer
	}
	defer func() { _ = body.Close() }()
	file, err := Save(body, maxDownload)
	if err != nil {
		return err
	}
	defer file.Close()
	return file.Unpack(dir, maxUnpacked)
}
