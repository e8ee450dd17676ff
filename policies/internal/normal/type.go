package normal

import (
	"strings"
	"sync"

	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/words"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
	"github.com/iac-advisor/iac-advisor/schemas/provider"
)

// A Type is what the form of a resource depends on, apart from its values.
type Type struct {
	// OpenTofu is the type's name in OpenTofu, or "".
	OpenTofu string

	tool model.Tool
	// entry may be nil.
	entry *catalog.Entry
	// schema is that of the OpenTofu type, or of a Pulumi package that wraps none. It may be nil.
	schema *provider.Schema
	// newest is the latest schema, in which every regional AWS type has a region.
	newest *provider.Schema
	// declared caches the schema's answers, by their keys.
	declared sync.Map
}

type typeKey struct {
	tool   model.Tool
	name   string
	schema model.Schema
}

// Types finds the types of resources. Its zero value is ready.
type Types struct{ known map[typeKey]*Type }

var embedded = provider.New()

// Of returns a resource's type.
func (t *Types) Of(tool model.Tool, r *model.Resource) *Type {
	key := typeKey{tool, r.Type, r.Schema}
	if t.known == nil {
		t.known = map[typeKey]*Type{}
	}
	if t.known[key] == nil {
		t.known[key] = newType(tool, r)
	}
	return t.known[key]
}

func newType(tool model.Tool, r *model.Resource) *Type {
	t := &Type{OpenTofu: catalog.OpenTofuType(tool, r.Type), tool: tool, entry: catalog.Lookup(tool, r.Type)}
	switch {
	case t.OpenTofu != "":
		t.newest, _ = embedded.Select(provider.Requirement{Source: t.cloud()}).Type(provider.Resource, t.OpenTofu)
	case tool == model.Pulumi:
		name, _, _ := strings.Cut(r.Type, ":")
		t.newest, _ = embedded.Select(provider.Requirement{Source: "pulumi/" + name}).Type(provider.Resource, provider.ShortToken(r.Type))
	}
	t.schema = t.newest
	if inUse, known := r.Schema.(*provider.Schema); known && tool == model.OpenTofu {
		t.schema = inUse
	}
	return t
}

// cloud is the name of the OpenTofu provider, or "".
func (t *Type) cloud() string {
	name, _, _ := strings.Cut(t.OpenTofu, "_")
	return name
}

// A field is a field of the schema. It is zero for one that the schema lacks.
type field struct {
	provider.Field
	// byLetters holds Names under their letters.
	byLetters map[string]string
}

func (f *field) isInput() bool { return f.Optional || f.Required || f.Block }

func (f *field) isList() bool {
	return f.Type != cty.NilType && (f.Type.IsListType() || f.Type.IsSetType())
}

func (f *field) isMap() bool { return f.Type != cty.NilType && f.Type.IsMapType() }

func (t *Type) field(keys ...string) *field {
	id := strings.Join(keys, ".")
	if known, cached := t.declared.Load(id); cached {
		return known.(*field)
	}
	f := &field{byLetters: map[string]string{}}
	f.Field, _ = t.schema.Field(keys...)
	for _, name := range f.Names {
		f.byLetters[words.Fold(name)] = name
	}
	t.declared.Store(id, f)
	return f
}

// plurals are the endings by which Pulumi and Kubernetes name a list of blocks, each with its singular.
var plurals = [][2]string{{"", ""}, {"s", ""}, {"es", ""}, {"ies", "y"}}

// schemaName returns what the schema calls a key of the tool's in a block, or "".
func (t *Type) schemaName(block []string, key string) string {
	names := t.field(block...).byLetters
	if t.entry != nil && t.tool == model.Pulumi && t.OpenTofu != "" {
		if name := names[words.Fold(t.entry.CommonKey(camelPath(block), key))]; name != "" {
			return name
		}
	}
	for _, ending := range plurals {
		stem, ends := strings.CutSuffix(words.Fold(key), ending[0])
		if name := names[stem+ending[1]]; ends && name != "" {
			return name
		}
	}
	return ""
}

func camelPath(keys []string) model.Path {
	path := make(model.Path, len(keys))
	for i, key := range keys {
		path[i] = catalog.Camel(key)
	}
	return path
}
