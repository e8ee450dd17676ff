package main

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/iac-advisor/iac-advisor/internal/download"
)

// TestFetch runs testdata/fetch/*.txtar. The hosts $FIRST and $SECOND serve each folder under served as
// NAME.zip, and are registries of providers. Beyond the commands of TestIntegrations, a script has:
//
//	expand FILE...   replace the variables in files
//	offline          stop both servers
func TestFetch(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux takes a server's certificate from SSL_CERT_FILE")
	}
	clone, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata/fetch",
		Setup: func(env *testscript.Env) error {
			first, second := serveDownloads(env), serveDownloads(env)
			env.Values["servers"] = []*httptest.Server{first, second}
			certificate := filepath.Join(env.WorkDir, "certificate.pem")
			env.Setenv("FIRST", first.Listener.Addr().String())
			env.Setenv("SECOND", second.Listener.Addr().String())
			env.Setenv("SSL_CERT_FILE", certificate)
			env.Setenv("CLONE", clone)
			env.Setenv("PLATFORM", runtime.GOOS+"_"+runtime.GOARCH)
			env.Setenv(download.CacheVariable, filepath.Join(env.WorkDir, "cache"))
			return os.WriteFile(certificate, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: first.Certificate().Raw}), 0o644)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": status, "commit": commit, "action": runAction, "gitlab": runGitLabJob, "expand": expandFiles,
			"offline": func(ts *testscript.TestScript, _ bool, _ []string) {
				for _, server := range ts.Value("servers").([]*httptest.Server) {
					server.Close()
				}
			},
		},
	})
}

func expandFiles(ts *testscript.TestScript, _ bool, names []string) {
	for _, name := range names {
		text := ts.ReadFile(name)
		for _, variable := range []string{"FIRST", "SECOND"} {
			text = strings.ReplaceAll(text, "$"+variable, ts.Getenv(variable))
		}
		ts.Check(os.WriteFile(ts.MkAbs(name), []byte(text), 0o644))
	}
}

func serveDownloads(env *testscript.Env) *httptest.Server {
	zipped := func(name string) []byte {
		var buffer bytes.Buffer
		archive := zip.NewWriter(&buffer)
		_ = archive.AddFS(os.DirFS(filepath.Join(env.WorkDir, "served", name)))
		_ = archive.Close()
		return buffer.Bytes()
	}
	mux := http.NewServeMux()
	mux.HandleFunc("/{archive}", func(w http.ResponseWriter, r *http.Request) {
		_, _ = w.Write(zipped(strings.TrimSuffix(r.PathValue("archive"), ".zip")))
	})
	mux.HandleFunc("/.well-known/terraform.json", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `{"providers.v1": "/providers/"}`)
	})
	mux.HandleFunc("/providers/acme/{name}/versions", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `{"versions": [{"version": "1.0.0"}, {"version": "1.1.0"}, {"version": "2.0.0"}]}`)
	})
	mux.HandleFunc("/providers/acme/{name}/{version}/download/{os}/{arch}", func(w http.ResponseWriter, r *http.Request) {
		_, _ = fmt.Fprintf(w, `{"download_url": "/%s.zip", "shasum": "%x"}`, r.PathValue("name"), sha256.Sum256(zipped(r.PathValue("name"))))
	})
	server := httptest.NewTLSServer(mux)
	env.Defer(server.Close)
	return server
}
