//go:build !linux

package process

import (
	"errors"
	"os/exec"
)

func startIsolated(*Sandbox, func() *exec.Cmd) (*child, error) {
	return nil, errors.New("only Linux has namespaces")
}
