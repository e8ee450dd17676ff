//go:build !linux

package process

import (
	"errors"
	"os/exec"
)

func startIsolated(Command, func() *exec.Cmd) (*child, error) {
	return nil, errors.New("only Linux has namespaces")
}
