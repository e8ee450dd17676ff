// Package evidence weighs whether a value in a configuration or a state is a real secret. A literal
// secret is an error, so each test here errs toward no.
package evidence

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/secret"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
)

func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

var (
	// identifier matches what names a thing: db-secret, orders/token-v2, DB_PASSWORD, dbPassword.
	identifier = pattern(`^/?([a-z]+\d{0,2}([-_/.:@]+([a-z]+\d{0,2}|\d{1,12}))*|[A-Z]+\d?(_[A-Z]+\d?)*|[A-Za-z][a-z]+([-_/.]?[A-Z][a-z]+|[-_/.][a-z]+)*)$`)
	// pointer matches what says where a secret is.
	pointer   = pattern(`://|^\$[A-Za-z][\w-]*[:.][\w.-]+$|^/subscriptions/|^[{\[<]|\.(pem|key|json|txt|p12|pfx|crt|ya?ml)$`)
	describes = pattern(`(?i)\b(name|arn|id|path|key)s? (of|for|to|in|under)\b|\bsecret'?s? (name|arn|id|path)\b|^whether\b`)
	harmless  = pattern(`public|user_?name|login$|_ids?$|certificate$|_cert$|_arn$|_name$|_ur[il]$|^kms_`)
)

func containsAny(text string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}

// Named is secret.Named, but quick for the many names that are far from it.
func Named(name string) bool {
	return containsAny(strings.ToLower(name), "pass", "pwd", "secret", "token", "key") && secret.Named(name)
}

// ambiguous reports whether a secret's name is as often given to the name of one.
func ambiguous(name string) bool { return !containsAny(strings.ToLower(name), "pass", "pwd") }

// Possible reports whether text that is kept under a secret's name may be the secret itself.
func Possible(name, text string) bool {
	return secret.Plausible(text) && !pointer().MatchString(text) && (!ambiguous(name) || !identifier().MatchString(text))
}

// Random reports whether text looks like a secret by itself: no word, name or sentence.
func Random(text string) bool {
	const shortest = 8
	return len(text) >= shortest && secret.Plausible(text) && !strings.ContainsAny(text, " \t\n") &&
		strings.Trim(text, "0123456789.-") != "" && !identifier().MatchString(text) && !pointer().MatchString(text)
}

// DescribesReference reports whether a variable's description says that it only names a secret.
func DescribesReference(name, description string) bool {
	return ambiguous(name) && describes().MatchString(description)
}

// HoldsSecret reports whether whatever is in a field is a secret. Providers also hide fields that
// only may hold one, and some that never do, such as user names.
func HoldsSecret(entry *catalog.Entry, path model.Path) bool {
	if entry == nil || !catalog.Covers(entry.Secrets, path) && !catalog.Covers(entry.WriteOnly, path) || catalog.Covers(entry.Containers, path) {
		return false
	}
	keys := path.Keys()
	name, _ := keys[len(keys)-1].(string)
	if harmless().MatchString(name) {
		return false
	}
	// A name such as result or value takes its meaning from the type: random_password, aws_ssm_parameter.
	if catalog.Covers(entry.SecretOutputs, path) {
		name += " " + entry.ID
	}
	return containsAny(name, "pass", "secret", "token", "key", "credential", "connection_string", "kube_config", "kube_admin_config", "random_")
}

// Reference reports whether text says where a secret is kept.
func Reference(text string) bool {
	return strings.HasPrefix(text, "arn:") || strings.HasPrefix(text, "projects/") || strings.HasPrefix(text, "/") || pointer().MatchString(text) && text[0] != '<'
}
