package analyze

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/internal/edit"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/secret"
)

// A Field is one input of a block or resource, as each environment has it.
type Field struct {
	// Subject is the address, without instance keys or a stack.
	Subject, Path string
	// Effect is a sentence about changing the field. It is empty for a variable, an output or a module call.
	Effect string
	Values []FieldValue
}

// A FieldValue is a Field in one instance and environment. Text holds no secret.
type FieldValue struct{ Project, Environment, Address, Text string }

// A cursor is a place in an open file.
type cursor struct {
	*Session
	Location
	// In HCL, blockLine is where the block around the cursor starts, and path leads from there to the cursor.
	blockLine int
	path      model.Path
	// inCall says that the block calls a module. The resources of someone else's have the call's place, but not its arguments.
	inCall bool
	// isFile remembers which names lead to the cursor's file.
	isFile map[string]bool
}

// Hover returns the fields that are written, or that get their value, at a place in an open file.
func (s *Session) Hover(at Location) []Field {
	if s.last == nil {
		return nil
	}
	at.File = s.nameOf(at.File)
	text, _ := s.checker.tree.Text(at.File)
	c := &cursor{Session: s, Location: at, isFile: map[string]bool{}}
	c.blockLine, c.path = edit.ArgumentAt(text, at)
	fields := &fieldList{masker: s.last.masker()}
	for _, project := range s.last.result.Projects {
		for _, environment := range project.Environments {
			fields.project, fields.environment = project, environment.Name
			for _, declaration := range environment.Graph.Declarations {
				if path := c.pathInDeclaration(declaration); path != nil {
					fields.add(declaration.Kind+" "+strings.TrimPrefix(declaration.Name, declaration.Kind+"."), path, declaration.Values, "")
				}
			}
			// The steps are masked, and the graph is not.
			for _, step := range environment.Steps {
				for _, path := range c.pathsIn(step.After) {
					fields.add(step.After.Address, path, step.After.Values, engine.DescribeChange(project.Tool, step.After, path))
				}
			}
		}
	}
	return fields.all
}

func (c *cursor) isOnLine(at Location, line int) bool {
	if at.Line != line || at.Revision != "" {
		return false
	}
	if _, known := c.isFile[at.File]; !known {
		c.isFile[at.File] = c.resolved(at.File) == c.File
	}
	return c.isFile[at.File]
}

func (c *cursor) pathInDeclaration(d *model.Declaration) model.Path {
	hasOneValue := d.Kind == "variable" || d.Kind == "output"
	inBlock := c.blockLine > 0 && c.isOnLine(d.Location, c.blockLine)
	c.inCall = c.inCall || inBlock && d.Kind == "module"
	switch {
	case hasOneValue && (inBlock || c.isOnLine(d.Locate(model.Path{"value"}), c.Line)):
		return model.Path{"value"}
	case inBlock:
		return fitted(c.path, d.Values)
	}
	return nil
}

// pathsIn returns the paths of a resource's inputs that are at the cursor.
func (c *cursor) pathsIn(r *model.Resource) []model.Path {
	if r == nil {
		return nil
	}
	if c.blockLine > 0 && !c.inCall && c.isOnLine(r.Location, c.blockLine) {
		if path := fitted(c.path, r.Values); path != nil {
			return []model.Path{path}
		}
	}
	// A field's place may be its value, so the cursor is in the first that ends after it, or else in the last.
	byEnd := map[int][]model.Path{}
	eachPath(nil, r.Inputs, func(path model.Path) {
		at := r.Locate(path)
		end := max(at.Column, at.EndColumn)
		if at != r.Location && c.isOnLine(at, c.Line) && !slices.ContainsFunc(byEnd[end], path.HasPrefix) {
			byEnd[end] = append(byEnd[end], path)
		}
	})
	ends := slices.Sorted(maps.Keys(byEnd))
	if len(ends) == 0 {
		return nil
	}
	first, _ := slices.BinarySearch(ends, c.Column)
	return byEnd[ends[min(first, len(ends)-1)]]
}

func eachPath(path model.Path, value any, visit func(model.Path)) {
	if len(path) > 0 {
		visit(path)
	}
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			eachPath(path.Child(key), value[key], visit)
		}
	case []any:
		for i, item := range value {
			eachPath(path.Child(i), item, visit)
		}
	}
}

// fitted drops the index of a block that the inputs hold as one object. It is nil for a path that they lack.
func fitted(path model.Path, values model.Values) model.Path {
	var found model.Path
	for _, step := range path {
		_, isIndex := step.(int)
		if _, has := found.Child(step).In(values.Inputs); has {
			found = found.Child(step)
		} else if !isIndex {
			return nil
		}
	}
	return found
}

// A fieldList joins the instances and environments of each field.
type fieldList struct {
	masker      *masker
	project     *Project
	environment string
	all         []Field
}

func (l *fieldList) add(address string, path model.Path, values model.Values, effect string) {
	address = model.WithoutStack(address)
	field := Field{Subject: address, Path: path.String(), Effect: effect}
	if l.project.Tool == model.OpenTofu {
		field.Subject = engine.BlockOf(address)
	}
	index := slices.IndexFunc(l.all, func(other Field) bool {
		return other.Subject == field.Subject && other.Path == field.Path && other.Effect == field.Effect
	})
	if index < 0 {
		index = len(l.all)
		l.all = append(l.all, field)
	}
	value, _ := path.In(values.Inputs)
	text := l.masker.message(l.text(path, value, values), Location{})
	l.all[index].Values = append(l.all[index].Values, FieldValue{l.project.Path, l.environment, address, text})
}

// text writes a value as JSON, with a word in place of each part that is secret or unknown.
func (l *fieldList) text(path model.Path, value any, values model.Values) string {
	switch {
	case slices.ContainsFunc(values.Secrets, func(found model.Secret) bool { return path.HasPrefix(found.Path) }):
		return secret.Hidden
	case slices.ContainsFunc(values.Unknown, func(unknown model.Unknown) bool { return path.HasPrefix(unknown.Path) }):
		return "(unknown)"
	}
	var parts []string
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			parts = append(parts, l.text(nil, key, model.Values{})+": "+l.text(path.Child(key), value[key], values))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case []any:
		for i, item := range value {
			parts = append(parts, l.text(path.Child(i), item, values))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case string:
		if l.masker.inValue.Replace(value) != value {
			return secret.Hidden
		}
		return strconv.Quote(value)
	}
	return cmp.Or(model.ScalarText(value), "null")
}
