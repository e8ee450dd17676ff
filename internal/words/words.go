// Package words holds the English that messages share, and compares names across spellings.
package words

import (
	"strconv"
	"strings"
)

// Count writes a number with a noun whose plural adds an s.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// Fold returns what a name has in common in snake case and in camel case.
func Fold(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }
