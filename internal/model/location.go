package model

import (
	"cmp"
	"fmt"
)

// BaseRevision is the Revision of a place in the base.
const BaseRevision = "base"

// A Location is a place in a file. File is from the repository's root, with forward slashes.
// Lines and columns count from 1, columns in code points. The end is optional and exclusive.
type Location struct {
	File      string `json:"file,omitempty"`
	Line      int    `json:"line,omitempty"`
	Column    int    `json:"column,omitempty"`
	EndLine   int    `json:"end_line,omitempty"`
	EndColumn int    `json:"end_column,omitempty"`
	Revision  string `json:"revision,omitempty"`
}

func (l Location) String() string {
	switch {
	case l.Line == 0:
		return l.File
	case l.Column == 0:
		return fmt.Sprintf("%s:%d", l.File, l.Line)
	}
	return fmt.Sprintf("%s:%d:%d", l.File, l.Line, l.Column)
}

// Compare orders locations by file and then by start.
func (l Location) Compare(other Location) int {
	return cmp.Or(
		cmp.Compare(l.File, other.File),
		cmp.Compare(l.Line, other.Line),
		cmp.Compare(l.Column, other.Column),
		cmp.Compare(l.Revision, other.Revision),
	)
}

// Source says where a subject and each of its fields were written.
type Source struct {
	Location Location
	// Field returns the place that a person would edit to change the value at a path, or the
	// nearest enclosing place. It may be nil, must be safe for concurrent use, and is called only
	// for findings, so it can do its work lazily.
	Field func(Path) Location
}

// Locate returns the best place known for a path.
func (s Source) Locate(path Path) Location {
	if s.Field != nil && len(path) > 0 {
		if at := s.Field(path); at.File != "" {
			return at
		}
	}
	return s.Location
}
