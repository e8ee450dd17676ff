package xpkg

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"

	"github.com/iac-advisor/iac-advisor/internal/download"
)

const cache download.Cache = "packages"

const indexName = "index.json"

// Content is the index of a package in the cache. Each object has a file of its own, since a provider has
// hundreds of large ones and a repository uses few.
type Content struct {
	// Kind is Provider, Configuration or Function.
	Kind      string
	DependsOn []Reference
	Entries   []Entry

	dir string
}

// An Entry is a CRD, an XRD or a Composition in a package.
type Entry struct {
	// Kind is the object's own.
	Kind string
	// Group and Kinds are those that it defines, or that it composes.
	Group string
	Kinds []string
	File  string
}

// A resolution is what the cache records for a Reference.
type resolution struct{ Version, Digest string }

// Cached returns the package, or nil if it was not fetched.
func (r Reference) Cached() *Content {
	var resolved resolution
	if !cache.Recall(r.String(), &resolved) {
		return nil
	}
	return open(resolved.Digest)
}

func open(digest string) *Content {
	dir, found := cache.Folder(digest)
	if !found {
		return nil
	}
	content := &Content{dir: dir}
	text, err := os.ReadFile(filepath.Join(dir, indexName))
	if err != nil || json.Unmarshal(text, content) != nil {
		return nil
	}
	return content
}

// Read returns an entry's YAML.
func (c *Content) Read(entry Entry) ([]byte, error) {
	return os.ReadFile(filepath.Join(c.dir, filepath.Base(entry.File)))
}

// A header is the part of an object that the index needs.
type header struct {
	APIVersion string `yaml:"apiVersion"`
	Kind       string `yaml:"kind"`
	Spec       struct {
		Group            string   `yaml:"group"`
		Names            typeName `yaml:"names"`
		ClaimNames       typeName `yaml:"claimNames"`
		CompositeTypeRef typeName `yaml:"compositeTypeRef"`
		DependsOn        []any    `yaml:"dependsOn"`
	} `yaml:"spec"`
}

type typeName struct {
	APIVersion string `yaml:"apiVersion"`
	Kind       string `yaml:"kind"`
}

// unpack writes the objects of a package.yaml into a folder, with their index.
func unpack(stream io.Reader, dir string) error {
	var content Content
	documents := utilyaml.NewYAMLReader(bufio.NewReader(stream))
	for {
		text, err := documents.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return download.ErrLayer
		}
		var h header
		// What does not parse has no kind, and the fields of other kinds may have any type.
		_ = yaml.Unmarshal(text, &h)
		if file := content.add(h); file != "" {
			if err := os.WriteFile(filepath.Join(dir, file), text, 0o644); err != nil {
				return err
			}
		}
	}
	if content.Kind == "" {
		return errors.New("its package.yaml has no metadata of a Crossplane package")
	}
	index, err := json.Marshal(content)
	return errors.Join(err, os.WriteFile(filepath.Join(dir, indexName), index, 0o644))
}

// add returns the file for an object that is to be kept.
func (c *Content) add(h header) string {
	entry := Entry{Kind: h.Kind, File: fmt.Sprintf("%d.yaml", len(c.Entries))}
	switch {
	case strings.HasPrefix(h.APIVersion, "meta.pkg.crossplane.io/"):
		c.Kind = h.Kind
		for _, dependency := range Declared(map[string]any{"apiVersion": h.APIVersion, "spec": map[string]any{"dependsOn": h.Spec.DependsOn}}) {
			c.DependsOn = append(c.DependsOn, dependency.Reference)
		}
		return ""
	case h.Kind == "Composition":
		entry.Group, _, _ = strings.Cut(h.Spec.CompositeTypeRef.APIVersion, "/")
		entry.Kinds = []string{h.Spec.CompositeTypeRef.Kind}
	case strings.HasSuffix(h.Kind, "ResourceDefinition"):
		entry.Group, entry.Kinds = h.Spec.Group, strings.Fields(h.Spec.Names.Kind+" "+h.Spec.ClaimNames.Kind)
	default:
		return ""
	}
	c.Entries = append(c.Entries, entry)
	return entry.File
}
