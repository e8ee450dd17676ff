// Package edit turns the edits that rules propose into changes of text. It touches only the
// characters that must change, so a file keeps its comments, layout, encoding and line endings.
package edit

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

// An Editor makes patches for one tree, of which it reads each file once. It writes nothing.
type Editor struct {
	tree *source.Tree
	// files holds nil for one that is not to be edited.
	files map[string]*file
	// movable says of each module's folder whether it may have moved blocks.
	movable map[string]bool
}

// New returns an editor for the files that a tree lists.
func New(tree *source.Tree) *Editor {
	return &Editor{tree: tree, files: map[string]*file{}, movable: map[string]bool{}}
}

// Patch returns the text for one finding's edits. It leaves out an edit that does not fit what is
// written at its place, or whose file is not the user's to edit.
func (e *Editor) Patch(edits []model.Edit) Patch {
	patch := Patch{}
	for _, edit := range joinAppends(distinct(edits)) {
		f := e.open(edit.At.File)
		if f == nil || edit.At.Revision != "" || edit.At.Line < 1 {
			continue
		}
		if splices := e.splices(f, edit); len(splices) > 0 {
			patch[f.name] = append(patch[f.name], splices...)
		}
	}
	for name, splices := range patch {
		joined, fits := inOrder(splices)
		if !fits {
			return nil
		}
		patch[name] = e.files[name].realigned(joined)
	}
	return patch
}

func (e *Editor) splices(f *file, edit model.Edit) []splice {
	switch {
	case edit.Operation == model.Respell:
		return f.respell(edit)
	case edit.Operation == model.Annotate && !f.isHCL():
		return f.annotate(edit)
	case f.isModule():
		return e.inModule(f, edit)
	case f.isYAML():
		return f.inYAML(edit)
	}
	return nil
}

// distinct drops the repeats that a finding gets from its instances and environments. It puts moves
// in the order of their indexes.
func distinct(edits []model.Edit) []model.Edit {
	sorted := slices.SortedStableFunc(slices.Values(edits), func(a, b model.Edit) int {
		return cmp.Or(cmp.Compare(len(a.From), len(b.From)), cmp.Compare(a.From, b.From))
	})
	seen := map[string]bool{}
	return slices.DeleteFunc(sorted, func(edit model.Edit) bool {
		key := fmt.Sprintf("%#v", edit)
		repeats := seen[key]
		seen[key] = true
		return repeats
	})
}

// joinAppends makes one edit of those that add to one list, which may not exist yet. Its Value lists theirs.
func joinAppends(edits []model.Edit) []model.Edit {
	var joined []model.Edit
	for _, edit := range edits {
		if edit.Operation != model.Append {
			joined = append(joined, edit)
			continue
		}
		index := slices.IndexFunc(joined, func(other model.Edit) bool {
			return other.Operation == model.Append && other.At == edit.At && slices.Equal(other.Path, edit.Path)
		})
		if index >= 0 {
			joined[index].Value = append(joined[index].Value.([]any), edit.Value)
			continue
		}
		edit.Value = []any{edit.Value}
		joined = append(joined, edit)
	}
	return joined
}

// Original returns a file of a patch as it was read.
func (e *Editor) Original(name string) []byte { return e.files[name].content }

// Apply returns the new content of each file of a patch.
func (e *Editor) Apply(patch Patch) map[string][]byte {
	contents := map[string][]byte{}
	for name, splices := range patch {
		f := e.files[name]
		contents[name] = source.EncodeLike(f.content, []byte(apply(f.text, splices)))
	}
	return contents
}

// Then returns one patch for two, of which the second was made for the files as the first leaves them.
func (e *Editor) Then(first, second Patch) Patch {
	both := maps.Clone(first)
	for name, splices := range second {
		if f := e.open(name); f != nil {
			both[name] = compose(f.text, first[name], splices)
		}
	}
	return both
}

// TextEdits returns a patch in lines and columns.
func (e *Editor) TextEdits(patch Patch) []model.TextEdit {
	var edits []model.TextEdit
	for _, name := range slices.Sorted(maps.Keys(patch)) {
		for _, s := range patch[name] {
			at := model.Location{File: name}
			at.Line, at.Column = e.files[name].position(s.start)
			at.EndLine, at.EndColumn = e.files[name].position(s.end)
			edits = append(edits, model.TextEdit{Location: at, Text: s.text})
		}
	}
	return edits
}
