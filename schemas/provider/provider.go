package provider

import (
	"fmt"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/suggest"
	"github.com/iac-advisor/iac-advisor/schemas/provider/internal/record"
)

// A Kind is the keyword of a block that has a type.
type Kind string

// The kinds.
const (
	Resource  Kind = record.Resource
	Data      Kind = record.Data
	Ephemeral Kind = record.Ephemeral
)

var kindNames = map[string]string{
	record.Resource: "resource type", record.Data: "data source", record.Ephemeral: "ephemeral resource type", record.Function: "function",
}

// A Provider is a provider in the version that a project uses. It is safe for concurrent use.
type Provider struct {
	*recording
	position
	name string
	// beta is google-beta, which has more than the recorded google.
	beta bool
	// installed is nil unless the provider itself can be asked.
	installed *installed
}

// Exact reports whether the version in use is a recorded one. If not, a type may have more attributes than Schema.Type.
func (p *Provider) Exact() bool { return p != nil && p.older == p.newer && !p.beta }

// Type returns the schema of a type, or the fault that the provider has no such type. Both may be nil.
func (p *Provider) Type(kind Kind, name string) (*Schema, *Fault) {
	return p.entry(record.Key{Kind: string(kind), Name: name})
}

// Configuration returns the schema of the provider's own block.
func (p *Provider) Configuration() *Schema {
	schema, _ := p.entry(record.Key{Kind: record.Configuration})
	return schema
}

// Function is Type for one of the provider's functions.
func (p *Provider) Function(name string) (*Schema, *Fault) {
	return p.entry(record.Key{Kind: record.Function, Name: name})
}

func (p *Provider) entry(key record.Key) (*Schema, *Fault) {
	if p == nil {
		return nil, nil
	}
	s := &Schema{provider: p, key: key, versions: p.read(key)}
	// A type that the next version of the same major lacks, and only an earlier major has, is probably gone.
	gone := s.in(p.newer) == nil && p.sameMajor(p.newer) && !p.sameMajor(p.older)
	if s.nearest() != nil && !gone {
		return s, nil
	}
	r := p.unknownType(key)
	e := evidence{version: p.older, other: agrees}
	switch {
	case s.nearest() != nil:
		e = evidence{version: p.newer, other: accepts}
	case p.older == none:
		e = evidence{version: p.newer, other: silent}
	case p.newer == none:
		e.other = silent
	case p.sameMajor(p.newer):
		e.version = p.newer
	}
	if fault, report := s.judge(r, e); report {
		fault.Certain = fault.Certain && !slices.ContainsFunc(p.possible, func(version int) bool { return s.in(version) != nil })
		return nil, &fault
	}
	return nil, nil
}

func (p *Provider) unknownType(key record.Key) refusal {
	r := refusal{Fault: Fault{Problem: UnknownType, Name: key.Name}}
	r.Message = fmt.Sprintf("the %s provider has no %s %q", p.name, kindNames[key.Kind], key.Name)
	// The provider's name would make every two types look alike.
	prefix := key.Name[:strings.Index(key.Name, "_")+1]
	var choices []string
	for _, other := range p.keys() {
		rest, shares := strings.CutPrefix(other.Name, prefix)
		switch {
		case other.Kind == key.Kind && other != key && shares:
			choices = append(choices, rest)
		case other.Kind != key.Kind && other.Name == key.Name && p.has(other):
			r.Message += fmt.Sprintf(", though it has such a %s", kindNames[other.Kind])
			return r
		}
	}
	for {
		found, misspelt := nearestName(strings.TrimPrefix(key.Name, prefix), choices)
		if found == "" {
			return r
		}
		// Only the nearest types are read, to see whether this version has them.
		if p.has(record.Key{Kind: key.Kind, Name: prefix + found}) {
			r.Nearest, r.misspelt = prefix+found, misspelt
			r.Obvious = suggest.Misspelling(strings.TrimPrefix(key.Name, prefix), found, choices) != ""
			return r
		}
		choices = slices.DeleteFunc(choices, func(choice string) bool { return choice == found })
	}
}

func (p *Provider) has(key record.Key) bool {
	return (&Schema{provider: p, versions: p.read(key)}).nearest() != nil
}
