package download

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/hashicorp/go-retryablehttp"
	"github.com/jdx/go-netrc"
)

const maxRedirects = 10

// retrying repeats a request after 429, a server's error or a broken connection, and heeds Retry-After.
func retrying(transport http.RoundTripper) http.RoundTripper {
	client := retryablehttp.NewClient()
	client.Logger = nil
	client.RetryWaitMin = 500 * time.Millisecond
	client.ErrorHandler = retryablehttp.PassthroughErrorHandler
	client.HTTPClient = &http.Client{
		Transport:     transport,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	client.CheckRetry = func(ctx context.Context, response *http.Response, err error) (bool, error) {
		// A machine with no network should learn that at once.
		if failed, is := errors.AsType[*net.OpError](err); is && failed.Op == "dial" {
			return false, nil
		}
		return retryablehttp.DefaultRetryPolicy(ctx, response, err)
	}
	return &retryablehttp.RoundTripper{Client: client}
}

// Get returns a successful answer, whose body the caller closes. With no token, it logs in as .netrc
// says. Its errors name only the host, since a URL may be signed.
func (s *Session) Get(ctx context.Context, endpoint *url.URL, token string) (*http.Response, error) {
	if err := s.Admit(endpoint.Host); err != nil {
		return nil, err
	}
	request := (&http.Request{Method: http.MethodGet, URL: endpoint, Header: http.Header{"User-Agent": {"iac-advisor"}}}).WithContext(ctx)
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	} else {
		logIn(request)
	}
	client := &http.Client{Transport: s.transport, CheckRedirect: s.checkRedirect}
	response, err := client.Do(request)
	if err != nil {
		return nil, unreachable(endpoint.Host, err)
	}
	if response.StatusCode >= http.StatusMultipleChoices {
		_ = response.Body.Close()
		return nil, badStatus(response.Request.URL.Host, response.StatusCode)
	}
	return response, nil
}

func (s *Session) checkRedirect(request *http.Request, earlier []*http.Request) error {
	if len(earlier) > maxRedirects {
		return errors.New("too many redirects")
	}
	// net/http would pass a login on to another port, a subdomain or plain HTTP.
	if first := earlier[0].URL; request.URL.Host != first.Host || request.URL.Scheme != first.Scheme {
		request.Header.Del("Authorization")
	}
	return s.Admit(request.URL.Host)
}

func unreachable(host string, err error) error {
	if refused, is := errors.AsType[*refusedError](err); is {
		return refused
	}
	if _, is := errors.AsType[*tls.CertificateVerificationError](err); is {
		return fmt.Errorf("the certificate of %s is not trusted", host)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("%s did not answer in time", host)
	}
	return fmt.Errorf("%s cannot be reached", host)
}

func badStatus(host string, status int) error {
	if status == http.StatusUnauthorized || status == http.StatusForbidden {
		return fmt.Errorf("%s answers with status %d; check your login for it", host, status)
	}
	return fmt.Errorf("%s answers with status %d", host, status)
}

// logIn passes over .netrc's default entry, which would go to any host that a repository names.
func logIn(request *http.Request) {
	home, _ := os.UserHomeDir()
	name := ".netrc"
	if runtime.GOOS == "windows" {
		name = "_netrc"
	}
	logins, err := netrc.Parse(cmp.Or(os.Getenv("NETRC"), filepath.Join(home, name)))
	if err != nil || request.URL.User != nil {
		return
	}
	machine := cmp.Or(logins.Machine(request.URL.Host), logins.Machine(request.URL.Hostname()))
	if machine != nil && !machine.IsDefault {
		request.SetBasicAuth(machine.Get("login"), machine.Get("password"))
	}
}
