package normal

import (
	"cmp"
	"maps"
	"regexp"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/words"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
)

// readManaged reads a managed resource, whose arguments lie in three places.
func (f *form) readManaged() {
	// The later one wins.
	for _, section := range []string{"initProvider", "forProvider"} {
		from := model.Path{"spec", section}
		value, _ := from.In(f.resource.Inputs)
		inputs, _ := value.(map[string]any)
		maps.Copy(f.fields, f.object(inputs, place{from: from}))
	}
	if f.entry == nil || f.entry.NameField != catalog.ExternalNameField {
		return
	}
	key := catalog.Lookup(model.OpenTofu, f.OpenTofu).NameField
	f.fields[key] = nil
	if name := f.entry.Name(f.resource.Values); name != "" {
		f.fields[key] = name
	}
	f.noteOrigin(model.Path{key}, model.ParsePath(catalog.ExternalNameField))
}

var reference = regexp.MustCompile(`^(.+?)(SecretRef|Refs?|Selector)$`)

// addReferences makes a field unknown if it gets its value from another object, as vpcId does by vpcIdRef.
func (f *form) addReferences(fields, inputs map[string]any, at place) {
	for key, value := range inputs {
		match := reference.FindStringSubmatch(key)
		if match == nil || value == nil || f.schemaName(at.keys, key) != "" {
			continue
		}
		// The reference for subnetIds is subnetIdRefs.
		names := f.field(at.keys...).byLetters
		name := cmp.Or(names[words.Fold(match[1])], names[words.Fold(match[1])+"s"])
		if name == "" {
			continue
		}
		delete(fields, catalog.Snake(key))
		if _, isSet := fields[name]; !isSet {
			fields[name] = nil
			f.noteOrigin(at.to.Child(name), at.from.Child(key))
		}
	}
}
