package analyze

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/internal/download"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// minFetchers keeps the network busy on a machine with few cores.
const minFetchers = 8

// Fetch downloads what the projects declare into the user's cache, and reports each item from one
// goroutine at a time. With a base, the working tree's sources may lead only to the public registries,
// to allowedHosts, and to the hosts that the base names. Its error means wrong usage or configuration.
func Fetch(ctx context.Context, options Options, allowedHosts []string, report func(download.Item)) error {
	options.SkipRules, options.AllowEmpty, options.fetching = true, true, true
	c, err := open(ctx, options)
	if err != nil {
		return err
	}
	defer c.close()
	session := download.NewSession(http.DefaultTransport, report)
	hosts := &baseHosts{allowed: allowedHosts}
	hosts.noteRest = sync.OnceFunc(func() {
		c.base.fetch(ctx, c.otherBaseRequests(), download.NewSession(noNetwork{}, nil).Limited(hosts.note(false)))
	})
	// A download may hold further projects, as a Terragrunt stack does.
	doneHead, doneBase := map[projectKey]bool{}, map[projectKey]bool{}
	for {
		head, base := c.newRequests(c.head, doneHead), c.newRequests(c.base, doneBase)
		switch {
		case len(head)+len(base) == 0 || ctx.Err() != nil:
			return ctx.Err()
		case c.base == nil:
			c.head.fetch(ctx, head, session)
		default:
			c.base.fetch(ctx, base, session.Limited(hosts.note(true)))
			c.head.fetch(ctx, head, session.Limited(hosts.permit))
		}
		if err := c.load(ctx); err != nil {
			return err
		}
	}
}

// newRequests asks for the selected projects of a revision, which may be nil, that are not done, and marks them so.
func (c *checker) newRequests(v *revision, done map[projectKey]bool) []engine.Request {
	var requests []engine.Request
	for _, j := range c.jobs {
		if v == c.head && j.removed || v == c.base && j.former == nil {
			continue
		}
		request := c.request(v, j)
		if key := keyOf(request.Project); !done[key] {
			done[key] = true
			requests = append(requests, request)
		}
	}
	return requests
}

func (v *revision) fetch(ctx context.Context, requests []engine.Request, session *download.Session) {
	var group errgroup.Group
	group.SetLimit(max(minFetchers, runtime.GOMAXPROCS(0)))
	for _, request := range requests {
		group.Go(func() error {
			crash := v.crashed[request.Project.Tool]
			if fetcher, fetches := v.frontends[request.Project.Tool].(engine.Fetcher); fetches && crash == nil {
				crash = catch(func() { fetcher.Fetch(ctx, request, session) })
			}
			if crash != nil {
				session.Report(download.Item{Name: "project " + request.Project.Path, Err: fmt.Errorf("iac-advisor crashed on it: %v", crash)})
			}
			return nil
		})
	}
	_ = group.Wait()
}

// otherBaseRequests asks for the projects of the base that the user's paths leave out.
func (c *checker) otherBaseRequests() []engine.Request {
	selected := map[*model.Project]bool{}
	for _, j := range c.jobs {
		selected[j.former] = true
	}
	var requests []engine.Request
	for _, project := range c.base.projects {
		if !selected[project] {
			requests = append(requests, engine.Request{Project: project, Settings: projectSettings(c.base.config, project)})
		}
	}
	return requests
}

// baseHosts decides which hosts a change may have us ask.
type baseHosts struct {
	allowed []string
	named   sync.Map
	// noteRest adds the hosts of the projects that were not fetched, which takes their evaluation.
	noteRest func()
}

func (h *baseHosts) note(ask bool) func(host string) bool {
	return func(host string) bool {
		h.named.Store(host, true)
		return ask
	}
}

func (h *baseHosts) permit(host string) bool {
	name, _, err := net.SplitHostPort(host)
	if err != nil {
		name = host
	}
	if slices.ContainsFunc(h.allowed, func(allowed string) bool { return download.Host(allowed) == host || download.Host(allowed) == name }) {
		return true
	}
	if _, named := h.named.Load(host); named {
		return true
	}
	h.noteRest()
	_, named := h.named.Load(host)
	return named
}

// noNetwork keeps a search for hosts from the public registries, which need no permission.
type noNetwork struct{}

func (noNetwork) RoundTrip(*http.Request) (*http.Response, error) {
	return nil, &net.OpError{Op: "dial", Err: net.ErrClosed}
}
