package catalog

import (
	"cmp"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// An Effect is what a change to a field does, where that depends on the values.
type Effect string

// The effects.
const (
	// Unconditional is the effect of a field that has no conditions.
	Unconditional Effect = ""
	Updates       Effect = "update"
	Replaces      Effect = "replace"
	Ignored       Effect = "same"
	// Unmodelled is known to the provider, and Unknowable only to the real state or the cloud.
	Unmodelled Effect = "unmodelled"
	Unknowable Effect = "unknowable"
)

// A condition gives the effect of some changes to a field. docs/catalog.md describes the keys.
type condition struct {
	From *string           `yaml:"from"`
	To   *string           `yaml:"to"`
	If   map[string]string `yaml:"if"`
	Test string            `yaml:"test"`
	Then Effect            `yaml:"then"`
	// Reason takes the place of Then in a refusal.
	Reason string `yaml:"reason"`
}

// conditions gives those of an OpenTofu type, by field.
var conditions = curatedByType[map[string][]condition]("conditions.yaml")

// refusals gives the conditions under which a cloud refuses an update to an OpenTofu type, by field.
var refusals = curatedByType[map[string][]condition]("refusals.yaml")

// tests compare two values. They return false for known where they cannot read them.
var tests = map[string]func(before, after string) (holds, known bool){
	"decreases":      decreases,
	"older":          older,
	"narrows":        narrows,
	"breaks_columns": breaksColumns,
}

// conditional returns the fields that their conditions may let change in place.
func (r *resourceType) conditional() []string {
	var fields []string
	for field, list := range conditions(r.opentofu) {
		last := len(list) - 1
		alwaysReplaces := last >= 0 && list[last].From == nil && list[last].To == nil && list[last].If == nil && list[last].Test == "" &&
			!slices.ContainsFunc(list, func(c condition) bool { return c.Then != Replaces && c.Then != Ignored })
		if !alwaysReplaces {
			fields = append(fields, field)
		}
	}
	return fields
}

// spellConditions returns the type's conditions with their fields as a tool spells them.
func (r *resourceType) spellConditions(tool model.Tool, fields map[string][]condition) map[string][]condition {
	spelt := map[string][]condition{}
	for field, list := range fields {
		list = slices.Clone(list)
		for i, c := range list {
			list[i].If = map[string]string{}
			for other, pattern := range c.If {
				list[i].If[r.spell(tool, other)] = pattern
			}
		}
		spelt[r.spell(tool, field)] = list
	}
	return spelt
}

// A Text is one side of a change. Its Value is "" for a field that is not set.
type Text struct {
	Value string
	Known bool
}

// Effect returns what a change to a field does, given the resource's other new values. It also says
// whether the answer holds for a field that was not set, whatever the provider filled in.
func (e *Entry) Effect(path model.Path, before, after Text, values model.Values) (effect Effect, fromUnset bool) {
	list, has := e.conditions[path.Keys().String()]
	switch {
	case !has:
		return Unconditional, false
	case len(list) == 0:
		return Unmodelled, false
	}
	index, _ := path[len(path)-1].(int)
	filledIn := before.Known && before.Value == "" && index == 0 && Covers(e.Computed, path)
	for _, c := range list {
		was := before
		fromUnset = c.From != nil && *c.From == ""
		was.Known = was.Known && (!filledIn || fromUnset)
		switch holds, known := e.holds(c, was, after, values); {
		case !known && before.Known && after.Known && c.Test != "" && !filledIn:
			return Unmodelled, false
		case !known:
			return Unknowable, false
		case holds:
			return c.Then, fromUnset
		}
	}
	return Updates, false
}

// Refusal says why the cloud will refuse a change to a field. It is "" unless that is known.
func (e *Entry) Refusal(path model.Path, before, after Text, values model.Values) string {
	for _, c := range e.refusals[path.Keys().String()] {
		if holds, known := e.holds(c, before, after, values); holds && known {
			return c.Reason
		}
	}
	return ""
}

func (e *Entry) holds(c condition, before, after Text, values model.Values) (holds, known bool) {
	known = true
	fails := func(pattern *string, text Text) bool {
		if pattern == nil {
			return false
		}
		known = known && text.Known
		return text.Known && !regexp.MustCompile("^(?s:"+*pattern+")$").MatchString(text.Value)
	}
	if fails(c.From, before) || fails(c.To, after) {
		return false, true
	}
	for field, pattern := range c.If {
		if fails(&pattern, e.text(values, field)) {
			return false, true
		}
	}
	if c.Test == "" {
		return known, known
	}
	if !before.Known || !after.Known {
		return false, false
	}
	holds, readable := tests[c.Test](before.Value, after.Value)
	return holds, readable && (known || !holds)
}

// text returns the value of a field, or its default. A block that is there has the value "set".
func (e *Entry) text(values model.Values, field string) Text {
	path := model.ParsePath(field)
	hidden := slices.ContainsFunc(values.HiddenPaths(), func(at model.Path) bool { return path.HasPrefix(at.Keys()) })
	value := Find(values.Inputs, path)
	if list, isList := value.([]any); isList && len(list) == 0 {
		value = nil
	}
	switch value.(type) {
	case nil:
		value = e.Defaults[field]
	case []any, map[string]any:
		value = "set"
	}
	return Text{Value: model.ScalarText(value), Known: !hidden}
}

var digits = regexp.MustCompile(`\d+`)

// decreases compares sizes and versions by the numbers in them.
func decreases(before, after string) (holds, known bool) {
	was, now := digits.FindAllString(before, -1), digits.FindAllString(after, -1)
	for i := range min(len(was), len(now)) {
		a, _ := strconv.Atoi(was[i])
		b, _ := strconv.Atoi(now[i])
		if order := cmp.Compare(b, a); order != 0 {
			return order < 0, true
		}
	}
	// Such as 6.x and 6.2.
	return false, false
}

// older compares versions only if they are written alike, which 5.7.12 and 5.7.mysql_aurora.2.11 are not.
func older(before, after string) (holds, known bool) {
	wording := func(version string) string { return strings.Trim(digits.ReplaceAllString(version, ""), "._") }
	if wording(before) != wording(after) {
		return false, false
	}
	return decreases(before, after)
}

// narrows reports whether a range of addresses loses some.
func narrows(before, after string) (holds, known bool) {
	was, wasErr := netip.ParsePrefix(strings.TrimSpace(before))
	now, nowErr := netip.ParsePrefix(strings.TrimSpace(after))
	return now.Bits() > was.Bits() || !now.Contains(was.Addr()), wasErr == nil && nowErr == nil
}
