package source

import (
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing/fstest"
)

// With returns the tree with other content for some files, such as an editor's unsaved buffers or
// generated files. A file whose content is nil is as the disk now has it. Nothing is written.
func (t *Tree) With(contents map[string][]byte) *Tree {
	view := *t
	view.overlay = fstest.MapFS{}
	maps.Copy(view.overlay, t.overlay)
	listed := slices.Concat(t.files, t.templates)
	listed = slices.DeleteFunc(listed, func(name string) bool {
		_, changed := contents[name]
		return changed
	})
	for name, content := range contents {
		if content == nil {
			delete(view.overlay, name)
			view.ForgetDisk()
			listed = view.walk(name, listed)
			continue
		}
		view.overlay[name] = &fstest.MapFile{Data: content, Mode: 0o644}
		listed = append(listed, name)
	}
	view.classify(listed)
	return &view
}

// overlaid describes a file of the overlay, or a folder that holds one.
func (t *Tree) overlaid(name string) (fs.FileInfo, bool) {
	if len(t.overlay) == 0 {
		return nil, false
	}
	info, err := t.overlay.Stat(name)
	return info, err == nil
}

// withOverlay adds what the overlay has in a folder to what the disk has there.
func (t *Tree) withOverlay(dir string, onDisk []fs.DirEntry) []fs.DirEntry {
	entries, _ := t.overlay.ReadDir(dir)
	entries = append(entries, onDisk...)
	slices.SortStableFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return slices.CompactFunc(entries, func(a, b fs.DirEntry) bool { return a.Name() == b.Name() })
}
