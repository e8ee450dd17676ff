package modules

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
	tfaddr "github.com/hashicorp/terraform-registry-address"
	"golang.org/x/mod/sumdb/dirhash"

	"github.com/iac-advisor/iac-advisor/internal/download"
)

const (
	maxProviderDownload = 1 << 30
	maxProviderUnpacked = 4 << 30
)

// zipHashes records the "zh:" hash of the archive that each "h1:" hash was unpacked from. A lock
// file from another platform has only the former for this one.
const zipHashes download.Cache = "providers"

// A Provider is one that a root module needs.
type Provider struct {
	// Source is HOST/NAMESPACE/TYPE.
	Source, Constraints string
	// Locked and Hashes are the lock file's, and empty if that lacks the provider.
	Locked string
	Hashes []string
}

// FetchProvider puts this platform's build of a provider into dir, as init's -plugin-dir takes it,
// and reports the outcome to the session. It runs nothing.
func FetchProvider(ctx context.Context, session *download.Session, dir string, wanted Provider) {
	name := strings.TrimSpace("provider " + wanted.Source + " " + cmp.Or(wanted.Locked, wanted.Constraints))
	// The session has the result.
	_, _ = download.Once(ctx, session, fmt.Sprint(name, wanted.Hashes), name, func(ctx context.Context, item *download.Item) (struct{}, error) {
		address, err := tfaddr.ParseProviderSource(wanted.Source)
		if err != nil {
			return struct{}{}, errors.New("its source is no provider's address")
		}
		p := &providerDownload{Provider: wanted, address: address, item: item}
		p.session, err = admitRegistry(session, address.Hostname.String())
		if err != nil {
			return struct{}{}, err
		}
		return struct{}{}, p.install(ctx, dir)
	})
}

type providerDownload struct {
	Provider
	address tfaddr.Provider
	session *download.Session
	item    *download.Item
}

func (p *providerDownload) install(ctx context.Context, dir string) error {
	chosen, err := p.choose(ctx)
	if err != nil {
		return err
	}
	p.item.Name = "provider " + p.Source + " " + chosen
	target := filepath.Join(dir, p.address.Hostname.String(), p.address.Namespace, p.address.Type, chosen, runtime.GOOS+"_"+runtime.GOARCH)
	defer p.session.Lock(target)()
	present, zipHash := "", ""
	if _, err := os.Stat(target); err == nil {
		present, _ = dirhash.HashDir(target, "", dirhash.Hash1)
		zipHashes.Recall(present, &zipHash)
		if p.accepts(present, zipHash) {
			p.item.Cached = true
			return nil
		}
	}
	return download.Place(target, func(partial string) error {
		unpacked, err := p.download(ctx, chosen, partial)
		if err == nil && present != "" && present != unpacked {
			return fmt.Errorf("%s differs from the registry's package; delete it", target)
		}
		return err
	})
}

func (p *providerDownload) accepts(contentHash, zipHash string) bool {
	return len(p.Hashes) == 0 || slices.ContainsFunc(p.Hashes, func(hash string) bool { return hash != "" && (hash == contentHash || hash == zipHash) })
}

func (p *providerDownload) choose(ctx context.Context) (string, error) {
	if p.Locked != "" {
		if _, err := version.NewVersion(p.Locked); err != nil {
			return "", errors.New("the lock file's version is not valid")
		}
		return p.Locked, nil
	}
	r, err := discover(ctx, p.session, p.address.Hostname.String(), "providers")
	if err != nil {
		return "", err
	}
	var listing struct{ Versions []release }
	if _, err := r.get(ctx, &listing, p.address.Namespace, p.address.Type, "versions"); err != nil {
		return "", err
	}
	return newest(listing.Versions, p.Constraints)
}

// download unpacks a release into a folder, and returns the hash of its content.
func (p *providerDownload) download(ctx context.Context, chosen, dir string) (string, error) {
	file, published, err := p.archive(ctx, chosen)
	if err != nil {
		return "", err
	}
	defer file.Close()
	sum, err := file.Sum(sha256.New())
	if err != nil || !strings.EqualFold(sum, published) {
		return "", errors.New("the download does not have the checksum that the registry gives")
	}
	if err := file.Unpack(dir, maxProviderUnpacked); err != nil {
		return "", err
	}
	contentHash, err := dirhash.HashDir(dir, "", dirhash.Hash1)
	if err != nil {
		return "", err
	}
	if !p.accepts(contentHash, "zh:"+sum) {
		return "", fmt.Errorf("the download has none of the lock file's hashes; if those are for other platforms, run `tofu providers lock -platform=%s_%s`", runtime.GOOS, runtime.GOARCH)
	}
	return contentHash, zipHashes.Record(contentHash, "zh:"+sum)
}

// archive returns a release's download, and the checksum that the registry gives for it.
func (p *providerDownload) archive(ctx context.Context, chosen string) (*download.File, string, error) {
	r, err := discover(ctx, p.session, p.address.Hostname.String(), "providers")
	if err != nil {
		return nil, "", err
	}
	var answer struct {
		URL    string `json:"download_url"`
		Shasum string `json:"shasum"`
	}
	path := []string{p.address.Namespace, p.address.Type, chosen, "download", runtime.GOOS, runtime.GOARCH}
	if _, err := r.get(ctx, &answer, path...); err != nil {
		return nil, "", err
	}
	location, err := r.api.JoinPath(path...).Parse(answer.URL)
	if err != nil || answer.URL == "" {
		return nil, "", errors.New("the registry names no valid download")
	}
	response, err := p.session.Get(ctx, location, "")
	if err != nil {
		return nil, "", err
	}
	defer func() { _ = response.Body.Close() }()
	file, err := download.Save(response.Body, maxProviderDownload)
	return file, answer.Shasum, err
}
