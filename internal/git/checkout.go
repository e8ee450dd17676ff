package git

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// A Checkout tells how the working tree differs from what git stores. It runs no filter, which
// could be a script of the repository's.
type Checkout struct {
	// Files are the tracked files, and the untracked ones that are not ignored. A submodule is one entry.
	Files []string

	repository Repository
	// tags has the tag of each of Files.
	tags []byte
}

const (
	untracked = '?'
	// skipped marks a file that a sparse checkout need not have.
	skipped = 'S'
)

// Checkout lists the working tree.
func (r Repository) Checkout(ctx context.Context) (*Checkout, error) {
	tagged, err := r.list(ctx, "-t", "--others", "--exclude-standard")
	if err != nil {
		return nil, err
	}
	c := &Checkout{repository: r}
	for _, record := range tagged {
		_, name, _ := strings.Cut(record, " ")
		c.Files = append(c.Files, name)
		c.tags = append(c.tags, record[0])
	}
	return c, nil
}

// LeftOut returns a test for the names that a sparse checkout leaves out. It also holds for a file
// that was deleted from a folder which is left out.
func (c *Checkout) LeftOut() func(name string) bool {
	if !c.IsSparse() {
		return func(string) bool { return false }
	}
	absent, onlyAbsent := map[string]bool{}, map[string]bool{}
	for i, name := range c.Files {
		switch c.tags[i] {
		case untracked:
			continue
		case skipped:
			_, err := os.Lstat(filepath.Join(c.repository.Root, name))
			absent[name] = err != nil
		}
		soFar, seen := onlyAbsent[path.Dir(name)]
		onlyAbsent[path.Dir(name)] = absent[name] && (soFar || !seen)
	}
	return func(name string) bool { return absent[name] || onlyAbsent[path.Dir(name)] }
}

// IsSparse reports whether git may leave files out of the working tree.
func (c *Checkout) IsSparse() bool { return slices.Contains(c.tags, skipped) }

type indexEntry struct {
	id string
	// stamp is the time and size that the file had when git last found it to match id.
	stamp string
}

func (r Repository) index(ctx context.Context) (map[string]indexEntry, error) {
	out, err := r.run(ctx, "ls-files", "-z", "--stage", "--debug")
	if err != nil {
		return nil, fmt.Errorf("reading the index: %w", err)
	}
	index := map[string]indexEntry{}
	// An entry is "MODE ID STAGE\tNAME\0", and then five lines, of which the second has the time and the last the size.
	for out != "" {
		record, rest, _ := strings.Cut(out, "\x00")
		header, name, _ := strings.Cut(record, "\t")
		_, rest, _ = strings.Cut(rest, "mtime: ")
		modified, rest, _ := strings.Cut(rest, "\n")
		_, rest, _ = strings.Cut(rest, "size: ")
		size, rest, _ := strings.Cut(rest, "\t")
		_, out, _ = strings.Cut(rest, "\n")
		if fields := strings.Fields(header); len(fields) == 3 {
			index[name] = indexEntry{id: fields[1], stamp: modified + " " + size}
		}
	}
	return index, nil
}

// Stored is what git would store for a file of the working tree.
type Stored struct {
	// ID is empty if only a filter could tell.
	ID string
	// Converted says that git stores other bytes than the file has.
	Converted bool
}

// Stored describes some regular files of the working tree, by name.
func (c *Checkout) Stored(ctx context.Context, names []string) (map[string]Stored, error) {
	filtered, err := c.filtered(ctx, names)
	if err != nil {
		return nil, err
	}
	var index map[string]indexEntry
	if len(filtered) > 0 {
		index, err = c.repository.index(ctx)
		if err != nil {
			return nil, err
		}
	}
	stored := map[string]Stored{}
	var plain []string
	for _, name := range names {
		if !filtered[name] {
			plain = append(plain, name)
		} else if entry := index[name]; entry.stamp == c.stamp(name) {
			stored[name] = Stored{ID: entry.id}
		}
	}
	ids, err := c.repository.hash(ctx, plain)
	if err != nil {
		return nil, err
	}
	for i, name := range plain {
		raw, err := IDOf(filepath.Join(c.repository.Root, name), ids[i])
		if err != nil {
			return nil, err
		}
		stored[name] = Stored{ID: ids[i], Converted: ids[i] != raw}
	}
	return stored, nil
}

// stamp is in the index's form, whose numbers have 32 bits.
func (c *Checkout) stamp(name string) string {
	info, err := os.Lstat(filepath.Join(c.repository.Root, name))
	if err != nil {
		return "absent"
	}
	return fmt.Sprintf("%d:%d %d", info.ModTime().Unix()%(1<<32), info.ModTime().Nanosecond(), info.Size()%(1<<32))
}

// filtered asks for all attributes, since the answer "unspecified" could also be a filter's name.
func (c *Checkout) filtered(ctx context.Context, names []string) (map[string]bool, error) {
	out, err := c.repository.feed(ctx, strings.Join(names, "\x00"), "check-attr", "-z", "--stdin", "--all")
	if err != nil {
		return nil, fmt.Errorf("reading attributes: %w", err)
	}
	filtered := map[string]bool{}
	for record := range slices.Chunk(strings.Split(out, "\x00"), 3) {
		if len(record) == 3 && record[1] == "filter" {
			filtered[record[0]] = true
		}
	}
	return filtered, nil
}

// hash returns the ids that git would give some files.
func (r Repository) hash(ctx context.Context, files []string) ([]string, error) {
	if len(files) == 0 {
		return nil, nil
	}
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`)
	var lines strings.Builder
	for _, file := range files {
		lines.WriteString(`"` + escape.Replace(file) + "\"\n")
	}
	out, err := r.feed(ctx, lines.String(), "hash-object", "--stdin-paths")
	if err != nil {
		return nil, fmt.Errorf("hashing the changed files: %w", err)
	}
	return strings.Fields(out), nil
}
