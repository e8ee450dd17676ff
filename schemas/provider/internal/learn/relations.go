package learn

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/schemas/provider/internal/record"
)

// A wording is a message about fields that go together. Its groups are paths, or lists of them.
type wording struct {
	pattern *regexp.Regexp
	rule    record.Rule
	// withOwner says that the list may leave out the field that the message is about.
	withOwner bool
}

// wordings are those of SDKv2, and then those of the plugin framework's validators.
var wordings = []wording{
	{pattern: regexp.MustCompile(`"([\w.]+)": conflicts with ([\w.]+)`), rule: record.AtMostOne},
	{pattern: regexp.MustCompile("only one of `([^`]+)` can be specified"), rule: record.AtMostOne},
	{pattern: regexp.MustCompile("\": one of `([^`]+)` must be specified"), rule: record.AtLeastOne},
	{pattern: regexp.MustCompile("\"([\\w.]+)\": all of `([^`]+)` must be specified"), rule: record.Needs},

	{pattern: regexp.MustCompile(`Attribute "(.+)" cannot be specified when "(.+)" is specified$`), rule: record.AtMostOne},
	{pattern: regexp.MustCompile(`These attributes cannot be configured together: \[(.+)\]`), rule: record.AtMostOne},
	{pattern: regexp.MustCompile(`Invalid Attribute Combination Exactly one of these attributes must be configured: \[(.+)\]`), rule: record.AtMostOne},
	{pattern: regexp.MustCompile(`Missing Attribute Configuration \w+(?: least)? one of these attributes must be configured: \[(.+)\]`), rule: record.AtLeastOne},
	{pattern: regexp.MustCompile(`\d attributes specified when one \(and only one\) of \[(.+)\] is required`), rule: record.AtMostOne, withOwner: true},
	{pattern: regexp.MustCompile(`No attribute specified when one \(and only one\) of \[(.+)\] is required`), rule: record.AtLeastOne, withOwner: true},
	{pattern: regexp.MustCompile(`At least one attribute out of \[(.+)\] must be specified`), rule: record.AtLeastOne, withOwner: true},
	{pattern: regexp.MustCompile(`Attribute "(?P<needed>.+)" must be specified when "(.+)" is specified$`), rule: record.Needs},
}

var (
	requiredBlock    = regexp.MustCompile(`Block .* must have a configuration value as the provider has marked it as required`)
	requiredArgument = regexp.MustCompile(`The argument "([\w.]+)" is required, but no definition was found`)
)

// A group is some fields that can be set together, with the provider's answer to junk in them.
type group struct {
	fields []*record.Field
	answer answer
}

// learnRelations also returns groups that cover the block's fields. SDKv2 names only one conflict of a
// field, and says nothing of its value until it has none.
func (b *block) learnRelations() []group {
	b.learnRequired()
	var groups []group
	for pending := b.settable; len(pending) > 0 && b.err == nil; {
		var together, later []*record.Field
		for _, f := range pending {
			if b.conflicts(f, together) {
				later = append(later, f)
			} else {
				together = append(together, f)
			}
		}
		// Fields of earlier groups join in, to show their conflicts with these.
		others := slices.DeleteFunc(slices.Clone(b.settable), func(f *record.Field) bool { return b.conflicts(f, together) })
		found := b.ask(b.junk(others, 1))
		if !b.relate(found) {
			groups = append(groups, group{together, found})
			pending = later
		}
	}
	if len(b.path) == 0 {
		b.learnNeeds()
	}
	slices.SortFunc(b.Relations, func(x, y record.Relation) int {
		return cmp.Or(cmp.Compare(x.Rule, y.Rule), slices.Compare(x.Names, y.Names))
	})
	return groups
}

// learnRequired asks about the empty block.
func (b *block) learnRequired() {
	if b.key.Kind == record.Configuration {
		// The environment may give what a provider's block lacks.
		return
	}
	found := b.ask(nil)
	b.relate(found)
	for _, f := range b.settable {
		for _, text := range found[f.Name] {
			if f.Form == record.Block && requiredBlock.MatchString(text) {
				f.MinItems = max(f.MinItems, 1)
			}
			// An attribute that is written as blocks has no flags in the schema.
			if match := requiredArgument.FindStringSubmatch(text); match != nil && b.Form == record.Objects {
				if name, _ := b.sibling(match[1]); name == f.Name {
					f.Flags |= record.Required
				}
			}
		}
	}
}

// learnNeeds sets each optional field without each other one, by splitting them at each bit of their positions.
func (b *block) learnNeeds() {
	optional := slices.DeleteFunc(slices.Clone(b.settable), func(f *record.Field) bool { return f.Has(record.Required) || f.Name == "id" })
	for bit := 1; bit < len(optional) && b.key.Kind != record.Configuration; bit *= 2 {
		var halves [2][]*record.Field
		for i, f := range optional {
			halves[i/bit%2] = append(halves[i/bit%2], f)
		}
		for _, half := range halves {
			b.relate(b.ask(b.junk(half, 1)))
		}
	}
}

func (b *block) conflicts(f *record.Field, others []*record.Field) bool {
	for _, r := range b.Relations {
		if r.Rule != record.AtMostOne || !slices.Contains(r.Names, f.Name) {
			continue
		}
		if slices.ContainsFunc(others, func(other *record.Field) bool { return other != f && slices.Contains(r.Names, other.Name) }) {
			return true
		}
	}
	return false
}

// relate records the relations in an answer, and reports whether any was new.
func (b *block) relate(found answer) bool {
	before := len(b.Relations)
	for owner, texts := range found {
		for _, text := range texts {
			for _, w := range wordings {
				b.add(w.rule, b.names(w, owner, text))
			}
		}
	}
	return len(b.Relations) > before
}

// names returns the fields in a message, if it has the wording and all of them are in this block.
func (b *block) names(w wording, owner, text string) []string {
	if !strings.Contains(text, " specified") && !strings.Contains(text, " configured") && !strings.Contains(text, " conflicts") {
		return nil
	}
	match := w.pattern.FindStringSubmatch(text)
	if match == nil {
		return nil
	}
	var names []string
	for path := range strings.SplitSeq(index.ReplaceAllString(strings.Join(match[1:], ","), ""), ",") {
		name, isField := b.sibling(path)
		if !isField {
			return nil
		}
		names = append(names, name)
	}
	if w.pattern.SubexpIndex("needed") > 0 {
		slices.Reverse(names)
	}
	if w.withOwner {
		if b.Child(owner) == nil {
			return nil
		}
		names = append(names, owner)
	}
	return names
}

func (b *block) add(rule record.Rule, names []string) {
	if len(names) == 0 || b.key.Kind == record.Configuration && rule != record.AtMostOne {
		return
	}
	var relations []record.Relation
	if rule == record.Needs {
		for _, needed := range names[1:] {
			if needed != names[0] {
				relations = append(relations, record.Relation{Rule: rule, Names: []string{names[0], needed}})
			}
		}
	} else {
		slices.Sort(names)
		names = slices.Compact(names)
		if len(names) > 1 || rule == record.AtLeastOne {
			relations = append(relations, record.Relation{Rule: rule, Names: names})
		}
	}
	for _, r := range relations {
		if !slices.ContainsFunc(b.Relations, func(known record.Relation) bool { return known.Rule == r.Rule && slices.Equal(known.Names, r.Names) }) {
			b.Relations = append(b.Relations, r)
		}
	}
}
