package modules

import (
	"archive/tar"
	"bytes"
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/static"
	"github.com/google/go-containerregistry/pkg/v1/types"

	"github.com/iac-advisor/iac-advisor/internal/download"
	"github.com/iac-advisor/iac-advisor/internal/source/sourcetest"
)

// publish pushes a module as kcl mod push does: one layer, which is a plain tar archive.
func publish(t *testing.T, reference, archive string) {
	t.Helper()
	var layer bytes.Buffer
	writer := tar.NewWriter(&layer)
	if err := errors.Join(writer.AddFS(os.DirFS(sourcetest.Tree(t, archive).Root)), writer.Close()); err != nil {
		t.Fatal(err)
	}
	image, err := mutate.AppendLayers(empty.Image, static.NewLayer(layer.Bytes(), types.OCIUncompressedLayer))
	tag, tagErr := name.NewTag(reference)
	if err := errors.Join(err, tagErr, remote.Write(tag, image)); err != nil {
		t.Fatal(err)
	}
}

func TestFetchThenResolve(t *testing.T) {
	t.Setenv(download.CacheVariable, t.TempDir())
	server := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	defer server.Close()
	host := strings.TrimPrefix(server.URL, "http://")
	t.Setenv("KPM_REG", host)
	publish(t, host+"/acme/site:0.9.0", "-- main.k --\nold\n")
	publish(t, host+"/acme/site:0.10.0", "-- kcl.mod --\n[dependencies]\nsite-parts = {oci = 'oci://"+host+"/acme/parts', tag = '1'}\n-- main.k --\nnew\n")
	publish(t, host+"/acme/parts:1", "-- kcl.mod --\n[dependencies]\nk8s = '1.31'\n")
	publish(t, host+"/kcl-lang/k8s:1.31", "-- api.k --\nschemas\n")
	source := Source{Text: "oci://" + host + "/acme/site"}
	fetch := func(session *download.Session) error {
		Fetch(t.Context(), session, nil, source)
		_, err := Cached(nil).Resolve(source)
		return err
	}

	session := download.NewSession(http.DefaultTransport, nil)
	if err := fetch(session.Limited(func(string) bool { return false })); !errors.Is(err, ErrNotCached) {
		t.Fatalf("from a host that may not be asked: %v", err)
	}
	if err := fetch(download.NewSession(http.DefaultTransport, nil)); err != nil {
		t.Fatal(err)
	}
	server.Close()
	program, err := Cached(nil).Resolve(source)
	if err != nil {
		t.Fatal(err)
	}
	schemas, _ := os.ReadFile(filepath.Join(program.Packages["k8s"], "api.k"))
	if program.Files[0].Text != "new\n" || program.Packages["site_parts"] == "" || string(schemas) != "schemas\n" {
		t.Errorf("the program is %+v", program)
	}
}

func TestEntries(t *testing.T) {
	t.Setenv(download.CacheVariable, t.TempDir())
	tree := sourcetest.Tree(t, `-- kcl/site/kcl.mod --
[package]
name = "site"
version = "1.0.0"
-- kcl/site/b.k --
-- kcl/site/a.k --
-- kcl/site/_draft.k --
-- kcl/site/a_test.k --
-- kcl/listed/kcl.mod --
[profile]
entries = ["${KCL_MOD}/z.k"]
-- kcl/listed/y.k --
-- kcl/listed/z.k --
`)
	for text, want := range map[string][]string{
		"./kcl/site": {"kcl/site/a.k", "kcl/site/b.k"}, "/kcl/site/b.k": {"kcl/site/b.k"}, "./kcl/listed": {"kcl/listed/z.k"},
		"oci://registry.example.org/acme/site:1.0.0": {"kcl/site/a.k", "kcl/site/b.k"},
		"oci://registry.example.org/acme/site:0.9.0": nil, "./absent.k": nil, "../../../outside": nil,
	} {
		var got []string
		if program, err := Cached(tree).Resolve(Source{Text: text, From: "apis/composition.yaml"}); err == nil {
			for _, file := range program.Files {
				got = append(got, file.Start.File)
			}
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s: %s", text, diff)
		}
	}
}

func TestAddresses(t *testing.T) {
	for text, want := range map[string]address{
		"oci://example.org:5000/a/b?tag=1.2":              {scheme: fromOCI, location: "example.org:5000/a/b", ref: "1.2"},
		"oci://example.org/a:1@sha256:ab\n":               {scheme: fromOCI, location: "example.org/a", ref: "sha256:ab"},
		"github.com/acme/modules/site/v2?ref=main":        {scheme: fromGit, location: "https://github.com/acme/modules", ref: "main", subdir: "site/v2"},
		"git::https://me:hunter2@example.org/m.git//site": {scheme: fromGit, location: "https://me:hunter2@example.org/m.git", subdir: "site"},
	} {
		if got, _ := parseSource(text); got != want || strings.Contains(got.String(), "hunter2") {
			t.Errorf("%s is %#v", text, got)
		}
	}
}

func TestNeededFiles(t *testing.T) {
	tree := sourcetest.Tree(t, strings.ReplaceAll(`-- site/kcl.mod --
[dependencies]
models = {path = "../models"}
reader = {path = "../reader"}
-- site/main.k --
import models.s3
import models.unused
import reader
import .parts
-- site/parts.k --
import models.s3 as storage
bucket = storage.Bucket {}
-- reader/main.k --
import file
-- models/s3/bucket.k --
# MARK
import meta
schema Bucket:
    metadata: meta.ObjectMeta
    rules: [Rule]
-- models/s3/rule.k --
# MARK
schema Rule:
-- models/s3/object.k --
# MARK
schema Object:
-- models/s3/written.k --
region = "north"
-- models/meta/object_meta.k --
# MARK
schema ObjectMeta:
-- models/unused/queue.k --
# MARK
schema Queue:
`, "MARK", generatedMark))
	program, err := Cached(tree).Resolve(Source{Folder: "site"})
	if err != nil {
		t.Fatal(err)
	}
	want := map[string][]string{"models": {"meta/", "meta/object_meta.k", "s3/", "s3/bucket.k", "s3/rule.k", "s3/written.k", "unused/"}}
	if diff := cmp.Diff(want, program.NeededFiles()); diff != "" {
		t.Error(diff)
	}
}
