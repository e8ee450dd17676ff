package catalog_test

import (
	"testing"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
)

func TestHoldsSecret(t *testing.T) {
	entry := &catalog.Entry{
		ID: "a_parameter", Secrets: []string{"login.password", "login.username", "public_key", "body_secret", "value"},
		Containers: []string{"body_secret"}, SecretOutputs: []string{"value"}, WriteOnly: []string{"token_wo"},
	}
	for field, want := range map[string]bool{
		"login[0].password": true, "token_wo": true,
		"login[0].username": false, "public_key": false, "body_secret": false, "value": false, "other_password": false,
	} {
		if entry.HoldsSecret(model.ParsePath(field)) != want {
			t.Errorf("%s: want %t", field, want)
		}
	}
}
