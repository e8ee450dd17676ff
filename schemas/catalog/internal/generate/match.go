package main

import (
	"cmp"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/words"
	"github.com/iac-advisor/iac-advisor/schemas/catalog/internal/record"
	"github.com/iac-advisor/iac-advisor/schemas/internal/nodesdk"
)

// An npm package does not say which type each member wraps, so they are matched by their fields and
// names. Many types have the same fields, and a package may be newer than the schema: a pair must be
// close in one way and not far in the other.
const (
	minFieldLikeness  = 0.6
	minNameLikeness   = 0.3
	minLikeness       = 1.35
	sameFields        = 0.95
	distinctiveFields = 8
)

type set map[string]bool

// likeness is 1 for equal sets and 0 for disjoint ones.
func likeness(a, b set) float64 {
	shared := 0
	for item := range a {
		if b[item] {
			shared++
		}
	}
	return 2 * float64(shared) / float64(max(len(a)+len(b), 1))
}

// A profile is what a type is recognised by.
type profile struct {
	fields, trigrams set
}

func newProfile(name string, fields []string) profile {
	p := profile{set{}, set{}}
	for _, field := range fields {
		if field != "id" {
			p.fields[stem(field)] = true
		}
	}
	name = "^" + words.Fold(name) + "$"
	for i := range len(name) - 2 {
		p.trigrams[name[i:i+3]] = true
	}
	return p
}

func rowProfile(r *row) profile {
	_, name, _ := strings.Cut(strings.TrimPrefix(r.opentofu, record.DataPrefix), "_")
	return newProfile(name, keysOf(r.block))
}

// memberProfiles returns a member's profile with and without its module, since a type's name may
// have either: aws_sqs_queue, aws_vpc.
func memberProfiles(member nodesdk.Member) (long, short profile) {
	parts := strings.Split(member.Token, ":")
	module, _, _ := strings.Cut(parts[1], "/")
	name := parts[2]
	if member.Function {
		name = strings.TrimPrefix(name, "get")
	}
	if module == "index" {
		module, name = "", strings.TrimPrefix(strings.ToLower(name), parts[0])
	}
	var fields []string
	for field := range member.Outputs {
		fields = append(fields, field)
	}
	return newProfile(module+name, fields), newProfile(name, nil)
}

// A pair is a member and a row that it may wrap.
type pair struct {
	row    *row
	member *nodesdk.Member
	// fields and name are how alike the two are.
	fields, name float64
	// distinctive says that there are too many fields for them to be alike by chance.
	distinctive bool
}

func (p pair) score() float64 {
	if p.member.Deprecated {
		return p.fields + p.name - 0.5
	}
	return p.fields + p.name
}

func (p pair) plausible() bool {
	return p.name >= minNameLikeness && p.fields+p.name >= minLikeness || p.distinctive && p.fields >= sameFields
}

// candidates returns the plausible pairs, the likeliest first.
func candidates(rows []*row, members []nodesdk.Member) []pair {
	profiles := make([]profile, len(rows))
	for i, r := range rows {
		profiles[i] = rowProfile(r)
	}
	var pairs []pair
	for m, member := range members {
		long, short := memberProfiles(member)
		for i, r := range rows {
			if r.isData() != member.Function {
				continue
			}
			p := pair{row: r, member: &members[m], fields: likeness(long.fields, profiles[i].fields), distinctive: len(long.fields) >= distinctiveFields}
			if p.fields < minFieldLikeness {
				continue
			}
			p.name = max(likeness(long.trigrams, profiles[i].trigrams), 0.9*likeness(short.trigrams, profiles[i].trigrams))
			if p.plausible() {
				pairs = append(pairs, p)
			}
		}
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return cmp.Compare(b.score(), a.score()) })
	return pairs
}

// matchTypes returns the row that each token wraps. A row has one main token; the others are
// deprecated ones that were left over.
func matchTypes(rows []*row, members []nodesdk.Member) (main, others map[string]*row) {
	main, others = map[string]*row{}, map[string]*row{}
	taken := map[*row]bool{}
	pairs := candidates(rows, members)
	for _, p := range pairs {
		if main[p.member.Token] == nil && !taken[p.row] {
			main[p.member.Token], taken[p.row] = p.row, true
		}
	}
	for _, p := range pairs {
		if token := p.member.Token; p.member.Deprecated && p.fields >= sameFields && main[token] == nil && others[token] == nil {
			others[token] = p.row
		}
	}
	return main, others
}
