// Package suggest finds what a misspelt word was meant to be.
package suggest

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the choice that is closest to word, or "" if none is close.
func Nearest(word string, choices []string) string {
	best, least := "", max(2, len(word)/3)+1
	for _, choice := range choices {
		distance := levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(choice))
		if distance >= max(len(word), len(choice)) {
			continue
		}
		if distance < least || distance == least && best != "" && choice < best {
			best, least = choice, distance
		}
	}
	return best
}

// Hint returns a clause to append to a message about an unknown word: the nearest choice, or all of them.
func Hint(word string, choices []string) string {
	if nearest := Nearest(word, choices); nearest != "" {
		return `did you mean "` + nearest + `"?`
	}
	return "the choices are " + strings.Join(choices, ", ")
}

// Misspelt reports whether a word is within a slip or two of the hand from another, which may be empty.
func Misspelt(word, meant string) bool {
	return meant != "" && levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(meant)) <= min(2, len(meant)/3)
}
