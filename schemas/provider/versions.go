package provider

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
)

// none stands for a recorded version where there is no such one.
const none = -1

// A position places the version in use among the recorded ones. The zero value fits a recording of one version.
type position struct {
	// older and newer are the nearest recorded versions on each side. They are equal if it is a recorded one.
	older, newer int
	major        int
	// floating says that the project takes the newest release, and that the newest recorded one would do.
	floating bool
	// possible are other recorded versions that may be in use. What one of them accepts is no certain fault.
	possible []int
}

// place reports whether the recorded versions say anything about the one in use.
func (p *Provider) place(r Requirement) bool {
	newest := p.versions[len(p.versions)-1]
	constraints, unreadable := parseConstraints(r.Constraints)
	inUse, unlocked := version.NewVersion(r.Locked)
	// Only init -upgrade gets past a lock file that the constraints refuse.
	if unlocked != nil || !constraints.Check(inUse.Core()) {
		if unreadable != nil {
			return false
		}
		inUse = newestAllowed(constraints)
		p.floating = constraints.Check(newest)
		for i, recorded := range p.versions {
			if r.MayBeOlder && constraints.Check(recorded) {
				p.possible = append(p.possible, i)
			}
		}
	}
	if inUse == nil {
		return false
	}
	p.major = inUse.Segments()[0]
	if p.floating {
		p.major = newest.Segments()[0]
	}
	p.older, p.newer = none, none
	for i, recorded := range p.versions {
		switch {
		case standsFor(recorded, inUse):
			p.older, p.newer = i, i
			return true
		case recorded.LessThan(inUse):
			p.older = i
		case p.newer == none:
			p.newer = i
		}
	}
	return p.older != none || p.sameMajor(p.newer)
}

// standsFor reports whether a version is a recorded one, a later patch of it, or past the end of its major version.
func standsFor(recorded, v *version.Version) bool {
	have, want := recorded.Segments(), v.Segments()
	return have[0] == want[0] && !v.LessThan(recorded) && (have[1] == want[1] || recorded.Metadata() == "last")
}

func (p *Provider) sameMajor(i int) bool {
	return i != none && (p.versions == nil || p.versions[i].Segments()[0] == p.major)
}

var (
	majorOnly = regexp.MustCompile(`(~>\s*v?\d+)\s*$`)
	bound     = regexp.MustCompile(`\d[\w.+-]*`)
)

func parseConstraints(text string) (version.Constraints, error) {
	var all version.Constraints
	for part := range strings.SplitSeq(text, ",") {
		if strings.TrimSpace(part) == "" {
			continue
		}
		// For a provider "~> 5" keeps the major version, and for this library it does not.
		parsed, err := version.NewConstraint(majorOnly.ReplaceAllString(part, "$1.0"))
		if err != nil {
			return nil, err
		}
		all = append(all, parsed...)
	}
	return all, nil
}

// newestAllowed returns the highest version that init could take, whether or not it was ever released.
func newestAllowed(constraints version.Constraints) *version.Version {
	const top = 9999
	candidates := [][3]int{{top, 0, 0}}
	var allowed []*version.Version
	for _, text := range bound.FindAllString(constraints.String(), -1) {
		v, err := version.NewVersion(text)
		if err != nil {
			continue
		}
		allowed = append(allowed, v)
		major, minor, patch := v.Segments()[0], v.Segments()[1], v.Segments()[2]
		candidates = append(candidates, [][3]int{
			{major, top, 0}, {major, minor, top}, {major - 1, top, 0}, {major, minor - 1, top}, {major, minor, patch - 1},
		}...)
	}
	for _, c := range candidates {
		if slices.Min(c[:]) >= 0 {
			allowed = append(allowed, version.Must(version.NewVersion(fmt.Sprintf("%d.%d.%d", c[0], c[1], c[2]))))
		}
	}
	allowed = slices.DeleteFunc(allowed, func(v *version.Version) bool { return !constraints.Check(v) })
	if len(allowed) == 0 {
		return nil
	}
	return slices.MaxFunc(allowed, (*version.Version).Compare)
}
