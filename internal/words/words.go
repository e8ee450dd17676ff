// Package words holds the English that messages share.
package words

import "strconv"

// Count writes a number with a noun whose plural adds an s.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
