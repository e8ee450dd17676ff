package language

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"regexp"
	"slices"
	"sync"

	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/shape"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

// maxLog bounds how much of a log is read.
const maxLog = 64 << 20

// A launcherLog is a file of JSON lines in which a launcher says what the protocol does not. A line
// about a token is written before the call that needs it.
type launcherLog struct {
	path string

	mu      sync.Mutex
	offset  int64
	entries map[string]entry
	reads   []string
	// commands are those that the program started.
	commands []string
	unset    []string
	ignored  []IgnoredInput
	absent   []AbsentOutput
}

// An IgnoredInput is a key among a resource's arguments that the SDK does not know, and so does not send.
type IgnoredInput struct {
	Type, Name, Key string
	// Known are the keys that the SDK knows.
	Known []string
}

// An AbsentOutput is a read, by the repository's own code, of a name that a resource lacks.
type AbsentOutput struct {
	// Type is empty unless Class is that of a generated SDK.
	Type, Class, Name string
	// Known are the names that the resource has.
	Known []string
	// File is a path on disk.
	File         string
	Line, Column int
}

// An entry has Read, Command, Unset, Ignored or Absent alone, or else a Name with Module or Members.
type entry struct {
	// Read is a file or folder that the program read.
	Read string
	// Command is the executable, or the line for a shell, of a process that the program started.
	Command string
	// Unset is an environment variable that the repository's own code looked for in vain.
	Unset   string
	Ignored *IgnoredInput
	Absent  *AbsentOutput
	// Name is a token, or a type that Members refer to.
	Name string
	// Module is the compiled file that defines the token.
	Module  string
	Members shape.Members
}

func (l *launcherLog) lookup(name string) entry {
	l.mu.Lock()
	defer l.mu.Unlock()
	if _, found := l.entries[name]; !found {
		l.catchUp()
	}
	return l.entries[name]
}

// readsIn lists what the program read of a tree's own files.
func (l *launcherLog) readsIn(tree *source.Tree) []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.catchUp()
	var names []string
	for _, path := range l.reads {
		if name, inside := tree.Rel(path); inside && (tree.Has(name) || len(tree.Under(name)) > 0) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

var loginTool = regexp.MustCompile(`^(?:\S*/)?(aws|az|doppler|gcloud|op|sops|vault)(?:\s|$)`)

// loginTool returns the first command that the program started and that needs a login, or "".
func (l *launcherLog) loginTool() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.catchUp()
	for _, command := range l.commands {
		if match := loginTool.FindStringSubmatch(command); match != nil {
			return match[1]
		}
	}
	return ""
}

func (l *launcherLog) catchUp() {
	if info, err := os.Lstat(l.path); err != nil || !info.Mode().IsRegular() || info.Size() <= l.offset {
		return
	}
	file, err := os.Open(l.path)
	if err != nil {
		return
	}
	defer func() { _ = file.Close() }()
	added, _ := io.ReadAll(io.NewSectionReader(file, l.offset, maxLog-l.offset))
	added = added[:bytes.LastIndexByte(added, '\n')+1]
	l.offset += int64(len(added))
	for line := range bytes.Lines(added) {
		var e entry
		switch err := json.Unmarshal(line, &e); {
		case err != nil:
		case e.Read != "":
			l.reads = append(l.reads, e.Read)
		case e.Command != "":
			l.commands = append(l.commands, e.Command)
		case e.Unset != "":
			l.unset = append(l.unset, e.Unset)
		case e.Ignored != nil:
			l.ignored = append(l.ignored, *e.Ignored)
		case e.Absent != nil:
			l.absent = append(l.absent, *e.Absent)
		default:
			l.entries[e.Name] = e
		}
	}
}
