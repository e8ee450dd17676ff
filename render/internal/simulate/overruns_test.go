package simulate

import (
	"fmt"
	"testing"
	"time"

	"github.com/iac-advisor/iac-advisor/internal/yamldoc"
	"github.com/iac-advisor/iac-advisor/render/internal/load"
)

func compositionIn(file string) *Composition {
	doc, _ := yamldoc.ParseOne(file, []byte("kind: Composition\n"), yamldoc.Kubernetes)
	return &Composition{Object: &load.Object{Doc: doc}}
}

func TestOverrunsShareOneLimit(t *testing.T) {
	var o Overruns
	first, second := compositionIn("first.yaml"), compositionIn("second.yaml")
	o.Add(first, MaxOverrun/2)
	if o.Skip(first) != "" {
		t.Error("an XR was skipped with time left")
	}
	o.Add(second, MaxOverrun/2)
	if o.Skip(first) != Skipped || o.Skip(second) != Skipped {
		t.Error("an XR was not skipped after the time was used up")
	}
	if o.Skip(compositionIn("sound.yaml")) != "" {
		t.Error("an XR was skipped whose Composition had reached no limit")
	}
}

func TestOnlyManySlowCompositionsStopARun(t *testing.T) {
	var o Overruns
	sound := compositionIn("sound.yaml")
	for range 10 {
		o.Add(compositionIn("slow.yaml"), time.Hour)
	}
	if o.Skip(sound) != "" {
		t.Error("one Composition stopped the run")
	}
	for i := range 9 {
		o.Add(compositionIn(fmt.Sprintf("%d.yaml", i)), 10*time.Second)
	}
	if o.Skip(sound) != AllSkipped {
		t.Error("the run went on after its time was used up")
	}
}
