package provider

import (
	"maps"
	"slices"
	"sync"

	"github.com/hashicorp/go-version"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/schemas/provider/internal/record"
)

// A recording is all that is known of one provider.
type recording struct {
	// versions are the oldest first. A schema that was added has none, and counts as one.
	versions []*version.Version
	keys     func() []record.Key
	// read returns an entry in each version, or nothing if none has it.
	read func(record.Key) []*record.Field
}

func fromArchive(archive *record.Archive) *recording {
	r := &recording{keys: sync.OnceValue(archive.Keys)}
	for _, text := range archive.Versions {
		r.versions = append(r.versions, version.Must(version.NewVersion(text)))
	}
	var entries sync.Map
	r.read = func(key record.Key) []*record.Field {
		entry, _ := entries.LoadOrStore(key, sync.OnceValue(func() []*record.Field {
			fields, err := archive.Read(key)
			if err != nil {
				// The data is part of the program, and a test reads all of it.
				panic(err)
			}
			return fields
		}))
		return entry.(func() []*record.Field)()
	}
	return r
}

func fromEntries(entries map[record.Key]*record.Field) *recording {
	return &recording{
		keys: func() []record.Key { return slices.Collect(maps.Keys(entries)) },
		read: func(key record.Key) []*record.Field {
			if entries[key] == nil {
				return nil
			}
			return []*record.Field{entries[key]}
		},
	}
}

// builtIn is the provider inside OpenTofu and Terraform, which has no binary to ask.
var builtIn = sync.OnceValue(func() *recording {
	type attributes = map[string]*tfjson.SchemaAttribute
	schema := func(a attributes) *tfjson.Schema { return &tfjson.Schema{Block: &tfjson.SchemaBlock{Attributes: a}} }
	function := func(parameter, returns cty.Type) *tfjson.FunctionSignature {
		return &tfjson.FunctionSignature{Parameters: []*tfjson.FunctionParameter{{Type: parameter}}, ReturnType: returns}
	}
	anything := cty.DynamicPseudoType
	return fromEntries(record.Convert(&tfjson.ProviderSchema{
		ConfigSchema: schema(nil),
		ResourceSchemas: map[string]*tfjson.Schema{"terraform_data": schema(attributes{
			"id":               {AttributeType: cty.String, Computed: true},
			"input":            {AttributeType: anything, Optional: true},
			"output":           {AttributeType: anything, Computed: true},
			"triggers_replace": {AttributeType: anything, Optional: true},
		})},
		DataSourceSchemas: map[string]*tfjson.Schema{"terraform_remote_state": schema(attributes{
			"backend":   {AttributeType: cty.String, Required: true},
			"config":    {AttributeType: anything, Optional: true},
			"defaults":  {AttributeType: anything, Optional: true},
			"outputs":   {AttributeType: anything, Computed: true},
			"workspace": {AttributeType: cty.String, Optional: true},
		})},
		Functions: map[string]*tfjson.FunctionSignature{
			"decode_tfvars": function(cty.String, anything),
			"encode_expr":   function(anything, cty.String),
			"encode_tfvars": function(anything, cty.String),
		},
	}))
})
