package process

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// initName is the name under which this program runs itself as the first process of a sandbox.
const initName = "iac-advisor-init"

// maxMessage bounds the init process's report.
const maxMessage = 4096

// initOptions are what the init process is told, as its first argument.
type initOptions struct {
	AllowNetwork, Require bool
	Mounts                []mount
}

// report is the init process's answer, once it has started the command or failed to.
type report struct {
	Isolation Isolation
	Error     string
}

// startIsolated starts the init process in new namespaces, and it starts the command. Only a process
// inside them can set up their mounts and loopback interface without being root outside.
func startIsolated(command Command, prepare func() *exec.Cmd) (*child, error) {
	ours, theirs, err := socketPair()
	if err != nil {
		return nil, err
	}
	cmd := underInit(prepare(), command)
	cmd.ExtraFiles = []*os.File{theirs}
	killGroup, err := startGroup(cmd)
	_ = theirs.Close()
	if err != nil {
		_ = ours.Close()
		return nil, fmt.Errorf("creating namespaces: %w", err)
	}
	kill := func() {
		killGroup()
		_ = ours.Close()
	}
	isolation, err := readReport(ours)
	if err != nil {
		kill()
		_ = cmd.Wait()
		return nil, err
	}
	init := &initClient{socket: ours}
	started := &child{cmd: cmd, isolation: isolation, dial: init.dial, kill: kill}
	if isolation.Network {
		started.listen = init.listen
	}
	return started, nil
}

func underInit(cmd *exec.Cmd, command Command) *exec.Cmd {
	sandbox := command.Sandbox
	command.Path = cmd.Path
	encoded, _ := json.Marshal(initOptions{sandbox.AllowNetwork, sandbox.Require, planMounts(command)})
	cmd.Args = append([]string{initName, string(encoded)}, cmd.Args...)
	cmd.Path = "/proc/self/exe"
	cmd.SysProcAttr = newUserNamespace()
	cmd.SysProcAttr.AmbientCaps = []uintptr{unix.CAP_SYS_ADMIN, unix.CAP_NET_ADMIN, unix.CAP_DAC_OVERRIDE}
	cmd.SysProcAttr.Cloneflags |= syscall.CLONE_NEWPID | syscall.CLONE_NEWNS | syscall.CLONE_NEWIPC
	if !sandbox.AllowNetwork {
		cmd.SysProcAttr.Cloneflags |= syscall.CLONE_NEWNET
	}
	return cmd
}

// newUserNamespace keeps every id as it is, so that files have the owners that they have outside.
func newUserNamespace() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER,
		UidMappings: sameIDs(os.Geteuid(), "/proc/self/uid_map"),
		GidMappings: sameIDs(os.Getegid(), "/proc/self/gid_map"),
	}
}

// sameIDs maps a user's own id, or all ids for root, which often reads a checkout that it does not own.
func sameIDs(own int, table string) []syscall.SysProcIDMap {
	content, err := os.ReadFile(table)
	if err != nil || os.Geteuid() != 0 {
		return []syscall.SysProcIDMap{{ContainerID: own, HostID: own, Size: 1}}
	}
	var mappings []syscall.SysProcIDMap
	for line := range strings.Lines(string(content)) {
		var first, outside, size int
		if _, err := fmt.Sscan(line, &first, &outside, &size); err == nil {
			mappings = append(mappings, syscall.SysProcIDMap{ContainerID: first, HostID: first, Size: size})
		}
	}
	return mappings
}

func socketPair() (*net.UnixConn, *os.File, error) {
	fds, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_SEQPACKET|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, nil, err
	}
	theirs := os.NewFile(uintptr(fds[1]), "init")
	ours, err := connection(fds[0])
	if err != nil {
		_ = theirs.Close()
		return nil, nil, err
	}
	return ours.(*net.UnixConn), theirs, nil
}

// connection takes over a socket's descriptor.
func connection(fd int) (net.Conn, error) {
	file := os.NewFile(uintptr(fd), "socket")
	defer func() { _ = file.Close() }()
	return net.FileConn(file)
}

func readReport(socket *net.UnixConn) (Isolation, error) {
	message := make([]byte, maxMessage)
	size, err := socket.Read(message)
	var answer report
	if err == nil {
		err = json.Unmarshal(message[:size], &answer)
	}
	if err == nil && answer.Error != "" {
		err = errors.New(answer.Error)
	}
	return answer.Isolation, err
}

// listenRequest precedes an address that the init process is to listen at, and not to connect to.
const listenRequest = "listen "

// An initClient has the init process open sockets in the sandbox's network, and takes them from it.
type initClient struct {
	socket *net.UnixConn
	turn   sync.Mutex
}

func (c *initClient) dial(_ context.Context, address string) (net.Conn, error) {
	fd, err := c.ask(address)
	if err != nil {
		return nil, err
	}
	return connection(fd)
}

func (c *initClient) listen(address string) (net.Listener, error) {
	fd, err := c.ask(listenRequest + address)
	if err != nil {
		return nil, err
	}
	file := os.NewFile(uintptr(fd), "socket")
	defer func() { _ = file.Close() }()
	return net.FileListener(file)
}

func (c *initClient) ask(request string) (fd int, err error) {
	c.turn.Lock()
	defer c.turn.Unlock()
	if _, err := c.socket.Write([]byte(request)); err != nil {
		return 0, err
	}
	message, control := make([]byte, maxMessage), make([]byte, unix.CmsgSpace(4))
	size, controlSize, _, _, err := c.socket.ReadMsgUnix(message, control)
	if err != nil {
		return 0, err
	}
	headers, err := unix.ParseSocketControlMessage(control[:controlSize])
	if err != nil || len(headers) == 0 {
		return 0, errors.New(string(message[:size]))
	}
	fds, err := unix.ParseUnixRights(&headers[0])
	if err != nil {
		return 0, err
	}
	return fds[0], nil
}
