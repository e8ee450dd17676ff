package catalog

import (
	"strings"
	"sync"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/schemas/catalog/internal/record"
)

type query struct {
	tool model.Tool
	name string
}

// entries remembers each answer, a nil one too, by its query.
var entries sync.Map

// Lookup returns the entry for a type as a tool's graph names it, or nil.
func Lookup(tool model.Tool, resourceType string) *Entry {
	key := query{tool, resourceType}
	entry, ok := entries.Load(key)
	if !ok {
		entry, _ = entries.LoadOrStore(key, lookup(tool, resourceType))
	}
	return entry.(*Entry)
}

func lookup(tool model.Tool, resourceType string) *Entry {
	if entry := objectEntry(tool, resourceType); entry != nil {
		return entry
	}
	if found := findType(tool, resourceType); found != nil {
		return found.entryWithClass(tool)
	}
	if entry := bridgedEntry(tool, resourceType); entry != nil {
		return entry
	}
	return classOnlyEntry(tool, resourceType)
}

// LookupData returns the entry for an OpenTofu data source or a Pulumi invoke, or nil. It knows only secrets.
func LookupData(tool model.Tool, name string) *Entry {
	if tool == model.OpenTofu {
		name = record.DataPrefix + name
	}
	return Lookup(tool, name)
}

// Counterpart returns what a tool calls the type with an entry's ID, or "". Of Crossplane's two
// groups for a managed resource, it is the namespaced one.
func Counterpart(id string, tool model.Tool) string {
	if name := objectCounterpart(id, tool); name != "" {
		return name
	}
	for _, from := range []model.Tool{model.OpenTofu, model.Pulumi} {
		if found := findType(from, id); found != nil {
			return found.name(tool)
		}
	}
	return ""
}

// ResolveToken returns the full token of a Pulumi resource or function that Pulumi YAML names in
// short, such as aws:sqs:Queue or random:RandomId. It returns false for a token that it does not know.
func ResolveToken(token string) (string, bool) {
	parts := strings.Split(token, ":")
	if len(parts) == 2 {
		parts = []string{parts[0], "index", parts[1]}
	}
	if len(parts) != 3 || parts[2] == "" {
		return token, false
	}
	file := strings.ToLower(parts[2][:1]) + parts[2][1:]
	for _, module := range []string{parts[1], parts[1] + "/" + file} {
		if full := parts[0] + ":" + module + ":" + parts[2]; findType(model.Pulumi, full) != nil || objectEntry(model.Pulumi, full) != nil {
			return full, true
		}
	}
	return token, false
}

// Outputs returns the outputs of a Pulumi resource or function by name, each with its type:
// "string", "number", "boolean", "list" or "object". It is nil for a token that it does not know.
func Outputs(token string) map[string]string {
	found := findType(model.Pulumi, token)
	if found == nil || found.Outputs == nil {
		return nil
	}
	outputs := map[string]string{}
	for kind, names := range found.Outputs {
		for name := range strings.FieldsSeq(names) {
			outputs[name] = kind
		}
	}
	return outputs
}
