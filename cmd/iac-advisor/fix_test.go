package main

import (
	"os"
	"strings"
	"testing"

	"github.com/iac-advisor/iac-advisor/analyze"
	"github.com/iac-advisor/iac-advisor/internal/source/sourcetest"
)

func TestNothingIsFixedIfAFileChanged(t *testing.T) {
	tree := sourcetest.Tree(t, "-- a.tf --\nread\n-- b.tf --\nsaved since\n")
	err := writeFixes(tree.Root, []analyze.FixedFile{
		{Name: "a.tf", Before: []byte("read\n"), After: []byte("fixed\n")},
		{Name: "b.tf", Before: []byte("read\n"), After: []byte("fixed\n")},
	})
	if err == nil || !strings.Contains(err.Error(), "b.tf changed") {
		t.Errorf("got the error %v", err)
	}
	for _, name := range tree.Files() {
		if content, _ := os.ReadFile(tree.Abs(name)); string(content) == "fixed\n" {
			t.Errorf("%s was written", name)
		}
	}
}
