package catalog

var clearSecrets = curatedFile[map[string][]string]("clear-secrets.yaml")

// ClearSecrets returns the outputs of a Pulumi resource or function that are secrets, though its provider does not mark them.
func ClearSecrets(token string) []string { return clearSecrets()[token] }
