package language

import (
	"bytes"
	"encoding/json"
	"io"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"sync"

	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/shape"
	"github.com/iac-advisor/iac-advisor/internal/model"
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
	fields   []fieldRead
}

// A Place is a position in a file on disk.
type Place struct {
	File         string
	Line, Column int
}

// An IgnoredInput is a key among the arguments of a resource or a function that the SDK does not know, and so does not send.
type IgnoredInput struct {
	Type, Name, Key string
	// Known are the keys that it knows.
	Known []string
	// Option says that the key is among the resource's options.
	Option bool
	// At is the call of a function. It is nil for a resource.
	At *Place
}

// An AbsentOutput is a read, by the repository's own code, of a name that a resource or a function's result lacks.
type AbsentOutput struct {
	// Type is empty unless Class is that of a generated SDK. Class is empty if the read went through an Output.
	Type, Class, Name string
	// Within leads to the object that lacks the name.
	Within model.Path
	// Known are the names that the object has.
	Known []string
	At    Place
}

// A fieldRead is a path that the repository's own code followed through an Output of a resource or a function.
type fieldRead struct {
	Token string
	Path  []string
	At    Place
}

// absentOutputs adds to the reads that the launcher saw fail those that end outside the type that the SDK declares.
func (l *launcherLog) absentOutputs(outputs func(*launcherLog, string) shape.Type) []AbsentOutput {
	absent := l.absent
	for _, read := range l.fields {
		declared, within := outputs(l, read.Token), model.Path{}
		last := len(read.Path) - 1
		for _, step := range read.Path[:last] {
			if index, err := strconv.Atoi(step); err == nil && declared.Kind == shape.List {
				declared, within = *declared.Element, within.Child(index)
			} else {
				declared, within = declared.Fields()[step], within.Child(step)
			}
		}
		known := slices.Sorted(maps.Keys(declared.Fields()))
		if name := read.Path[last]; len(known) > 0 && !slices.Contains(known, name) {
			absent = append(absent, AbsentOutput{Type: read.Token, Name: name, Within: within, Known: known, At: read.At})
		}
	}
	return absent
}

// An entry has Read, Command, Unset, Ignored, Absent or Field alone, or else a Name with Module or Members.
type entry struct {
	// Read is a file or folder that the program read.
	Read string
	// Command is the executable, or the line for a shell, of a process that the program started.
	Command string
	// Unset is an environment variable that the repository's own code looked for in vain.
	Unset   string
	Ignored *IgnoredInput
	Absent  *AbsentOutput
	Field   *fieldRead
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
		case e.Field != nil && len(e.Field.Path) > 0:
			l.fields = append(l.fields, *e.Field)
		default:
			l.entries[e.Name] = e
		}
	}
}
