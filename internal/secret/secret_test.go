package secret

import (
	"strings"
	"testing"
)

func judge(t *testing.T, test func(string) bool, yes, no []string) {
	t.Helper()
	for want, texts := range map[bool][]string{true: yes, false: no} {
		for _, text := range texts {
			if test(text) != want {
				t.Errorf("%q: got %v", text, !want)
			}
		}
	}
}

func TestNamed(t *testing.T) {
	judge(t, Named,
		strings.Fields("password db_password dbPassword DB_PASSWORD mail:smtpPassword APIKey github-token private_key_pem aws_secret_access_key client_secret_value key_password ssm_password"),
		strings.Fields("password_length minimum_password_length secret_arn secretName kms_key ssh_public_key create_random_password imagePullSecret creation_token PWD key tokenizer ssm_path_password ssmKeyPassword path_to_token"))
}

func TestPlausible(t *testing.T) {
	judge(t, Plausible,
		[]string{"k2Vd9-qLw7Tz", "hunter2", "correct horse battery", "$ecretw0rd", "$k2Vd-9qLw"},
		[]string{"", "CHANGE_ME", "<your password>", "xxxxxxxx", "${DB_PASSWORD}", "$TOKEN", "{{ .Values.password }}", "arn:aws:ssm:eu-west-1:1:parameter/db", "/run/secrets/db", "your-api-key",
			"$chat-token", "$login:oidc.clientSecret", "$2b$12$" + strings.Repeat("a1B", 17)})
}

func TestFormatted(t *testing.T) {
	judge(t, Formatted,
		[]string{"postgres://app:k2Vd9qLw@db/orders", "gh" + "p_" + strings.Repeat("a1B", 12), "-----BEGIN RSA PRIVATE" + " KEY-----\n" + strings.Repeat("MIIE", 12)},
		[]string{"postgres://app@db/orders", "postgres://app:${password}@db", "https://example.org:8443/a@b", "-----BEGIN PRIVATE KEY-----\n..."})
}

func TestMaskLine(t *testing.T) {
	for line, want := range map[string]string{
		`  password = "é1\"x" # note`:           `  password = "*****" # note`,
		`{ name: "db", apiKey: 'abc' }`:         `{ name: "db", apiKey: '***' }`,
		`  app:dbPassword: abc12`:               `  app:dbPassword: *****`,
		`url = "https://u:abc12@host"`:          `url = "https://u:*****@host"`,
		`  password = var.password`:             `  password = var.password`,
		`  password = "${random_password.a.b}"`: `  password = "${random_password.a.b}"`,
		`  password: login.result,`:             `  password: login.result,`,
	} {
		if got := MaskLine(line); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}
