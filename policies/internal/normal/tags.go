package normal

import (
	"maps"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// labelFields are where Google's types keep their labels. A type that has several means the first.
var labelFields = [][]string{{"user_labels"}, {"resource_labels"}, {"labels"}, {"settings", "user_labels"}, {"metadata", "labels"}}

// Taggable reports whether the type is known to take tags, or Google's labels.
func (t *Type) Taggable() bool { return t.tagField() != nil }

// tagField returns the keys of the field that holds the type's tags, or nil.
func (t *Type) tagField() []string {
	candidates := [][]string{{"tags"}, {"tag"}}
	if t.cloud() == "google" {
		candidates = labelFields
	}
	for _, keys := range candidates {
		f := t.field(keys...)
		isPairs := f.isList() && f.byLetters["key"] != "" && f.byLetters["value"] != ""
		if f.isInput() && (f.isMap() || isPairs) {
			return keys
		}
	}
	return nil
}

// takesDefaults reports whether the type has the attribute in which its provider adds the default tags.
func (t *Type) takesDefaults() bool {
	return t.field("tags_all").isMap() || t.field("terraform_labels").isMap() || t.field("metadata", "terraform_labels").isMap()
}

// setTags replaces the field tags with the tags that the resource will have.
func (f *form) setTags() {
	keys := f.tagField()
	if keys == nil {
		return
	}
	own, from, known := f.ownTags(keys)
	tags := map[string]any{}
	if defaults := f.resource.Provider.DefaultTags; defaults != nil && f.takesDefaults() {
		known = addDefaults(tags, defaults) && known
	}
	maps.Copy(tags, own)
	if other, isSet := f.fields["tags"]; isSet && f.cloud() == "google" {
		f.fields["google_tags"] = other
		f.noteOrigin(model.Path{"google_tags"}, f.origins["tags"])
	}
	if origin, isSet := f.origins[from.String()]; isSet {
		f.origins["tags"] = origin
	}
	f.fields["tags"] = nil
	if known {
		f.fields["tags"] = tags
	}
}

// ownTags returns the resource's tags, their path in the form, and whether all their keys are known.
func (f *form) ownTags(keys []string) (tags map[string]any, path model.Path, known bool) {
	var value any = f.fields
	for _, key := range keys {
		if blocks, isList := value.([]any); isList && len(blocks) > 0 {
			value, path = blocks[0], path.Child(0)
		}
		if value == nil {
			return nil, path, false
		}
		var isSet bool
		value, isSet = model.Path{key}.In(value)
		if !isSet {
			return nil, nil, !f.isHidden(model.Path{"spec", "forProvider"})
		}
		path = path.Child(key)
	}
	if pairs, isList := value.([]any); isList {
		tags, known = fromPairs(pairs)
		return tags, path, known
	}
	tags, known = value.(map[string]any)
	return tags, path, known
}

// fromPairs reads the tags of an Auto Scaling group or of aws-native, which are a list of keys and values.
func fromPairs(pairs []any) (tags map[string]any, known bool) {
	tags = map[string]any{}
	for _, item := range pairs {
		pair, _ := item.(map[string]any)
		key, isKnown := pair["key"].(string)
		if !isKnown {
			return nil, false
		}
		tags[key] = pair["value"]
	}
	return tags, true
}

// addDefaults reports whether all the keys of a provider's default tags are known.
func addDefaults(tags map[string]any, defaults *model.Values) bool {
	for attribute, value := range defaults.Inputs {
		entries, _ := value.(map[string]any)
		for key, entry := range entries {
			switch {
			case entry != nil:
				tags[key] = model.ScalarText(entry)
			case defaults.IsSet(model.Path{attribute, key}):
				tags[key] = nil
			}
		}
	}
	return !slices.ContainsFunc(defaults.HiddenPaths(), func(path model.Path) bool { return len(path) < 2 })
}
