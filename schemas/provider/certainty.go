package provider

import (
	"fmt"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/schemas/provider/internal/record"
)

// An opinion is what the recorded version on the other side of the one in use says of a refusal.
type opinion int

const (
	agrees opinion = iota
	// silent is a version that is not there, or lacks the type or field.
	silent
	accepts
)

// evidence is the recorded version that refuses something, and the other one's opinion.
type evidence struct {
	version int
	other   opinion
}

// faults checks the recorded versions on both sides of the one in use, and returns what they show about it.
func (s *Schema) faults(check func(root *record.Field) []refusal) []Fault {
	if s == nil {
		return nil
	}
	sides := s.provider.sides()
	var refusals [2][]refusal
	for i, side := range sides {
		if root := s.in(side); root != nil {
			refusals[i] = check(root)
		}
	}
	var faults []Fault
	var unsure []model.Path
	for i, side := range sides {
		for _, r := range refusals[i] {
			e := evidence{version: side, other: silent}
			if s.in(sides[1-i]) != nil {
				e.other = opinionOn(r, refusals[1-i])
			}
			if i == 1 && e.other == agrees {
				continue
			}
			fault, report := s.judge(r, e)
			fault.Certain = fault.Certain && !s.mayAccept(r, check)
			if report {
				faults = append(faults, fault)
			}
			if r.Problem.aboutName() && !fault.Certain && len(r.Path) > 0 && e.other != accepts {
				unsure = append(unsure, r.Path[:len(r.Path)-1])
			}
		}
	}
	return s.excuseMissing(faults, unsure)
}

// mayAccept reports whether another version that may be in use takes what one refuses.
func (s *Schema) mayAccept(r refusal, check func(root *record.Field) []refusal) bool {
	return slices.ContainsFunc(s.provider.possible, func(version int) bool {
		return s.in(version) != nil && opinionOn(r, check(s.in(version))) == accepts
	})
}

// excuseMissing doubts what a block lacks if it has a field that we may not know, which may stand in for it.
func (s *Schema) excuseMissing(faults []Fault, blocks []model.Path) []Fault {
	var kept []Fault
	for _, fault := range faults {
		if fault.Problem == Missing && slices.ContainsFunc(blocks, func(block model.Path) bool { return slices.Equal(block, fault.Path) }) {
			if s.provider.sparse() {
				continue
			}
			// A list of fields of which one is needed grows more often than a required field gains a rival.
			fault.Certain = fault.Certain && fault.Name != ""
		}
		kept = append(kept, fault)
	}
	return kept
}

// sides returns the recorded versions around the one in use, the more telling first.
func (p *Provider) sides() [2]int {
	switch {
	case p.older == p.newer:
		return [2]int{p.older, none}
	case p.sameMajor(p.newer):
		return [2]int{p.newer, p.older}
	}
	return [2]int{p.older, p.newer}
}

func opinionOn(r refusal, others []refusal) opinion {
	result := accepts
	for _, other := range others {
		switch {
		case other.Problem == r.Problem && other.Name == r.Name && slices.Equal(other.Path, r.Path):
			return agrees
		case other.Problem.aboutName() && r.Path.HasPrefix(other.Path) && (!r.Problem.aboutName() || len(r.Path) > len(other.Path)):
			result = silent
		}
	}
	return result
}

// sparse reports whether the version in use has so much that no recorded one has, that an unknown name says nothing.
func (p *Provider) sparse() bool {
	return p.beta || p.pastRecorded() || p.name == "azurerm" && p.major == 3 && !p.sameMajor(p.newer)
}

// nearEndOfMajor reports whether the version in use lies between a recorded one of its major version and the
// first release of the next. A name that both lack would have been removed within weeks of being added.
func (p *Provider) nearEndOfMajor() bool {
	if !p.sameMajor(p.older) || p.newer == none {
		return false
	}
	last, next := p.versions[p.older].Segments(), p.versions[p.newer].Segments()
	return last[1] > 0 && next[0] == p.major+1 && next[1] == 0
}

// pastRecorded reports whether the major version in use is newer than any recorded one.
func (p *Provider) pastRecorded() bool { return p.newer == none && !p.sameMajor(p.older) }

// judge decides whether a recorded version's refusal is worth reporting, and whether it is certain.
func (s *Schema) judge(r refusal, e evidence) (fault Fault, report bool) {
	p := s.provider
	fault = r.Fault
	removed, neverRecorded := false, false
	if r.Problem.aboutName() {
		before, after := s.versionsWith(r, e.version)
		removed = before != none && after == none
		neverRecorded = before == none && after == none
		r.misspelt = r.misspelt && neverRecorded
		// A major version may turn a list into blocks, under the singular of its name.
		r.misspelt = r.misspelt && (!p.pastRecorded() || r.Nearest != r.Name+"s")
		if after != none {
			fault.Message += fmt.Sprintf("; version %s has it", p.versions[after].Core())
		} else if removed {
			fault.Message += fmt.Sprintf("; version %s had it", p.versions[before].Core())
		}
	}
	open := r.Problem.aboutName() || r.Problem == Enum
	switch {
	case e.other == accepts:
		// What an earlier major version took, the one in use has probably dropped.
		return fault, e.version == p.newer && p.sameMajor(p.newer) && !p.sameMajor(p.older) && !p.beta
	case r.misspelt:
		fault.Certain = true
	case open && p.beta:
		return fault, false
	case e.other == silent && !p.sameMajor(e.version) && p.newer != none:
		return fault, false
	case removed && p.sameMajor(p.older) && e.version == p.older:
		fault.Certain = true
	case neverRecorded && e.other == agrees && p.nearEndOfMajor():
		fault.Certain = true
	default:
		fault.Certain = p.surely(r.Problem, e)
	}
	return fault, fault.Certain || !open || !p.sparse()
}

// surely reports whether the version in use has a problem that a recorded one has. Within a major version a
// provider adds names, relaxes what it requires and changes its limits, but seldom removes a name or changes a type.
func (p *Provider) surely(problem Problem, e evidence) bool {
	open := problem.aboutName() || problem == Enum
	limit := problem == Enum || problem == Range || problem == Length || problem == Pattern
	switch {
	case p.older == p.newer:
		return true
	case e.other == agrees && (problem == Enum || problem == UnknownType):
		// These go when a cloud retires them, so one may have come and gone between two major versions.
		return p.sameMajor(p.older) && p.sameMajor(p.newer)
	case e.other == agrees:
		return !open || p.sameMajor(p.newer)
	case !p.sameMajor(e.version) || limit:
		return false
	case problem == WrongType || problem == ArgumentAsBlock || problem == BlockAsArgument:
		return true
	case e.version == p.newer:
		// The field is younger than the older version, and may have gone through changes since.
		return p.sameMajor(p.older) && (open || problem == Missing)
	}
	return p.floating && !open
}

// versionsWith returns the nearest recorded versions, before and after one that lacks a name, that have it.
func (s *Schema) versionsWith(r refusal, lacking int) (before, after int) {
	before, after = none, none
	for i, root := range s.versions {
		switch {
		case find(root, r.Path) == nil:
		case i < lacking:
			before = i
		case i > lacking && after == none:
			after = i
		}
	}
	return before, after
}
