package engine

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"unicode"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// distinct reports whether two values differ whatever their unknown parts are. It is false for the
// differences that providers often ignore: order, layout, letter case, and the long form of a name.
func (d *differ) distinct(before, after any) bool {
	was, wasUnknown := before.(*model.Unknown)
	now, isUnknown := after.(*model.Unknown)
	switch {
	case wasUnknown && isUnknown && d.isSame(was, now):
		return false
	case wasUnknown && isUnknown && d.identifyTwo(was, now):
		return true
	case functionOf(before) == model.JSONEncoding || functionOf(after) == model.JSONEncoding:
		return d.distinct(documentOf(before), documentOf(after))
	case functionOf(before) == model.Concatenation || functionOf(after) == model.Concatenation:
		return d.distinctText(textOf(before), textOf(after))
	case functionOf(before) != "" && functionOf(before) == functionOf(after):
		return d.distinct(was.Outline.Arguments, now.Outline.Arguments)
	case wasUnknown:
		return after == nil && was.NotNull
	case isUnknown:
		return before == nil && now.NotNull
	}
	return d.distinctKnown(before, after)
}

// identifyTwo reports whether two unknowns are the ids of two resources of one type. Such resources
// share many attributes, but never the one that tells them apart.
func (d *differ) identifyTwo(was, now *model.Unknown) bool {
	if was.Expression != now.Expression || len(was.Origins) != len(now.Origins) || now.Chosen {
		return false
	}
	for i, origin := range now.Origins {
		former, step := d.follow(was.Origins[i]), d.steps[origin.Address]
		if former != origin && origin.Kind == model.FromResource && former.Kind == model.FromResource &&
			origin.Attribute == former.Attribute && slices.Contains([]string{"id", "arn", "self_link", "selfLink"}, origin.Attribute) &&
			step != nil && step.Before != nil && step.After.Type == d.typeBefore(was.Origins[i].Address) {
			return true
		}
	}
	return false
}

func functionOf(value any) string {
	if unknown, is := value.(*model.Unknown); is && unknown.Outline != nil {
		return unknown.Outline.Function
	}
	return ""
}

// documentOf returns what JSON text encodes, or an unknown of which nothing is known.
func documentOf(value any) any {
	if functionOf(value) == model.JSONEncoding {
		return value.(*model.Unknown).Outline.Arguments[0]
	}
	var document any
	if text, _ := value.(string); json.Unmarshal([]byte(text), &document) != nil {
		return &model.Unknown{}
	}
	return document
}

// distinctKnown compares values whose outermost level is known. As in a policy, a list of one is its element.
func (d *differ) distinctKnown(before, after any) bool {
	beforeList, wasList := before.([]any)
	afterList, isList := after.([]any)
	beforeObject, wasObject := before.(map[string]any)
	afterObject, isObject := after.(map[string]any)
	switch {
	case wasList && isList:
		return d.distinctSets(beforeList, afterList)
	case len(beforeList) == 1:
		return d.distinct(beforeList[0], after)
	case len(afterList) == 1:
		return d.distinct(before, afterList[0])
	case wasList || isList:
		return len(beforeList)+len(afterList) > 0
	case wasObject && isObject || wasObject && after == nil || isObject && before == nil:
		return slices.ContainsFunc(keysOfBoth(beforeObject, afterObject), func(key string) bool { return d.distinct(beforeObject[key], afterObject[key]) })
	case before == nil || after == nil:
		set := scalar(cmp.Or(before, after))
		return set != nil && !isZero(set)
	}
	return scalar(before) != nil && scalar(after) != nil && !strings.EqualFold(model.ScalarText(before), model.ScalarText(after))
}

// distinctSets takes elements that are written differently on one side for different elements.
func (d *differ) distinctSets(before, after []any) bool {
	_, gone, added := d.pairEqual(before, after)
	if len(gone) != len(added) {
		return true
	}
	if len(gone)*len(added) > maxPairings {
		return false
	}
	return slices.ContainsFunc(added, func(now int) bool {
		return !slices.ContainsFunc(gone, func(was int) bool { return !d.distinct(before[was], after[now]) })
	})
}

// A letter is one character of a text, or an unknown stretch of it.
type letter struct {
	known   rune
	unknown *model.Unknown
}

// textOf returns a value as letters in lower case, without what is often trimmed from its end.
func textOf(value any) []letter {
	parts := []any{value}
	if functionOf(value) == model.Concatenation {
		parts = value.(*model.Unknown).Outline.Arguments
	}
	var text []letter
	for _, part := range parts {
		switch unknown, isUnknown := part.(*model.Unknown); {
		case isUnknown:
			text = append(text, letter{unknown: unknown})
		case scalar(part) == nil && part != nil:
			text = append(text, letter{unknown: &model.Unknown{}})
		}
		for _, r := range strings.ToLower(model.ScalarText(part)) {
			text = append(text, letter{known: r})
		}
	}
	for len(text) > 0 && strings.ContainsRune("./ \n", text[len(text)-1].known) {
		text = text[:len(text)-1]
	}
	return text
}

func (d *differ) distinctText(before, after []letter) bool {
	if isJSON(before) && isJSON(after) {
		return d.haveSameUnknowns(before, after) && !slices.Equal(jsonContent(before), jsonContent(after))
	}
	if isName(before) && isName(after) && len(separators(before)) != len(separators(after)) {
		before, after = lastSegment(before), lastSegment(after)
	}
	for len(before) > 0 && len(after) > 0 && d.sameLetter(before[0], after[0]) {
		before, after = before[1:], after[1:]
	}
	for len(before) > 0 && len(after) > 0 && d.sameLetter(last(before), last(after)) {
		before, after = before[:len(before)-1], after[:len(after)-1]
	}
	switch {
	case len(before) == 0 || len(after) == 0:
		return slices.ContainsFunc(slices.Concat(before, after), isKnown)
	case isKnown(before[0]) && isKnown(after[0]), isKnown(last(before)) && isKnown(last(after)):
		return true
	case d.haveSameUnknowns(before, after):
		return len(before) != len(after)
	case len(before) == 1 && len(after) == 1 && !isKnown(before[0]) && !isKnown(after[0]):
		return d.distinct(before[0].unknown, after[0].unknown)
	}
	return false
}

func last(text []letter) letter { return text[len(text)-1] }

func isKnown(l letter) bool { return l.unknown == nil }

func (d *differ) sameLetter(before, after letter) bool {
	if isKnown(before) || isKnown(after) {
		return before == after
	}
	return d.isSame(before.unknown, after.unknown)
}

func (d *differ) haveSameUnknowns(before, after []letter) bool {
	return slices.EqualFunc(slices.DeleteFunc(slices.Clone(before), isKnown), slices.DeleteFunc(slices.Clone(after), isKnown), d.sameLetter)
}

func isJSON(text []letter) bool {
	start := slices.IndexFunc(text, func(l letter) bool { return !unicode.IsSpace(l.known) })
	return start >= 0 && strings.ContainsRune("{[", text[start].known)
}

// jsonContent returns what no layout or order of a document changes: its letters and digits, sorted.
func jsonContent(text []letter) []rune {
	var content []rune
	for _, l := range text {
		if unicode.IsLetter(l.known) || unicode.IsDigit(l.known) {
			content = append(content, l.known)
		}
	}
	slices.Sort(content)
	return content
}

// isName reports whether a text may be a name, an ARN or a link.
func isName(text []letter) bool {
	return !slices.ContainsFunc(text, func(l letter) bool { return unicode.IsSpace(l.known) })
}

func separators(text []letter) []int {
	var indexes []int
	for i, l := range text {
		if l.known == '/' || l.known == ':' {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// lastSegment returns the short form of a name.
func lastSegment(text []letter) []letter {
	if at := separators(text); len(at) > 0 {
		return text[at[len(at)-1]+1:]
	}
	return text
}
