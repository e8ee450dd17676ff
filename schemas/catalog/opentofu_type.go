package catalog

import (
	"strings"
	"sync"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/words"
)

// OpenTofuType returns the OpenTofu type that a tool's type is built on, or "". For a Crossplane kind
// that is not curated, it goes by how Upjet names its kinds.
func OpenTofuType(tool model.Tool, resourceType string) string {
	if tool == model.OpenTofu {
		return resourceType
	}
	if entry := Lookup(tool, resourceType); entry != nil && findType(model.OpenTofu, entry.ID) != nil {
		return entry.ID
	}
	if tool != model.Crossplane {
		return ""
	}
	for _, name := range openTofuGuesses(tool, resourceType) {
		if found := upjetTypesByLetters()[words.Fold(name)]; found != "" {
			return found
		}
	}
	return ""
}

// upjetTypesByLetters holds the types of the providers that Crossplane has too, under their names without separators.
var upjetTypesByLetters = sync.OnceValue(func() map[string]string {
	types := map[string]string{}
	for _, p := range providers() {
		if p.crossplane == "" || p.tables == nil {
			continue
		}
		for name := range p.tables().lines {
			if strings.HasPrefix(name, p.opentofu+"_") {
				types[words.Fold(name)] = name
			}
		}
	}
	return types
})
