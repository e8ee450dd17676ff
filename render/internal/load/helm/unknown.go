package helm

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"sync"
)

const standInPrefix = "__VALUE_"

var (
	notInStandIn = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[^A-Z0-9]`) })
	anyStandIn   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(standInPrefix + `[A-Z0-9_]*__`) })
	wholeWord    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[[:alnum:]](.*[[:alnum:]])?$`) })
)

// standIn takes the place of a value that the installer gives. It reads as a placeholder, and needs no quotes.
func standIn(name string) string {
	return standInPrefix + notInStandIn().ReplaceAllString(strings.ToUpper(name), "_") + "__"
}

// pairVariants matches the documents of each template that printed as many in both runs.
func pairVariants(documents, variants []*Document) {
	own, other := byTemplate(documents), byTemplate(variants)
	for name, documents := range own {
		if len(other[name]) != len(documents) {
			continue
		}
		for i, d := range documents {
			if variant := other[name][i].Text; !bytes.Equal(d.Text, variant) {
				d.Variant = variant
			}
		}
	}
}

func byTemplate(documents []*Document) map[string][]*Document {
	groups := map[string][]*Document{}
	for _, d := range documents {
		groups[d.output.name] = append(groups[d.output.name], d)
	}
	return groups
}

// WithUnknowns puts a placeholder wherever a document's value differs from its variant's. It changes the value.
func WithUnknowns(value, variant any) any {
	switch value := value.(type) {
	case map[string]any:
		others, _ := variant.(map[string]any)
		for key, other := range others {
			if item, found := value[key]; found {
				value[key] = WithUnknowns(item, other)
			}
		}
		return value
	case []any:
		others, _ := variant.([]any)
		for i := range min(len(value), len(others)) {
			value[i] = WithUnknowns(value[i], others[i])
		}
		return value
	}
	text, other := fmt.Sprint(value), fmt.Sprint(variant)
	switch filled := strings.Contains(other, standInPrefix); {
	case text == other, strings.Contains(text, standInPrefix):
		return value
	// An empty suffix or prefix is as likely to be meant.
	case filled && wholeWord().MatchString(text) && anyStandIn().ReplaceAllString(other, "") == text:
		return value
	case filled:
		return variant
	case strings.Contains(text, "\n"):
		return value
	}
	return "${" + text + "}"
}
