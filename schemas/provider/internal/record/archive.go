package record

import (
	"bytes"
	"compress/flate"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
)

// An Archive holds several versions of one provider. Its file has a line of versions, a line
// "KIND NAME OFFSET" for each entry, an empty line, and then the entries, each deflated by itself.
// The index is searched as text, so that opening an archive parses nothing.
type Archive struct {
	Versions []string
	index    string
	entries  string
}

// Open reads an archive that Write wrote.
func Open(file string) *Archive {
	versions, _, _ := strings.Cut(file, "\n")
	index, entries, _ := strings.Cut(file[len(versions):], "\n\n")
	return &Archive{Versions: strings.Fields(versions), index: index, entries: entries}
}

// Keys returns the entries that any version has.
func (a *Archive) Keys() []Key {
	var keys []Key
	for line := range strings.Lines(strings.TrimSpace(a.index)) {
		words := strings.Split(line, " ")
		keys = append(keys, Key{words[0], words[1]})
	}
	return keys
}

// An entry stores each distinct field once, however many versions and blocks have it.
type entry struct {
	// Roots and a node's Children count Nodes from 1. A root is 0 for a version without the entry.
	Roots []int
	Nodes []node
}

type node struct {
	*Field
	Children []int `json:"c,omitempty"`
}

// Read returns an entry in each of the Versions, with nil for those that lack it. It returns nothing if all do.
func (a *Archive) Read(key Key) ([]*Field, error) {
	_, rest, found := strings.Cut(a.index, "\n"+key.String()+" ")
	if !found {
		return nil, nil
	}
	var offset int
	if _, err := fmt.Sscan(rest, &offset); err != nil {
		return nil, fmt.Errorf("finding %s: %w", key, err)
	}
	text, err := io.ReadAll(flate.NewReader(strings.NewReader(a.entries[offset:])))
	if err != nil {
		return nil, fmt.Errorf("inflating %s: %w", key, err)
	}
	var e entry
	if err := json.Unmarshal(text, &e); err != nil {
		return nil, fmt.Errorf("reading %s: %w", key, err)
	}
	fields := []*Field{nil}
	for _, n := range e.Nodes {
		n.Fields = pick(fields, n.Children)
		fields = append(fields, n.Field)
	}
	return pick(fields, e.Roots), nil
}

func pick(fields []*Field, numbers []int) []*Field {
	picked := make([]*Field, len(numbers))
	for i, number := range numbers {
		picked[i] = fields[number]
	}
	return picked
}

// Write returns the file of an archive. Each entry has a field, or nil, for each version.
func Write(versions []string, entries map[Key][]*Field) ([]byte, error) {
	var index, body bytes.Buffer
	index.WriteString(strings.Join(versions, " "))
	deflater, err := flate.NewWriter(&body, flate.BestCompression)
	if err != nil {
		return nil, err
	}
	keys := slices.SortedFunc(maps.Keys(entries), func(a, b Key) int { return strings.Compare(a.String(), b.String()) })
	for _, key := range keys {
		fmt.Fprintf(&index, "\n%s %d", key, body.Len())
		t := table{byText: map[string]int{}, byField: map[*Field]int{nil: 0}}
		for _, root := range entries[key] {
			t.Roots = append(t.Roots, t.add(root))
		}
		deflater.Reset(&body)
		if err := json.NewEncoder(deflater).Encode(t.entry); err != nil {
			return nil, fmt.Errorf("writing %s: %w", key, err)
		}
		if err := deflater.Close(); err != nil {
			return nil, err
		}
	}
	return slices.Concat(index.Bytes(), []byte("\n\n"), body.Bytes()), nil
}

// A table numbers the distinct fields of an entry.
type table struct {
	entry
	byText  map[string]int
	byField map[*Field]int
}

func (t *table) add(f *Field) int {
	if number, seen := t.byField[f]; seen {
		return number
	}
	n := node{Field: f}
	for _, child := range f.Fields {
		n.Children = append(n.Children, t.add(child))
	}
	// Write reports the error, when it encodes the node again.
	text, _ := json.Marshal(n)
	number, seen := t.byText[string(text)]
	if !seen {
		t.Nodes = append(t.Nodes, n)
		number = len(t.Nodes)
		t.byText[string(text)] = number
	}
	t.byField[f] = number
	return number
}
