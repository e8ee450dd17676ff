package source_test

import (
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/internal/source/sourcetest"
)

const files = "-- read --\n-- other --\n-- listed/a --\n-- target --\n-- program/a --\n"

func TestReadsKnowWhichChangesMatter(t *testing.T) {
	reads := &source.Reads{}
	tree := sourcetest.Tree(t, files).Recording(reads)
	if err := os.Symlink("target", tree.Abs("link")); err != nil {
		t.Skip("this system does not allow links:", err)
	}
	for _, name := range []string{"read", "link", "missing"} {
		_, _ = tree.Read(name)
	}
	_, _ = tree.ReadDir("listed")
	tree.NoteRead("program")
	for change, want := range map[source.Change]bool{
		{Name: "read"}:                           true,
		{Name: "target"}:                         true,
		{Name: "program/a"}:                      true,
		{Name: "missing", AddedOrRemoved: true}:  true,
		{Name: "listed/b", AddedOrRemoved: true}: true,
		{Name: "listed/a"}:                       false,
		{Name: "other"}:                          false,
		{Name: "new", AddedOrRemoved: true}:      false,
	} {
		if reads.AffectedBy(change) != want {
			t.Errorf("%+v: want %t", change, want)
		}
	}
}

func TestEveryUserOfACacheReadsWhatItWasMadeFrom(t *testing.T) {
	tree := sourcetest.Tree(t, files)
	var cache source.Cache[error]
	loads := 0
	for range 2 {
		reads := &source.Reads{}
		err := cache.Get(tree.Recording(reads), "key", func(tree *source.Tree) error {
			loads++
			_, err := tree.Read("read")
			return err
		})
		if err != nil || loads != 1 || !reads.AffectedBy(source.Change{Name: "read"}) {
			t.Errorf("after %d loads the reads are %v, with the error %v", loads, reads.Names(), err)
		}
	}
}

func TestACacheInheritsWhatNoChangeAffects(t *testing.T) {
	tree := sourcetest.Tree(t, files)
	get := func(cache *source.Cache[string], name, maker string) string {
		return cache.Get(tree, name, func(tree *source.Tree) string {
			_, _ = tree.Read(name)
			return maker
		})
	}
	var first, heir source.Cache[string]
	get(&first, "read", "first")
	get(&first, "other", "first")
	heir.Inherit(&first, []source.Change{{Name: "other"}})
	if kept, changed := get(&heir, "read", "heir"), get(&heir, "other", "heir"); kept != "first" || changed != "heir" {
		t.Errorf("the unchanged entry is the %s's, and the changed one the %s's", kept, changed)
	}
}

func TestOverlay(t *testing.T) {
	disk := sourcetest.Tree(t, "-- a/saved --\nold\n")
	tree := disk.With(map[string][]byte{"a/saved": []byte("edited"), "a/new/file": []byte("new")})
	if diff := cmp.Diff([]string{"a/new/file", "a/saved"}, tree.Files()); diff != "" {
		t.Error(diff)
	}
	if entries, err := tree.ReadDir("a"); err != nil || len(entries) != 2 || !entries[0].IsDir() {
		t.Errorf("the folder holds %v, %v", entries, err)
	}
	closed := tree.With(map[string][]byte{"a/saved": nil, "a/new/file": nil})
	for _, test := range []struct {
		tree       *source.Tree
		name, want string
	}{{tree, "a/saved", "edited"}, {tree, "a/new/file", "new"}, {disk, "a/saved", "old\n"}, {closed, "a/saved", "old\n"}} {
		if got, err := test.tree.Read(test.name); err != nil || string(got) != test.want {
			t.Errorf("%s holds %q, %v; want %q", test.name, got, err, test.want)
		}
	}
	if diff := cmp.Diff(disk.Files(), closed.Files()); diff != "" {
		t.Error(diff)
	}
}
