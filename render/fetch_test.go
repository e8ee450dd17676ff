package render_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/static"
	"github.com/google/go-containerregistry/pkg/v1/types"
	"golang.org/x/tools/txtar"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/internal/download"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source/sourcetest"
	"github.com/iac-advisor/iac-advisor/render"
)

// A server is an OCI registry on loopback that wants a login, and a chart repository under /charts.
type server struct {
	t     *testing.T
	host  string
	files map[string][]byte
}

func newServer(t *testing.T) *server {
	t.Helper()
	s := &server{t: t, files: map[string][]byte{}}
	images := registry.New(registry.Logger(log.New(io.Discard, "", 0)))
	listening := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch _, password, _ := r.BasicAuth(); {
		case s.files[r.URL.Path] != nil:
			_, _ = w.Write(s.files[r.URL.Path])
		case password != "open":
			w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
			w.WriteHeader(http.StatusUnauthorized)
		default:
			images.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(listening.Close)
	s.host = listening.Listener.Addr().String()
	login := fmt.Sprintf("-- config.json --\n"+`{"auths": {%q: {"auth": %q}}}`, s.host, base64.StdEncoding.EncodeToString([]byte("user:open")))
	t.Setenv("DOCKER_CONFIG", sourcetest.Tree(t, login).Root)
	t.Setenv("HOME", t.TempDir())
	t.Setenv(download.CacheVariable, t.TempDir())
	return s
}

func (s *server) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

// pack makes a tar.gz of a txtar, in which HOST is the server's.
func (s *server) pack(archive string) []byte {
	var packed bytes.Buffer
	zipped := gzip.NewWriter(&packed)
	files := tar.NewWriter(zipped)
	for _, file := range txtar.Parse([]byte(strings.ReplaceAll(archive, "HOST", s.host))).Files {
		s.must(files.WriteHeader(&tar.Header{Name: file.Name, Size: int64(len(file.Data)), Mode: 0o644}))
		_, err := files.Write(file.Data)
		s.must(err)
	}
	s.must(files.Close())
	s.must(zipped.Close())
	return packed.Bytes()
}

func (s *server) layer(stream, annotation string) mutate.Addendum {
	layer := mutate.Addendum{Layer: static.NewLayer(s.pack("-- package.yaml --\n"+stream), types.OCILayer)}
	if annotation != "" {
		layer.Annotations = map[string]string{"io.crossplane.xpkg": annotation}
	}
	return layer
}

func (s *server) image(layers ...mutate.Addendum) v1.Image {
	image, err := mutate.Append(empty.Image, layers...)
	s.must(err)
	return image
}

func (s *server) push(reference string, content remote.Taggable) {
	tag, err := name.NewTag(s.host + "/" + reference)
	s.must(err)
	s.must(remote.Push(tag, content, remote.WithAuth(&authn.Basic{Username: "user", Password: "open"})))
}

// fetch returns what happened to each item.
func (s *server) fetch(archive string, permit func(string) bool) []string {
	var lines []string
	session := download.NewSession(http.DefaultTransport, func(item download.Item) {
		line := item.Name
		if item.Err != nil {
			line += ": " + item.Err.Error()
		} else if item.Cached {
			line += " (cached)"
		}
		lines = append(lines, strings.ReplaceAll(line, s.host, "HOST"))
	})
	s.frontend(archive).(engine.Fetcher).Fetch(s.t.Context(), engine.Request{}, session.Limited(permit))
	slices.Sort(lines)
	return lines
}

func (s *server) frontend(archive string) engine.Frontend {
	return render.NewFrontend(sourcetest.Tree(s.t, strings.ReplaceAll(archive, "HOST", s.host)), engine.Options{})
}

// check outlines the resources, violations, gaps and notes of every environment.
func (s *server) check(archive string) []string {
	var lines []string
	for _, graph := range s.frontend(archive).Evaluate(s.t.Context(), engine.Request{}) {
		for _, r := range graph.Resources {
			lines = append(lines, fmt.Sprintf("%s: %s at %s:%d", graph.Environment, r.Address, r.Location.File, r.Location.Line))
		}
		for _, fact := range graph.Facts {
			if v, is := fact.Data.(*model.ResourceViolation); is {
				lines = append(lines, fmt.Sprintf("%s: violation at %s:%d of %s", graph.Environment, fact.Location.File, fact.Location.Line, v.Kind))
			}
		}
		for _, gap := range graph.Gaps {
			lines = append(lines, fmt.Sprintf("%s: %s, %s", graph.Environment, gap.Code, gap.Remedy))
		}
		lines = append(lines, graph.Notes...)
	}
	return lines
}

func (s *server) expect(got []string, want ...string) {
	s.t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		s.t.Error(diff)
	}
}

// diskProvider is a package whose Disk has one field.
func diskProvider(field string) string {
	return `{apiVersion: meta.pkg.crossplane.io/v1, kind: Provider, metadata: {name: disks}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: disks.acme.crossplane.io}
spec:
  group: acme.crossplane.io
  scope: Cluster
  names: {kind: Disk, plural: disks, categories: [managed]}
  versions:
  - name: v1
    served: true
    schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {forProvider: {type: object, properties: {` + field + `: {type: integer}}}}}}}}
`
}

const disk = "-- disk.yaml --\napiVersion: acme.crossplane.io/v1\nkind: Disk\nmetadata: {name: a}\nspec: {forProvider: {size: 1}}\n"

func installing(kind, reference string) string {
	return fmt.Sprintf("-- install.yaml --\napiVersion: pkg.crossplane.io/v1\nkind: %s\nmetadata: {name: p}\nspec: {package: 'HOST/%s'}\n", kind, reference)
}

func TestEveryLayoutOfAPackageIsRead(t *testing.T) {
	s := newServer(t)
	right, wrong := diskProvider("size"), diskProvider("other")
	platform := func(architecture, stream string) mutate.IndexAddendum {
		return mutate.IndexAddendum{Add: s.image(s.layer(stream, "base")), Descriptor: v1.Descriptor{Platform: &v1.Platform{OS: "linux", Architecture: architecture}}}
	}
	for tag, content := range map[string]remote.Taggable{
		"annotated": s.image(s.layer(wrong, ""), s.layer(right, "base"), s.layer(wrong, "upbound")),
		"flattened": s.image(s.layer(wrong, ""), s.layer(right, "")),
		"index":     mutate.AppendManifests(empty.Index, platform("arm64", wrong), platform("amd64", right)),
		"single":    mutate.AppendManifests(empty.Index, platform("arm64", right+"\n")),
	} {
		s.push("acme/disks:"+tag, content)
		repository := disk + installing("Provider", "acme/disks:"+tag)
		s.expect(s.check(repository), "default: Disk/a at disk.yaml:1", "default: missing-schema, run: iac-advisor fetch",
			"`iac-advisor fetch` would check more, with the packages that are declared and not fetched: disks")
		s.expect(s.fetch(repository, nil), "package HOST/acme/disks "+tag)
		s.expect(s.check(repository), "default: Disk/a at disk.yaml:1")
	}
}

func TestDeclarationsOfPackages(t *testing.T) {
	s := newServer(t)
	for _, version := range []string{"v1.0.0", "v1.2.0", "v1.3.0-rc.1", "v2.0.0"} {
		s.push("acme/disks:"+version, s.image(s.layer(diskProvider("size")+"# "+version, "base")))
	}
	s.push("acme/other:v1.0.0", s.image(s.layer("kind: Pod", "base")))
	const project = "-- p.yaml --\n{metadata: {name: p}, apiVersion: %s, kind: %s, spec: {%s}}\n"
	for _, c := range [][2]string{
		{fmt.Sprintf(project, "meta.pkg.crossplane.io/v1", "Configuration", "dependsOn: [{provider: 'HOST/acme/disks', version: '<v2'}]"), "disks v1.2.0"},
		{fmt.Sprintf(project, "meta.dev.upbound.io/v2alpha1", "Project", "dependsOn: [{kind: Provider, package: 'HOST/acme/disks', version: '>=v1'}]"), "disks v2.0.0"},
		{fmt.Sprintf(project, "dev.crossplane.io/v1alpha1", "Project", "dependencies: [{xpkg: {package: 'HOST/acme/disks', version: 1.0.0}}]"), "disks v1.0.0"},
		{fmt.Sprintf(project, "meta.pkg.crossplane.io/v1", "Configuration", "dependsOn: [{provider: 'HOST/acme/disks', version: '>v3'}]"), "disks >v3: no published version meets its constraint"},
		{installing("Provider", "acme/disks:v1.2.0"), "disks v1.2.0 (cached)"},
		{installing("Provider", "acme/disks:v9.0.0"), "disks v9.0.0: HOST answers with status 404"},
		{installing("Provider", "acme/other:v1.0.0"), "other v1.0.0: its package.yaml has no metadata of a Crossplane package"},
	} {
		s.expect(s.fetch(disk+c[0], nil), "package HOST/acme/"+c[1])
	}
	s.expect(s.fetch(disk+installing("Provider", "acme/disks:${VERSION}"), nil))
	s.expect(s.fetch(installing("Provider", "acme/disks:v1.3.0-rc.1"), func(string) bool { return false }),
		"package HOST/acme/disks v1.3.0-rc.1: the base does not name the host HOST; if you trust it, pass --allow-host HOST")
}

func TestObjectsAreHeldAgainstTheirOwnProvider(t *testing.T) {
	s := newServer(t)
	s.push("acme/disks:v1.0.0", s.image(s.layer(diskProvider("size"), "base")))
	s.push("acme/disks:v2.0.0", s.image(s.layer(diskProvider("gigabytes"), "base")))
	installed := installing("Provider", "acme/disks:v1.0.0")
	accepted := "-- crossplane.yaml --\n{apiVersion: meta.pkg.crossplane.io/v1, kind: Configuration, metadata: {name: c}, spec: {dependsOn: [{provider: 'HOST/acme/disks', version: '>=v1'}]}}\n"
	s.fetch(installed+accepted, nil)
	s.expect(s.check(disk+installed+accepted), "default: Disk/a at disk.yaml:1")
	s.expect(s.check(disk+accepted), "default: Disk/a at disk.yaml:1", "default: violation at disk.yaml:4 of Disk")
	s.expect(s.check(strings.Replace(disk, "/v1", "/v3", 1)+installed), "default: Disk/a at disk.yaml:1", "default: violation at disk.yaml:1 of Disk")
	s.expect(s.check(strings.Replace(disk, "Disk", "Disc", 1)+installed), "default: Disc/a at disk.yaml:1", "default: violation at disk.yaml:2 of Disc")
	unfetched := s.check(disk + accepted + installing("Provider", "acme/disks:v1.1.0"))
	s.expect(unfetched[:2], "default: Disk/a at disk.yaml:1", "default: missing-schema, run: iac-advisor fetch")
}

func TestAConfigurationBringsItsCompositionsAndDependencies(t *testing.T) {
	s := newServer(t)
	s.push("acme/disks:v1.0.0", s.image(s.layer(diskProvider("size"), "base")))
	s.push("acme/volumes:v1.0.0", s.image(s.layer(`apiVersion: meta.pkg.crossplane.io/v1
kind: Configuration
spec: {dependsOn: [{provider: HOST/acme/disks, version: ">=v1"}, {configuration: HOST/acme/volumes, version: v1.0.0}]}
---
apiVersion: apiextensions.crossplane.io/v1
kind: CompositeResourceDefinition
metadata: {name: volumes.example.org}
spec:
  group: example.org
  names: {kind: Volume, plural: volumes}
  versions: [{name: v1, served: true, referenceable: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object}}}}}]
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: {name: volume}
spec:
  compositeTypeRef: {apiVersion: example.org/v1, kind: Volume}
  resources: [{name: disk, base: {apiVersion: acme.crossplane.io/v1, kind: Disk, spec: {forProvider: {size: 1}}}}]
`, "base")))
	repository := "-- xr.yaml --\n{apiVersion: example.org/v1, kind: Volume, metadata: {name: a}, spec: {}}\n" + installing("Configuration", "acme/volumes:v1.0.0")
	s.expect(s.check(repository), "`iac-advisor fetch` would check more, with the packages that are declared and not fetched: volumes")
	s.expect(s.fetch(repository, nil), "package HOST/acme/disks v1.0.0", "package HOST/acme/volumes v1.0.0")
	s.expect(s.check(repository), "default: Volume/a/disk at install.yaml:4")
}

func TestChartsAreFetchedWithThePackagesThatTheyDeclare(t *testing.T) {
	s := newServer(t)
	s.push("acme/disks:v1.0.0", s.image(s.layer(diskProvider("size"), "base")))
	chart := func(name, version string) []byte {
		return s.pack(fmt.Sprintf("-- c/Chart.yaml --\n{apiVersion: v2, name: %s, version: %s}\n", name, version) +
			strings.NewReplacer("-- disk", "-- c/templates/disk", "-- install", "-- c/templates/install", "name: a", "name: '{{ .Chart.Name }}-{{ .Chart.Version }}'").
				Replace(disk+installing("Provider", "acme/disks:v1.0.0")))
	}
	index := "entries:\n  web:\n  - {version: 3.0.0, digest: wrong, urls: [web-1.0.0.tgz]}\n"
	for _, version := range []string{"1.0.0", "1.1.0"} {
		s.files["/charts/web-"+version+".tgz"] = chart("web", version)
		index += fmt.Sprintf("  - {version: %s, digest: %x, urls: [web-%[1]s.tgz]}\n", version, sha256.Sum256(chart("web", version)))
		s.push("charts/db:"+version, s.image(mutate.Addendum{Layer: static.NewLayer(chart("db", version), "application/vnd.cncf.helm.chart.content.v1.tar+gzip")}))
	}
	s.files["/charts/index.yaml"] = []byte(index)

	umbrella := disk + `-- c/Chart.yaml --
{apiVersion: v2, name: c, version: 1.0.0, dependencies: [
  {name: web, version: 1.x, repository: "http://HOST/charts"},
  {name: db, version: 1.x, repository: "oci://HOST/charts"}]}
-- c/Chart.lock --
dependencies: [{name: web, version: 1.0.0}]
`
	s.expect(s.fetch(umbrella, nil), "chart db 1.1.0", "chart web 1.0.0", "package HOST/acme/disks v1.0.0")
	s.expect(s.check(umbrella), "default: Disk/a at disk.yaml:1", "default: Disk/db-1.1.0 at c/Chart.yaml:3", "default: Disk/web-1.0.0 at c/Chart.yaml:2")

	overlay := disk + "-- e/kustomization.yaml --\nresources: [../disk.yaml]\nnamePrefix: e-\nhelmCharts: [{name: web, version: 1.1.0, repo: 'http://HOST/charts/'}]\n"
	s.expect(s.fetch(overlay, func(string) bool { return false }), "chart web 1.1.0: the base does not name the host HOST; if you trust it, pass --allow-host HOST")
	s.expect(s.fetch(overlay, nil), "chart web 1.1.0", "package HOST/acme/disks v1.0.0 (cached)")
	s.expect(s.check(overlay), "e: Disk/e-a at disk.yaml:1", "e: Disk/e-web-1.1.0 at e/kustomization.yaml:3")
	s.expect(s.fetch(strings.Replace(overlay, "1.1.0", "3.0.0", 1), nil), "chart web 3.0.0: the download does not have the digest that its repository gives")
}
