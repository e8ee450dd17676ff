package migration

import (
	"cmp"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
)

// idFor returns the id by which a tool adopts the member's object, or "" if that is not known.
func (m *member) idFor(tool model.Tool) string {
	switch {
	case tool != model.Crossplane:
		return m.importID()
	case m.tool == model.Crossplane:
		return m.externalName()
	}
	switch entry := catalog.Lookup(tool, catalog.Counterpart(m.entry.ID, tool)); {
	case entry == nil:
	case entry.NameField == catalog.ExternalNameField:
		return m.name()
	case entry.ExternalNameIsID && m.entry.IDIsName:
		return cmp.Or(m.text("id"), m.name())
	case entry.ExternalNameIsID:
		return m.text("id")
	}
	return ""
}

// externalName returns a managed resource's, or "" if only the cluster knows it.
func (m *member) externalName() string {
	if m.entry.NameField == catalog.ExternalNameField {
		return m.name()
	}
	return m.text(catalog.ExternalNameField)
}

func (m *member) importID() string {
	id, _ := m.buildImportID()
	return cmp.Or(id, m.Lifecycle.ImportID)
}

// buildImportID returns the id by which OpenTofu and Pulumi import the object, or the field that it lacks.
func (m *member) buildImportID() (id, lacks string) {
	if m.isManagedResource() {
		return m.importer.ID(m.readAsOpenTofu)
	}
	id, lacks = m.importer.ID(m.read)
	// The AWS provider looks in its own region unless the id names another.
	if id != "" && strings.HasPrefix(m.entry.ID, "aws_") && m.sets("region") && m.region() != "" {
		id += "@" + m.region()
	}
	return id, lacks
}

// read is a catalog.FieldReader. It takes the state's value before the configured one.
func (m *member) read(field string) (any, bool) {
	path := model.ParsePath(field)
	for _, values := range []map[string]any{m.recorded(), m.Inputs} {
		if value := catalog.Find(values, path); value != nil {
			return value, true
		}
	}
	switch {
	case m.sets(field):
		return nil, true
	case field == "project" && m.Provider.Account != "":
		return m.Provider.Account, true
	case field == "region" && m.Provider.Region != "":
		return m.Provider.Region, true
	}
	return nil, false
}

// readAsOpenTofu reads a managed resource by the fields of the type that its provider wraps.
func (m *member) readAsOpenTofu(field string) (any, bool) {
	wrapped := catalog.Lookup(model.OpenTofu, m.entry.ID)
	if field == "id" && m.entry.ExternalNameIsID || field == wrapped.NameField && m.entry.NameField == catalog.ExternalNameField {
		return m.externalName(), true
	}
	path := m.root().Child(wrapped.CommonKey(nil, field)).String()
	// A reference or a selector sets the field in the cluster.
	if value, isSet := m.read(path); isSet || !m.sets(path+"Ref") && !m.sets(path+"Selector") {
		return value, isSet
	}
	return nil, true
}

// ids returns all that is known to identify the member's object.
func (m *member) ids() []string {
	ids := []string{m.importID(), m.text("id"), m.text("arn"), m.text(catalog.ExternalNameField)}
	slices.Sort(ids)
	return slices.DeleteFunc(slices.Compact(ids), func(id string) bool { return id == "" })
}

// adoption returns the id of the object that a counterpart takes over, and whether it takes one over.
func (m *member) adoption() (string, bool) {
	switch {
	case m.keeps != "":
		return "", true
	case m.recorded() != nil:
		return m.importID(), true
	case m.Lifecycle.Import:
		return m.Lifecycle.ImportID, true
	case m.before != nil && m.before.Lifecycle.Import:
		return m.before.Lifecycle.ImportID, true
	case m.sets(catalog.ExternalNameField):
		return m.text(catalog.ExternalNameField), true
	}
	return "", false
}

// adopt records whether a pair's counterpart takes over the source's object.
func adopt(pair *model.Pair, from, to *member) {
	pair.ToID, pair.Adopts = to.adoption()
	// Crossplane takes over whatever has the name of the managed resource or Kubernetes object.
	if byName := to.entry.NameFallback != "" || to.root() == nil; to.tool == model.Crossplane && byName && !pair.Adopts {
		if name := to.name(); name != "" && name == from.name() {
			pair.ToID, pair.Adopts = name, true
		}
	}
	if pair.FromID != "" && pair.ToID != "" {
		known := append(from.ids(), pair.FromID, from.name())
		pair.OtherID = !slices.ContainsFunc(known, func(id string) bool { return sameObject(id, pair.ToID) })
	}
}

// sameObject reports whether two ids may name one object. Providers take several forms of an id,
// with or without its project, its path or "@region", and Azure's ignore case.
func sameObject(a, b string) bool {
	parts := func(id string) []string {
		id, _, _ = strings.Cut(strings.ToLower(id), "@")
		return strings.FieldsFunc(id, func(r rune) bool { return r == '/' || r == ':' })
	}
	long, short := parts(a), parts(b)
	if len(long) < len(short) {
		long, short = short, long
	}
	if len(short) == 0 || long[len(long)-1] != short[len(short)-1] {
		return false
	}
	for _, part := range long {
		if len(short) > 0 && part == short[0] {
			short = short[1:]
		}
	}
	return len(short) == 0
}
