package catalog

import "github.com/iac-advisor/iac-advisor/internal/model"

// Lookup returns the entry for a type as a tool's graph names it, or nil.
func Lookup(tool model.Tool, resourceType string) *Entry {
	return nil
}

// LookupData returns the entry for an OpenTofu data source or a Pulumi invoke, or nil. It knows only secrets.
func LookupData(tool model.Tool, name string) *Entry {
	return nil
}

// Counterpart returns what a tool calls the type with an entry's ID, or "".
func Counterpart(id string, tool model.Tool) string {
	return ""
}

// HasProvider reports whether a tool is known to have a provider, by its short name in any tool.
func HasProvider(tool model.Tool, provider string) bool {
	return false
}
