package redact

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/secret"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

// A known secret is one whose value may turn up elsewhere.
type known struct {
	text, encoded string
	secret        model.Secret
	// distinct says that the value does not turn up by chance, as a password "postgres" does.
	distinct bool
}

// Learn remembers the secrets in an object, so that their copies are secrets too. label names the
// object in a message.
func (r *Redactor) Learn(object function.Object, label string) {
	for _, literal := range New(r.tracers).Object(Subject{Object: object}).Literals {
		text := literal.Texts[len(literal.Texts)-1]
		name := literal.Path[len(literal.Path)-1]
		if key, _ := name.(string); !secret.Plausible(text) || literal.Marked && !literal.Credible && !secret.Named(key) {
			continue
		}
		r.known = append(r.known, known{
			text: text, encoded: base64.StdEncoding.EncodeToString([]byte(text)),
			secret:   model.Secret{Evidence: literal.Evidence, Source: fmt.Sprintf("%s of %s", literal.Path, label)},
			distinct: len(text) >= 8 && strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLower(r) && r != '-' }),
		})
	}
	// Better evidence than a name is found first.
	slices.SortStableFunc(r.known, func(a, b known) int { return cmp.Compare(guessed(a), guessed(b)) })
}

func guessed(k known) int {
	if k.secret.Evidence == model.ByName {
		return 1
	}
	return 0
}

// recognize returns the known secret that a text holds, and whether that is beyond chance.
func (r *Redactor) recognize(text string) (found model.Secret, distinct bool) {
	for _, k := range r.known {
		switch {
		case k.distinct && (strings.Contains(text, k.text) || strings.Contains(text, k.encoded)):
			return k.secret, true
		case text == k.text, text == k.encoded, strings.Contains(text, "="+k.text), strings.Contains(text, ":"+k.text+"@"):
			found = k.secret
		}
	}
	return found, false
}

// Text returns a message without the tracers and the known secrets.
func (r *Redactor) Text(message string) string {
	for _, k := range r.known {
		message = strings.NewReplacer(k.text, "(secret)", k.encoded, "(secret)").Replace(message)
	}
	return r.tracers.Hide(message)
}
