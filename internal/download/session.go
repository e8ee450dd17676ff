// Package download is the one place that reaches the network, with the cache that it fills.
package download

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
)

const (
	maxParallel = 8
	timeout     = 10 * time.Minute
)

// An Item is one thing that was asked for.
type Item struct {
	// Name holds no credential.
	Name string
	// Cached says that nothing had to be downloaded.
	Cached bool
	Err    error
}

// A Session is the downloads of one run. It is safe for concurrent use.
type Session struct {
	// permit is nil if any host may be asked.
	permit func(host string) bool
	*shared
}

// shared is what the views of one session have in common.
type shared struct {
	transport http.RoundTripper
	slots     *semaphore.Weighted
	results   sync.Map
	locks     sync.Map

	reporting sync.Mutex
	report    func(Item)
}

// NewSession returns a session that may ask any host. It calls report, which may be nil, from one
// goroutine at a time.
func NewSession(transport http.RoundTripper, report func(Item)) *Session {
	return &Session{shared: &shared{transport: retrying(transport), slots: semaphore.NewWeighted(maxParallel), report: report}}
}

// Limited returns a view that asks only the hosts that permit accepts. Those are in lower case, and
// have a port only if it is not the usual one.
func (s *Session) Limited(permit func(host string) bool) *Session {
	return &Session{permit: permit, shared: s.shared}
}

// Unlimited returns a view for the downloads that a registry directs, once that registry is admitted.
func (s *Session) Unlimited() *Session { return s.Limited(nil) }

// Admit returns an error for a host that may not be asked.
func (s *Session) Admit(host string) error {
	host = Host(host)
	if s.permit == nil || s.permit(host) {
		return nil
	}
	return &refusedError{host}
}

type refusedError struct{ host string }

func (r *refusedError) Error() string {
	return fmt.Sprintf("the base does not name the host %s; if you trust it, pass --allow-host %[1]s", r.host)
}

// Host returns the spelling by which hosts are compared.
func Host(host string) string {
	for _, usual := range []string{":443", ":80", ":22"} {
		host = strings.TrimSuffix(host, usual)
	}
	return strings.ToLower(host)
}

// Once does the work for a key the first time that the session meets it, and reports the item, which
// work may amend.
func Once[T any](ctx context.Context, s *Session, key, name string, work func(context.Context, *Item) (T, error)) (T, error) {
	result, _ := s.results.LoadOrStore(key, sync.OnceValues(func() (found T, err error) {
		if err := s.slots.Acquire(ctx, 1); err != nil {
			return found, err
		}
		defer s.slots.Release(1)
		ctx, cancel := context.WithTimeout(ctx, timeout)
		defer cancel()
		item := Item{Name: name}
		found, item.Err = work(ctx, &item)
		s.Report(item)
		return found, item.Err
	}))
	return result.(func() (T, error))()
}

// Report tells of an item.
func (s *Session) Report(item Item) {
	s.reporting.Lock()
	defer s.reporting.Unlock()
	if s.report != nil {
		s.report(item)
	}
}

// Lock keeps the session from downloading one thing twice at a time.
func (s *Session) Lock(name string) (unlock func()) {
	stored, _ := s.locks.LoadOrStore(name, &sync.Mutex{})
	lock := stored.(*sync.Mutex)
	lock.Lock()
	return lock.Unlock
}
