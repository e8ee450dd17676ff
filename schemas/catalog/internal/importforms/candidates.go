package main

import (
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// anyID is tried where the documentation has no example that the parser takes.
const anyID = "part0x"

var (
	// placeholder matches {{name}}, {name}, or a group of a regular expression.
	placeholder = regexp.MustCompile(`\{+[^{}]*\}+|\([^()]*\)`)
	madeUpPart  = regexp.MustCompile(`part\d+x|700\d|made-up|us-east1`)
	// quotedFormat finds the format in a refusal of Google's or Azure's.
	quotedFormat = regexp.MustCompile(`[\w/]*(?:(?:\{\{\w+\}\}|\((?:\?P<\w+>)?(?:\[\^/\]|\.)\+\))[\w/:]*)+|> /\S+`)
	arnScope     = regexp.MustCompile(`\b(arn:aws:[\w-]+):([^:]*):[^:]*:`)
)

// candidates returns the ids to try: the documented ones, or else what the identity schema or a refusal suggests.
func (p *parser) candidates(ctx context.Context, resourceType string) []string {
	var ids []string
	taken := false
	try := func(id string) answer {
		a := p.ask(ctx, resourceType, id)
		ids = append(ids, id)
		taken = taken || a.taken()
		return a
	}
	documented := p.examples.of(resourceType)
	if example, has := p.written.Examples[resourceType]; has {
		documented = []string{example}
	}
	for _, example := range documented {
		if try(p.fillIn(resourceType, example)).Error != "" && arnScope.MatchString(example) {
			try(inOwnAccount(example))
		}
	}
	if taken {
		return ids
	}
	if format := quotedFormat.FindString(try(p.fallback(resourceType)).Error); format != "" {
		try(p.fillIn(resourceType, strings.TrimPrefix(format, "> ")))
	}
	return ids
}

func (p *parser) fallback(resourceType string) string {
	switch identity := strings.Join(p.identities[resourceType].Required, " "); {
	case p.provider == "kubernetes":
		return anyID + "/part1x"
	case strings.HasSuffix(identity, "arn"):
		return "arn:aws:service:us-east-1::" + anyID
	case strings.HasSuffix(identity, "url"):
		return "https://sqs.us-east-1.amazonaws.com/123456789012/" + anyID
	}
	return anyID
}

// inOwnAccount moves an ARN to the provider's region and account, which has no number.
func inOwnAccount(id string) string {
	return arnScope.ReplaceAllStringFunc(id, func(start string) string {
		if parts := arnScope.FindStringSubmatch(start); parts[2] == "" {
			return parts[1] + ":::"
		}
		return arnScope.ReplaceAllString(start, "$1:us-east-1::")
	})
}

// fillIn gives each placeholder of an example a value of its own, which passes for a name or a number.
func (p *parser) fillIn(resourceType, example string) string {
	attributes := p.Schema.ResourceSchemas[resourceType].Block.Attributes
	count := 0
	return placeholder.ReplaceAllStringFunc(example, func(name string) string {
		count++
		if attribute := attributes[strings.Trim(name, "{}")]; attribute != nil && attribute.AttributeType == cty.Number {
			return strconv.Itoa(7000 + count)
		}
		return fmt.Sprintf("part%dx", count)
	})
}
