package analyze

import "testing"

func TestIDHolds(t *testing.T) {
	for _, test := range []struct {
		id, name string
		want     bool
	}{
		{"orders", "Orders", true},
		{"arn:aws:iam::1:role/team/orders", "team/orders", true},
		{"orders_eu,reader", "orders_eu", true},
		{"orders@shop.example.org", "orders", true},
		{"shop@orders", "orders", false},
		{"queues/orders-dead", "orders", false},
		{"a//b", "", false},
		{"", "orders", false},
	} {
		if got := idHolds(test.id, test.name); got != test.want {
			t.Errorf("%q holds %q: got %t", test.id, test.name, got)
		}
	}
}
