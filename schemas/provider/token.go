package provider

import "strings"

// ShortToken returns the name under which a Pulumi resource or function is recorded, which is how
// Pulumi YAML writes it: aws:sqs:Queue for aws:sqs/queue:Queue, and random:RandomId for random:index/randomId:RandomId.
func ShortToken(token string) string {
	parts := strings.Split(token, ":")
	if len(parts) != 3 {
		return token
	}
	if module, file, _ := strings.Cut(parts[1], "/"); strings.EqualFold(file, parts[2]) {
		parts[1] = module
	}
	if parts[1] == "index" {
		return parts[0] + ":" + parts[2]
	}
	return strings.Join(parts, ":")
}
