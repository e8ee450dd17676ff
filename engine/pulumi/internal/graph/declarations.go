package graph

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/placeholder"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/project"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/secret"
)

// valueField holds the value of a config key or an export.
const valueField = "value"

// minFragment is the length from which a secret is recognised inside a longer string.
const minFragment = 8

// A clearSecret is a secret that the config holds in clear.
type clearSecret struct {
	model.Secret
	value string
}

func (b *Builder) clearIn(text string) *clearSecret {
	if len(b.clear) == 0 {
		return nil
	}
	for _, layer := range placeholder.Layers(text) {
		for i, clear := range b.clear {
			if layer == clear.value || len(clear.value) >= minFragment && strings.Contains(layer, clear.value) {
				return &b.clear[i]
			}
		}
	}
	return nil
}

func (b *Builder) declareConfig() {
	for _, key := range b.stack.Keys() {
		setting := b.stack.Settings[key]
		declaration := &model.Declaration{
			Kind: "config", Name: key, Source: model.Source{Location: b.project.Location()},
			Details: map[string]any{"secret": setting.Secret || setting.HasEncrypted(), "type": setting.Type},
		}
		if doc := setting.Doc; doc != nil {
			declaration.Source = model.Source{Location: doc.Locate(nil), Field: func(path model.Path) model.Location { return doc.Locate(path[1:]) }}
		}
		declaration.Inputs = map[string]any{valueField: b.readSetting(setting, &declaration.Values, nil, setting.Value, setting.Name())}
		b.Graph.Declarations = append(b.Graph.Declarations, declaration)
	}
	if b.stack.Imports {
		b.Graph.Notes = append(b.Graph.Notes, "stack "+b.stack.Name+" imports a Pulumi ESC environment, so the keys that its file does not set count as unknown")
	}
}

func (b *Builder) readSetting(setting *project.Setting, values *model.Values, path model.Path, value any, name string) any {
	field := model.Path{valueField}.Child(path...)
	source := fmt.Sprintf("config key %q", model.Path{setting.Name()}.Child(path...).String())
	switch v := value.(type) {
	case map[string]any:
		object := make(map[string]any, len(v))
		for _, key := range slices.Sorted(maps.Keys(v)) {
			name := key
			if label, labelled := v["name"].(string); labelled && key == valueField {
				name = label
			}
			object[key] = b.readSetting(setting, values, path.Child(key), v[key], name)
		}
		return object
	case []any:
		list := make([]any, len(v))
		for i, item := range v {
			list[i] = b.readSetting(setting, values, path.Child(i), item, name)
		}
		return list
	case project.Encrypted:
		origin := model.Origin{Kind: model.FromVariable, Address: setting.Key, Attribute: path.String(), Version: v.Ciphertext}
		values.Unknown = append(values.Unknown, model.Unknown{Path: field, Origins: []model.Origin{origin}})
		values.Secrets = append(values.Secrets, model.Secret{Path: field, Evidence: model.ByMark, Marked: true, Source: source})
		return nil
	case string:
		found := model.Secret{Path: field, Evidence: clearEvidence(setting, name, v), Marked: setting.Secret, Source: source, Digest: secret.Digest(v)}
		b.noteClear(setting, path, v, &found)
		if found.Evidence != "" {
			values.Secrets = append(values.Secrets, found)
			return nil
		}
	}
	return value
}

func clearEvidence(setting *project.Setting, name, value string) model.Evidence {
	switch {
	case secret.Formatted(value):
		return model.ByFormat
	case setting.Secret && secret.Plausible(value):
		return model.ByMark
	case secret.Credible(name, value):
		return model.ByName
	}
	return ""
}

// noteClear remembers where a string of the config is written, and sets that as a secret's Literal.
func (b *Builder) noteClear(setting *project.Setting, path model.Path, value string, found *model.Secret) {
	if setting.Doc == nil {
		return
	}
	if _, earlier := b.configured[value]; !earlier {
		b.configured[value] = setting.Doc.Locate(path)
	}
	if found.Evidence != "" {
		found.Literal = setting.Doc.Locate(path)
		b.clear = append(b.clear, clearSecret{*found, value})
		b.Withhold(value)
		b.Graph.Hidden = append(b.Graph.Hidden, setting.Doc.Extent(path))
	}
}

// declareBackend leaves out all of the URL that could hold a credential.
func (b *Builder) declareBackend() {
	address, err := url.Parse(b.project.Backend())
	if err != nil || address.Scheme == "" {
		return
	}
	address.User, address.RawQuery = nil, ""
	b.Graph.Declarations = append(b.Graph.Declarations, &model.Declaration{
		Kind: "backend", Name: address.Scheme, Values: model.Values{Inputs: map[string]any{"url": address.String()}},
		Source: model.Source{Location: b.project.Doc.Locate(model.Path{"backend", "url"})},
	})
}

func (b *Builder) declareExports() {
	main, other := b.runs.Main, cmp.Or(b.runs.Preview, b.runs.Control)
	for _, raw := range slices.Sorted(maps.Keys(main.Exports)) {
		var twin any = absent{}
		if value, found := other.Exports[raw]; found {
			twin = map[string]any{valueField: value}
		}
		name := b.placeholders.Scrub(raw)
		source, known := main.ExportSources[raw]
		if !known {
			source.Location = cmp.Or(b.code.Export(raw), b.start())
		}
		reader := b.newReader(subject{address: name, name: name, source: source})
		b.Graph.Declarations = append(b.Graph.Declarations, &model.Declaration{
			Kind: "output", Name: name, Source: source, Values: reader.readAll(map[string]any{valueField: main.Exports[raw]}, twin),
		})
	}
}
