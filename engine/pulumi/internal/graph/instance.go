package graph

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/monitor"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/runner"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/urn"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// unknownPart stands in a name for what was computed from a placeholder.
const unknownPart = "<unknown>"

// An instance is a resource of the main run, with what the other runs say of it.
type instance struct {
	*monitor.Registration
	// twin is the same resource in a run with other placeholders, or nil.
	twin *monitor.Registration

	// name and address hold no placeholder.
	name, address string
	source        model.Source
	// ownCall says that source is the call that made it.
	ownCall bool
	// inCallback says that it exists only once a computed output is known.
	inCallback bool
	// uncounted says that a placeholder decides whether, or how often, it exists.
	uncounted bool
}

// identify returns the instances in the order of their source.
func (b *Builder) identify() []*instance {
	var preview, control runner.Pairing
	if b.runs.Preview != nil {
		preview = runner.Pair(b.runs.Main.Record, b.runs.Preview.Record)
	}
	if b.runs.Control != nil {
		control = runner.Pair(b.runs.Main.Record, b.runs.Control.Record)
	}
	b.instances = map[string]*instance{}
	short := map[string]bool{}
	var all []*instance
	for _, r := range b.runs.Main.Resources {
		i := &instance{Registration: r, twin: cmp.Or(preview.Twins[r], control.Twins[r])}
		i.inCallback = b.runs.Preview != nil && preview.Twins[r] == nil && i.twin != nil
		short[runner.Site(r)] = short[runner.Site(r)] || i.twin == nil
		b.instances[r.URN] = i
		all = append(all, i)
	}
	for _, i := range all {
		site := runner.Site(i.Registration)
		i.uncounted = b.runs.Failure == nil && (short[site] || preview.Surplus[site] || control.Surplus[site])
		i.source, i.ownCall = b.source(i.Registration)
	}
	slices.SortFunc(all, func(x, y *instance) int {
		return cmp.Or(x.source.Location.Compare(y.source.Location), cmp.Compare(x.URN, y.URN))
	})
	b.giveAddresses(all)
	return all
}

func (b *Builder) giveAddresses(all []*instance) {
	taken := map[string]int{}
	for _, i := range all {
		parts := urn.Parse(i.URN)
		parts.Name = b.nameOf(i)
		taken[parts.String()]++
		if taken[parts.String()] > 1 {
			parts.Name += "#" + strconv.Itoa(taken[parts.String()])
		}
		i.name, i.address = parts.Name, parts.String()
	}
}

func (b *Builder) nameOf(i *instance) string {
	if method, before := outputWarning(i.Name); method != "" {
		return b.placeholders.Scrub(before) + "<Output>"
	}
	name := b.placeholders.Scrub(i.Name)
	if i.twin == nil {
		return name
	}
	return commonStart(name, i.twin.Result.Subject.Label)
}

// commonStart returns the whole words that two runs' texts begin with, and marks the rest as unknown.
func commonStart(a, b string) string {
	if a == b {
		return a
	}
	length := 0
	for length < min(len(a), len(b)) && a[length] == b[length] {
		length++
	}
	inWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == unicode.ReplacementChar }
	return strings.TrimRightFunc(a[:length], inWord) + unknownPart
}

// address returns the address in the graph for a URN of the main run. The stack has none.
func (b *Builder) address(raw string) string {
	if i := b.instances[raw]; i != nil {
		return i.address
	}
	if raw == "" || urn.Parse(raw).Types == urn.StackType {
		return ""
	}
	return b.placeholders.Scrub(raw)
}

func (b *Builder) addresses(raw []string) []string {
	addresses := make([]string, len(raw))
	for i, one := range raw {
		addresses[i] = b.address(one)
	}
	slices.Sort(addresses)
	return slices.DeleteFunc(slices.Compact(addresses), func(address string) bool { return address == "" })
}
