package catalog

import (
	"regexp"
	"sync"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

var (
	harmlessField = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`public|user_?name|login$|_ids?$|certificate$|_cert$|_arn$|_name$|_ur[il]$|^kms_`)
	})
	secretField = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`pass|secret|token|key|credential|connection_string|kube_config|kube_admin_config|random_`)
	})
)

// HoldsSecret reports whether whatever is in a field is a secret. Providers also hide fields that
// only may hold one, and some that never do, such as user names. The entry may be nil.
func (e *Entry) HoldsSecret(path model.Path) bool {
	if e == nil || !Covers(e.Secrets, path) && !Covers(e.WriteOnly, path) || Covers(e.Containers, path) {
		return false
	}
	keys := path.Keys()
	name, _ := keys[len(keys)-1].(string)
	if harmlessField().MatchString(name) {
		return false
	}
	// A name such as result or value takes its meaning from the type: random_password, aws_ssm_parameter.
	if Covers(e.SecretOutputs, path) {
		name += " " + e.ID
	}
	return secretField().MatchString(name)
}
