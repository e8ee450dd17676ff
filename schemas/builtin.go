package schemas

import (
	"archive/zip"
	_ "embed"
	"encoding/json"
	"io/fs"
	"path"
	"strings"
	"sync"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

// builtinArchive holds kinds.json, and a file for each schema under the name that refers to it.
//
//go:generate go run ./internal/generate builtin.zip $CROSSPLANE_CRDS
//go:embed builtin.zip
var builtinArchive string

var builtinFiles = sync.OnceValue(func() *zip.Reader {
	archive, err := zip.NewReader(strings.NewReader(builtinArchive), int64(len(builtinArchive)))
	if err != nil {
		panic(err)
	}
	return archive
})

var builtinTypes = sync.OnceValue(func() map[[2]string]*Type {
	var kinds []struct {
		APIVersion, Kind, Plural, Schema string
		Scope                            Scope
		Native                           bool
	}
	readBuiltin("kinds", &kinds)
	types := make(map[[2]string]*Type, len(kinds))
	for _, k := range kinds {
		types[[2]string{k.APIVersion, k.Kind}] = &Type{
			APIVersion: k.APIVersion, Kind: k.Kind, Plural: k.Plural, Scope: k.Scope, Served: true,
			native:   k.Native,
			compiled: sync.OnceValue(func() *compiled { return compile(builtinSchema(k.Schema), objectWithOwnStatus) }),
		}
	}
	return types
})

var objectMeta = sync.OnceValue(func() *compiled {
	return compile(builtinSchema("io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta"), fragment)
})

// Builtin returns one of Kubernetes' or Crossplane's own kinds, or nil.
func Builtin(apiVersion, kind string) *Type { return builtinTypes()[[2]string{apiVersion, kind}] }

// BuiltinKinds returns the names of those in one API version, in no order.
func BuiltinKinds(apiVersion string) []string {
	var kinds []string
	for key := range builtinTypes() {
		if key[0] == apiVersion {
			kinds = append(kinds, key[1])
		}
	}
	return kinds
}

// readBuiltin panics on a fault, since the archive is part of the program and a test reads all of it.
func readBuiltin(name string, into any) {
	content, err := fs.ReadFile(builtinFiles(), name+".json")
	if err == nil {
		err = json.Unmarshal(content, into)
	}
	if err != nil {
		panic(err)
	}
}

func builtinSchema(name string) *extv1.JSONSchemaProps {
	props := &extv1.JSONSchemaProps{Ref: &name}
	inline(props, map[string]*extv1.JSONSchemaProps{})
	return props
}

// inline replaces references by their schemas, which structural schemas need. None forms a cycle.
func inline(props *extv1.JSONSchemaProps, read map[string]*extv1.JSONSchemaProps) {
	if props.Ref != nil {
		name := path.Base(*props.Ref)
		if read[name] == nil {
			read[name] = &extv1.JSONSchemaProps{}
			readBuiltin(name, read[name])
			inline(read[name], read)
		}
		nullable := props.Nullable
		*props = *read[name]
		props.Nullable = nullable
		return
	}
	for name, property := range props.Properties {
		inline(&property, read)
		props.Properties[name] = property
	}
	if props.Items != nil {
		inline(props.Items.Schema, read)
	}
	if props.AdditionalProperties != nil && props.AdditionalProperties.Schema != nil {
		inline(props.AdditionalProperties.Schema, read)
	}
}
