package static

import (
	"maps"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/schemas"
)

func (s *Reads) addOutline(outline function.Outline, schema *schemas.Schema) {
	for _, read := range outline.Reads {
		v := value{places: []model.Path{read.Path}}
		s.record(v, Read{Choices: read.Choices, Type: typeOf(read.Choices), Location: read.Location})
		s.lines[lineOf(read.Location)] |= derived(v).depends
	}
	for _, patch := range outline.EnvironmentPatches {
		s.addPatch("", patch, schema)
	}
	for _, template := range outline.Templates {
		for _, patch := range template.Patches {
			s.addPatch(template.Name, patch, schema)
		}
		for _, check := range template.Checks {
			s.addCheck(template.Name, check)
		}
	}
}

// typeOf returns the schema type of the values that a field is compared with, unless that is string.
func typeOf(choices []any) string {
	for _, choice := range choices {
		switch choice.(type) {
		case bool:
			return "boolean"
		case int64, float64:
			return "integer"
		}
	}
	return ""
}

func (s *Reads) addPatch(resource string, patch function.Patch, schema *schemas.Schema) {
	for _, field := range patch.Reads {
		read := Read{Resource: resource, Path: model.ParsePath(field.Path), Location: field.Location}
		if !patch.Combine {
			read.Type, read.Choices = expectation(patch, schema)
		}
		if !patch.Combine && len(patch.Transforms) > 0 {
			read.Pattern = function.Text(patch.Transforms[0].Config, "regexp", "match")
		}
		switch patch.From {
		case function.Composed:
			s.Observed = append(s.Observed, read)
		case function.Composite:
			s.Composite = append(s.Composite, read)
			if !strings.HasPrefix(field.Path, "status") {
				continue
			}
		case function.Environment:
			s.Environment = append(s.Environment, read)
		}
		s.markPatch(patch)
	}
}

func (s *Reads) markPatch(patch function.Patch) {
	s.lines[lineOf(patch.Location)] |= onObserved
	s.lines[lineOf(patch.Writes.Location)] |= onObserved
	for _, transform := range patch.Transforms {
		s.lines[lineOf(transform.Location)] |= onObserved
	}
}

// expectation returns what the first transform takes, or else what the XR's field holds.
func expectation(patch function.Patch, schema *schemas.Schema) (kind string, choices []any) {
	if len(patch.Transforms) == 0 {
		if target, _ := schema.At(model.ParsePath(patch.Writes.Path)); target != nil && patch.To == function.Composite {
			return target.Type, nil
		}
		return "", nil
	}
	first := patch.Transforms[0]
	toType, _ := first.Config["toType"].(string)
	switch {
	case first.Type == "map":
		for _, key := range slices.Sorted(maps.Keys(first.Config)) {
			choices = append(choices, key)
		}
		return "string", choices
	case first.Type == "math", strings.HasPrefix(toType, "int"), strings.HasPrefix(toType, "float"):
		return "integer", nil
	case toType == "bool":
		return "boolean", nil
	case first.Config["type"] == "Join":
		return "array", nil
	}
	return "", nil
}

func (s *Reads) addCheck(resource string, check function.ReadinessCheck) {
	read := Read{Resource: resource, Check: true, Location: check.Location}
	if check.Want != nil {
		read.Choices = []any{check.Want}
	}
	switch {
	case check.Condition != "":
		read.Path = model.Path{check.Condition}
		s.Conditions = append(s.Conditions, read)
	case check.Field.Path != "":
		read.Path = model.ParsePath(check.Field.Path)
		s.Observed = append(s.Observed, read)
	}
}
