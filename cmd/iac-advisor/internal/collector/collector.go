// Package collector tunes Go's garbage collector when it is imported. It imports so little that it
// is initialized before the large libraries are, whose own start would otherwise cause two collections.
package collector

import (
	"os"
	"runtime"
	"runtime/debug"
)

// Most runs are short and small, and end before their first collection. Near the soft limit the
// collector works harder, so that a large run stays within a small CI runner's memory.
const (
	firstCollection = 192 << 20
	percent         = 400
	softLimit       = 840 << 20
)

func init() {
	if os.Getenv("GOGC")+os.Getenv("GOMEMLIMIT") != "" {
		tune(struct{}{})
		return
	}
	debug.SetGCPercent(-1)
	debug.SetMemoryLimit(firstCollection)
	// The first collection finds this object unreachable.
	runtime.AddCleanup(new(*byte), tune, struct{}{})
}

// tune leaves alone what the user has set through Go's own variables.
func tune(struct{}) {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(percent)
	}
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(softLimit)
	}
}
