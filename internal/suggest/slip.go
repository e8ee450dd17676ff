package suggest

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Misspelling returns word if it can only be a slip for meant, which is one of the choices. Otherwise it returns "".
func Misspelling(word, meant string, choices []string) string {
	isSlip := func(choice string) bool { return SameLetters(word, choice) || OneSlip(word, choice) }
	if meant == "" || !isSlip(meant) || areSiblings(word, meant) {
		return ""
	}
	isRival := func(choice string) bool {
		return choice != meant && (isSlip(choice) || levenshtein.ComputeDistance(word, choice) <= 1)
	}
	if slices.ContainsFunc(choices, isRival) {
		return ""
	}
	return word
}

// areSiblings is true of names such as subnetA and subnetB, of which one is missing rather than misspelt.
func areSiblings(a, b string) bool {
	last := len(a) - 1
	return len(a) == len(b) && a[:last] == b[:last] && !strings.EqualFold(a, b)
}

var separators = strings.NewReplacer("_", "", "-", "")

// SameLetters reports whether two names differ only in case, underscores and hyphens.
func SameLetters(a, b string) bool {
	return strings.EqualFold(separators.Replace(a), separators.Replace(b))
}

// OneSlip reports whether what was written has one letter added, dropped or changed, or two swapped.
// It leaves out the ways in which providers' new names have differed from their old ones.
func OneSlip(written, known string) bool {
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
