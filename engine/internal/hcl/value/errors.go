package value

import (
	"errors"
	"fmt"

	"github.com/iac-advisor/iac-advisor/internal/secret"
	"github.com/iac-advisor/iac-advisor/internal/suggest"
)

// ErrHugeNumber is a limit of ours. Every other error of this package is the configuration's fault,
// and quotes no value that could be a secret.
var ErrHugeNumber = errors.New("the number is too large or too small")

var (
	errNotAnIndex = errors.New("a whole number is required")
	errListKey    = errors.New("a list takes a whole number as its index")
	errNullKey    = errors.New("the key is null")
	errMixedTypes = errors.New("the elements have no type in common")
)

// A MissingKey is the error for an attribute or a key that a mapping lacks.
type MissingKey struct {
	In Kind
	// Key is empty if it may be a secret.
	Key     string
	choices []string
}

func (e *MissingKey) Error() string {
	word := "attribute"
	if e.In == Map {
		word = "key"
	}
	if e.Key == "" {
		return fmt.Sprintf("the %s has no such %s", e.In, word)
	}
	return fmt.Sprintf("the %s has no %s %q", e.In, word, e.Key)
}

func (v *Value) missing(key *Value, choices []string) error {
	if !key.Printable() {
		return v.missingName("", nil)
	}
	return v.missingName(key.primitiveText(), choices)
}

func (v *Value) missingName(name string, choices []string) error {
	if v.lacking != nil && name != "" {
		return v.lacking(name)
	}
	err := &MissingKey{In: v.Shape(), Key: name}
	if !v.Has(Sensitive | Ephemeral | tainted) {
		err.choices = choices
	}
	return err
}

// Lacking returns a mapping with an error of its own for the names that it does not have.
func (v *Value) Lacking(explain func(name string) error) *Value {
	next := v.clone()
	next.lacking = explain
	return next
}

// Nearest returns the key that was probably meant, or "".
func (e *MissingKey) Nearest() string {
	if e.Key == "" {
		return ""
	}
	return suggest.Nearest(e.Key, e.choices)
}

// Misspelt returns the key if Nearest is its one obvious correction, and otherwise "".
func (e *MissingKey) Misspelt() string { return suggest.Misspelling(e.Key, e.Nearest(), e.choices) }

// Printable reports whether the value is a known primitive with no sign of being a secret.
func (v *Value) Printable() bool {
	return v.isPrimitive() && !v.Has(Sensitive|Ephemeral|tainted) && !secret.Random(v.Str())
}

func notIndexable(kind Kind) error {
	if kind == Set {
		return errors.New("a set has no order and no keys, so it takes no index")
	}
	return fmt.Errorf("the value is %s, which has no elements", kind.Described())
}

func noAttributes(kind Kind, name string) error {
	if family(kind) == List {
		return fmt.Errorf("the value is %s, so %q can only be read from its elements", kind.Described(), name)
	}
	return fmt.Errorf("the value is %s, which has no attribute %q", kind.Described(), name)
}

func outOfRange(length int) error {
	switch length {
	case 0:
		return errors.New("the list is empty, so it has nothing at this index")
	case 1:
		return errors.New("the list has one element, so it has nothing at this index")
	}
	return fmt.Errorf("the list has %d elements, so it has nothing at this index", length)
}
