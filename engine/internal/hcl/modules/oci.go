package modules

import (
	"cmp"
	"context"
	"errors"
	"net/url"

	v1 "github.com/google/go-containerregistry/pkg/v1"

	"github.com/iac-advisor/iac-advisor/internal/download"
)

// packageMediaType marks the layer that holds a module package.
const packageMediaType = "archive/zip"

func (d downloader) fromOCI(ctx context.Context, location string) (resolution, error) {
	parsed, err := url.Parse(location)
	if err != nil {
		return resolution{}, errors.New("its URL is not valid")
	}
	query := parsed.Query()
	reference := parsed.Host + parsed.Path + ":" + cmp.Or(query.Get("tag"), "latest")
	if query.Has("digest") {
		reference = parsed.Host + parsed.Path + "@" + query.Get("digest")
	}
	image, err := d.session.Image(ctx, reference)
	if err != nil {
		return resolution{}, err
	}
	manifest, err := image.Manifest()
	if err != nil {
		return resolution{}, errors.New("its manifest cannot be read")
	}
	for _, layer := range manifest.Layers {
		if layer.MediaType == packageMediaType {
			return d.store(layer.Digest.String(), func(dir string) error { return unpackLayer(image, layer.Digest, dir) })
		}
	}
	return resolution{}, errors.New("it is no module package: it has no layer of type " + packageMediaType)
}

var errLayer = errors.New("the registry does not give its layer")

func unpackLayer(image v1.Image, digest v1.Hash, dir string) error {
	layer, err := image.LayerByDigest(digest)
	if err != nil {
		return errLayer
	}
	body, err := layer.Compressed()
	if err != nil {
		return errLayer
	}
	defer func() { _ = body.Close() }()
	file, err := download.Save(body, maxDownload)
	if err != nil {
		return err
	}
	defer file.Close()
	return file.Unpack(dir, maxUnpacked)
}
