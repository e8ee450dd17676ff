package synthetic

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/secret"
	"github.com/iac-advisor/iac-advisor/schemas"
)

// freeValues are those that were chosen where the XRD allows any. The texts are in lower case.
type freeValues struct {
	texts   []string
	numbers []int64
	// objects says that some object may hold any fields, and so was left empty.
	objects bool
}

func (g *generator) number(path model.Path, schema *schemas.Schema) int64 {
	number := float64(2 + position(path))
	if example, ok := g.example(path).(int64); ok {
		number = float64(example)
	}
	if schema.Minimum != nil && number <= *schema.Minimum {
		number = math.Ceil(*schema.Minimum)
		if schema.ExclusiveMinimum && number == *schema.Minimum {
			number++
		}
	}
	if schema.MultipleOf != nil && *schema.MultipleOf >= 1 {
		number = math.Ceil(number / *schema.MultipleOf) * *schema.MultipleOf
	}
	if schema.Maximum != nil && number >= *schema.Maximum {
		number = math.Floor(*schema.Maximum)
		if schema.ExclusiveMaximum && number == *schema.Maximum {
			number--
		}
	}
	if !slices.Contains(g.free.numbers, int64(number)) {
		g.free.numbers = append(g.free.numbers, int64(number))
	}
	return int64(number)
}

// text prefers a value that the Composition looks up, then an example's, then one that suits the
// field's format or name, then one that merely fits its pattern.
func (g *generator) text(path model.Path, schema *schemas.Schema) string {
	keys := path.Keys()
	name, _ := keys[len(keys)-1].(string)
	var candidates []string
	if example, ok := g.example(path).(string); ok && example != "" && !secret.Named(name) && !secret.Formatted(example) {
		candidates = append(candidates, example)
	}
	for _, read := range g.Reads.Composite {
		for _, choice := range read.Choices {
			if text, ok := choice.(string); ok && text != "" && slices.Equal(read.Path, path) {
				candidates = append(candidates, text)
			}
		}
	}
	index := position(path)
	candidates = append(candidates, typical(name, schema.Format, index), fmt.Sprintf("made%d", index), fitting(schema, index))
	text := candidates[max(slices.IndexFunc(candidates, func(text string) bool { return fits(text, schema) }), 0)]
	if lower := strings.ToLower(text); lower != "" && !slices.Contains(g.free.texts, lower) {
		g.free.texts = append(g.free.texts, lower)
	}
	return text
}

func (g *generator) example(path model.Path) any {
	for _, example := range g.Examples {
		if value, found := path.In(example); found {
			return value
		}
	}
	return nil
}

func typical(name, format string, index int) string {
	lower := strings.ToLower(name)
	has := func(part string) bool { return strings.Contains(lower, part) }
	switch {
	case format == "date-time":
		return "2024-01-01T00:00:00Z"
	case format == "date":
		return "2024-01-01"
	case format == "duration":
		return "1h"
	case format == "byte":
		return "bWFkZS11cA=="
	case strings.HasPrefix(format, "uuid"):
		return fmt.Sprintf("00000000-0000-4000-8000-%012d", index)
	case format == "email", has("email"):
		return fmt.Sprintf("user%d@example.org", index)
	case format == "ipv4":
		return fmt.Sprintf("192.0.2.%d", index+1)
	case format == "cidr", has("cidr"):
		return fmt.Sprintf("10.%d.0.0/16", index)
	case format == "uri", strings.HasSuffix(lower, "url"):
		return fmt.Sprintf("https://example.org/%d", index)
	case secret.Named(name) && !strings.HasSuffix(lower, "secret"):
		return fmt.Sprintf("Made4Up%s%d", name, index)
	case strings.HasSuffix(lower, "arn"), strings.HasSuffix(lower, "arns"):
		return fmt.Sprintf("arn:aws:iam::123456789012:role/made-up-%d", index)
	case has("version"):
		return "1.2.3"
	case has("image"):
		return "example.org/made-up:1.2.3"
	}
	return fmt.Sprintf("some-%s-%d", strings.Trim(strings.Map(keepInName, lower), "-"), index)
}

func keepInName(r rune) rune {
	if r >= 'a' && r <= 'z' || r >= '0' && r <= '9' {
		return r
	}
	return '-'
}

func fits(text string, schema *schemas.Schema) bool {
	length := int64(len(text))
	if schema.MinLength != nil && length < *schema.MinLength || schema.MaxLength != nil && length > *schema.MaxLength {
		return false
	}
	if schema.Pattern == "" {
		return true
	}
	matches, _ := regexp.MatchString(schema.Pattern, text)
	return matches
}

// fitting returns a string of the schema's pattern and length, if repeating its parts gives one.
func fitting(schema *schemas.Schema, index int) string {
	pattern := schema.Pattern
	if pattern == "" {
		pattern = "[a-z]+"
	}
	for _, repeats := range []int{3, 1, 0, 2, 5, 8, 12, 16, 24, 32, 64} {
		if text := Matching(pattern, repeats, index); fits(text, schema) {
			return text
		}
	}
	return ""
}
