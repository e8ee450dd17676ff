package migration

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
)

// A member is a resource that takes part in a migration.
type member struct {
	*model.Resource
	tool model.Tool
	// entry is empty, with no ID, for a type that the catalog lacks.
	entry *catalog.Entry
	// importer is that of the wrapped type for a managed resource.
	importer catalog.Importer
	// before is the resource as the state or the base has it, or nil.
	before    *model.Resource
	departure model.Action
	// keeps is the address under which the state that it shares with the source holds its object, or "".
	keeps string
}

func newMember(tool model.Tool, resource, before *model.Resource) *member {
	entry := cmp.Or(catalog.Lookup(tool, resource.Type), &catalog.Entry{})
	importer := catalog.ImporterOf(tool, resource.Type)
	if tool == model.Crossplane && !strings.HasPrefix(entry.ID, "kubernetes_") {
		importer = catalog.ImporterOf(model.OpenTofu, entry.ID)
	}
	return &member{Resource: resource, tool: tool, entry: entry, importer: importer, before: before}
}

// kind is the same for a type's counterparts in all tools. For a type that the catalog lacks it
// relies on bridged providers keeping the words of OpenTofu's name in their order.
func (m *member) kind() string {
	// Crossplane's namespaced kinds differ only in this part of their group.
	name := strings.Replace(m.Type, ".m.", ".", 1)
	switch parts := strings.Split(name, ":"); {
	case m.entry.ID != "" && m.entry.ID != m.Type:
		name = m.entry.ID
	case m.tool == model.Pulumi && len(parts) == 3:
		module, _, _ := strings.Cut(parts[1], "/")
		name = parts[0] + strings.TrimPrefix(module, "index") + parts[2]
	case m.tool == model.Crossplane:
		if parts := strings.Split(name, "."); len(parts) > 3 {
			name = parts[2] + parts[1] + parts[0]
		}
	}
	return squash(name)
}

// bridged reports whether the catalog knows the member's type as one of OpenTofu's.
func (m *member) bridged() bool { return catalog.Counterpart(m.entry.ID, model.OpenTofu) != "" }

// squash drops what the tools' naming habits differ in: case and separators.
func squash(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// recorded returns the attributes that the state holds, or nil.
func (m *member) recorded() map[string]any {
	if m.before == nil {
		return nil
	}
	return m.before.Recorded
}

// text returns a field of the catalog as the state has it, or else as it is configured, or "".
func (m *member) text(field string) string {
	path := model.ParsePath(field)
	return cmp.Or(model.ScalarText(catalog.Find(m.recorded(), path)), model.ScalarText(catalog.Find(m.Inputs, path)))
}

// name returns the physical name, or "".
func (m *member) name() string {
	if m.entry.NameField == "" {
		return ""
	}
	return cmp.Or(m.text(m.entry.NameField), m.entry.Name(m.Values))
}

// sets reports whether a field of the catalog is configured, even to a value that is hidden.
func (m *member) sets(field string) bool {
	path := model.ParsePath(field)
	return field != "" && (catalog.Find(m.Inputs, path) != nil ||
		slices.ContainsFunc(m.Unknown, func(u model.Unknown) bool { return path.HasPrefix(u.Path.Keys()) }) ||
		slices.ContainsFunc(m.Secrets, func(s model.Secret) bool { return path.HasPrefix(s.Path.Keys()) }))
}

// region returns the region of a type that lives in one, or "".
func (m *member) region() string {
	field := m.root().Child("region").String()
	switch {
	case !slices.Contains(m.entry.ForceNew, field):
		return ""
	case m.sets(field):
		return m.text(field)
	}
	return cmp.Or(m.text(field), m.Provider.Region)
}

// root is where the provider's own fields are in the inputs.
func (m *member) root() model.Path {
	if m.tool == model.Crossplane && catalog.Find(m.Inputs, model.Path{"spec", "forProvider"}) != nil {
		return model.Path{"spec", "forProvider"}
	}
	return nil
}
