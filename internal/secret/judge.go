package secret

import (
	"slices"
	"strings"
)

// A literal secret is an error, so each test in this file errs toward no.
var (
	// identifier matches what names a thing: db-secret, orders/token-v2, DB_PASSWORD, dbPassword.
	identifier = pattern(`^/?([a-z]+\d{0,2}([-_/.:@]+([a-z]+\d{0,2}|\d{1,12}))*|[A-Z]+\d?(_[A-Z]+\d?)*|[A-Za-z][a-z]+([-_/.]?[A-Z][a-z]+|[-_/.][a-z]+)*)$`)
	// pointer matches what says where a secret is.
	pointer   = pattern(`://|^\$[A-Za-z][\w-]*[:.][\w.-]+$|^/subscriptions/|^[{\[<]|\.(pem|key|json|txt|p12|pfx|crt|ya?ml)$`)
	describes = pattern(`(?i)\b(name|arn|id|path|key)s? (of|for|to|in|under)\b|\bsecret'?s? (name|arn|id|path)\b|^whether\b`)
	// credentialName matches the names that hold the credential itself. A bare "secret" or "token"
	// is as often the name of one.
	credentialName = pattern(`(?i)pass|pwd|(api|access|auth|bearer)[-_. ]?token|api[-_. ]?key|client[-_. ]?secret|secret[-_. ]?access[-_. ]?key`)
	// settingWords say how a secret is handled, how long it lasts or how it is sent.
	settingWords = []string{
		"auto", "automatic", "disabled", "enabled", "encrypted", "external", "generate", "generated", "ignore", "ignored",
		"inherit", "managed", "manual", "optional", "random", "required", "sensitive", "string", "unknown",
		"seconds", "minutes", "hours", "days", "header", "query", "cookie",
	}
)

func containsAny(text string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}

func isPassword(name string) bool { return containsAny(strings.ToLower(name), "pass", "pwd") }

// Random reports whether text looks like a secret by itself: it is no word, name or sentence.
func Random(text string) bool {
	const shortest = 8
	return len(text) >= shortest && !strings.ContainsAny(text, " \t\n") && strings.Trim(text, "0123456789.-") != "" &&
		Plausible(text) && !identifier().MatchString(text) && !pointer().MatchString(text)
}

// Credible reports whether a literal is a secret, when the only sign of it is the name that it is kept under.
func Credible(name, text string) bool {
	if !Named(name) {
		return false
	}
	return Random(text) || credentialName().MatchString(name) && Stored(text)
}

// Stored reports whether a literal, in a place that is known to be for secrets, is the secret itself
// and not its name, its place or a setting.
func Stored(text string) bool {
	if Random(text) {
		return true
	}
	lower := strings.ToLower(text)
	namesOne := containsAny(lower, "pass", "secret", "token", "key", "cred") || strings.ContainsAny(text, " \t\n/")
	return Plausible(text) && !namesOne && !pointer().MatchString(text) && !slices.Contains(settingWords, lower)
}

// Possible reports whether text that is kept under a secret's name may be the secret itself. Such a
// value is kept out of every output, even if it is not Credible.
func Possible(name, text string) bool {
	if !Plausible(text) || pointer().MatchString(text) {
		return false
	}
	return isPassword(name) || !identifier().MatchString(text) || Credible(name, text)
}

// Reference reports whether text says where a secret is kept.
func Reference(text string) bool {
	return strings.HasPrefix(text, "arn:") || strings.HasPrefix(text, "projects/") || strings.HasPrefix(text, "/") ||
		pointer().MatchString(text) && text[0] != '<'
}

// DescribesReference reports whether a variable's description says that it only names a secret.
func DescribesReference(name, description string) bool {
	return !isPassword(name) && describes().MatchString(description)
}
