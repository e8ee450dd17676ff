package secret

import "testing"

func TestUnquotedSecrets(t *testing.T) {
	for _, test := range []struct{ file, text, masked, message, maskedMessage string }{
		{"a.tfvars", "db_password = hunter # old", "db_password = ****** # old", "no variable hunter", "no variable (secret)"},
		{"a.tfvars", "licence = blue.green!", "licence = ***********", `"blue" has no attribute "green"`, `"(secret)" has no attribute "(secret)"`},
		{"a.tfvars", "seed = k2Vd9qLw7Tz", "seed = ***********", "var.seed: k2Vd9qLw7Tz", "var.seed: (secret)"},
		{"a.tfvars", `db = { password = "é"x1" }`, `db = { password = ********`, "", ""},
		{"a.tfvars", `phrase = "blue whale`, "phrase = ***********", "", ""},
		{"a.tfvars", `note = "a = b c"`, `note = "a = b c"`, "", ""},
		{"a.tfvars", "region = eu-west-1", "region = eu-west-1", "no variable eu-west-1", "no variable eu-west-1"},
		{"a.tf", "  password = k2Vd9qLw7Tz", "  password = ***********", "no resource k2Vd9qLw7Tz", "no resource (secret)"},
		{"a.tf", "  password = var.s3password", "  password = var.s3password", "no var.s3password", "no var.s3password"},
		{"a.yaml", "  app:dbPassword: *k2Vd9", "  app:dbPassword: ******", "no anchor k2Vd9", "no anchor (secret)"},
		{"a.yaml", "password: 'open ended", "password: ***********", "", ""},
		{"a.yaml", "password: postgres", "password: ********", "password of postgres", "password of postgres"},
		{"a.yaml", "password: ${login.result}", "password: ${login.result}", "no login", "no login"},
		{"a.yaml", "secret: {name: login}", "secret: {name: login}", "no login", "no login"},
		{"a.ts", "password: config.get(name),", "password: config.get(name),", "no config", "no config"},
	} {
		line := Line{File: test.file, Text: test.text, Sensitive: map[string]bool{"licence": true}}
		if got := line.Masked(); got != test.masked {
			t.Errorf("got  %s\nwant %s", got, test.masked)
		}
		if got := line.MaskMessage(test.message); got != test.maskedMessage {
			t.Errorf("at %s: got %q, want %q", test.text, got, test.maskedMessage)
		}
	}
}

func TestMaskMessage(t *testing.T) {
	for message, want := range map[string]string{
		"yaml: unknown anchor 'n' referenced":     "yaml: unknown anchor '(secret)' referenced",
		"cannot reach https://ci:k2Vd9qLw@host/a": "cannot reach https://ci:(secret)@host/a",
		"write https://ci:${token}@host":          "write https://ci:${token}@host",
	} {
		if got := MaskMessage(message); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
