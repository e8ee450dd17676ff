package evidence

import (
	"testing"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
)

func TestRandom(t *testing.T) {
	for text, want := range map[string]bool{
		"tR7-pq2Lmx": true, "admin12345": true, "0f3a9c7be1d24f60": true,
		"short1A": false, "orders/db-secret-v2": false, "DB_PASSWORD_V2": false, "ordersDbSecret": false, "111122223333": false,
		"two words 12": false, "https://vault.test/a1B2": false, "$client:clientSecret": false, "keys/Deploy1.pem": false, "CHANGE_ME_1x": false,
	} {
		if Random(text) != want {
			t.Errorf("%q: want %t", text, want)
		}
	}
}

func TestAWordMayBeAPasswordButOnlyNamesASecret(t *testing.T) {
	if !Possible("db_password", "swordfish") || Possible("db_secret", "swordfish") {
		t.Fail()
	}
}

func TestHoldsSecret(t *testing.T) {
	entry := &catalog.Entry{
		ID: "a_parameter", Secrets: []string{"login.password", "login.username", "public_key", "body_secret", "value"},
		Containers: []string{"body_secret"}, SecretOutputs: []string{"value"}, WriteOnly: []string{"token_wo"},
	}
	for field, want := range map[string]bool{
		"login[0].password": true, "token_wo": true,
		"login[0].username": false, "public_key": false, "body_secret": false, "value": false, "other_password": false,
	} {
		if HoldsSecret(entry, model.ParsePath(field)) != want {
			t.Errorf("%s: want %t", field, want)
		}
	}
}
