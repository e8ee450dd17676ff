package check

import (
	"testing"

	"github.com/iac-advisor/iac-advisor/render/internal/simulate"
)

func TestOverrunsShareOneLimit(t *testing.T) {
	var o overruns
	first, second, sound := &simulate.Composition{}, &simulate.Composition{}, &simulate.Composition{}
	o.add(first, simulate.MaxOverrun/2)
	if o.skips(first) {
		t.Error("an XR was skipped with time left")
	}
	o.add(second, simulate.MaxOverrun/2)
	if !o.skips(first) || !o.skips(second) {
		t.Error("an XR was not skipped after the time was used up")
	}
	if o.skips(sound) {
		t.Error("an XR was skipped whose Composition had reached no limit")
	}
}
