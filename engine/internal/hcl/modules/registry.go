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

	"github.com/iac-advisor/iac-advisor/internal/download"
)

// The public registries, which may always be asked.
const (
	OpenTofuRegistry  = "registry.opentofu.org"
	TerraformRegistry = "registry.terraform.io"
)

const maxAnswer = 32 << 20

// A registry is one service of a host.
type registry struct {
	session *download.Session
	api     *url.URL
	token   string
}

// admitRegistry returns the session for a registry, which may send its downloads to any host.
func admitRegistry(session *download.Session, host string) (*download.Session, error) {
	if host == OpenTofuRegistry || host == TerraformRegistry {
		return session.Unlimited(), nil
	}
	return session.Unlimited(), session.Admit(host)
}

// discover finds a service, "modules" or "providers".
func discover(ctx context.Context, session *download.Session, host, service string) (*registry, error) {
	r := &registry{session: session, api: &url.URL{Scheme: "https", Host: host, Path: "/.well-known/"}, token: tokenFor(host)}
	var services map[string]any
	if _, err := r.get(ctx, &services, "terraform.json"); err != nil {
		return nil, err
	}
	location, _ := services[service+".v1"].(string)
	api, err := r.api.Parse(location)
	if err != nil || location == "" || api.Scheme != "https" {
		return nil, fmt.Errorf("%s has no registry of %s", host, service)
	}
	r.api = api
	return r, nil
}

func (r *registry) get(ctx context.Context, into any, path ...string) (http.Header, error) {
	response, err := r.session.Get(ctx, r.api.JoinPath(path...), r.token)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	err = json.NewDecoder(io.LimitReader(response.Body, maxAnswer)).Decode(into)
	if err != nil && !errors.Is(err, io.EOF) && response.Header.Get(locationHeader) == "" {
		return nil, fmt.Errorf("%s does not answer as a registry does", r.api.Host)
	}
	return response.Header, nil
}

type release struct{ Version string }

func newest(releases []release, constraint string) (string, error) {
	var best *version.Version
	for _, candidate := range releases {
		parsed, _ := version.NewVersion(candidate.Version)
		if fits(candidate.Version, constraint) && (best == nil || parsed.GreaterThan(best)) {
			best = parsed
		}
	}
	if best == nil {
		return "", errors.New("the registry has no version that fits")
	}
	return best.Original(), nil
}

// fromRegistry follows the module registry protocol. A release never changes, so one in the cache needs no request.
func (d downloader) fromRegistry(ctx context.Context, wanted address, constraint string) (resolution, error) {
	host := cmp.Or(wanted.host, OpenTofuRegistry)
	session, err := admitRegistry(d.session, host)
	if err != nil {
		return resolution{}, err
	}
	if found, cached := recall(wanted.identity(constraint)); cached && found.Version == strings.Trim(constraint, "= ") {
		return found, nil
	}
	r, err := discover(ctx, session, host, "modules")
	if err != nil {
		return resolution{}, err
	}
	chosen, err := r.newestModule(ctx, wanted.name, constraint)
	if err != nil {
		return resolution{}, err
	}
	defer session.Lock(wanted.identity(chosen))()
	if found, cached := recall(wanted.identity(chosen)); cached {
		return found, nil
	}
	location, err := r.locateModule(ctx, wanted.name, chosen)
	if err != nil {
		return resolution{}, err
	}
	found, err := downloader{session: session}.follow(ctx, location)
	if err != nil {
		return resolution{}, err
	}
	found.Version = chosen
	return found, cache.Record(wanted.identity(chosen), found)
}

func (r *registry) newestModule(ctx context.Context, name, constraint string) (string, error) {
	var listing struct {
		Modules []struct{ Versions []release }
	}
	if _, err := r.get(ctx, &listing, name, "versions"); err != nil {
		return "", err
	}
	var releases []release
	for _, module := range listing.Modules {
		releases = append(releases, module.Versions...)
	}
	return newest(releases, constraint)
}

func (r *registry) locateModule(ctx context.Context, name, chosen string) (string, error) {
	var answer struct{ Location string }
	header, err := r.get(ctx, &answer, name, chosen, "download")
	if err != nil {
		return "", err
	}
	return absolute(r.api.JoinPath(name, chosen, "download"), cmp.Or(answer.Location, header.Get(locationHeader))), nil
}
