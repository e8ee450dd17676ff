package provider

import (
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// A Problem is a kind of fault.
type Problem string

// The problems.
const (
	UnknownType      Problem = "unknown type"
	UnknownArgument  Problem = "unknown argument"
	UnknownBlock     Problem = "unknown block"
	UnknownAttribute Problem = "unknown attribute"
	// ArgumentAsBlock and BlockAsArgument are a known field in the other syntax.
	ArgumentAsBlock Problem = "argument as block"
	BlockAsArgument Problem = "block as argument"
	Missing         Problem = "missing"
	WrongType       Problem = "wrong type"
	ReadOnly        Problem = "read-only"
	Enum            Problem = "enum"
	Range           Problem = "range"
	Length          Problem = "length"
	Format          Problem = "format"
	Pattern         Problem = "pattern"
	Conflict        Problem = "conflict"
	TooMany         Problem = "too many"
	TooFew          Problem = "too few"
	// WrongStep is a reference that indexes a set or a string, or reads an attribute of a list.
	WrongStep Problem = "wrong step"
)

func (p Problem) aboutName() bool {
	return p == UnknownType || p == UnknownArgument || p == UnknownBlock || p == UnknownAttribute
}

// A Fault is something that a provider refuses.
type Fault struct {
	// Path leads to the value at fault, with an index for each of Blocks.Items. For Missing and
	// TooFew it leads to the block that lacks something, and is empty at the top.
	Path    model.Path
	Problem Problem
	// Name is the field or type. It is empty where any of several fields would do.
	Name string
	// Message has no final full stop, and never quotes a value from the configuration.
	Message string
	// Nearest is the name or allowed value that was probably meant, if there is one.
	Nearest string
	// Obvious says that Name can only be a slip for Nearest.
	Obvious bool
	// Certain is false if the version in use may accept what the recorded ones refuse.
	Certain bool
}

// Misspelt returns Name if Nearest is its one obvious correction, and otherwise "".
func (f Fault) Misspelt() string {
	if f.Obvious && f.Certain {
		return f.Name
	}
	return ""
}

// A refusal is a fault in one recorded version.
type refusal struct {
	Fault
	// misspelt says that Nearest is so close that no other version is likely to have what was written.
	misspelt bool
}

// maxListed is how many allowed values a message lists.
const maxListed = 12

// listOf joins quoted words as a sentence does.
func listOf(words []string, conjunction string) string {
	last := len(words) - 1
	if last == 0 {
		return `"` + words[0] + `"`
	}
	return `"` + strings.Join(words[:last], `", "`) + `" ` + conjunction + ` "` + words[last] + `"`
}
