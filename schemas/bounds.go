package schemas

import (
	"regexp"
	"slices"
	"strconv"
	"unicode/utf8"
)

// A limit is one bound of a schema, scaled so that a larger value is always tighter.
type limit struct {
	keyword   string
	value     *float64
	sign      float64
	exclusive bool
}

func (s *Schema) limits() []limit {
	return []limit{
		{"minimum", s.Minimum, 1, s.ExclusiveMinimum},
		{"maximum", s.Maximum, -1, s.ExclusiveMaximum},
		{"minLength", asFloat(s.MinLength, true), 1, false},
		{"maxLength", asFloat(s.MaxLength, false), -1, false},
		{"minItems", asFloat(s.MinItems, true), 1, false},
		{"maxItems", asFloat(s.MaxItems, false), -1, false},
		{"minProperties", asFloat(s.MinProperties, true), 1, false},
		{"maxProperties", asFloat(s.MaxProperties, false), -1, false},
	}
}

// asFloat takes a least count of zero for no bound.
func asFloat(count *int64, least bool) *float64 {
	if count == nil || least && *count == 0 {
		return nil
	}
	return new(float64(*count))
}

// edge orders bounds. Among integers, "more than 0" and "at least 1" are the same.
func (l limit) edge(integers bool) (float64, bool) {
	if l.exclusive && integers {
		return *l.value*l.sign + 1, false
	}
	return *l.value * l.sign, l.exclusive
}

func (l limit) tighterThan(old limit, integers bool) bool {
	if l.value == nil || old.value == nil {
		return l.value != nil
	}
	now, nowExclusive := l.edge(integers)
	was, wasExclusive := old.edge(integers)
	return now > was || now == was && nowExclusive && !wasExclusive
}

// refuses reports whether a value of an enum breaks the bound.
func (l limit) refuses(value any) bool {
	var size float64
	switch value := value.(type) {
	case string:
		size = float64(utf8.RuneCountInString(value))
	case int64:
		size = float64(value)
	case float64:
		size = value
	default:
		return true
	}
	return l.tighterThan(limit{value: &size, sign: l.sign}, false)
}

func (l limit) String() string {
	text := strconv.FormatFloat(*l.value, 'f', -1, 64)
	if l.exclusive {
		text += ", exclusive"
	}
	return text
}

func (c comparison) compareBounds(old, now *Schema) {
	before := old.limits()
	for i, l := range now.limits() {
		switch {
		case !l.tighterThan(before[i], old.Type == "integer"):
		case len(old.Enum) > 0 && !slices.ContainsFunc(old.Enum, l.refuses):
		case before[i].value == nil:
			c.add("bound", l.keyword, "gains a "+l.keyword+" of "+l.String())
		default:
			c.add("bound", l.keyword, "has its "+l.keyword+" tightened from "+before[i].String()+" to "+l.String())
		}
	}
	if now.MultipleOf != nil && (old.MultipleOf == nil || *old.MultipleOf != *now.MultipleOf) {
		c.add("bound", "multipleOf", "must now be a multiple of "+literal(*now.MultipleOf)).Certain = old.MultipleOf == nil && *now.MultipleOf > 1
	}
}

// enumMatches reports whether the schema has an enum, all of whose values match a pattern.
func (s *Schema) enumMatches(pattern string) bool {
	expression, err := regexp.Compile(pattern)
	return err == nil && len(s.Enum) > 0 && !slices.ContainsFunc(s.Enum, func(value any) bool {
		return !expression.MatchString(literal(value))
	})
}
