package main

import (
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/lockedfile"
)

// lockBeside waits until no other run is replacing a file. Windows locks no folder, so all of a
// user's runs share one lock.
func lockBeside(string) (unlock func(), err error) {
	return lockedfile.MutexAt(filepath.Join(os.TempDir(), "iac-advisor.lock")).Lock()
}
