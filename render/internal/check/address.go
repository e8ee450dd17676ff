package check

import (
	"path"
	"strings"

	"github.com/iac-advisor/iac-advisor/render/internal/load"
)

// addresses gives each object its own. The kind takes its group where two groups share it. Copies
// of one object, meant for different clusters, take their file's name, all but the one that had the
// plain address in the base or else comes first.
func (p *prior) addresses(objects []*load.Object) map[*load.Object]string {
	shared := sharedKinds(objects)
	plain := func(o *load.Object) string {
		grouped := o.Kind + "." + o.Group() + strings.TrimPrefix(o.Address(), o.Kind)
		// An address must not change merely because another group came or went.
		if p.files[grouped] != "" || shared[o.Kind] && p.files[o.Address()] != o.File() {
			return grouped
		}
		return o.Address()
	}
	addresses := make(map[*load.Object]string, len(objects))
	taken := map[string]bool{}
	assign := func(o *load.Object, address string, allowed bool) {
		if allowed && addresses[o] == "" && !taken[address] {
			addresses[o] = address
			taken[address] = true
		}
	}
	for _, o := range objects {
		assign(o, plain(o), p.files[plain(o)] == o.File())
		assign(o, plain(o)+"@"+o.File(), p.files[plain(o)+"@"+o.File()] != "")
	}
	for _, o := range objects {
		// One that moved takes an address that was left free, by choice that of a file of its name.
		for _, address := range p.copies[plain(o)] {
			assign(o, address, !isSnapshot(o) && path.Base(p.files[address]) == path.Base(o.File()))
		}
	}
	for _, o := range objects {
		for _, address := range p.copies[plain(o)] {
			assign(o, address, !isSnapshot(o))
		}
		assign(o, plain(o), !isSnapshot(o))
		if addresses[o] == "" {
			addresses[o] = plain(o) + "@" + o.File()
		}
	}
	return addresses
}

// sharedKinds holds the kinds that Crossplane's objects have in more than one group.
func sharedKinds(objects []*load.Object) map[string]bool {
	groups := map[string]string{}
	shared := map[string]bool{}
	for _, o := range objects {
		if !o.IsCrossplane() || isSnapshot(o) {
			continue
		}
		if group, seen := groups[o.Kind]; seen && group != o.Group() {
			shared[o.Kind] = true
		}
		groups[o.Kind] = o.Group()
	}
	return shared
}

// sample returns an object's address if it only shows or tests how something is used, and else "".
func (b *builder) sample(o *load.Object) string {
	if isSample(o) {
		return b.addresses[o]
	}
	return ""
}

func isSample(o *load.Object) bool { return o.IsSample() || o.HasOpenName() }
