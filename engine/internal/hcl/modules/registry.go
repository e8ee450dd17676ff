package modules

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/hashicorp/go-version"
)

const maxDownload = 128 << 20

// fromRegistry follows the module registry protocol. It returns the download and its address.
func (f *Fetcher) fromRegistry(ctx context.Context, wanted address, constraint string) (string, address, error) {
	host := cmp.Or(wanted.host, defaultRegistry)
	api, err := f.discover(ctx, host)
	if err != nil {
		return "", address{}, err
	}
	token := tokenFor(host)
	release, err := f.newestRelease(ctx, api.JoinPath(wanted.name, "versions"), token, constraint)
	if err != nil {
		return "", address{}, err
	}
	location, err := f.locate(ctx, api.JoinPath(wanted.name, release, "download"), token)
	if err != nil {
		return "", address{}, err
	}
	target := parseAddress(location)
	if target.git != "" {
		dir, err := f.fromGit(ctx, target)
		return dir, target, err
	}
	dir, err := f.cached(host+"\n"+wanted.name+"\n"+release, func(dir string) error { return f.fromArchive(ctx, target.other, dir) })
	return dir, target, err
}

func (f *Fetcher) discover(ctx context.Context, host string) (*url.URL, error) {
	wellKnown := &url.URL{Scheme: "https", Host: host, Path: "/.well-known/terraform.json"}
	var services struct {
		Modules string `json:"modules.v1"`
	}
	if _, err := f.getJSON(ctx, wellKnown, tokenFor(host), &services); err != nil {
		return nil, err
	}
	api, err := wellKnown.Parse(services.Modules)
	if err != nil || services.Modules == "" || api.Scheme != "https" {
		return nil, fmt.Errorf("%s has no module registry", host)
	}
	return api, nil
}

func (f *Fetcher) newestRelease(ctx context.Context, endpoint *url.URL, token, constraint string) (string, error) {
	var listing struct {
		Modules []struct{ Versions []struct{ Version string } }
	}
	if _, err := f.getJSON(ctx, endpoint, token, &listing); err != nil {
		return "", err
	}
	var newest *version.Version
	for _, module := range listing.Modules {
		for _, release := range module.Versions {
			if parsed, _ := version.NewVersion(release.Version); fits(release.Version, constraint) && (newest == nil || parsed.GreaterThan(newest)) {
				newest = parsed
			}
		}
	}
	if newest == nil {
		return "", errors.New("the registry has no version that fits")
	}
	return newest.Original(), nil
}

func (f *Fetcher) locate(ctx context.Context, endpoint *url.URL, token string) (string, error) {
	var answer struct{ Location string }
	header, err := f.getJSON(ctx, endpoint, token, &answer)
	if err != nil {
		return "", err
	}
	location := cmp.Or(answer.Location, header.Get("X-Terraform-Get"))
	if strings.HasPrefix(location, "/") || IsLocal(location) {
		resolved, err := endpoint.Parse(location)
		if err != nil {
			return "", errors.New("the registry names no valid download")
		}
		return resolved.String(), nil
	}
	return location, nil
}

func (f *Fetcher) getJSON(ctx context.Context, endpoint *url.URL, token string, into any) (http.Header, error) {
	body, header, err := f.get(ctx, endpoint, token)
	if err == nil && len(body) > 0 && json.Unmarshal(body, into) != nil {
		err = fmt.Errorf("%s does not answer as a registry does", endpoint.Host)
	}
	return header, err
}

// get names only the host in its errors, since a download's URL may be signed.
func (f *Fetcher) get(ctx context.Context, endpoint *url.URL, token string) ([]byte, http.Header, error) {
	request := (&http.Request{Method: http.MethodGet, URL: endpoint, Header: http.Header{}}).WithContext(ctx)
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := cmp.Or(f.Client, http.DefaultClient).Do(request)
	if err != nil {
		return nil, nil, fmt.Errorf("%s cannot be reached", endpoint.Host)
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode >= http.StatusMultipleChoices {
		return nil, nil, fmt.Errorf("%s answers with status %d", endpoint.Host, response.StatusCode)
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, maxDownload+1))
	if err != nil || len(body) > maxDownload {
		return nil, nil, fmt.Errorf("the answer of %s is cut off, or larger than %d MiB", endpoint.Host, maxDownload>>20)
	}
	return body, response.Header, nil
}
