package learn

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/schemas/provider/internal/record"
)

const number = `(-?\d+(?:\.\d+)?)`

var (
	enumMessage    = regexp.MustCompile(`(?s)(?:to be one of|value must be one of:) \[(.*)\], got|Valid Values: \[(.*)\]`)
	quoted         = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)
	lengthRange    = regexp.MustCompile(`expected length of \S+ to be in the range \((\d+) - (\d+)\)|(?:string length|character count) must be between (\d+) and (\d+), got`)
	lengthMax      = regexp.MustCompile(`(?:string length|character count) must be at most (\d+), got`)
	numberRange    = regexp.MustCompile(`to be in the range \(` + number + ` - ` + number + `\), got|value must be between ` + number + ` and ` + number + `, got`)
	numberMin      = regexp.MustCompile(`(?:to be|value must be) at least \(?` + number + `\)?, got`)
	numberMax      = regexp.MustCompile(`(?:to be|value must be) at most \(?` + number + `\)?, got`)
	itemsMax       = regexp.MustCompile(`supports (\d+) item maximum|list must contain (?:at least \d+ elements and )?at most (\d+) elements`)
	cidrMessage    = regexp.MustCompile(`invalid CIDR address|must be a valid IPv[46] CIDR`)
	arnMessage     = regexp.MustCompile(`is an invalid ARN|cannot be parsed as an ARN|must be a valid ARN`)
	azureIDMessage = regexp.MustCompile(`the number of segments didn't match|pars(e|ing) Azure ID`)
	// Other fields that take an ARN often take a keyword too, which no message tells of.
	arnField = regexp.MustCompile(`arns?$|role$|kms_key`)
	// structural are messages about which fields are set, and not about a value.
	structural = regexp.MustCompile(`^(Missing required|Missing Configuration|Missing Attribute|Invalid combination|Invalid Attribute Combination|Conflicting conf|ExactlyOne|AtLeastOne|RequiredWith|ConflictsWith|Required attribute|Not enough list|List shorter)`)
)

// learnLimits finds what each field's value must be.
func (b *block) learnLimits(groups []group) {
	for _, g := range groups {
		b.learnStrings(g)
		b.learnNetworks(g)
		b.learnNames(g)
		b.learnNumbers(g)
		b.learnItems(g)
		// SDKv2 adds id to every schema as if it could be set.
		if id := b.Child("id"); id != nil && len(b.path) == 0 && slices.Contains(g.answer["id"], "Invalid or unknown key") {
			id.Flags &^= record.Optional
		}
	}
}

// about returns the messages about a field's value. It returns none if one of the block's messages has no
// clear field, since that may be the other half of a validator that takes either of two things.
func (a answer) about(f *record.Field) []string {
	if slices.ContainsFunc(a[""], func(text string) bool { return !structural.MatchString(text) }) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(a[f.Name]), structural.MatchString)
}

func (g group) of(wanted cty.Type) []*record.Field {
	return slices.DeleteFunc(slices.Clone(g.fields), func(f *record.Field) bool { return primitive(f) != wanted })
}

func (b *block) learnStrings(g group) {
	var limited []*record.Field
	for _, f := range g.of(cty.String) {
		f.Limits = stringLimits(f.Name, g.answer.about(f))
		// A message about an empty ARN or id names no field, and would spoil the answer for the others.
		if f.Limits != nil && !f.Limits.Empty {
			limited = append(limited, f)
		}
	}
	// Each message may leave out something that the validator takes as well.
	for _, f := range b.accepting(g, limited, always("")) {
		f.Limits.Empty = true
	}
	for _, f := range b.accepting(g, limited, func(f *record.Field) (string, bool) { return doubt(f.Limits, len(g.answer.about(f))) }) {
		if f.Limits.Enum != nil {
			f.Limits.AnyCase = true
		} else {
			f.Limits = nil
		}
	}
}

// stringLimits reads the messages about junk. Several may come from validators of which one must pass, or all.
func stringLimits(name string, texts []string) *record.Limits {
	if len(texts) > 2 {
		return nil
	}
	for _, text := range texts {
		if bounds := numbers(lengthRange, text); bounds != nil {
			return &record.Limits{Min: &bounds[0], Max: &bounds[1]}
		}
		if bounds := numbers(lengthMax, text); bounds != nil {
			return &record.Limits{Max: &bounds[0]}
		}
	}
	switch {
	case len(texts) != 1:
		return nil
	case cidrMessage.MatchString(texts[0]):
		return &record.Limits{Format: record.CIDR}
	case arnMessage.MatchString(texts[0]) && arnField.MatchString(name):
		return &record.Limits{Format: record.ARN, Empty: true}
	case azureIDMessage.MatchString(texts[0]):
		return &record.Limits{Format: record.AzureID, Empty: true}
	case strings.Contains(texts[0], "contains an invalid JSON"):
		return &record.Limits{Format: record.JSON}
	}
	limits := enum(texts[0])
	if limits != nil {
		// Some providers list a map's keys, in no fixed order.
		slices.Sort(limits.Enum)
		limits.Enum = slices.Compact(limits.Enum)
	}
	return limits
}

// doubt returns a value that the provider refuses only if the limits mean what they seem to.
func doubt(limits *record.Limits, messages int) (string, bool) {
	switch {
	case limits.Format == record.CIDR:
		return "10.0.0.1", true
	case limits.Max != nil:
		// This has the right length. It passes if the second validator is an alternative.
		return strings.Repeat("~", int(min(*limits.Max, junkLength))), messages > 1
	}
	for _, value := range limits.Enum {
		for _, other := range []string{strings.ToLower(value), strings.ToUpper(value)} {
			if !slices.Contains(limits.Enum, other) {
				return other, true
			}
		}
	}
	return "", false
}

// learnNetworks finds the CIDR blocks that must start at their first address.
func (b *block) learnNetworks(g group) {
	blocks := slices.DeleteFunc(g.of(cty.String), func(f *record.Field) bool { return f.Limits == nil || f.Limits.Format != record.CIDR })
	for _, f := range b.refusing(g, b.accepting(g, blocks, always("10.0.0.0/16")), "10.0.1.0/16") {
		f.Limits.Format = record.Network
	}
}

func always(text string) func(*record.Field) (string, bool) {
	return func(*record.Field) (string, bool) { return text, true }
}

// refusing returns the fields in which the provider refuses each of some strings.
func (b *block) refusing(g group, fields []*record.Field, texts ...string) []*record.Field {
	fields = slices.Clone(fields)
	for _, text := range texts {
		accepting := b.accepting(g, fields, always(text))
		fields = slices.DeleteFunc(fields, func(f *record.Field) bool { return slices.Contains(accepting, f) })
	}
	return fields
}

// accepting tries a string in some fields of a group, and returns those in which the provider does not refuse it.
func (b *block) accepting(g group, fields []*record.Field, trial func(*record.Field) (string, bool)) []*record.Field {
	values := b.junk(g.fields, 1)
	var tried []*record.Field
	for _, f := range fields {
		if text, wanted := trial(f); wanted {
			values[f.Name] = holding(f, cty.StringVal(text))
			tried = append(tried, f)
		}
	}
	if len(tried) == 0 {
		return nil
	}
	found := b.ask(values)
	return slices.DeleteFunc(tried, func(f *record.Field) bool { return len(found.about(f)) > 0 })
}

func enum(text string) *record.Limits {
	match := enumMessage.FindStringSubmatch(text)
	if match == nil {
		return nil
	}
	list := match[1] + match[2]
	limits := &record.Limits{}
	if strings.HasPrefix(list, `"`) {
		for _, item := range quoted.FindAllString(list, -1) {
			value, _ := strconv.Unquote(item)
			// Some versions of the framework's validators quote twice.
			if inner, err := strconv.Unquote(value); err == nil {
				value = inner
			}
			limits.Enum = append(limits.Enum, value)
		}
	} else {
		limits.Enum, limits.Split = strings.Fields(list), true
	}
	limits.Enum = slices.DeleteFunc(limits.Enum, func(value string) bool { return value == "" })
	if len(limits.Enum) == 0 {
		return nil
	}
	return limits
}

func (b *block) learnNumbers(g group) {
	fields := g.of(cty.Number)
	if len(fields) == 0 {
		return
	}
	negative := b.ask(b.junk(g.fields, -1))
	for _, f := range fields {
		above, below := g.answer.about(f), negative.about(f)
		if len(above) > 1 || len(below) > 1 {
			continue
		}
		texts := strings.Join(slices.Concat(above, below), "\n")
		if len(above) == 1 && len(below) == 1 {
			f.Limits = enum(above[0])
		}
		if bounds := numbers(numberRange, texts); bounds != nil {
			f.Limits = &record.Limits{Min: &bounds[0], Max: &bounds[1]}
		}
		least, most := numbers(numberMin, texts), numbers(numberMax, texts)
		if least != nil || most != nil {
			f.Limits = &record.Limits{Min: first(least), Max: first(most)}
		}
	}
}

// learnItems finds the lists that take one item. Only SDKv2's blocks say so in the schema.
func (b *block) learnItems(g group) {
	values := b.junk(g.fields, 1)
	var doubled []*record.Field
	for _, f := range g.fields {
		switch {
		case f.MaxItems > 0:
			continue
		case f.Form != record.Value && f.Nesting == record.List:
			values[f.Name] = f.Holding(f.Object(nil), f.Object(nil))
		case f.Type().IsCollectionType() && primitive(f) == cty.String:
			values[f.Name] = holding(f, cty.StringVal("one"), cty.StringVal("two"))
		default:
			continue
		}
		doubled = append(doubled, f)
	}
	if len(doubled) == 0 {
		return
	}
	found := b.ask(values)
	for _, f := range doubled {
		if most := numbers(itemsMax, strings.Join(found[f.Name], "\n")); most != nil {
			f.MaxItems = int(most[0])
		}
	}
}

// numbers returns the groups of a pattern that matched.
func numbers(pattern *regexp.Regexp, text string) []float64 {
	var found []float64
	for i, group := range pattern.FindStringSubmatch(text) {
		if value, err := strconv.ParseFloat(group, 64); i > 0 && err == nil {
			found = append(found, value)
		}
	}
	return found
}

func first(values []float64) *float64 {
	if len(values) == 0 {
		return nil
	}
	return &values[0]
}
