// Package tracer makes up the values that only a real run would know, and recognises them
// wherever a program puts them.
package tracer

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// A Variant is one of two sets of tracers. No made-up value is the same in both, so whatever a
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

var (
	corePattern     = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)(m|nn)[0-9a-f]{10}` + marker) })
	fragmentPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)\b(m|nn)[0-9a-f]{7,}\w*`) })
	base64Pattern   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[A-Za-z0-9+/]{20,}`) })
)

// A Subject is something whose attributes are made up: a resource, a function's result, a config key.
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

// A Tracer is one made-up string or number.
type Tracer struct {
	Subject *Subject
	Path    model.Path
	Value   any
}

// Origin returns the attribute that the tracer stands for.
func (t *Tracer) Origin() model.Origin {
	origin := t.Subject.Origin
	origin.Attribute = t.Path.String()
	return origin
}

// Evidence says how the real value is known to be a secret, or "".
func (t *Tracer) Evidence() model.Evidence {
	if t.Subject.Secret == nil {
		return ""
	}
	return t.Subject.Secret(t.Path)
}

// Label names the attribute, as in bucket.arn.
func (t *Tracer) Label() string {
	if attribute := t.Path.String(); attribute != "" {
		return t.Subject.Label + "." + attribute
	}
	return t.Subject.Label
}

// A Ledger remembers the tracers of one run. It is safe for concurrent use.
type Ledger struct {
	variant Variant
	// Needs must be set before the first value is made up.
	Needs Needs

	mu      sync.Mutex
	cores   map[string]*Tracer
	numbers map[numberKey]*Tracer
}

// Needs are what a program has shown, by failing, that it expects of made-up values.
type Needs struct {
	// MapKeys are put into every map.
	MapKeys   []string
	LongLists bool
	// Digits are the string attributes that the program reads as numbers, such as a project's number.
	Digits []model.Origin
	// JSON makes a document of each attribute whose name says only that it holds content.
	JSON bool
}

// A number is too short to be unique, so it is known only together with its resource.
type numberKey struct {
	address string
	value   float64
}

// NewLedger returns an empty ledger.
func NewLedger(variant Variant) *Ledger {
	return &Ledger{variant: variant, cores: map[string]*Tracer{}, numbers: map[numberKey]*Tracer{}}
}

func (l *Ledger) hash(subject *Subject, path model.Path) [sha256.Size]byte {
	return sha256.Sum256([]byte(strconv.Itoa(int(l.variant)) + subject.Seed + "\x00" + path.String()))
}

// Text returns the tracer for a string attribute.
func (l *Ledger) Text(subject *Subject, path model.Path) string {
	if slices.Contains(l.Needs.Digits, (&Tracer{Subject: subject, Path: path}).Origin()) {
		return strconv.Itoa(int(l.Number(subject, path)))
	}
	sum := l.hash(subject, path)
	core := [...]string{First: "m", Second: "nn"}[l.variant] + hex.EncodeToString(sum[:5]) + marker
	text := l.dress(core, subject, path, sum[6:])
	l.mu.Lock()
	defer l.mu.Unlock()
	l.cores[core] = &Tracer{subject, path, text}
	return text
}

// Number returns the tracer for a numeric attribute. Programs loop up to a number that they read
// from config or from a function, so only a resource's is large enough to be recognised.
func (l *Ledger) Number(subject *Subject, path model.Path) float64 {
	if subject.Origin.Kind != model.FromResource {
		return float64(2 + l.variant)
	}
	sum := l.hash(subject, path)
	number := float64(1024 + (int(sum[0])<<7|int(sum[1])>>1)&^1 + int(l.variant))
	l.mu.Lock()
	defer l.mu.Unlock()
	l.numbers[numberKey{subject.Origin.Address, number}] = &Tracer{subject, path, number}
	return number
}

// FindNumber returns the tracer of a resource that has a value, or nil.
func (l *Ledger) FindNumber(address string, value float64) *Tracer {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.numbers[numberKey{address, value}]
}

// Find lists the tracers in a text, in order of appearance, and then those under base64.
func (l *Ledger) Find(text string) []*Tracer {
	var found []*Tracer
	for _, layer := range Layers(text) {
		l.Replace(layer, func(tracer *Tracer, _ string) string {
			found = append(found, tracer)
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

// Replace returns a text with each tracer's core, as it is spelt there, replaced.
func (l *Ledger) Replace(text string, with func(tracer *Tracer, core string) string) string {
	if !strings.Contains(text, marker) && !strings.Contains(text, strings.ToUpper(marker)) {
		return text
	}
	return corePattern().ReplaceAllStringFunc(text, func(core string) string {
		l.mu.Lock()
		tracer := l.cores[strings.ToLower(core)]
		l.mu.Unlock()
		if tracer == nil {
			return core
		}
		return with(tracer, core)
	})
}

// Scrub returns a text with each tracer's label, in angle brackets, in its place.
func (l *Ledger) Scrub(text string) string {
	for _, tracer := range l.Find(text) {
		text = strings.ReplaceAll(text, tracer.Value.(string), "<"+tracer.Label()+">")
	}
	return l.Replace(text, func(tracer *Tracer, _ string) string { return "<" + tracer.Label() + ">" })
}

// ScrubMessage is Scrub for an error, which may quote only the start of a tracer.
func (l *Ledger) ScrubMessage(message string) string {
	return fragmentPattern().ReplaceAllString(l.Scrub(message), "<unknown>")
}

// Variant says which set of tracers the ledger holds.
func (l *Ledger) Variant() Variant { return l.variant }
