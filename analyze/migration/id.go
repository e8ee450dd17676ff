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
	if tool != model.Crossplane {
		return m.importID()
	}
	switch entry := catalog.Lookup(tool, catalog.Counterpart(m.entry.ID, tool)); {
	case entry == nil:
	case entry.NameField == catalog.ExternalNameField:
		return m.name()
	case entry.ImportID != "" && m.entry.IDIsName:
		return cmp.Or(m.text("id"), m.name())
	case entry.ImportID != "":
		return m.text("id")
	}
	return ""
}

func (m *member) importID() string {
	if m.tool == model.Crossplane {
		// An external name is the import id only where the provider hands it on unchanged.
		if entry := catalog.Lookup(model.OpenTofu, m.entry.ID); entry != nil && entry.IDIsName {
			return m.name()
		} else if entry != nil && entry.ImportID == m.entry.ImportID {
			return m.text(catalog.ExternalNameField)
		}
		return ""
	}
	id, _ := catalog.ExpandID(m.entry.ImportID, m.text)
	return cmp.Or(id, m.Lifecycle.ImportID)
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
