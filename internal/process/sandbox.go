package process

import (
	"fmt"
	"os/exec"
)

// A Sandbox asks for a child to be run in Linux namespaces: it has a loopback interface and Unix
// sockets but no network, and sees no other process. Of the home folder it sees only its executable's
// installation, the folders on PATH and the paths below. Credential files elsewhere are empty.
type Sandbox struct {
	// AllowNetwork leaves the child on this machine's network.
	AllowNetwork bool
	// Require refuses to run the child where namespaces cannot be had.
	Require bool
	// Shield are folders that the child cannot change: its writes are discarded, or else refused.
	Shield []string
	// Read are further files and folders that the child needs, such as its packages, and Write those
	// that it may change too. Links in them are followed, so the repository must not choose them.
	Read, Write []string
	// Extra holds the content of files, by absolute path, that only the child sees. They appear only in a
	// shielded folder whose writes are discarded.
	Extra map[string]string
}

// Isolation says what a child was kept from.
type Isolation struct {
	// Network says that it had no network.
	Network bool
	// Files says that the shielded folders, the home folder and the credential files were out of its reach.
	Files bool
}

// String completes the sentence "programs ran ...".
func (i Isolation) String() string {
	switch {
	case i.Network && i.Files:
		return "with no network, no credentials and no write access to the repository"
	case i.Network:
		return "with no network and no credentials in their environment, but with access to files"
	case i.Files:
		return "with no credentials and no write access to the repository, but with the network"
	}
	return "with no credentials in their environment, but with the network and with access to files"
}

// launch starts the command that prepare returns, with as much of the sandbox as can be had.
func launch(command Command, prepare func() *exec.Cmd) (*child, error) {
	if sandbox := command.Sandbox; sandbox != nil {
		started, err := startIsolated(command, prepare)
		if err == nil {
			return started, nil
		}
		if sandbox.Require {
			return nil, fmt.Errorf("%w: %w", ErrNoIsolation, err)
		}
	}
	cmd := prepare()
	kill, err := startGroup(cmd)
	return &child{cmd: cmd, dial: dialDirectly, kill: kill}, err
}
