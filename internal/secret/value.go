package secret

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"
)

func pattern(alternatives ...string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(strings.Join(alternatives, "|")) })
}

var (
	placeholder = pattern(
		`(?i)change[-_ ]?(me|it|this)|replace[-_ ]?(me|this|with)|placeholder|example|dummy|sample|redacted`,
		`^(todo|tbd|fixme|none|null|nil|unset|n/a|true|false|test|fake|foo|bar|foobar|password|secret|token|default|unused|empty)$`,
		`^(your|my|insert|enter|put|fill|set)[-_ ]|[-_ ]here$|^(your|my)(super)?(password|secret|token|api)`,
		`^(fake|mock|test)[-_ ]|not[-_ ]?(a[-_ ])?(real|used|set|secret|password)|xxxx|\*\*\*|\.\.\.`,
		`^<.*>$|^\[.*\]$|^__.*__$`,
	)
	reference = pattern(
		`^arn:|^(vault|ref\+[a-z]+|op|ssm|secretsmanager|sm|env|file|kms):|^ENC\[|^@Microsoft\.KeyVault`,
		`\$\{.*\}|\{\{.*\}\}|^\$\(.*\)$|^\$[A-Z_][A-Z0-9_]*$|^#\{.*\}#?$|^%[A-Z_]+%$`,
		`^\$[a-z]+([-_.:][a-zA-Z]+)+$`,
		// A JSONPath, or a call that picks a field.
		`^\$\.[\w.\[\]]+$|^[A-Za-z_.]+\([A-Za-z_]\w*\.[\w.]+(,.*)?\)$`,
		`^projects/[^/]+/secrets/|^https://[^/]+\.vault\.azure\.net/|^(\.{0,2}|~)(/[a-z0-9_.-]+){2,}$`,
	)
	passwordHash = pattern(`^\$(2[abxy]|[156]|apr1|argon2(i|d|id)|scrypt|y)\$(.{20,}|.+\$.+)`)
	credential   = pattern(
		`-----BEGIN [A-Z ]*PRIVATE KEY-----\s*[A-Za-z0-9+/]{40}`,
		`\b(gh[pousr]_[A-Za-z0-9]{36}|github_pat_[A-Za-z0-9_]{60}|glpat-[A-Za-z0-9_-]{20})`,
		`\b(xox[abpr]-[0-9]{6,}-[A-Za-z0-9-]{10}|sk_live_[A-Za-z0-9]{20}|pul-[0-9a-f]{40})`,
	)
	urlPassword = pattern(`[a-z][a-z0-9+]*://[^/\s:@]+:([^/\s@]+)@`)
)

// Plausible reports whether a literal in a secret's place could be a real secret: it is not
// empty, an evident placeholder, a password's hash, or a reference to a secret that is kept elsewhere.
func Plausible(value string) bool {
	value = strings.TrimSpace(value)
	if len(value) < 4 || strings.Trim(value, value[:1]) == "" {
		return false
	}
	return !placeholder().MatchString(value) && !reference().MatchString(value) && !passwordHash().MatchString(value)
}

// Formatted reports whether text holds something with the form of a credential, whatever it is
// called: a private key, a well-known kind of token, a URL with a password.
func Formatted(text string) bool {
	if strings.Contains(text, "://") && strings.Contains(text, "@") {
		if match := urlPassword().FindStringSubmatch(text); match != nil && Plausible(match[1]) {
			return true
		}
	}
	// Nearly all text lacks these, and looking for them is far cheaper than the expression.
	hints := []string{"PRIVATE KEY", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "xox", "sk_live_", "pul-"}
	if !slices.ContainsFunc(hints, func(hint string) bool { return strings.Contains(text, hint) }) {
		return false
	}
	match := credential().FindString(text)
	return match != "" && !placeholder().MatchString(match)
}

var digestKey = sync.OnceValue(rand.Text)

// Digest identifies a JSON value within this process. Its key is random, so a digest that leaked
// would not let anyone test guesses.
func Digest(value any) string {
	mac := hmac.New(sha256.New, []byte(digestKey()))
	_ = json.NewEncoder(mac).Encode(value)
	return hex.EncodeToString(mac.Sum(nil)[:16])
}
