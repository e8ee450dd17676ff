package modules

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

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

func serveRegistry(t *testing.T, gitURL string) *httptest.Server {
	mux := http.NewServeMux()
	private := func(pattern, header, body string) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Authorization") != "Bearer let-me-in" {
				w.WriteHeader(http.StatusUnauthorized)
				return
			}
			w.Header().Set("X-Terraform-Get", header)
			_, _ = io.WriteString(w, body)
		})
	}
	private("/.well-known/terraform.json", "", `{"modules.v1": "/v1/"}`)
	private("/v1/acme/net/aws/versions", "", `{"modules": [{"versions": [{"version": "1.2.0"}, {"version": "1.10.0"}, {"version": "2.0.0"}, {"version": "0.1.0"}, {"version": "3.0.0-rc1"}]}]}`)
	private("/v1/acme/net/aws/1.10.0/download", "git::"+gitURL+"//sub?ref=v1", "")
	private("/v1/acme/net/aws/2.0.0/download", "", `{"location": "/files/net.tar.gz"}`)
	private("/v1/acme/net/aws/1.2.0/download", "/files/net.zip?name=inner/main.tf", "")
	private("/v1/acme/net/aws/0.1.0/download", "/files/net.zip?name=../main.tf", "")
	mux.HandleFunc("/files/net.zip", func(w http.ResponseWriter, r *http.Request) {
		archive := zip.NewWriter(w)
		file, _ := archive.Create(r.FormValue("name"))
		_, _ = io.WriteString(file, declaring("zipped"))
		_ = archive.Close()
	})
	mux.HandleFunc("/files/net.tar.gz", func(w http.ResponseWriter, _ *http.Request) {
		packed := gzip.NewWriter(w)
		archive := tar.NewWriter(packed)
		_ = archive.WriteHeader(&tar.Header{Name: "./main.tf", Size: int64(len(declaring("tarred")))})
		_, _ = io.WriteString(archive, declaring("tarred"))
		_, _ = archive.Close(), packed.Close()
	})
	server := httptest.NewTLSServer(mux)
	t.Cleanup(server.Close)
	return server
}

func TestFetch(t *testing.T) {
	gitURL, commit := serveGit(t)
	registry := serveRegistry(t, gitURL)
	host, settings := registry.Listener.Addr().String(), filepath.Join(t.TempDir(), "tofurc")
	if err := os.WriteFile(settings, fmt.Appendf(nil, "credentials %q {\n  token = \"let-me-in\"\n}\n", host), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("TF_CLI_CONFIG_FILE", settings)
	resolver := NewResolver(sourcetest.Tree(t, ""), &Fetcher{Cache: t.TempDir(), Client: registry.Client()})
	for _, test := range []struct{ source, version, want string }{
		{"git::" + gitURL + "//sub", "", "latest"},
		{"git::" + gitURL + "//sub?ref=v1", "", "tagged"},
		{"git::" + gitURL + "//sub?ref=" + commit, "", "tagged"},
		{"git::" + gitURL + "//../..", "", "outside"},
		{"git::" + gitURL + "?ref=--force", "", "no git revision"},
		{"git::file://" + t.TempDir(), "", "git ls-remote ended"},
		{host + "/acme/net/aws", "~> 1.0", "tagged"},
		{host + "/acme/net/aws", "", "tarred"},
		{host + "/acme/net/aws//inner", "1.2.0", "zipped"},
		{host + "/acme/net/aws", "0.1.0", "outside its own folder"},
		{host + "/acme/net/aws", "> 9", "no version that fits"},
		{host + "/acme/none/aws", "", "status 404"},
		{"s3::bucket/net.zip", "", "only registry and git"},
	} {
		found, err := resolver.Resolve(context.Background(), Call{Root: ".", Key: "net", Source: test.source, Version: test.version})
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(found.Module.Variables.Names)
		}
		if !strings.Contains(got, test.want) {
			t.Errorf("%s %s: got %s, want %s", test.source, test.version, got, test.want)
		}
	}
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
		"git@example.org:acme/net.git":   "git::ssh://git@example.org/acme/net.git",
	} {
		if a, b := parseAddress(written), parseAddress(recorded); a != b {
			t.Errorf("%+v is not %+v", a, b)
		}
	}
}

func TestDisplayDropsCredentials(t *testing.T) {
	if got, want := Display("git::https://u:"+"p@example.org/a@b.git?sshkey=k&ref=v1"), "git::https://example.org/a@b.git?ref=v1"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
