package catalog

import (
	"strings"
	"unicode"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/schemas/catalog/internal/record"
)

// Fields are matched across tools by their common spelling: OpenTofu's keys in camel case, which
// is also how Crossplane spells them under spec.forProvider, and mostly how Pulumi does.

// A spelling holds where one tool departs from the common spelling of one type's fields.
type spelling struct {
	// tool is empty for a type that wraps no OpenTofu type, whose fields cannot be mapped.
	tool model.Tool
	// own gives the tool's last key by a field's common path, or "" if the tool lacks the field.
	own map[string]string
	// common gives the common last key by the parent's common path and the tool's last key, or ""
	// if only the tool has the field.
	common map[string]string
}

func (r *resourceType) spelling(tool model.Tool) spelling {
	if r.opentofu == "" {
		return spelling{}
	}
	s := spelling{tool: tool}
	if tool == model.Pulumi {
		s.own, s.common = map[string]string{}, map[string]string{}
		for field, key := range r.PulumiKeys {
			common := record.Camel(field)
			last := strings.LastIndex(common, ".") + 1
			s.own[common], s.common[common[:last]+key] = key, common[last:]
		}
		for _, field := range r.PulumiOnly {
			s.common[record.Camel(field)] = ""
		}
	}
	return s
}

// CommonKey returns the common spelling of a key in the block with a common path, which is empty
// at the top, or in spec.forProvider. It is "" for a field that only this tool has.
// It must not be asked about the keys of a map in OpenTofu.
func (e *Entry) CommonKey(block model.Path, key string) string {
	if e.spelling.tool == model.OpenTofu {
		return record.Camel(key)
	}
	if common, departs := e.spelling.common[block.Keys().Child(key).String()]; departs {
		return common
	}
	return key
}

// OwnKey is the inverse of CommonKey. It returns false for a field that the tool is not known to have.
func (e *Entry) OwnKey(block model.Path, common string) (string, bool) {
	if e.spelling.tool == model.OpenTofu {
		return Snake(common), true
	}
	if key, departs := e.spelling.own[block.Keys().Child(common).String()]; departs {
		return key, key != ""
	}
	return common, e.spelling.tool != ""
}

// Snake turns a name in Pulumi's camel case into OpenTofu's spelling.
func Snake(key string) string {
	var text strings.Builder
	for _, r := range key {
		if unicode.IsUpper(r) {
			text.WriteByte('_')
		}
		text.WriteRune(unicode.ToLower(r))
	}
	return text.String()
}

// Camel is the inverse of Snake.
func Camel(key string) string { return record.Camel(key) }
