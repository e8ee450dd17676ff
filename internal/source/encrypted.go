package source

import (
	"bytes"
	"errors"
	"slices"
)

// ErrEncrypted is the error for a file that is committed as ciphertext, in a checkout without its key.
var ErrEncrypted = errors.New("it is encrypted")

// cipherHeaders start the files of git-crypt, transcrypt, Strongbox, Ansible Vault, age and OpenPGP.
var cipherHeaders = []string{
	"\x00GITCRYPT\x00", "U2FsdGVkX1", "# STRONGBOX ENCRYPTED", "$ANSIBLE_VAULT;",
	"age-encryption.org/", "-----BEGIN AGE ENCRYPTED FILE", "-----BEGIN PGP MESSAGE",
}

func isEncrypted(content []byte) bool {
	// SOPS wraps a file whose format it does not know, such as HCL, in JSON.
	start := bytes.Join(bytes.Fields(content[:min(len(content), 40)]), nil)
	return bytes.HasPrefix(start, []byte(`{"data":"ENC[`)) ||
		slices.ContainsFunc(cipherHeaders, func(header string) bool { return bytes.HasPrefix(content, []byte(header)) })
}
