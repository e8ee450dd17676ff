package language

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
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
}

// An entry has Read alone, or else a Name with Module or Members.
type entry struct {
	// Read is a file or folder that the program read.
	Read string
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
		if json.Unmarshal(line, &e) == nil && e.Read != "" {
			l.reads = append(l.reads, e.Read)
		} else {
			l.entries[e.Name] = e
		}
	}
}
