package collector

import (
	"os"
	"runtime"
	"runtime/debug"
	"testing"
	"time"
)

// With the first limit still in force, a large run would do little but collect.
func TestTheFirstCollectionRaisesTheLimit(t *testing.T) {
	if os.Getenv("GOMEMLIMIT") != "" {
		t.Skip("GOMEMLIMIT is set")
	}
	runtime.GC()
	for range 1000 {
		if debug.SetMemoryLimit(-1) == softLimit {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	t.Errorf("the limit is still %d", debug.SetMemoryLimit(-1))
}
