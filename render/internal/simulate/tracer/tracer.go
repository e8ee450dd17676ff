// Package tracer stands in for the values that only a real control plane would know, in such a way that
// they are recognised wherever they land.
package tracer

import (
	"encoding/base64"
	"hash/fnv"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// A Variant is one of two sets of values. Their tracers differ in every character, so whatever a
// Composition cuts, encodes or hashes from one differs between two simulations.
type Variant int

// The variants. Only tracers of the First are ever looked for.
const (
	First Variant = iota
	Second
)

const (
	prefix  = "qz"
	letters = 9
	length  = len(prefix) + letters
)

// A Tracer stands for one value.
type Tracer struct {
	Origin model.Origin
	// Secret names the value for a message, if it is a secret.
	Secret   string
	Evidence model.Evidence
}

// A Set hands out tracers, and remembers them. It is safe for concurrent use.
type Set struct {
	Variant Variant
	// issued holds each Tracer by its string or int64.
	issued sync.Map
}

// NewSet returns an empty set.
func NewSet(variant Variant) *Set { return &Set{Variant: variant} }

// Lookup returns the tracer that a whole string or an int64 is.
func (s *Set) Lookup(value any) (Tracer, bool) {
	stored, _ := s.issued.Load(value)
	t, found := stored.(Tracer)
	return t, found
}

// Text returns a tracer that is valid in any name. It depends on the origin alone, so that it is
// the same in the base and in the working tree.
func (s *Set) Text(t Tracer) string {
	text, first := []byte(prefix), byte('a')
	if s.Variant == Second {
		text, first = []byte("bg"), 'n'
	}
	for sum := hash(t.Origin); len(text) < length+int(s.Variant); sum /= 13 {
		text = append(text, first+byte(sum%13))
	}
	s.issued.Store(string(text), t)
	return string(text)
}

// UID returns a tracer with the length and the dashes of a UID.
func (s *Set) UID(address string) string {
	text := s.Text(Tracer{Origin: model.Origin{Kind: model.FromResource, Address: address, Attribute: "metadata.uid"}})
	filler := strings.Repeat(text[len(text)-1:], 4)
	return (text + strings.Repeat("-"+filler, 4) + filler + filler)[:36]
}

// Number returns a tracer that is valid as a port.
func (s *Set) Number(t Tracer) int64 {
	number := 41000 + 11000*int64(s.Variant) + int64(hash(t.Origin)%9000)
	s.issued.Store(number, t)
	return number
}

// Find returns the tracers in a text, in order, and the text with a mark in the place of each. It
// sees through changes of case and through base64.
func (s *Set) Find(text string) (found []Tracer, rest string) {
	if len(text) < length {
		return nil, text
	}
	if strings.Contains(text, prefix) || strings.Contains(text, strings.ToUpper(prefix)) {
		rest = pattern().ReplaceAllStringFunc(text, func(match string) string {
			t, issued := s.Lookup(strings.ToLower(match))
			if !issued {
				return match
			}
			found = append(found, t)
			return Mark
		})
		if found != nil {
			return found, rest
		}
	}
	if decoded, err := base64.StdEncoding.DecodeString(text); err == nil {
		if found, rest := s.Find(string(decoded)); found != nil {
			return found, "base64(" + rest + ")"
		}
	}
	return nil, text
}

// Within reports whether any string in a value holds a tracer.
func (s *Set) Within(value any) bool {
	switch value := value.(type) {
	case string:
		found, _ := s.Find(value)
		return found != nil
	case []any:
		return slices.ContainsFunc(value, s.Within)
	case map[string]any:
		for _, item := range value {
			if s.Within(item) {
				return true
			}
		}
	}
	return false
}

// Mark is what a message shows in a tracer's place.
const Mark = "(unknown)"

var (
	pattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)` + prefix + `[a-m]{9}`) })
	// remnant also matches a tracer that was cut short, and the rest of a UID.
	remnant = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)` + prefix + `[a-m]{9}(?:-[a-m]{4}){3}-[a-m]{9}|` + prefix + `[a-m]{3,9}`)
	})
	word = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[A-Za-z0-9+/]{14,}=*`) })
)

// Hide returns a message without its tracers.
func (s *Set) Hide(message string) string {
	message = remnant().ReplaceAllLiteralString(message, Mark)
	return word().ReplaceAllStringFunc(message, func(match string) string {
		if found, _ := s.Find(match); found != nil {
			return Mark
		}
		return match
	})
}

func hash(origin model.Origin) uint64 {
	h := fnv.New64a()
	_, _ = h.Write([]byte(origin.Address + "\x00" + origin.Attribute))
	return h.Sum64()
}
