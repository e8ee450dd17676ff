package catalog

import (
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/schemas/catalog/internal/record"
)

// An Importer knows the id by which a provider imports a type.
type Importer struct {
	// Unsupported says that the provider cannot import the type.
	Unsupported bool
	// TakesStateID says that the id in a state is an import id, if it is written as the forms are.
	TakesStateID bool
	// forms have OpenTofu's fields in braces, and those with the most fields come first.
	forms []string
	spell func(field string) string
}

// A FieldReader returns a resource's value for a field of the catalog, and whether the field has
// one. The value is nil if it is not known.
type FieldReader func(field string) (value any, isSet bool)

// ImporterOf returns the importer of a type in OpenTofu or Pulumi. It knows no id for a type that the catalog lacks.
func ImporterOf(tool model.Tool, resourceType string) Importer {
	if kind := objectKind(tool, resourceType); objects()[kind] != nil {
		form := "{metadata.namespace}/{metadata.name}"
		if objects()[kind].Cluster {
			form = "{metadata.name}"
		}
		return Importer{forms: []string{form}, spell: func(field string) string { return field }}
	}
	r := findType(tool, resourceType)
	if r == nil || tool == model.Crossplane {
		return Importer{}
	}
	found := r.importLine()
	i := Importer{Unsupported: found.Evidence == record.Refused, forms: found.Forms, spell: func(field string) string { return r.spell(tool, field) }}
	if len(i.forms) > 0 && i.forms[0] == record.StateID {
		i.TakesStateID, i.forms = true, i.forms[1:]
	}
	if i.TakesStateID && len(i.forms) == 0 && r.curated != nil && r.curated.IDIsName {
		i.forms = []string{"{" + r.curated.Name + "}"}
	}
	return i
}

func (r *resourceType) importLine() record.Import {
	text, _ := files.ReadFile("imports/" + r.provider.file() + ".tsv")
	name := strings.TrimPrefix(r.opentofu, r.provider.opentofu+"_")
	_, rest, found := strings.Cut("\n"+string(text), "\n"+name+"\t")
	if !found {
		return record.Import{}
	}
	line, _, _ := strings.Cut(rest, "\n")
	return record.ParseImport(line)
}

// Known reports whether the form of the type's id is known.
func (i Importer) Known() bool { return i.TakesStateID || len(i.forms) > 0 }

// ID returns a resource's import id, or else the field that it lacks for one. That is "" if the form is not known.
func (i Importer) ID(read FieldReader) (id, lacks string) {
	if !i.Known() {
		return "", ""
	}
	parts := idParts{read: read, spell: i.spell}
	// A shorter form would name another object, so a field that is set decides even if its value is not known.
	forms := i.forms
	if chosen := slices.IndexFunc(forms, parts.areSet); chosen >= 0 {
		forms = forms[chosen : chosen+1]
	}
	stateID := parts.text("id")
	fits := len(forms) == 0 || slices.ContainsFunc(forms, func(form string) bool { return record.Fits(form, stateID) })
	switch {
	case i.TakesStateID && stateID != "" && fits:
		return stateID, ""
	case len(forms) == 0:
		return "", "id"
	}
	return parts.expand(forms[len(forms)-1])
}

// idParts reads the fields of forms from one resource.
type idParts struct {
	read  FieldReader
	spell func(string) string
}

func (p idParts) areSet(form string) bool {
	return !slices.ContainsFunc(record.FormField.FindAllString(form, -1), func(field string) bool {
		name, _, _ := strings.Cut(strings.Trim(field, "{}"), ":")
		if name == "" || name == "id" {
			return false
		}
		value, isSet := p.read(p.spell(name))
		return !isSet || value == ""
	})
}

func (p idParts) text(field string) string {
	value, _ := p.read(p.spell(field))
	return model.ScalarText(value)
}

func (p idParts) expand(form string) (id, lacks string) {
	literals := record.FormField.Split(form, -1)
	for n, field := range record.FormField.FindAllString(form, -1) {
		name, derivation, _ := strings.Cut(strings.Trim(field, "{}"), ":")
		value := p.derive(name, derivation)
		id += literals[n]
		switch isPath := strings.HasSuffix(literals[n], "/") && len(literals[n]) > 1; {
		case value == "" && name == "":
			return "", derivation
		case value == "":
			return "", p.spell(name)
		case isPath && strings.Contains(value, literals[n]):
			// Google takes a parent by its name, its path or its URL. A path holds all that comes before it.
			start := strings.Index(value, literals[0])
			if literals[0] == "" || start < 0 {
				return "", "id"
			}
			id = value[start:]
		case strings.Contains(form, "{project}") && strings.HasSuffix(literals[n], "/") && strings.Contains(value, "projects/"):
			return "", "id"
		default:
			id += value
		}
	}
	return id + literals[len(literals)-1], ""
}

func (p idParts) derive(field, derivation string) string {
	if derivation == "sources" {
		return p.ruleSources()
	}
	text := p.text(field)
	switch derivation {
	case "last":
		return text[strings.LastIndex(text, "/")+1:]
	case "resource":
		// The id of a member or a binding of Google's is that of its resource, and then the role.
		resource, _, found := strings.Cut(text, "/"+p.text("role"))
		if !found || p.text("role") == "" {
			return ""
		}
		return resource
	}
	return text
}

// ruleSources joins all that a rule of an AWS security group lets in or out.
func (p idParts) ruleSources() string {
	var sources []string
	for _, field := range []string{"cidr_blocks", "ipv6_cidr_blocks", "prefix_list_ids", "source_security_group_id", "self"} {
		value, isSet := p.read(p.spell(field))
		items, isList := value.([]any)
		if !isList && isSet {
			items = []any{value}
		}
		for _, item := range items {
			switch text := model.ScalarText(item); {
			case item == nil:
				return ""
			case text == "true":
				sources = append(sources, "self")
			case text != "" && text != "false":
				sources = append(sources, text)
			}
		}
	}
	return strings.Join(sources, "_")
}
