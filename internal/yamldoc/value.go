package yamldoc

import (
	"encoding/base64"
	"fmt"
	"math"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"
)

const (
	maxDepth = 200
	maxMarks = 1_000_000
	// minExpansion is how many values aliases may add to a file. A larger file may add one per byte.
	minExpansion = 200_000
)

type budget struct{ left int }

// A decoder turns one document's nodes into values, and stops at its first fault.
type decoder struct {
	file    string
	dialect Dialect
	budget  *budget
	aliases int
	fault   *Error
}

func (d *decoder) fail(node *yaml.Node, format string, args ...any) {
	if d.fault == nil {
		d.fault = &Error{span(d.file, node), fmt.Sprintf(format, args...)}
	}
}

func (d *decoder) value(node *yaml.Node, depth int) any {
	if d.aliases > 0 {
		// A long string costs by its length, since whatever writes the value out repeats it.
		d.budget.left -= 1 + len(node.Value)/64
		if d.budget.left < 0 {
			d.fail(node, "aliases expand past the limit of %d values", minExpansion)
		}
	}
	if depth > maxDepth {
		d.fail(node, "values nest deeper than the limit of %d levels", maxDepth)
	}
	if d.fault != nil {
		return nil
	}
	switch node.Kind {
	case yaml.AliasNode:
		d.aliases++
		defer func() { d.aliases-- }()
		return d.value(node.Alias, depth+1)
	case yaml.MappingNode:
		return d.mapping(node, depth)
	case yaml.SequenceNode:
		list := make([]any, len(node.Content))
		for i, item := range node.Content {
			d.checkSpaces(item, false)
			list[i] = d.value(item, depth+1)
		}
		return list
	}
	return scalar(node, d.dialect)
}

func (d *decoder) mapping(node *yaml.Node, depth int) map[string]any {
	object := make(map[string]any, len(node.Content)/2)
	var merged []any
	for i := 0; i+1 < len(node.Content) && d.fault == nil; i += 2 {
		key := dealias(node.Content[i])
		d.checkSpaces(key, true)
		if node.Content[i+1].Line > key.Line {
			d.checkSpaces(node.Content[i+1], false)
		}
		value := d.value(node.Content[i+1], depth+1)
		if isMergeKey(key) {
			if list, ok := value.([]any); ok {
				merged = append(merged, list...)
			} else {
				merged = append(merged, value)
			}
			continue
		}
		if key.Kind != yaml.ScalarNode {
			d.fail(key, "a key must be a plain value, not a list or a mapping")
		}
		name := keyName(key, d.dialect)
		if earlier, taken := object[name]; taken && !d.dialect.allowsRepeat(earlier, value) {
			first, _ := member(node, name)
			d.fail(key, "duplicate key %q: it is also on line %d", name, first.Line)
		}
		object[name] = value
	}
	for _, item := range merged {
		inherited, ok := item.(map[string]any)
		if !ok {
			d.fail(node, "a merge key takes a mapping or a list of mappings")
		}
		for name, value := range inherited {
			if _, taken := object[name]; !taken {
				object[name] = value
			}
		}
	}
	return object
}

// allowsRepeat reports whether a key may come again. kubectl takes the last value, so an equal one loses nothing.
func (d Dialect) allowsRepeat(earlier, later any) bool {
	return d == Helm || d == Kubernetes && reflect.DeepEqual(earlier, later)
}

func dealias(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func isMergeKey(key *yaml.Node) bool { return key.Value == "<<" && !isText(key) }

func isText(node *yaml.Node) bool {
	const quoted = yaml.SingleQuotedStyle | yaml.DoubleQuotedStyle | yaml.LiteralStyle | yaml.FoldedStyle
	if node.Style&yaml.TaggedStyle != 0 {
		return node.Tag == "!!str"
	}
	return node.Style&quoted != 0
}

// keyName follows kubectl, which reads a key as any other scalar and then prints it: on becomes "true".
func keyName(key *yaml.Node, dialect Dialect) string {
	if dialect != Core {
		switch value := scalar(key, dialect).(type) {
		case bool, int64:
			return fmt.Sprint(value)
		}
	}
	return key.Value
}

var floatSyntax = regexp.MustCompile(`^[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?$`)

func scalar(node *yaml.Node, dialect Dialect) any {
	text := node.Value
	if node.Tag == "!!binary" {
		if decoded, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(text), "")); err == nil {
			return string(decoded)
		}
	}
	if isText(node) {
		return text
	}
	switch text {
	case "", "~", "null", "Null", "NULL":
		return nil
	case "true", "True", "TRUE":
		return true
	case "false", "False", "FALSE":
		return false
	}
	if dialect != Core {
		switch text {
		case "y", "Y", "yes", "Yes", "YES", "on", "On", "ON":
			return true
		case "n", "N", "no", "No", "NO", "off", "Off", "OFF":
			return false
		}
	}
	return number(text)
}

// number returns text itself when it is no number that JSON can hold.
func number(text string) any {
	if !strings.ContainsAny(text[:1], "+-.0123456789") {
		return text
	}
	digits := strings.ReplaceAll(text, "_", "")
	if whole, err := strconv.ParseInt(digits, 0, 64); err == nil {
		return whole
	}
	if !floatSyntax.MatchString(digits) {
		return text
	}
	fraction, err := strconv.ParseFloat(digits, 64)
	switch {
	case err != nil:
		return text
	case fraction == math.Trunc(fraction) && math.Abs(fraction) < 1<<53:
		// The tools pass values on as JSON, in which 3.0 and 3 are the same.
		return int64(fraction)
	}
	return fraction
}
