package modules

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	ociregistry "github.com/google/go-containerregistry/pkg/registry"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/static"
	"github.com/rogpeppe/go-internal/txtar"
	"github.com/ulikunitz/xz"

	"github.com/iac-advisor/iac-advisor/internal/download"
	"github.com/iac-advisor/iac-advisor/internal/source/sourcetest"
	"github.com/iac-advisor/iac-advisor/internal/tooltest"
)

// Each served module has one variable, whose name tells which it is.
func declaring(name string) string { return fmt.Sprintf("variable %q {}\n", name) }

// serveGit serves a repository with a tag v1 and a later commit, and returns its URL and v1's id.
func serveGit(t *testing.T) (url, commit string) {
	program, dir := tooltest.Need(t, "git"), t.TempDir()
	run := func(args ...string) string {
		output, err := exec.Command(program, append([]string{"-C", dir, "-c", "user.name=t", "-c", "user.email=t@example.org"}, args...)...).CombinedOutput()
		if err != nil {
			t.Fatalf("git %s: %s", args, output)
		}
		return strings.TrimSpace(string(output))
	}
	run("init", "--quiet")
	for _, name := range []string{"tagged", "latest"} {
		sourcetest.Write(t, dir, txtar.File{Name: "sub/main.tf", Data: []byte(declaring(name))})
		run("add", ".")
		run("commit", "--quiet", "--message", name)
	}
	run("tag", "v1", "HEAD~")
	server := httptest.NewServer(&cgi.Handler{Path: program, Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + dir, "GIT_HTTP_EXPORT_ALL=1"}, Stderr: io.Discard})
	t.Cleanup(server.Close)
	return server.URL + "/.git", run("rev-parse", "--short", "v1")
}

func zipped(name, content string) []byte {
	var buffer bytes.Buffer
	archive := zip.NewWriter(&buffer)
	file, _ := archive.Create(name)
	_, _ = io.WriteString(file, content)
	_ = archive.Close()
	return buffer.Bytes()
}

func tarInto(packed io.WriteCloser, name, content string) {
	archive := tar.NewWriter(packed)
	_ = archive.WriteHeader(&tar.Header{Name: name, Size: int64(len(content))})
	_, _ = io.WriteString(archive, content)
	_, _ = archive.Close(), packed.Close()
}

// bzipped is a tar.bz2 whose main.tf declares "bzipped". Go has no writer for the format.
const bzipped = "QlpoOTFBWSZTWYzbF34AAHdbgMqUUAFVgAAgdydfGggIIAB1DSIeoDIDQNMm1NBKJBoaABoaAH2ThiCA2NBBCmFcxY6dqAgoesetr7oK0SRQg5ZBbQ7XFtJmodPjJ+WcInwaewwrVUESSTt7nsREH4u5IpwoSEZti78A"

func serveFiles(mux *http.ServeMux) {
	mux.HandleFunc("/files/net.zip", func(w http.ResponseWriter, r *http.Request) {
		_, _ = w.Write(zipped(cmp.Or(r.FormValue("name"), "main.tf"), declaring("zipped")))
	})
	mux.HandleFunc("/files/net.tar.gz", func(w http.ResponseWriter, _ *http.Request) {
		tarInto(gzip.NewWriter(w), "./main.tf", declaring("tarred"))
	})
	mux.HandleFunc("/files/net.tar.xz", func(w http.ResponseWriter, _ *http.Request) {
		packed, _ := xz.NewWriter(w)
		tarInto(packed, "net-1a2b/main.tf", declaring("xz"))
	})
	mux.HandleFunc("/files/net.tar.bz2", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.Copy(w, base64.NewDecoder(base64.StdEncoding, strings.NewReader(bzipped)))
	})
	refusals := []int{http.StatusTooManyRequests, http.StatusServiceUnavailable}
	mux.HandleFunc("/files/busy.zip", func(w http.ResponseWriter, _ *http.Request) {
		if len(refusals) > 0 {
			w.Header().Set("Retry-After", "0")
			w.WriteHeader(refusals[0])
			refusals = refusals[1:]
			return
		}
		_, _ = w.Write(zipped("main.tf", declaring("patient")))
	})
	mux.HandleFunc("/files/private.zip", func(w http.ResponseWriter, r *http.Request) {
		user, _, _ := r.BasicAuth()
		_, _ = w.Write(zipped("main.tf", declaring("for_"+user)))
	})
	mux.HandleFunc("/hop", func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("terraform-get") == "1" {
			w.Header().Set(locationHeader, cmp.Or(r.FormValue("to"), "/hop"))
		}
	})
	mux.HandleFunc("/page", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `<html><meta name="terraform-get" content="/files/net.tar.gz"></html>`)
	})
	mux.HandleFunc("/moved.zip", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, r.FormValue("to"), http.StatusFound)
	})
}

func serveRegistry(t *testing.T, gitURL string) *httptest.Server {
	mux := http.NewServeMux()
	private := func(pattern, header, body string) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Authorization") != "Bearer let-me-in" {
				w.WriteHeader(http.StatusUnauthorized)
				return
			}
			w.Header().Set(locationHeader, header)
			_, _ = io.WriteString(w, body)
		})
	}
	private("/.well-known/terraform.json", "", `{"modules.v1": "/v1/", "providers.v1": "/providers/", "login.v1": {}}`)
	private("/v1/Acme/net/aws/versions", "", `{"modules": [{"versions": [{"version": "1.2.0"}, {"version": "1.10.0"}, {"version": "2.0.0"}, {"version": "0.1.0"}, {"version": "0.2.0"}, {"version": "3.0.0-rc1"}]}]}`)
	private("/v1/Acme/net/aws/1.10.0/download", "git::"+gitURL+"//sub?ref=v1", "")
	private("/v1/Acme/net/aws/2.0.0/download", "", `{"location": "/files/net.tar.gz"}`)
	private("/v1/Acme/net/aws/1.2.0/download", "/files/net.zip?name=inner/main.tf", "")
	private("/v1/Acme/net/aws/0.2.0/download", "/hop?to=/files/net.tar.bz2", "")
	private("/v1/Acme/net/aws/0.1.0/download", "/files/net.zip?name=../main.tf", "")
	private("/providers/acme/dns/versions", "", `{"versions": [{"version": "1.0.0"}, {"version": "1.1.0"}, {"version": "2.0.0"}]}`)
	answer := `{"download_url": "/files/net.zip", "shasum": "%x"}`
	private("/providers/acme/dns/{version}/download/{os}/{arch}", "", fmt.Sprintf(answer, sha256.Sum256(zipped("main.tf", declaring("zipped")))))
	private("/providers/acme/dns/2.0.0/download/{os}/{arch}", "", fmt.Sprintf(answer, sha256.Sum256(nil)))
	mux.Handle("/v2/", ociregistry.New(ociregistry.Logger(log.New(io.Discard, "", 0))))
	serveFiles(mux)
	server := httptest.NewTLSServer(mux)
	t.Cleanup(server.Close)

	home, host := t.TempDir(), server.Listener.Addr().String()
	sourcetest.Write(t, home,
		txtar.File{Name: "tofurc", Data: fmt.Appendf(nil, "credentials %q {\n  token = \"let-me-in\"\n}\n", host)},
		txtar.File{Name: "netrc", Data: fmt.Appendf(nil, "machine %s\n  login ci\n  password word\ndefault login anyone password word\n", host)},
		txtar.File{Name: "config.json", Data: []byte("{}")})
	t.Setenv("TF_CLI_CONFIG_FILE", filepath.Join(home, "tofurc"))
	t.Setenv("NETRC", filepath.Join(home, "netrc"))
	t.Setenv("DOCKER_CONFIG", home)
	t.Setenv(download.CacheVariable, t.TempDir())
	return server
}

func pushModule(t *testing.T, server *httptest.Server) (digest string) {
	image, err := mutate.AppendLayers(empty.Image, static.NewLayer(zipped("sub/main.tf", declaring("pushed")), packageMediaType))
	if err != nil {
		t.Fatal(err)
	}
	tag, _ := name.NewTag(server.Listener.Addr().String() + "/acme/net:v1")
	if err := remote.Write(tag, image, remote.WithTransport(server.Client().Transport)); err != nil {
		t.Fatal(err)
	}
	hash, _ := image.Digest()
	return hash.String()
}

// resolved returns the variables of a module, or the error.
func resolved(t *testing.T, resolver *Resolver, source, version string) (string, bool) {
	found, err := resolver.Resolve(t.Context(), Call{Root: ".", Key: "net", Source: source, Version: version})
	if err != nil {
		return err.Error(), false
	}
	return fmt.Sprint(found.Module.Variables.Names), true
}

func TestFetch(t *testing.T) {
	gitURL, commit := serveGit(t)
	server := serveRegistry(t, gitURL)
	host, digest := server.Listener.Addr().String(), pushModule(t, server)
	tree := sourcetest.Tree(t, "")
	online, offline := NewResolver(tree, download.NewSession(server.Client().Transport, nil)), NewResolver(tree, nil)
	for _, test := range []struct{ source, version, want string }{
		{"git::" + gitURL + "//sub", "", "latest"},
		{"git::" + gitURL + "//sub?ref=v1", "", "tagged"},
		{"git::" + gitURL + "//sub?ref=" + commit, "", "tagged"},
		{"git::" + gitURL + "//../..", "", "outside"},
		{"git::" + gitURL + "?ref=--force", "", "no git revision"},
		{"git::file://" + t.TempDir(), "", "with a plain host"},
		{host + "/Acme/net/aws", "~> 1.0", "tagged"},
		{host + "/Acme/net/aws", "", "tarred"},
		{host + "/Acme/net/aws//inner", "1.2.0", "zipped"},
		{host + "/Acme/net/aws", "0.2.0", "bzipped"},
		{host + "/Acme/net/aws", "0.1.0", "outside its own folder"},
		{host + "/Acme/net/aws", "> 9", "no version that fits"},
		{host + "/Acme/none/aws", "", "status 404"},
		{server.URL + "/files/net.tar.xz//*", "", "[xz]"},
		{server.URL + "/files/busy.zip", "", "patient"},
		{server.URL + "/files/private.zip", "", "for_ci"},
		{server.URL + "/page", "", "tarred"},
		{server.URL + "/hop", "", "no valid download"},
		{fmt.Sprintf("%s/files/net.zip?checksum=sha256:%x", server.URL, sha256.Sum256(zipped("main.tf", declaring("zipped")))), "", "zipped"},
		{fmt.Sprintf("%s/files/net.zip?checksum=sha256:%x", server.URL, sha256.Sum256(nil)), "", "source's checksum"},
		{"oci://" + host + "/acme/net//sub?tag=v1", "", "pushed"},
		{"oci://" + host + "/acme/net//sub?digest=" + digest, "", "pushed"},
		{"oci://" + host + "/acme/net", "", "status 404"},
		{"s3::bucket/net.zip", "", "only registry, git"},
	} {
		got, read := resolved(t, online, test.source, test.version)
		if !strings.Contains(got, test.want) {
			t.Errorf("%s %s: got %s, want %s", test.source, test.version, got, test.want)
		}
		if later, readLater := resolved(t, offline, test.source, test.version); readLater != read || read && later != got {
			t.Errorf("%s %s: got %s from the cache, and %s before", test.source, test.version, later, got)
		}
	}
	if got, read := resolved(t, offline, host+"/Acme/net/aws", "~> 1.2"); read {
		t.Errorf("a range that was never fetched gives %s", got)
	}
}

func TestOnlyPermittedHostsAreAsked(t *testing.T) {
	gitURL, _ := serveGit(t)
	server := serveRegistry(t, gitURL)
	other := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s was asked for", r.URL) }))
	defer other.Close()
	host, otherHost := server.Listener.Addr().String(), other.Listener.Addr().String()
	session := download.NewSession(server.Client().Transport, nil).Limited(func(asked string) bool { return asked == host })
	resolver := NewResolver(sourcetest.Tree(t, ""), session)
	for _, source := range []string{
		other.URL + "/net.zip", "git::" + other.URL + "/net.git", "oci://" + otherHost + "/acme/net", otherHost + "/acme/net/aws",
		server.URL + "/hop?to=" + other.URL, server.URL + "/moved.zip?to=" + other.URL,
	} {
		if got, _ := resolved(t, resolver, source, ""); !strings.Contains(got, "--allow-host "+otherHost) {
			t.Errorf("%s: got %s", source, got)
		}
	}
	if got, _ := resolved(t, resolver, host+"/Acme/net/aws", "1.10.0"); got != "[tagged]" {
		t.Errorf("a download that the registry directs gives %s", got)
	}
}

func TestLoginStaysWithItsHost(t *testing.T) {
	server := serveRegistry(t, "")
	mux := http.NewServeMux()
	serveFiles(mux)
	other := httptest.NewServer(mux)
	defer other.Close()
	resolver := NewResolver(sourcetest.Tree(t, ""), download.NewSession(server.Client().Transport, nil))
	for _, source := range []string{other.URL + "/files/private.zip", server.URL + "/moved.zip?to=" + other.URL + "/files/private.zip"} {
		if got, _ := resolved(t, resolver, source, ""); got != "[for_]" {
			t.Errorf("%s: got %s", source, got)
		}
	}
}

func TestFetchProvider(t *testing.T) {
	server, dir := serveRegistry(t, ""), t.TempDir()
	source := server.Listener.Addr().String() + "/acme/dns"
	zipHash := fmt.Sprintf("zh:%x", sha256.Sum256(zipped("main.tf", declaring("zipped"))))
	file := func(version string) string {
		return filepath.Join(dir, source, version, runtime.GOOS+"_"+runtime.GOARCH, "main.tf")
	}
	expect := func(wanted Provider, want string) {
		t.Helper()
		var got string
		wanted.Source = source
		report := func(item download.Item) { got = fmt.Sprintf("%s cached=%t %v", item.Name, item.Cached, item.Err) }
		FetchProvider(t.Context(), download.NewSession(server.Client().Transport, report), dir, wanted)
		if !strings.Contains(got, want) {
			t.Errorf("%+v: got %s, want %s", wanted, got, want)
		}
	}
	expect(Provider{Constraints: "~> 1.0"}, "1.1.0 cached=false <nil>")
	expect(Provider{Constraints: "2.0.0"}, "checksum that the registry gives")
	expect(Provider{Locked: "../1.0.0"}, "not valid")
	expect(Provider{Locked: "1.0.0", Hashes: []string{"zh:00", "h1:AA=="}}, "none of the lock file's hashes")
	if _, err := os.Stat(file("1.0.0")); err == nil {
		t.Error("a provider that was refused is in the folder")
	}
	locked := Provider{Locked: "1.0.0", Hashes: []string{"h1:AA==", zipHash}}
	expect(locked, "1.0.0 cached=false <nil>")
	expect(locked, "1.0.0 cached=true <nil>")
	if err := os.WriteFile(file("1.0.0"), []byte("changed"), 0o644); err != nil {
		t.Fatal(err)
	}
	expect(locked, "differs from the registry's package")
}

func TestTokenFromTheEnvironment(t *testing.T) {
	t.Setenv("TF_TOKEN_my__registry_test", "t")
	if got := tokenFor("my-registry.test"); got != "t" {
		t.Errorf("got %q", got)
	}
}

// init writes a source to its manifest in a longer form than the configuration has.
func TestSpellingsOfOneSource(t *testing.T) {
	for written, recorded := range map[string]string{
		"Acme/net/aws//modules/x":        "registry.opentofu.org/acme/net/aws//modules/x",
		"github.com/acme/net/sub?ref=v1": "git::https://github.com/acme/net.git//sub?ref=v1",
		"/srv/modules/net":               "file:///srv/modules/net",
		"acme/net/aws":                   "registry.terraform.io/acme/net/aws",
		"git@example.org:acme/net.git":   "git::ssh://git@example.org/acme/net.git",
	} {
		if a, b := parseAddress(written).asInstalled(), parseAddress(recorded).asInstalled(); a != b {
			t.Errorf("%+v is not %+v", a, b)
		}
	}
}

func TestDisplayDropsCredentials(t *testing.T) {
	if got, want := Display("git::https://u:"+"p@example.org/a@b.git?sshkey=k&ref=v1"), "git::https://example.org/a@b.git?ref=v1"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
