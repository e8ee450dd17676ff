package load

import (
	"cmp"
	"slices"
	"strings"
)

// A distance compares the folders of two files.
type distance struct {
	// shared counts the folders that hold both files. Of those below them that lead to the second,
	// alike counts the ones whose names are on the way to the first too, and rest the others.
	shared, alike, rest int
}

func distanceBetween(from, to string) distance {
	var d distance
	here, there := strings.Split(from, "/"), strings.Split(to, "/")
	here, there = here[:len(here)-1], there[:len(there)-1]
	for d.shared < min(len(here), len(there)) && here[d.shared] == there[d.shared] {
		d.shared++
	}
	for _, folder := range there[d.shared:] {
		if slices.Contains(here[d.shared:], folder) {
			d.alike++
		} else {
			d.rest++
		}
	}
	return d
}

// nearerTo returns an order of objects, for one goroutine.
func (e *Environment) nearerTo(from string) func(a, b *Object) int {
	known := map[string]distance{}
	measure := func(o *Object) distance {
		if _, found := known[o.File()]; !found {
			known[o.File()] = distanceBetween(from, o.File())
		}
		return known[o.File()]
	}
	return func(a, b *Object) int {
		toA, toB := measure(a), measure(b)
		return cmp.Or(
			trueFirst(e.deploys(a), e.deploys(b)),
			trueFirst(a.File() == from, b.File() == from),
			cmp.Compare(toB.shared, toA.shared),
			cmp.Compare(toB.alike, toA.alike),
			cmp.Compare(toA.rest, toB.rest),
			trueFirst(a.environment == e, b.environment == e),
			trueFirst(!a.onlyInTest, !b.onlyInTest),
			trueFirst(a.release == nil || len(a.release.others) > 0, b.release == nil || len(b.release.others) > 0),
		)
	}
}

// deploys reports whether the environment is an overlay that holds the object. What no overlay
// holds is not known to be deployed together.
func (e *Environment) deploys(o *Object) bool { return e.kustomization != "" && o.environment == e }

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}
