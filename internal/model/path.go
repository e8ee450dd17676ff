package model

import (
	"slices"
	"strconv"
	"strings"
)

// A Path leads into a value. Each element is a string key or an int index.
type Path []any

// ParsePath reads a field path as Crossplane writes them, such as spec.ports[0].name or
// tags[kubernetes.io/role]. It is the inverse of String.
func ParsePath(text string) Path {
	var path Path
	for text != "" {
		var step any
		step, text = nextStep(text)
		path = append(path, step)
		text = strings.TrimPrefix(text, ".")
	}
	return path
}

func nextStep(text string) (step any, rest string) {
	if text[0] != '[' {
		end := strings.IndexAny(text, ".[")
		if end < 0 {
			return text, ""
		}
		return text[:end], text[end:]
	}
	if quoted, err := strconv.QuotedPrefix(text[1:]); err == nil && quoted[0] == '"' {
		key, _ := strconv.Unquote(quoted)
		return key, strings.TrimPrefix(text[1+len(quoted):], "]")
	}
	key, rest, _ := strings.Cut(text[1:], "]")
	if index, err := strconv.ParseUint(key, 10, 31); err == nil {
		return int(index), rest
	}
	return key, rest
}

func (p Path) String() string {
	var text strings.Builder
	for i, step := range p {
		switch step := step.(type) {
		case int:
			text.WriteString("[" + strconv.Itoa(step) + "]")
		case string:
			switch {
			case step == "" || strings.ContainsAny(step, `[]"`):
				text.WriteString("[" + strconv.Quote(step) + "]")
			case strings.Contains(step, "."):
				text.WriteString("[" + step + "]")
			case i > 0:
				text.WriteString("." + step)
			default:
				text.WriteString(step)
			}
		}
	}
	return text.String()
}

// MarshalText writes the path as String does.
func (p Path) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

// Child returns a new path with more steps.
func (p Path) Child(steps ...any) Path { return slices.Concat(p, Path(steps)) }

// HasPrefix reports whether p is prefix or lies under it.
func (p Path) HasPrefix(prefix Path) bool {
	return len(p) >= len(prefix) && slices.Equal(p[:len(prefix)], prefix)
}

// Overlaps reports whether either path is the other, or lies under it.
func (p Path) Overlaps(other Path) bool { return p.HasPrefix(other) || other.HasPrefix(p) }

// Keys returns the path without its indexes, which is how the catalog names nested fields.
func (p Path) Keys() Path {
	return slices.DeleteFunc(slices.Clone(p), func(step any) bool {
		_, isIndex := step.(int)
		return isIndex
	})
}

// Names returns the keys as strings, which is how a schema takes them.
func (p Path) Names() []string {
	var names []string
	for _, step := range p {
		if name, isName := step.(string); isName {
			names = append(names, name)
		}
	}
	return names
}

// In returns the value that the path leads to.
func (p Path) In(value any) (any, bool) {
	for _, step := range p {
		found := false
		switch step := step.(type) {
		case string:
			object, _ := value.(map[string]any)
			value, found = object[step]
		case int:
			list, _ := value.([]any)
			found = step >= 0 && step < len(list)
			if found {
				value = list[step]
			}
		}
		if !found {
			return nil, false
		}
	}
	return value, true
}
