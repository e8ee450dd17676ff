package secret

import "testing"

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

func TestCredible(t *testing.T) {
	for _, test := range []struct {
		name, value string
		want        bool
	}{
		{"smtpPassword", "hunter2", true},
		{"api_token", "correcthorse", true},
		{"apiToken", "q8Zr41-LmX90a", true},
		{"dbPassword", "Sup3rS3cret!", true},
		{"db_secret", "swordfish", false},
		{"dbSecret", "orders-db-v2", false},
		{"dbPassword", "prod/db-password", false},
		{"api_token", "required", false},
		{"accessToken", "hours", false},
		{"secret", "EXTRACT(jsonPayload.secretId)", false},
		{"token", "$.detail.items[0].token1", false},
		{"password", "Winter(2024)", true},
		{"api_key", "billing-api-key", false},
		{"token", "GITHUB_TOKEN", false},
		{"dbPassword", "changeme", false},
		{"api_key", "I_am_not_a_secret_token", false},
		{"image", "q8Zr41-LmX90a", false},
	} {
		if got := Credible(test.name, test.value); got != test.want {
			t.Errorf("Credible(%q, %q) = %v", test.name, test.value, got)
		}
		if test.want && !Possible(test.name, test.value) {
			t.Errorf("%s = %q is credible, and yet not possible", test.name, test.value)
		}
	}
}
