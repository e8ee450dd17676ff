// Generate writes the archive of built-in schemas. It needs kube-apiserver and etcd on PATH, and
// the folder cluster/crds of the module github.com/crossplane/crossplane/v2.
package main

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"log"
	"maps"
	"os"
	"slices"

	"github.com/iac-advisor/iac-advisor/schemas/internal/apiserver"
)

type object = map[string]any

// A kind is an entry of kinds.json.
type kind struct {
	APIVersion, Kind, Plural, Scope, Schema string
	Native                                  bool
}

// A collection is what the archive will hold.
type collection struct {
	kinds   []kind
	schemas map[string]object
}

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: generate ARCHIVE CROSSPLANE_CRDS")
	}
	if err := generate(context.Background(), os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func generate(ctx context.Context, archive, crossplaneCRDs string) error {
	dir, err := os.MkdirTemp("", "apiserver")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	server, err := apiserver.Start(ctx, dir)
	if err != nil {
		return err
	}
	defer server.Stop()
	c := &collection{schemas: map[string]object{}}
	if err := c.addKubernetes(ctx, server); err != nil {
		return err
	}
	if err := c.confirmRequired(ctx, server); err != nil {
		return err
	}
	c.addNewerFields()
	if err := c.addCrossplane(crossplaneCRDs); err != nil {
		return err
	}
	return c.write(archive)
}

func (c *collection) write(archive string) error {
	slices.SortFunc(c.kinds, func(a, b kind) int {
		return cmp.Or(cmp.Compare(a.APIVersion, b.APIVersion), cmp.Compare(a.Kind, b.Kind))
	})
	files := map[string]any{"kinds": c.kinds}
	for name, schema := range c.schemas {
		files[name] = schema
	}
	var content bytes.Buffer
	writer := zip.NewWriter(&content)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		file, err := writer.Create(name + ".json")
		if err == nil {
			err = json.NewEncoder(file).Encode(files[name])
		}
		if err != nil {
			return err
		}
	}
	if err := writer.Close(); err != nil {
		return err
	}
	return os.WriteFile(archive, content.Bytes(), 0o644)
}

func objectAt(parent object, key string) object {
	child, _ := parent[key].(object)
	return child
}
