package suggest

import (
	"strings"
	"testing"
)

func TestMisspelling(t *testing.T) {
	for _, c := range []struct {
		word, choices string
		obvious       bool
	}{
		{"regoin", "region zone", true},
		{"instance_typ", "instance_type ami", true},
		{"storagegb", "storageGB size", true},
		{"buckot", "bucket", true},
		{"subnet_", "subnet_a subnet_b", false},
		{"subnet_b", "subnet_a", false},
		{"subnetB", "subnetA", false},
		{"db2", "db1", false},
		{"por", "port pod", false},
		{"instance_size", "instance_type", false},
		{"", "a", false},
	} {
		choices := strings.Fields(c.choices)
		if got := Misspelling(c.word, Nearest(c.word, choices), choices); (got != "") != c.obvious {
			t.Errorf("%q among %q: got %q, want obvious = %v", c.word, choices, got, c.obvious)
		}
	}
}
