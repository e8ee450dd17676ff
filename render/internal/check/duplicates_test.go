package check

import (
	"reflect"
	"testing"

	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

func TestOnlyEqualObjectsAreShared(t *testing.T) {
	resource := func(ratio any) function.Object {
		return function.Object{"ratio": ratio, "ports": []any{function.Object{"port": int64(80)}}}
	}
	port := func(object function.Object) any {
		return reflect.ValueOf(function.Objects(object, "ports")[0]).UnsafePointer()
	}
	d := newDeduplicator()
	first, _ := d.object(resource(0.5))
	// All of these hash as the first does.
	for _, ratio := range []any{0.25, nil, []any{}, function.Object{}} {
		got, _ := d.object(resource(ratio))
		if !reflect.DeepEqual(got, resource(ratio)) {
			t.Errorf("with the ratio %v: got %v", ratio, got)
		}
		if port(got) != port(first) {
			t.Errorf("with the ratio %v: the port is a copy", ratio)
		}
	}
}
