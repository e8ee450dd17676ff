package provider

import (
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/schemas/provider/internal/record"
)

// A presence says whether a field is set.
type presence int

const (
	unset presence = iota
	set
	perhapsSet
)

func (c *checker) presence(f *record.Field, value any) presence {
	count := 0
	switch value := value.(type) {
	case nil:
		return unset
	case Blocks:
		if value.Open {
			return perhapsSet
		}
		if len(value.Items) == 0 {
			return unset
		}
		return set
	case []any:
		count = len(value)
		if count == 0 && c.plain && f.Form == record.Block {
			return unset
		}
	case map[string]any:
		count = len(value)
	case Unknown:
		if value.Set {
			return set
		}
	default:
		if _, known := primitiveOf(value); known {
			return set
		}
	}
	// Providers differ on whether an empty collection counts.
	if count == 0 {
		return perhapsSet
	}
	return set
}

func (c *checker) relation(block *record.Field, relation record.Relation, path model.Path, body map[string]any) {
	var given, absent []string
	for _, name := range relation.Names {
		switch c.presence(block.Child(name), body[name]) {
		case set:
			given = append(given, name)
		case unset:
			absent = append(absent, name)
		case perhapsSet:
		}
	}
	switch {
	case relation.Rule == record.AtMostOne && len(given) > 1:
		c.conflict(path, given)
	case relation.Rule == record.AtLeastOne && len(absent) == len(relation.Names):
		c.refuse(path, Missing, "", "%s needs %s", c.place(path), listOf(absent, "or"))
	case relation.Rule == record.Needs && len(given) == 1 && len(absent) == 1 && given[0] == relation.Names[0]:
		if !c.refused(path, Missing, absent[0]) {
			c.refuse(path, Missing, absent[0], "%s needs %q when %q is set", c.place(path), absent[0], given[0])
		}
	}
}

// conflict blames the last of some fields, once however many relations it breaks.
func (c *checker) conflict(path model.Path, names []string) {
	name, others := names[len(names)-1], names[:len(names)-1]
	if !c.refused(path.Child(name), Conflict, name) {
		c.refuse(path.Child(name), Conflict, name, "%q cannot be set together with %s", name, listOf(others, "or"))
	}
}

func (c *checker) refused(path model.Path, problem Problem, name string) bool {
	return opinionOn(refusal{Fault: Fault{Path: path, Problem: problem, Name: name}}, c.refusals) == agrees
}
