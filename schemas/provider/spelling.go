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

// oneSlip reports whether what was written has one letter added, dropped or changed, or two swapped.
// It leaves out the ways in which providers' new names have differed from their old ones.
func oneSlip(written, known string) bool {
	const shortName, shortWord = 3, 5
	if min(len(written), len(known)) < shortName || written == known+"s" {
		return false
	}
	start := 0
	for start < min(len(written), len(known)) && written[start] == known[start] {
		start++
	}
	a, b := written[start:], known[start:]
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	switch {
	case strings.ContainsAny(a+b, "0123456789"):
		// Such as ipv4 and ipv6.
		return false
	case len(a) == 2 && len(b) == 2:
		return a[0] == b[1] && a[1] == b[0]
	case len(a) == 1 && len(b) == 1:
		// Abbreviations such as LRS and ZRS are a letter apart.
		return len(wordAt(known, start)) >= shortWord
	}
	return len(a)+len(b) == 1
}

func wordAt(name string, i int) string {
	word, _, _ := strings.Cut(name[strings.LastIndex(name[:i], "_")+1:], "_")
	return word
}
