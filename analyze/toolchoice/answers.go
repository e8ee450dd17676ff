package toolchoice

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/internal/suggest"
	"github.com/iac-advisor/iac-advisor/internal/yamldoc"
)

// Answers are what a team says about one group of resources.
type Answers struct {
	Name string
	// Paths are where the group is defined today, as the file spells them.
	Paths []string
	// Tool narrows the group to one tool's projects. Both terraform and opentofu mean all that are HCL.
	Tool model.Tool
	// Values holds the answered questions by key.
	Values    map[string]any
	Languages []string
	Providers []string

	// doc is nil for a group that no file holds.
	doc *yamldoc.Doc
}

func (a *Answers) locate(steps ...any) model.Location {
	if a.doc == nil || a.doc.Sub(steps...) == nil {
		return model.Location{}
	}
	return a.doc.Locate(steps)
}

// ParseAnswers reads an answers file. Its error has a line for every fault, each with its place.
func ParseAnswers(file string, content []byte) ([]*Answers, error) {
	doc, fault := yamldoc.ParseOne(file, source.Decode(content), yamldoc.Core)
	if fault != nil {
		return nil, fault
	}
	var reader answersReader
	groups := reader.file(doc)
	slices.SortStableFunc(reader.faults, func(a, b *yamldoc.Error) int { return a.Location.Compare(b.Location) })
	faults := make([]error, len(reader.faults))
	for i, fault := range reader.faults {
		faults[i] = fault
	}
	return groups, errors.Join(faults...)
}

type answersReader struct{ faults []*yamldoc.Error }

func (r *answersReader) fail(doc *yamldoc.Doc, format string, args ...any) {
	r.faults = append(r.faults, doc.Errorf(nil, format, args...))
}

func (r *answersReader) file(doc *yamldoc.Doc) []*Answers {
	if doc.Value == nil {
		return nil
	}
	members := r.mapping(doc, "the answers file", []string{"version", "groups"})
	if version := members["version"]; version != nil && version.Value != int64(1) {
		r.fail(version, "version must be 1")
	}
	if members["groups"] == nil {
		return nil
	}
	var groups []*Answers
	lines := map[string]int{}
	for _, item := range r.list(members["groups"], "groups") {
		group := r.group(item)
		if line, taken := lines[group.Name]; taken && group.Name != "" {
			r.fail(item.Sub(keyName), "a group named %q is already on line %d", group.Name, line)
		}
		lines[group.Name] = group.locate(keyName).Line
		groups = append(groups, group)
	}
	return groups
}

func (r *answersReader) group(doc *yamldoc.Doc) *Answers {
	keys := []string{keyName, keyPaths, keyTool, keyLanguages, keyProviders}
	for _, question := range questions() {
		keys = append(keys, question.Key)
	}
	group := &Answers{Values: map[string]any{}, doc: doc}
	members := r.mapping(doc, "a group", keys)
	if members == nil {
		return group
	}
	if members[keyName] == nil {
		r.fail(doc, "the group has no name")
	} else {
		group.Name = r.text(members[keyName], keyName)
	}
	group.Paths = r.paths(members[keyPaths])
	group.Languages = r.texts(members[keyLanguages], keyLanguages)
	group.Providers = r.texts(members[keyProviders], keyProviders)
	toolQuestion := Question{Key: keyTool}
	for _, tool := range append(tools(), terraform) {
		toolQuestion.Choices = append(toolQuestion.Choices, Choice{Value: string(tool)})
	}
	if r.chosen(members[keyTool], toolQuestion) {
		group.Tool = model.Tool(fmt.Sprint(members[keyTool].Value))
	}
	for _, question := range questions() {
		if answer := members[question.Key]; r.chosen(answer, question) {
			group.Values[question.Key] = answer.Value
		}
	}
	return group
}

// mapping leaves out the keys with no value, which are open questions.
func (r *answersReader) mapping(doc *yamldoc.Doc, what string, keys []string) map[string]*yamldoc.Doc {
	object, ok := doc.Value.(map[string]any)
	if !ok {
		r.fail(doc, "%s must be a mapping, with the keys %s", what, strings.Join(keys, ", "))
		return nil
	}
	members := map[string]*yamldoc.Doc{}
	for _, key := range slices.Sorted(maps.Keys(object)) {
		switch {
		case !slices.Contains(keys, key):
			r.faults = append(r.faults, &yamldoc.Error{
				Location: doc.LocateKey(model.Path{key}),
				Message:  fmt.Sprintf("unknown key %q; %s", key, suggest.Hint(key, keys)),
			})
		case object[key] != nil:
			members[key] = doc.Sub(key)
		}
	}
	return members
}

func (r *answersReader) chosen(doc *yamldoc.Doc, question Question) bool {
	if doc == nil {
		return false
	}
	choices := strings.Join(question.Words(), ", ")
	switch value := doc.Value.(type) {
	case []any, map[string]any:
		r.fail(doc, "%s takes one value; the choices are %s", question.Key, choices)
	default:
		if slices.Contains(question.values(), value) {
			return true
		}
		r.fail(doc, "%s cannot be %#v; the choices are %s", question.Key, value, choices)
	}
	return false
}

func (r *answersReader) list(doc *yamldoc.Doc, key string) []*yamldoc.Doc {
	if doc == nil {
		return nil
	}
	values, ok := doc.Value.([]any)
	if !ok {
		r.fail(doc, "%s must be a list", key)
	}
	items := make([]*yamldoc.Doc, len(values))
	for i := range values {
		items[i] = doc.Sub(i)
	}
	return items
}

func (r *answersReader) text(doc *yamldoc.Doc, what string) string {
	text, _ := doc.Value.(string)
	if strings.TrimSpace(text) == "" {
		r.fail(doc, "%s must be text that is not empty", what)
	}
	return text
}

func (r *answersReader) texts(doc *yamldoc.Doc, key string) []string {
	var texts []string
	for _, item := range r.list(doc, key) {
		texts = append(texts, r.text(item, "an item of "+key))
	}
	return texts
}

func (r *answersReader) paths(doc *yamldoc.Doc) []string {
	paths := r.texts(doc, keyPaths)
	for i, name := range paths {
		paths[i] = path.Clean(strings.ReplaceAll(name, `\`, "/"))
		if path.IsAbs(paths[i]) {
			r.fail(doc.Sub(i), "a path must lead from the repository's root or from this file's folder")
		}
	}
	return paths
}
