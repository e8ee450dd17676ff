package main

import (
	"os"
	"runtime/debug"
)

// Most runs are short and small, and collecting their garbage early only costs time. Near the soft
// limit the collector works harder, so that a large run stays within a small CI runner's memory.
const (
	collectorPercent = 400
	softMemoryLimit  = 840 << 20
)

// tuneCollector leaves alone what the user has set through Go's own variables.
func tuneCollector() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(collectorPercent)
	}
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(softMemoryLimit)
	}
}
