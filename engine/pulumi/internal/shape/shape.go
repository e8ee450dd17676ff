// Package shape knows the types of the outputs of resources and functions, from the installed SDKs.
package shape

import (
	"strconv"
	"strings"
)

// Kind is the JSON type of a value.
type Kind int

// The kinds. There is no placeholder for an Opaque type, such as a resource or an asset.
const (
	Opaque Kind = iota
	Any
	String
	Number
	Boolean
	List
	Map
	Object
)

// A Type is what an SDK declares for a value.
type Type struct {
	Kind Kind
	// Element is the type of a List's or Map's values.
	Element *Type
	// Constant is a value that the SDK accepts where it accepts only a few.
	Constant any

	members Members
	scope   Scope
}

// Members are the fields of an object, each with its type in TypeScript's notation. The SDKs of
// all languages are translated to it.
type Members map[string]string

// A Scope returns the members of a named type, or nil.
type Scope func(name string) Members

// NewObject returns an object type whose members are resolved on demand, since types can be recursive.
func NewObject(members Members, scope Scope) Type {
	if members == nil {
		return Type{}
	}
	return Type{Kind: Object, members: members, scope: scope}
}

// Fields returns the types of an Object's fields.
func (t Type) Fields() map[string]Type {
	fields := make(map[string]Type, len(t.members))
	for name, notation := range t.members {
		fields[name] = Parse(notation, t.scope)
	}
	return fields
}

// Parse reads the part of TypeScript's notation that generated SDKs use.
func Parse(notation string, scope Scope) Type {
	notation = strings.TrimSpace(firstAlternative(notation))
	if inner, ok := between(notation, "pulumi.Output<", ">"); ok {
		return Parse(inner, scope)
	}
	if inner, ok := strings.CutSuffix(notation, "[]"); ok {
		return Type{Kind: List, Element: new(Parse(inner, scope))}
	}
	if inner, ok := between(notation, "(", ")"); ok {
		return Parse(inner, scope)
	}
	if inner, ok := between(notation, "{", "}"); ok {
		_, element, _ := strings.Cut(inner, "]:")
		return Type{Kind: Map, Element: new(Parse(strings.TrimRight(element, "; "), scope))}
	}
	return parseName(notation, scope)
}

func parseName(name string, scope Scope) Type {
	if text, err := strconv.Unquote(name); err == nil {
		return Type{Kind: String, Constant: text}
	}
	if number, err := strconv.ParseFloat(name, 64); err == nil {
		return Type{Kind: Number, Constant: number}
	}
	switch {
	case name == "string" || strings.HasPrefix(name, "enums."):
		return Type{Kind: String}
	case name == "number":
		return Type{Kind: Number}
	case name == "boolean":
		return Type{Kind: Boolean}
	case name == "any":
		return Type{Kind: Any}
	case scope == nil || name == "":
		return Type{}
	}
	return NewObject(scope(name), scope)
}

func firstAlternative(notation string) string {
	depth := 0
	for i, c := range notation {
		switch c {
		case '<', '(', '{', '[':
			depth++
		case '>', ')', '}', ']':
			depth--
		case '|':
			if depth == 0 {
				return notation[:i]
			}
		}
	}
	return notation
}

func between(text, open, end string) (string, bool) {
	inner, opened := strings.CutPrefix(text, open)
	inner, ended := strings.CutSuffix(inner, end)
	return inner, opened && ended
}
