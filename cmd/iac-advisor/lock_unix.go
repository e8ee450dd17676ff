//go:build unix

package main

import (
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// lockBeside waits until no other run is replacing a file. It locks the folder, which outlasts the
// replacement and leaves nothing in the repository.
func lockBeside(path string) (unlock func(), err error) {
	dir, err := os.Open(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	// Some network file systems lock no folder. The file is still written there.
	_ = unix.Flock(int(dir.Fd()), unix.LOCK_EX)
	return func() { _ = dir.Close() }, nil
}
