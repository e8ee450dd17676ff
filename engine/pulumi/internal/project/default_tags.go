package project

import (
	"encoding/json"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/secret"
)

// defaultTagSettings give a package's setting for default tags, the keys that lead to the tags in it,
// and the attribute that they end up in.
var defaultTagSettings = map[string]struct {
	key       string
	tags      model.Path
	attribute string
}{
	"aws": {"defaultTags", model.Path{"tags"}, "tagsAll"},
	"gcp": {"defaultLabels", nil, "pulumiLabels"},
}

// DefaultTagsKey returns the provider's setting that holds a package's default tags or labels, or "".
func DefaultTagsKey(name string) string { return defaultTagSettings[name].key }

// DefaultTags returns those of a package's default provider, or nil if it has none.
func (s *Stack) DefaultTags(name string) *model.Values {
	key := DefaultTagsKey(name)
	setting := s.Settings[name+":"+key]
	switch {
	case key == "" || setting == nil && !s.Imports:
		return nil
	case setting == nil || setting.HasEncrypted():
		return ParseDefaultTags(name, "")
	}
	text, isText := setting.Value.(string)
	if !isText {
		encoded, _ := json.Marshal(setting.Value)
		text = string(encoded)
	}
	return ParseDefaultTags(name, text)
}

// ParseDefaultTags reads the JSON of a package's setting, which is "" if it is not known.
func ParseDefaultTags(name, text string) *model.Values {
	setting := defaultTagSettings[name]
	var value any
	if json.Unmarshal([]byte(text), &value) != nil {
		// Under the attribute, Diff would doubt every resource of the stack.
		return &model.Values{Unknown: []model.Unknown{{Path: model.Path{setting.key}}}}
	}
	value, _ = setting.tags.In(value)
	values := &model.Values{Inputs: map[string]any{setting.attribute: value}}
	tags, _ := value.(map[string]any)
	for key, tag := range tags {
		if text := model.ScalarText(tag); secret.Named(key) && secret.Possible(key, text) || secret.Formatted(text) {
			tags[key] = nil
			values.Secrets = append(values.Secrets, model.Secret{Path: model.Path{setting.attribute, key}, Evidence: model.ByName, Digest: secret.Digest(tag)})
		}
	}
	return values
}
