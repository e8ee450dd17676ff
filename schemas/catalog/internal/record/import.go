package record

import (
	"regexp"
	"strings"
)

// Evidence says how a type's import id is known.
type Evidence string

// The kinds of evidence.
const (
	// Parsed means that the provider's parser put each part of an id into the attribute that the form names.
	Parsed Evidence = "p"
	// Accepted means that the documentation or the identity schema names the parts, and that the parser
	// took such an id. Most then ask the cloud, and so do not show where the parts land.
	Accepted Evidence = "a"
	// Documented means that the documentation names the parts, and that the parser could not be asked.
	Documented Evidence = "d"
	// Refused means that the provider cannot import the type.
	Refused Evidence = "n"
)

// StateID is the form of a type that is imported by the id in its state.
const StateID = "{id}"

// An Import is a line of a file under imports, after the type's name.
type Import struct {
	Evidence Evidence
	// Forms have attributes in braces. Those with more attributes come first, and StateID before them all.
	Forms []string
}

func (i Import) String() string {
	return strings.Join(append([]string{string(i.Evidence)}, i.Forms...), "\t")
}

// ParseImport is the inverse of String.
func ParseImport(text string) Import {
	columns := strings.Split(text, "\t")
	return Import{Evidence: Evidence(columns[0]), Forms: columns[1:]}
}

// FormField matches a field of a form. After a colon, it may name a way to derive the value.
var FormField = regexp.MustCompile(`\{[^{}]*\}`)

// Fits reports whether an id has the fixed text of a form.
func Fits(form, id string) bool {
	literals := FormField.Split(form, -1)
	for i, literal := range literals {
		literals[i] = regexp.QuoteMeta(literal)
	}
	return regexp.MustCompile("^" + strings.Join(literals, ".+") + "$").MatchString(id)
}
