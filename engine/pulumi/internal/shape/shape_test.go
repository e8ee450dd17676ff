package shape

import "testing"

// Python's SDK describes a resource that is only a dependency under an empty name.
func TestAnUndescribedTypeStaysOpaque(t *testing.T) {
	list := Parse("[]", func(string) Members { return Members{} })
	if list.Kind != List || list.Element.Kind != Opaque {
		t.Errorf("the type is %+v of %+v", list, list.Element)
	}
}
