package source

import (
	"maps"
	"slices"
	"sync"
)

// Reads are the parts of a tree that some work depends on. The zero value is empty, a nil one
// records nothing, and both are safe for concurrent use.
type Reads struct {
	lock sync.Mutex
	// names are files and folders. Each is true if its content was read, and false if it was only
	// looked for or listed.
	names map[string]bool
	// included are the reads of shared work, such as the parsing of a module that several roots call.
	included map[*Reads]bool
}

// A Change is a file that differs between two versions of a tree.
type Change struct {
	Name string
	// AddedOrRemoved says that only one of the versions has the file.
	AddedOrRemoved bool
}

// Recording returns a view of the tree that adds whatever is read through it to reads, and to the tree's own.
func (t *Tree) Recording(reads *Reads) *Tree {
	t.reads.Include(reads)
	view := *t
	view.reads = reads
	return &view
}

// NoteRead records files and folders that another process read from the disk.
func (t *Tree) NoteRead(names ...string) {
	for _, name := range names {
		t.reads.add(name, true)
	}
}

func (r *Reads) add(name string, content bool) {
	if r == nil {
		return
	}
	r.lock.Lock()
	defer r.lock.Unlock()
	if r.names == nil {
		r.names = map[string]bool{}
	}
	r.names[name] = r.names[name] || content
}

// Include makes other reads part of these, now and as they grow.
func (r *Reads) Include(other *Reads) {
	if r == nil {
		return
	}
	r.lock.Lock()
	defer r.lock.Unlock()
	if r.included == nil {
		r.included = map[*Reads]bool{}
	}
	r.included[other] = true
}

// each yields the names of these reads and of those that they include. A name may come more than once.
func (r *Reads) each(yield func(name string, content bool) bool) {
	seen := map[*Reads]bool{nil: true}
	for queue := []*Reads{r}; len(queue) > 0; queue = queue[1:] {
		next := queue[0]
		if seen[next] {
			continue
		}
		seen[next] = true
		next.lock.Lock()
		goesOn := true
		for name, content := range next.names {
			goesOn = goesOn && yield(name, content)
		}
		for included := range next.included {
			queue = append(queue, included)
		}
		next.lock.Unlock()
		if !goesOn {
			return
		}
	}
}

// Names lists, in order, the files and folders that were read, listed or looked for.
func (r *Reads) Names() []string { return slices.Sorted(maps.Keys(maps.Collect(r.each))) }

// AffectedBy reports whether the work might have another result after some changes.
func (r *Reads) AffectedBy(changes ...Change) bool {
	return r.affectedBy(reachOf(changes))
}

// reachOf returns the names that changes lie in. Each is true if it has gained or lost a file.
func reachOf(changes []Change) map[string]bool {
	reach := map[string]bool{}
	for _, change := range changes {
		for name := range Upwards(change.Name) {
			reach[name] = reach[name] || change.AddedOrRemoved
		}
	}
	return reach
}

func (r *Reads) affectedBy(reach map[string]bool) bool {
	for name, content := range r.each {
		if addedOrRemoved, found := reach[name]; addedOrRemoved || found && content {
			return true
		}
	}
	return false
}

// A Cache holds what was made from a tree's files, so that it is made once. Everyone who asks for
// an entry is recorded as having read what it was made from. The zero value is ready, and is safe
// for concurrent use.
type Cache[T any] struct{ entries sync.Map }

type cacheEntry[T any] struct {
	reads Reads
	value func() T
}

// Get returns the entry with a key. If there is none, load makes it from the tree that it is given.
func (c *Cache[T]) Get(tree *Tree, key string, load func(*Tree) T) T {
	cached, found := c.entries.Load(key)
	if !found {
		fresh := &cacheEntry[T]{}
		fresh.value = sync.OnceValue(func() T { return load(tree.Recording(&fresh.reads)) })
		cached, _ = c.entries.LoadOrStore(key, fresh)
	}
	entry := cached.(*cacheEntry[T])
	tree.reads.Include(&entry.reads)
	return entry.value()
}

// Inherit adds those entries of another tree's cache that no change between the two trees affects.
// None of them may still be in the making.
func (c *Cache[T]) Inherit(from *Cache[T], changes []Change) {
	reach := reachOf(changes)
	for key, entry := range from.entries.Range {
		if !entry.(*cacheEntry[T]).reads.affectedBy(reach) {
			c.entries.Store(key, entry)
		}
	}
}
