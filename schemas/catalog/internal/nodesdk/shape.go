package nodesdk

import (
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
}

var (
	namespaceLine = regexp.MustCompile(`^export declare namespace (\w+)`)
	shapeLine     = regexp.MustCompile(`^(\s*)(?:export )?(?:declare )?(?:interface|class) (\w+)`)
	propertyLine  = regexp.MustCompile(`^(\s*)(?:readonly )?(\w+)\??: (.*)`)
	shapeName     = regexp.MustCompile(`outputs\.([\w.]+)`)
)

// readShapes reads a declaration file as tsc lays it out: a property to a line, indented by four
// spaces. A nested namespace's shapes are put in the outermost one.
func readShapes(declarations string) map[string]Shape {
	shapes := map[string]Shape{}
	var namespace, indent string
	current := Shape{}
	for line := range strings.Lines(declarations) {
		if strings.HasPrefix(strings.TrimLeft(line, " /"), "*") {
			continue
		}
		if match := namespaceLine.FindStringSubmatch(line); match != nil {
			namespace = match[1] + "."
		} else if match := shapeLine.FindStringSubmatch(line); match != nil {
			current, indent = Shape{}, match[1]+"    "
			shapes[namespace+match[2]] = current
		} else if match := propertyLine.FindStringSubmatch(line); match != nil && match[1] == indent {
			current[match[2]] = readProperty(match[3])
		}
	}
	return shapes
}

func readProperty(declared string) Property {
	declared = strings.TrimRight(strings.TrimPrefix(declared, "pulumi.Output<"), ">;")
	declared = strings.TrimSuffix(declared, " | undefined")
	property := Property{Kind: "object"}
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
