package learn

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/schemas/provider/internal/record"
)

const (
	// someName passes nearly every pattern for a name, and none for a hexadecimal id.
	someName = "mnopqr"
	// longestName is the longest that is tried.
	longestName = 256
)

var nameField = regexp.MustCompile(`(^|_)(name|id|identifier|bucket|prefix)$`)

// characterTrials put each kind of character in several places, since a pattern may take it in only one.
// Each is as long as someName, so that its length is not what is refused.
var characterTrials = []struct {
	kind  record.Characters
	names []string
}{
	{record.Capitals, []string{"mnoPqr", "Mnopqr", "MNOPQR"}},
	{record.Hyphens, []string{"mno-pq", "mnop-1"}},
	{record.Underscores, []string{"mno_pq", "mnop_1"}},
	{record.Spaces, []string{"mno pq"}},
}

// learnNames finds by trial what the patterns for names refuse, which their messages say in too many ways.
func (b *block) learnNames(g group) {
	// In a nested block, a message that names no field may be taken for another field's.
	if len(b.path) > 0 {
		return
	}
	fields := slices.DeleteFunc(g.of(cty.String), func(f *record.Field) bool {
		texts := g.answer.about(f)
		return f.Type() != cty.String || !nameField.MatchString(f.Name) || len(texts) == 0 || slices.ContainsFunc(texts, enumMessage.MatchString)
	})
	fields = b.accepting(g, fields, always(someName))
	unbounded := slices.DeleteFunc(slices.Clone(fields), func(f *record.Field) bool { return f.Limits != nil })
	for _, trial := range characterTrials {
		for _, f := range b.refusing(g, fields, trial.names...) {
			limits := nameLimits(f)
			limits.Refused = append(limits.Refused, trial.kind)
		}
	}
	for f, length := range b.lastLengths(g, unbounded, 1) {
		nameLimits(f).Min = new(float64(length))
	}
	for f, length := range b.lastLengths(g, unbounded, longestName) {
		nameLimits(f).Max = new(float64(length))
	}
}

func nameLimits(f *record.Field) *record.NameLimits {
	f.Limits = cmp.Or(f.Limits, &record.Limits{})
	f.Limits.Name = cmp.Or(f.Limits.Name, &record.NameLimits{})
	return f.Limits.Name
}

// lastLengths returns, for each field that refuses a name of an extreme length, the nearest length that it takes.
func (b *block) lastLengths(g group, fields []*record.Field, extreme int) map[*record.Field]int {
	fields = b.refusing(g, fields, strings.Repeat("m", extreme))
	taken, refused := map[*record.Field]int{}, map[*record.Field]int{}
	for _, f := range fields {
		taken[f], refused[f] = len(someName), extreme
	}
	middle := func(f *record.Field) int { return (taken[f] + refused[f]) / 2 }
	for len(fields) > 0 {
		accepting := b.accepting(g, fields, func(f *record.Field) (string, bool) { return strings.Repeat("m", middle(f)), true })
		for _, f := range fields {
			if slices.Contains(accepting, f) {
				taken[f] = middle(f)
			} else {
				refused[f] = middle(f)
			}
		}
		fields = slices.DeleteFunc(fields, func(f *record.Field) bool { return middle(f) == taken[f] || middle(f) == refused[f] })
	}
	return taken
}
