// Package secret tells secrets from their look-alikes, in the same way for every tool.
package secret

import (
	"slices"
	"strings"
	"unicode"
)

var (
	// A name is about its last word: db_password is a password, password_length a length.
	secretWords = []string{
		"password", "passwords", "passwd", "pwd", "passphrase", "secret", "token",
		"apikey", "privatekey", "secretkey", "accesstoken", "authtoken", "clientsecret", "dbpassword",
	}
	keyQualifiers = []string{"api", "private", "secret", "license", "master", "auth", "client"}
	// These say how a secret is written, so the word before them decides.
	transparentWords = []string{"value", "string", "pem", "b64", "base64", "plaintext", "plain", "wo"}
	// A name that starts so is a switch or a count.
	switchWords = []string{
		"use", "enable", "enabled", "disable", "create", "manage", "generate", "require", "allow",
		"is", "has", "rotate", "skip", "automount", "min", "max", "minimum", "maximum", "num",
		"existing", "include", "show", "get", "store", "attach",
	}
	// A name with one of these says where a secret is kept: ssm_path_password.
	pointerPairs = []string{
		"ssm path", "ssm key", "ssm name", "vault path", "secret path", "secret name", "parameter name",
		"path to", "name of", "arn of",
	}
	// In Kubernetes a "secret" is mostly the name of a Secret, and not every token is a credential.
	harmlessPairs = []string{
		"pull secret", "tls secret", "connection secret", "kubernetes secret", "k8s secret",
		"credentials secret", "cert secret", "certificate secret", "existing secret", "password secret",
		"client token", "creation token", "idempotency token", "next token", "page token",
		"continuation token", "verification token", "change token", "request token", "lock token",
	}
)

// Named reports whether a field, variable or key with this name would hold a secret.
func Named(name string) bool {
	// Most names are far from it, and this is much quicker than splitting them.
	if !containsAny(strings.ToLower(name), "pass", "pwd", "secret", "token", "key") {
		return false
	}
	words := split(name)
	for len(words) > 1 && (slices.Contains(transparentWords, last(words)) || isNumber(last(words))) {
		words = words[:len(words)-1]
	}
	switch {
	case len(words) == 0:
		return false
	case len(words) == 1:
		return words[0] != "pwd" && slices.Contains(secretWords, words[0])
	case slices.Contains(switchWords, words[0]), pointsElsewhere(words[:len(words)-1]):
		return false
	}
	before := words[len(words)-2]
	if last(words) == "key" {
		return slices.Contains(keyQualifiers, before) || before == "access" && slices.Contains(words, "secret")
	}
	return slices.Contains(secretWords, last(words)) && !slices.Contains(harmlessPairs, before+" "+last(words))
}

func pointsElsewhere(words []string) bool {
	for i := 1; i < len(words); i++ {
		if slices.Contains(pointerPairs, words[i-1]+" "+words[i]) {
			return true
		}
	}
	return false
}

// split cuts snake, kebab, dotted and camel case into lower-case words.
func split(name string) []string {
	var spaced strings.Builder
	runes := []rune(name)
	for i, r := range runes {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			r = ' '
		}
		if i > 0 && unicode.IsUpper(r) && (!unicode.IsUpper(runes[i-1]) || i+1 < len(runes) && unicode.IsLower(runes[i+1])) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
	}
	return strings.Fields(spaced.String())
}

func last(words []string) string { return words[len(words)-1] }

func isNumber(word string) bool { return strings.Trim(word, "0123456789") == "" }
