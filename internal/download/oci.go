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
	image, err := remote.Image(parsed, remote.WithContext(ctx), remote.WithTransport(s.transport), remote.WithAuthFromKeychain(authn.DefaultKeychain))
	if refused, is := errors.AsType[*transport.Error](err); is {
		return nil, badStatus(host, refused.StatusCode)
	}
	if err != nil {
		return nil, unreachable(host, err)
	}
	return image, nil
}
