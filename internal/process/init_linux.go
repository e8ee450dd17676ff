package process

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// parentSocket is the descriptor of the first of exec.Cmd's ExtraFiles.
const parentSocket = 3

// The init process takes over here, so that every program that links this package can be its own
// init process, test binaries included, before the heavier packages initialize.
func init() {
	if len(os.Args) > 2 && os.Args[0] == initName {
		syscall.Exit(runInit(os.Args[1], os.Args[2:]))
	}
}

// runInit is process 1 of the sandbox. When it exits, the kernel ends all the others.
func runInit(encodedOptions string, argv []string) (exitCode int) {
	conn, err := connection(parentSocket)
	if err != nil {
		return 1
	}
	parent := conn.(*net.UnixConn)
	var answer report
	pid, err := startCommand(encodedOptions, argv, &answer.Isolation)
	if err != nil {
		answer.Error = err.Error()
	}
	encoded, _ := json.Marshal(answer)
	if _, writeErr := parent.Write(encoded); err != nil || writeErr != nil {
		return 1
	}
	go serveDials(parent)
	return reapUntil(pid)
}

func startCommand(encodedOptions string, argv []string, had *Isolation) (pid int, err error) {
	var given initOptions
	if err := json.Unmarshal([]byte(encodedOptions), &given); err != nil {
		return 0, err
	}
	dir, err := os.Getwd()
	if err != nil {
		return 0, err
	}
	if !given.AllowNetwork {
		if err := raiseLoopback(); err != nil {
			return 0, fmt.Errorf("setting up the loopback interface: %w", err)
		}
	}
	ownProc, filesErr := mountAll(given.Mounts)
	if filesErr != nil && given.Require {
		return 0, fmt.Errorf("mounting: %w", filesErr)
	}
	// A further user namespace has no power over the mounts. Its ids can be set only through a
	// /proc that shows the sandbox's own processes.
	var attributes *syscall.SysProcAttr
	if ownProc {
		attributes = newUserNamespace()
	}
	*had = Isolation{Network: !given.AllowNetwork, Files: filesErr == nil}
	// The folder is entered anew, since a mount may now cover it.
	return syscall.ForkExec(argv[0], argv, &syscall.ProcAttr{Dir: dir, Env: os.Environ(), Files: []uintptr{0, 1, 2}, Sys: attributes})
}

func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer func() { _ = unix.Close(socket) }()
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
}

// serveDials answers each request with a socket or an error's text. The parent's end
// closes when it dies, however it dies, and the sandbox goes with it.
func serveDials(parent *net.UnixConn) {
	message := make([]byte, maxMessage)
	for {
		size, err := parent.Read(message)
		if err != nil {
			syscall.Exit(1)
		}
		if err := sendSocket(parent, string(message[:size])); err != nil {
			_, _ = parent.Write([]byte(err.Error()))
		}
	}
}

func openSocket(request string) (io.Closer, error) {
	if address, listens := strings.CutPrefix(request, listenRequest); listens {
		return new(net.ListenConfig).Listen(context.Background(), "tcp", address)
	}
	return dialDirectly(context.Background(), request)
}

func sendSocket(parent *net.UnixConn, request string) error {
	conn, err := openSocket(request)
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close() }()
	raw, err := conn.(syscall.Conn).SyscallConn()
	if err != nil {
		return err
	}
	var sendErr error
	err = raw.Control(func(fd uintptr) {
		_, _, sendErr = parent.WriteMsgUnix([]byte("connected"), unix.UnixRights(int(fd)), nil)
	})
	return errors.Join(err, sendErr)
}

// reapUntil collects orphans until the command ends, and gives its status as a shell would.
func reapUntil(pid int) int {
	for {
		var status syscall.WaitStatus
		switch ended, err := syscall.Wait4(-1, &status, 0, nil); {
		case errors.Is(err, syscall.EINTR):
		case err != nil:
			return 1
		case ended == pid && status.Signaled():
			return 128 + int(status.Signal())
		case ended == pid:
			return status.ExitStatus()
		}
	}
}
