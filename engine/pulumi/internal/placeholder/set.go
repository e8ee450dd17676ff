// Package placeholder stands in for the values that only a real run would know, and recognises the placeholders
// wherever a program puts them.
package placeholder

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/iac-advisor/iac-advisor/internal/secret"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// A Variant is one of two series of placeholders. No placeholder is the same in both, so whatever a
// program computes from one differs between two runs.
type Variant int

// The variants.
const (
	First Variant = iota
	Second
)

// A core is a lead, ten hex digits and the marker. The leads differ in letter and in length,
// so that a first character and a length differ too.
const marker = "x7zq"

var leads = [...]string{First: "m", Second: "nn"}

var (
	corePattern     = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)(m|nn)[0-9a-f]{10}` + marker) })
	fragmentPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)\b(m|nn)[0-9a-f]{7,}\w*`) })
	base64Pattern   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[A-Za-z0-9+/]{20,}`) })
)

// A Subject is something whose attributes get placeholders: a resource, a function's result, a config key.
type Subject struct {
	// Origin has no Attribute.
	Origin model.Origin
	// Seed decides the values. It stays the same for as long as the real values would.
	Seed string
	// Label stands for the subject in a name or a message.
	Label string
	// Secret says how an attribute is known to be a secret, or "". It may be nil.
	Secret func(model.Path) model.Evidence
}

// A Placeholder is one string or number that stands for a real one.
type Placeholder struct {
	Subject *Subject
	Path    model.Path
	Value   any
	// part says that it is the value of a key in a placeholder document.
	part bool
}

// Origin returns the attribute that the placeholder stands for.
func (p *Placeholder) Origin() model.Origin {
	origin := p.Subject.Origin
	origin.Attribute = p.Path.String()
	return origin
}

// Evidence says how the real value is known to be a secret, or "".
func (p *Placeholder) Evidence() model.Evidence {
	evidence := p.Subject.evidence(p.Path)
	switch {
	case !p.part:
		return evidence
	// A stored secret also holds a user's name, a host and a port.
	case !secret.Named(p.Path[len(p.Path)-1].(string)):
		return ""
	}
	return cmp.Or(evidence, model.ByName)
}

func (s *Subject) evidence(path model.Path) model.Evidence {
	if s.Secret == nil {
		return ""
	}
	return s.Secret(path)
}

// Label names the attribute, as in bucket.arn.
func (p *Placeholder) Label() string {
	if attribute := p.Path.String(); attribute != "" {
		return p.Subject.Label + "." + attribute
	}
	return p.Subject.Label
}

// A Set remembers the placeholders of one run. It is safe for concurrent use.
type Set struct {
	variant Variant
	// Needs must be set before the first placeholder is made.
	Needs Needs

	mu      sync.Mutex
	cores   map[string]*Placeholder
	numbers map[numberKey]*Placeholder
	// ranges are the other stacks' outputs that stand for address ranges, which have no room for a core.
	ranges map[string]*Placeholder
}

// Needs are what a program has shown, by failing, that it expects of placeholders.
type Needs struct {
	// MapKeys are put into every map.
	MapKeys   []string
	LongLists bool
	// Digits are the string attributes that the program reads as numbers, such as a project's number.
	Digits []model.Origin
	// JSON makes a document of each attribute whose name says only that it holds content.
	JSON bool
	// ParsedKeys are put into the documents that may be stored secrets.
	ParsedKeys []string
}

// A number is too short to be unique, so it is known only together with its resource.
type numberKey struct {
	address string
	value   float64
}

// NewSet returns an empty set.
func NewSet(variant Variant) *Set {
	return &Set{variant: variant, cores: map[string]*Placeholder{}, numbers: map[numberKey]*Placeholder{}, ranges: map[string]*Placeholder{}}
}

func (s *Set) hash(subject *Subject, path model.Path) [sha256.Size]byte {
	return sha256.Sum256([]byte(strconv.Itoa(int(s.variant)) + subject.Seed + "\x00" + path.String()))
}

// Text returns the placeholder for a string attribute.
func (s *Set) Text(subject *Subject, path model.Path) string { return s.text(subject, path, false) }

func (s *Set) text(subject *Subject, path model.Path, part bool) string {
	if slices.Contains(s.Needs.Digits, (&Placeholder{Subject: subject, Path: path}).Origin()) {
		return strconv.Itoa(int(s.Number(subject, path)))
	}
	sum := s.hash(subject, path)
	core := leads[s.variant] + hex.EncodeToString(sum[:5]) + marker
	text := core
	if !part {
		text = s.format(core, subject, path, sum[6:])
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.cores[core] = &Placeholder{Subject: subject, Path: path, Value: text, part: part}
	if _, err := netip.ParsePrefix(text); err == nil && path.HasPrefix(model.Path{"outputs"}) {
		s.ranges[text] = s.cores[core]
	}
	return text
}

// Number returns the placeholder for a numeric attribute. Programs loop up to a number that they read
// from config or from a function, so only a resource's is large enough to be recognised.
func (s *Set) Number(subject *Subject, path model.Path) float64 {
	if subject.Origin.Kind != model.FromResource {
		return float64(2 + s.variant)
	}
	sum := s.hash(subject, path)
	number := float64(1024 + (int(sum[0])<<7|int(sum[1])>>1)&^1 + int(s.variant))
	s.mu.Lock()
	defer s.mu.Unlock()
	s.numbers[numberKey{subject.Origin.Address, number}] = &Placeholder{Subject: subject, Path: path, Value: number}
	return number
}

// FindNumber returns the placeholder of a resource that has a value, or nil.
func (s *Set) FindNumber(address string, value float64) *Placeholder {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.numbers[numberKey{address, value}]
}

// Find lists the placeholders in a text, in order of appearance, and then those under base64.
func (s *Set) Find(text string) []*Placeholder {
	s.mu.Lock()
	whole := s.ranges[text]
	s.mu.Unlock()
	if whole != nil {
		return []*Placeholder{whole}
	}
	var found []*Placeholder
	for _, layer := range Layers(text) {
		s.Replace(layer, func(placeholder *Placeholder, _ string) string {
			found = append(found, placeholder)
			return ""
		})
	}
	return found
}

// Layers returns a text and whatever base64 in it decodes to.
func Layers(text string) []string {
	layers := []string{text}
	for _, encoded := range base64Pattern().FindAllString(text, -1) {
		if decoded, err := base64.RawStdEncoding.DecodeString(encoded); err == nil {
			layers = append(layers, string(decoded))
		}
	}
	return layers
}

// Replace returns a text with each placeholder's core, as it is spelt there, replaced.
func (s *Set) Replace(text string, with func(placeholder *Placeholder, core string) string) string {
	if !strings.Contains(text, marker) && !strings.Contains(text, strings.ToUpper(marker)) {
		return text
	}
	return corePattern().ReplaceAllStringFunc(text, func(core string) string {
		s.mu.Lock()
		placeholder := s.cores[strings.ToLower(core)]
		s.mu.Unlock()
		if placeholder == nil {
			return core
		}
		return with(placeholder, core)
	})
}

// Scrub returns a text with each placeholder's label, in angle brackets, in its place.
func (s *Set) Scrub(text string) string {
	for _, placeholder := range s.Find(text) {
		text = strings.ReplaceAll(text, placeholder.Value.(string), "<"+placeholder.Label()+">")
	}
	return s.Replace(text, func(placeholder *Placeholder, _ string) string { return "<" + placeholder.Label() + ">" })
}

// ScrubMessage is Scrub for an error, which may quote only the start of a placeholder.
func (s *Set) ScrubMessage(message string) string {
	return fragmentPattern().ReplaceAllString(s.Scrub(message), "<unknown>")
}

// Quotes reports whether an error holds a placeholder, or the start of one.
func (s *Set) Quotes(message string) bool { return s.ScrubMessage(message) != message }

// Variant says which of the two variants the set holds.
func (s *Set) Variant() Variant { return s.variant }
