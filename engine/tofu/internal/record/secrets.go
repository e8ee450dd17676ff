package record

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/secret"
	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
)

// rewrite copies a JSON value in the order of its keys. Where take returns true, it leaves nil.
func rewrite(v any, path model.Path, take func(model.Path, any) bool) any {
	if v == nil || len(path) > 0 && take(path, v) {
		return nil
	}
	switch v := v.(type) {
	case map[string]any:
		fields := make(map[string]any, len(v))
		for _, key := range slices.Sorted(maps.Keys(v)) {
			fields[key] = rewrite(v[key], path.Child(key), take)
		}
		return fields
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = rewrite(item, path.Child(i), take)
		}
		return items
	}
	return v
}

// flagged lists the paths that are true in a tree of flags, such as a plan's after_unknown.
func flagged(flags any, path model.Path) []model.Path {
	var paths []model.Path
	rewrite(flags, path, func(path model.Path, flag any) bool {
		if flag == true {
			paths = append(paths, path)
		}
		return false
	})
	return paths
}

func under(path model.Path, prefixes []model.Path) bool {
	return slices.ContainsFunc(prefixes, path.HasPrefix)
}

func lastKey(path model.Path) string {
	names := path.Names()
	return names[len(names)-1]
}

func (s stored) entry() *catalog.Entry {
	if s.managed {
		return catalog.Lookup(model.OpenTofu, s.kind)
	}
	return catalog.LookupData(model.OpenTofu, s.kind)
}

// values returns the attributes with all that is or may be a secret taken out.
func (s stored) values() model.Values {
	var values model.Values
	entry := s.entry()
	sensitive := s.sensitive
	// terraform_data copies its input without the mark.
	for _, path := range s.sensitive {
		if s.kind == "terraform_data" && len(path) > 0 && path[0] == "input" {
			sensitive = append(slices.Clip(sensitive), model.Path{"output"})
		}
	}
	values.Inputs, _ = rewrite(s.attributes, nil, func(path model.Path, v any) bool {
		text, _ := v.(string)
		found := model.Secret{Path: path, Evidence: model.ByName, Marked: under(path, sensitive), Source: fmt.Sprintf("%s of %s", path, s.address)}
		switch {
		case entry.HoldsSecret(path):
			found.Evidence = model.BySchema
			found.Marked = true
		case entry != nil && catalog.Covers(entry.Secrets, path):
			found.Marked = true
		case found.Marked:
			found.Evidence = model.ByMark
		case !secret.Formatted(text) && (!secret.Named(lastKey(path)) || !secret.Possible(lastKey(path), text)):
			return false
		}
		found.Digest = secret.Digest(v)
		values.Secrets = append(values.Secrets, found)
		return true
	}).(map[string]any)
	return values
}

// exposed returns the first attribute that is surely a secret, and its text.
func (s stored) exposed() (found model.Path, text string) {
	entry := s.entry()
	rewrite(s.attributes, nil, func(path model.Path, v any) bool {
		candidate, _ := v.(string)
		if found == nil && secret.Plausible(candidate) {
			named := secret.Named(lastKey(path)) && (secret.Random(candidate) || under(path, s.sensitive) && secret.Possible(lastKey(path), candidate))
			if named || entry.HoldsSecret(path) || secret.Formatted(candidate) {
				found, text = path, candidate
			}
		}
		return false
	})
	return found, text
}

// Exposure returns a declaration for a state file that holds a secret in clear, or nil. Its location
// is the whole line of the first such secret, since the line may hold all the others too.
func Exposure(file string, content []byte) *model.Declaration {
	instances, _ := parseState(content)
	for _, instance := range instances {
		path, text := instance.exposed()
		if path == nil {
			continue
		}
		at := lineOf(file, content, text)
		return &model.Declaration{Kind: "state", Name: file, Source: model.Source{Location: at}, Values: model.Values{
			Inputs: map[string]any{"content": nil},
			Secrets: []model.Secret{{
				Path: model.Path{"content"}, Evidence: model.BySchema, Literal: at,
				Source: fmt.Sprintf("in this state file, %s of %s", path, instance.address),
			}},
		}}
	}
	return nil
}

func lineOf(file string, content []byte, text string) model.Location {
	encoded, _ := json.Marshal(text)
	offset := bytes.Index(content, encoded)
	if offset < 0 {
		offset = max(0, bytes.Index(content, []byte(text)))
	}
	start := bytes.LastIndexByte(content[:offset], '\n') + 1
	rest, _, _ := bytes.Cut(content[start:], []byte("\n"))
	line := source.LineAt(content, start)
	return model.Location{File: file, Line: line, Column: 1, EndLine: line, EndColumn: 1 + utf8.RuneCount(bytes.TrimRight(rest, "\r"))}
}
