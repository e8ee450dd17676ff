package process

import (
	"os"
	"slices"
)

// allowed are the variables that programs need in order to start. None of them holds a credential.
// HOME is left out: it is where the tools look for theirs.
var allowed = []string{
	"PATH", "LANG", "LC_ALL", "LC_CTYPE", "TZ", "TMPDIR", "LD_LIBRARY_PATH", "SSL_CERT_FILE", "SSL_CERT_DIR",
	"SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC", "PATHEXT", "TEMP", "TMP",
}

// quiet keeps the tools from asking a metadata service for credentials, and from calling home.
var quiet = []string{"AWS_EC2_METADATA_DISABLED=true", "CHECKPOINT_DISABLE=1", "PULUMI_SKIP_UPDATE_CHECK=true"}

// environment relies on os/exec, in which the last value of a name wins.
func (c Command) environment() []string {
	if c.InheritEnv {
		return slices.Concat(os.Environ(), c.Env)
	}
	return slices.Concat(quiet, lookup(allowed), lookup(c.PassEnv), c.Env)
}

func lookup(names []string) []string {
	var pairs []string
	for _, name := range names {
		if value, set := os.LookupEnv(name); set {
			pairs = append(pairs, name+"="+value)
		}
	}
	return pairs
}
