// Package credential judges a value for which a name is the only sign of a secret.
package credential

import (
	"regexp"
	"strings"
	"sync"

	"github.com/iac-advisor/iac-advisor/internal/secret"
)

var wordLike = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:[A-Za-z]+[0-9]?)(?:[-_./:]+[A-Za-z]*[0-9]{0,4})*$|^[0-9.]+$|^https?://[^@]*$`)
})

// LooksRandom reports whether a value is no name, path or sentence.
func LooksRandom(value string) bool {
	return len(value) >= 8 && !strings.ContainsAny(value, " \n{") && !wordLike().MatchString(value)
}

// Believable reports whether a name is enough to take a value for a secret. What is called a
// secret or a token is often only the name of one, but a password is a password.
func Believable(name, value string) bool {
	if !secret.Named(name) || !secret.Plausible(value) {
		return false
	}
	name, lower := strings.ToLower(name), strings.ToLower(value)
	namesOne := strings.Contains(lower, "pass") || strings.Contains(lower, "secret") || strings.ContainsAny(value, " /")
	return LooksRandom(value) || strings.Contains(name, "pass") && !namesOne
}
