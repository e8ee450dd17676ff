package catalog

import "sync"

var clearSecrets = sync.OnceValue(func() (byToken map[string][]string) {
	readYAML("curated/clear-secrets.yaml", &byToken)
	return byToken
})

// ClearSecrets returns the outputs of a Pulumi resource or function that are secrets, though its provider does not mark them.
func ClearSecrets(token string) []string { return clearSecrets()[token] }
