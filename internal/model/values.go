package model

import (
	"encoding/json"
	"maps"
	"slices"
)

// Values are a subject's fields as they were configured.
type Values struct {
	// Inputs holds only nil, bool, string, int, int64, float64, json.Number, []any and
	// map[string]any. An unknown or secret value is nil here, and is listed below.
	Inputs  map[string]any
	Unknown []Unknown
	Secrets []Secret
}

// IsSet reports whether a field has a value, be it known, unknown or secret.
func (v Values) IsSet(field Path) bool {
	value, _ := field.In(v.Inputs)
	return value != nil ||
		slices.ContainsFunc(v.Unknown, func(u Unknown) bool { return u.Path.HasPrefix(field) }) ||
		slices.ContainsFunc(v.Secrets, func(s Secret) bool { return s.Path.HasPrefix(field) })
}

// HiddenPaths lists the fields that are nil in Inputs because they are unknown or secret.
func (v Values) HiddenPaths() []Path {
	var paths []Path
	for _, unknown := range v.Unknown {
		paths = append(paths, unknown.Path)
	}
	for _, secret := range v.Secrets {
		paths = append(paths, secret.Path)
	}
	return paths
}

// ScalarText returns an input as a provider compares it, to which 5 and "5" are one value. It is ""
// for anything but a string, a number or a boolean.
func ScalarText(value any) string {
	switch value := value.(type) {
	case string:
		return value
	case bool, int, int64, float64, json.Number:
		text, _ := json.Marshal(value)
		return string(text)
	}
	return ""
}

// An Unknown is a value that only a real run would know.
type Unknown struct {
	Path Path
	// Origins are what the value is computed from, in an order that the expression alone decides.
	Origins []Origin
	// Expression identifies the computation and the known values in it, but not the origins'
	// addresses, which may move. Two unknowns with the same Expression and Origins are the same
	// value. It is empty when the value is its one origin, unchanged.
	Expression string
	// Outline is what is known of the value, or nil. It holds no secret, and is never printed.
	Outline *Outline
	// NotNull says that the value is set, whatever it is.
	NotNull bool
	// Chosen says that something unknown selects which of the origins reach the value.
	Chosen bool
}

// An Outline is the call that gives an unknown value, of a function whose result differs whenever
// its arguments do. The arguments are as Inputs are, with an *Unknown for each unknown part.
type Outline struct {
	Function  string
	Arguments []any
}

// The functions of an Outline that Diff can compare with known text.
const (
	Concatenation = "template"
	JSONEncoding  = "jsonencode"
)

// OriginKind says why a value is unknown.
type OriginKind string

// The kinds of origin.
const (
	// FromResource is an attribute that the resource at Address gets when it is created.
	FromResource OriginKind = "resource"
	// FromData is the result of a data source, an invoke or a stack reference.
	FromData OriginKind = "data"
	// FromVariable is a variable or config key with no readable value.
	FromVariable OriginKind = "variable"
	// FromPlaceholder is the result of something that was not evaluated.
	FromPlaceholder OriginKind = "placeholder"
	// FromVolatile differs on every run, as the time does.
	FromVolatile OriginKind = "volatile"
)

// An Origin is one thing that an unknown value depends on.
type Origin struct {
	Kind      OriginKind `json:"kind"`
	Address   string     `json:"address"`
	Attribute string     `json:"attribute"`
	// Version identifies an origin's own arguments where it is no resource of the graph: a data
	// source's query, a module's source and version, a ciphertext. Another Version may be another value.
	Version string `json:"-"`
}

// Evidence says how a value is known to be a secret.
type Evidence string

// The kinds of evidence. Only ByName is a guess.
const (
	// ByName means that the value's name suggests a secret.
	ByName Evidence = "name"
	// ByMark means that the user marked or encrypted it at its source.
	ByMark Evidence = "mark"
	// BySchema means that a provider produces or receives it as a secret.
	BySchema Evidence = "schema"
	// ByFormat means that it has the form of a credential, such as a private key.
	ByFormat Evidence = "format"
)

// A Secret is a value that was taken out of Inputs. One that is also unknown is listed as both.
type Secret struct {
	Path     Path
	Evidence Evidence
	// Marked says that the tool treats the value as a secret at this place.
	Marked bool
	// Source names the secret for a message, such as `config key "dbPassword"`.
	Source string
	// Literal is where the value is written in clear in the repository, if it is.
	Literal Location
	// Digest tells whether the value changed. It comes from secret.Digest and is never printed.
	Digest string
}

// Copy returns a deep copy of a tree of maps and lists, in which leaf gives every other value. A nil
// leaf keeps them.
func Copy[T any](tree T, leaf func(any) any) T {
	var copied any = tree
	switch node := copied.(type) {
	case map[string]any:
		object := maps.Clone(node)
		for key, item := range object {
			object[key] = Copy(item, leaf)
		}
		copied = object
	case []any:
		list := slices.Clone(node)
		for i, item := range list {
			list[i] = Copy(item, leaf)
		}
		copied = list
	default:
		if leaf != nil {
			copied = leaf(node)
		}
	}
	typed, _ := copied.(T)
	return typed
}
