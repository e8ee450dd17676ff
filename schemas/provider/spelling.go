package provider

import (
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/suggest"
)

// nearestName returns the choice that a name may stand for, and whether it is plainly that one misspelt.
func nearestName(name string, choices []string) (nearest string, misspelt bool) {
	for _, choice := range choices {
		if slices.Equal(words(name), words(choice)) || suggest.SameLetters(name, choice) {
			return choice, true
		}
	}
	nearest = suggest.Nearest(name, choices)
	return nearest, suggest.OneSlip(name, nearest)
}

// nearestValue does the same for a value. New ones are often a letter away from an old one, as machine sizes are.
func nearestValue(value string, choices []string) (nearest string, misspelt bool) {
	for _, choice := range choices {
		if strings.EqualFold(value, choice) {
			return choice, true
		}
	}
	const short = 6
	nearest = suggest.Nearest(value, choices)
	return nearest, len(value) >= short && !strings.ContainsAny(value+nearest, "0123456789") && suggest.OneSlip(value, nearest)
}

// words returns the words of a name without those that are easily left out.
func words(name string) []string {
	return slices.DeleteFunc(strings.Split(name, "_"), func(word string) bool { return word == "in" || word == "of" })
}
