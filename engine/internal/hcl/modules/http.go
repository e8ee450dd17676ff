package modules

import (
	"cmp"
	"context"
	"crypto"
	_ "crypto/md5"  // A source's checksum may be one.
	_ "crypto/sha1" // Likewise.
	"crypto/sha256"
	_ "crypto/sha512" // Likewise.
	"errors"
	"io"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/iac-advisor/iac-advisor/internal/download"
)

const (
	maxDownload = 128 << 20
	maxUnpacked = 512 << 20
	maxPage     = 1 << 20
)

// locationHeader is how a server names the source of a module.
const locationHeader = "X-Terraform-Get"

var archiveSuffixes = []string{".zip", ".tar.gz", ".tgz", ".tar.bz2", ".tbz2", ".tar.xz", ".txz"}

// fromHTTP takes an archive, or follows a page that names another source.
func (d downloader) fromHTTP(ctx context.Context, location string) (resolution, error) {
	endpoint, err := url.Parse(location)
	if err != nil {
		return resolution{}, errors.New("its URL is not valid")
	}
	query := endpoint.Query()
	isArchive := query.Has("archive") || slices.ContainsFunc(archiveSuffixes, func(suffix string) bool { return strings.HasSuffix(endpoint.Path, suffix) })
	endpoint.RawQuery = serverQuery(endpoint.RawQuery, isArchive)
	response, err := d.session.Get(ctx, endpoint, "")
	if err != nil {
		return resolution{}, err
	}
	defer func() { _ = response.Body.Close() }()
	file, err := download.Save(response.Body, maxDownload)
	if err != nil {
		return resolution{}, err
	}
	defer file.Close()
	if !isArchive {
		if next := cmp.Or(response.Header.Get(locationHeader), locationInPage(file.Content())); next != "" {
			return d.follow(ctx, absolute(endpoint, next))
		}
	}
	if err := verify(file, query.Get("checksum")); err != nil {
		return resolution{}, err
	}
	digest, err := file.Sum(sha256.New())
	if err != nil {
		return resolution{}, err
	}
	return d.store(digest, func(dir string) error { return file.Unpack(dir, maxUnpacked) })
}

// serverQuery takes out the parameters that are meant for us. It keeps the others as they are, since they may be signed.
func serverQuery(query string, isArchive bool) string {
	pairs := slices.DeleteFunc(strings.Split(query, "&"), func(pair string) bool {
		return pair == "" || strings.HasPrefix(pair, "archive=") || strings.HasPrefix(pair, "checksum=")
	})
	if !isArchive {
		pairs = append(pairs, "terraform-get=1")
	}
	return strings.Join(pairs, "&")
}

// absolute resolves a location that is relative to the URL which named it.
func absolute(from *url.URL, location string) string {
	if !strings.HasPrefix(location, "/") && !IsLocal(location) {
		return location
	}
	resolved, err := from.Parse(location)
	if err != nil {
		return ""
	}
	return resolved.String()
}

func locationInPage(page io.Reader) string {
	tokens := html.NewTokenizer(io.LimitReader(page, maxPage))
	for tokens.Next() != html.ErrorToken {
		token := tokens.Token()
		if token.Data != "meta" || !slices.Contains(token.Attr, html.Attribute{Key: "name", Val: "terraform-get"}) {
			continue
		}
		for _, attribute := range token.Attr {
			if attribute.Key == "content" {
				return attribute.Val
			}
		}
	}
	return ""
}

// verify holds a download against a source's checksum, whose length tells its algorithm.
func verify(file *download.File, checksum string) error {
	if checksum == "" {
		return nil
	}
	want := checksum[strings.LastIndex(checksum, ":")+1:]
	for _, algorithm := range []crypto.Hash{crypto.MD5, crypto.SHA1, crypto.SHA256, crypto.SHA512} {
		if len(want) != 2*algorithm.Size() {
			continue
		}
		if got, err := file.Sum(algorithm.New()); err == nil && strings.EqualFold(got, want) {
			return nil
		}
	}
	return errors.New("the download does not have the source's checksum")
}
