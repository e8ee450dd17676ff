package nodesdk

import (
	"iter"
	"regexp"
	"strings"
)

// A Shape is a class or an interface: its properties by name.
type Shape map[string]Property

// A Property is the type of one field.
type Property struct {
	// Kind is "string", "number", "boolean", "list" or "object".
	Kind string
	// Shape names the nested type of an object, or of a list's items.
	Shape string
	// Declared is the type as it is written.
	Declared string
	Optional bool
}

var (
	namespaceLine = regexp.MustCompile(`^export declare namespace (\w+)`)
	shapeLine     = regexp.MustCompile(`^(\s*)(?:export )?(?:declare )?(?:interface|class) (\w+)`)
	propertyLine  = regexp.MustCompile(`^(\s*)(?:readonly )?"?([\w$@.-]+)"?(\??): (.*)`)
	shapeName     = regexp.MustCompile(`outputs\.([\w.]+)`)
)

// readShapes reads a declaration file as tsc lays it out: a property starts a line, indented by four
// spaces. A nested namespace's shapes are put in the outermost one.
func readShapes(declarations string) map[string]Shape {
	shapes := map[string]Shape{}
	var namespace, indent string
	current := Shape{}
	for line := range statements(declarations) {
		if match := namespaceLine.FindStringSubmatch(line); match != nil {
			namespace = match[1] + "."
		} else if match := shapeLine.FindStringSubmatch(line); match != nil {
			current, indent = Shape{}, match[1]+"    "
			shapes[namespace+match[2]] = current
		} else if match := propertyLine.FindStringSubmatch(line); match != nil && match[1] == indent {
			current[match[2]] = readProperty(match[4], match[3] != "")
		}
	}
	return shapes
}

// statements yields the lines that are no comments, and joins those of a property whose type is a map.
func statements(declarations string) iter.Seq[string] {
	return func(yield func(string) bool) {
		var open string
		for line := range strings.Lines(declarations) {
			if strings.HasPrefix(strings.TrimLeft(line, " /"), "*") {
				continue
			}
			open += strings.TrimRight(line, "\r\n")
			if strings.Count(open, "{") > strings.Count(open, "}") && propertyLine.MatchString(open) {
				continue
			}
			if !yield(open) {
				return
			}
			open = ""
		}
	}
}

func readProperty(declared string, optional bool) Property {
	property := Property{Kind: "object", Declared: strings.TrimSuffix(declared, ";"), Optional: optional}
	declared = strings.TrimRight(strings.TrimPrefix(declared, "pulumi.Output<"), ">;")
	declared = strings.TrimSuffix(declared, " | undefined")
	if match := shapeName.FindStringSubmatch(declared); match != nil {
		property.Shape = match[1]
	}
	switch {
	case strings.HasSuffix(declared, "[]"):
		property.Kind = "list"
	case declared == "number", declared == "boolean":
		property.Kind = declared
	case declared == "string", strings.HasPrefix(declared, `"`), strings.HasPrefix(declared, "enums."):
		property.Kind = "string"
	}
	return property
}
