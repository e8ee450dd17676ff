package provider

import (
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/suggest"
)

// nearestName returns the choice that a name may stand for, and whether it is plainly that one misspelt.
func nearestName(name string, choices []string) (nearest string, misspelt bool) {
	for _, choice := range choices {
		if slices.Equal(words(name), words(choice)) || letters(name) == letters(choice) {
			return choice, true
		}
	}
	nearest = suggest.Nearest(name, choices)
	return nearest, oneSlip(name, nearest)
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
	return nearest, len(value) >= short && !strings.ContainsAny(value+nearest, "0123456789") && oneSlip(value, nearest)
}

// words returns the words of a name without those that are easily left out.
func words(name string) []string {
	return slices.DeleteFunc(strings.Split(name, "_"), func(word string) bool { return word == "in" || word == "of" })
}

var separators = strings.NewReplacer("_", "", "-", "")

func letters(name string) string { return strings.ToLower(separators.Replace(name)) }

// oneSlip reports whether two words differ by one letter that is added, dropped or changed, or by two that are swapped.
func oneSlip(a, b string) bool {
	const short = 3
	if min(len(a), len(b)) < short {
		return false
	}
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	switch {
	case strings.ContainsAny(a+b, "0123456789"):
		// Such as ipv4 and ipv6.
		return false
	case len(a) == 2 && len(b) == 2:
		return a[0] == b[1] && a[1] == b[0]
	}
	return len(a) <= 1 && len(b) <= 1
}
