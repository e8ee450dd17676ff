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

// maxJournal bounds how much of a journal is read.
const maxJournal = 64 << 20

// A journal is a file of JSON lines in which a launcher says what the protocol does not. A line
// about a token is written before the call that needs it.
type journal struct {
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

func (j *journal) lookup(name string) entry {
	j.mu.Lock()
	defer j.mu.Unlock()
	if _, found := j.entries[name]; !found {
		j.catchUp()
	}
	return j.entries[name]
}

// readsIn lists what the program read of a tree's own files.
func (j *journal) readsIn(tree *source.Tree) []string {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.catchUp()
	var names []string
	for _, path := range j.reads {
		if name, inside := tree.Rel(path); inside && (tree.Has(name) || len(tree.Under(name)) > 0) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (j *journal) catchUp() {
	if info, err := os.Lstat(j.path); err != nil || !info.Mode().IsRegular() || info.Size() <= j.offset {
		return
	}
	file, err := os.Open(j.path)
	if err != nil {
		return
	}
	defer func() { _ = file.Close() }()
	added, _ := io.ReadAll(io.NewSectionReader(file, j.offset, maxJournal-j.offset))
	added = added[:bytes.LastIndexByte(added, '\n')+1]
	j.offset += int64(len(added))
	if j.entries == nil {
		j.entries = map[string]entry{}
	}
	for line := range bytes.Lines(added) {
		var e entry
		if json.Unmarshal(line, &e) == nil && e.Read != "" {
			j.reads = append(j.reads, e.Read)
		} else {
			j.entries[e.Name] = e
		}
	}
}
