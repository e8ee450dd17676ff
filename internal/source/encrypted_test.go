package source

import "testing"

func TestIsEncrypted(t *testing.T) {
	for content, want := range map[string]bool{
		"\x00GITCRYPT\x00\x93\x01":           true,
		"$ANSIBLE_VAULT;1.1;AES256\n3133":    true,
		"{\n\t\"data\": \"ENC[AES256_GCM,da": true,
		`{"data": "plain"}`:                  false,
		"password: ENC[AES256_GCM,data:AA]":  false,
		"":                                   false,
	} {
		if isEncrypted([]byte(content)) != want {
			t.Errorf("isEncrypted(%q) is not %v", content, want)
		}
	}
}
