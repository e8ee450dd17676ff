package git

import "testing"

func TestTheNameOfAnOriginHoldsNoCredentials(t *testing.T) {
	for address, want := range map[string]string{
		"https://user:token@example.org/shop/infra.git": "shop/infra",
		"https://example.org/shop/infra?token=secret":   "shop/infra",
		"git@example.org:shop/infra.git":                "shop/infra",
		"https://user:token@example.org/infra":          "",
		"/home/user/clones/infra":                       "",
		"":                                              "",
	} {
		if got := nameOf(address); got != want {
			t.Errorf("%q gives %q, want %q", address, got, want)
		}
	}
}
