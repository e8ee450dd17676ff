package credential

import "testing"

func TestBelievable(t *testing.T) {
	for _, test := range []struct {
		name, value string
		want        bool
	}{
		{"smtpPassword", "hunter2", true},
		{"apiToken", "q8Zr41-LmX90a", true},
		{"dbPassword", "Sup3rS3cret!", true},
		{"dbSecret", "orders-db-v2", false},
		{"dbPassword", "prod/db-password", false},
		{"token", "GITHUB_TOKEN", false},
		{"dbPassword", "changeme", false},
		{"image", "q8Zr41-LmX90a", false},
	} {
		if got := Believable(test.name, test.value); got != test.want {
			t.Errorf("Believable(%q, %q) = %v", test.name, test.value, got)
		}
	}
}
