package modules

import (
	"cmp"
	"context"
	"errors"
	"net/url"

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
			return d.store(layer.Digest.String(), func(dir string) error {
				return download.UnpackLayer(image, layer.Digest, dir, maxDownload, maxUnpacked)
			})
		}
	}
	return resolution{}, errors.New("it is no module package: it has no layer of type " + packageMediaType)
}
