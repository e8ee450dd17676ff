package edit

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// The reasons why a change cannot be printed.
var (
	errSecret = errors.New("its patch would show a secret")
	errBinary = errors.New("a patch cannot hold UTF-16")
)

// Diff returns a change to a file as `git apply` takes it. It has as much context as leaves out the
// old lines that hold a secret, but git needs one line of it after a change.
func Diff(name string, before, after []byte, isSecret func(line int) bool) (string, error) {
	if bytes.IndexByte(before, 0) >= 0 {
		return "", errBinary
	}
	from, to := quotedPath("a/"+name), quotedPath("b/"+name)
	edits := udiff.Lines(string(before), string(after))
	for context := 3; context > 0; context-- {
		diff, err := udiff.ToUnifiedDiff(from, to, string(before), edits, context)
		if err != nil {
			return "", err
		}
		for _, hunk := range diff.Hunks {
			startBelowSecrets(hunk, isSecret)
		}
		if !slices.ContainsFunc(diff.Hunks, func(hunk *udiff.Hunk) bool { return shows(hunk, isSecret) }) {
			return fmt.Sprintf("diff --git %s %s\n%s", from, to, diff), nil
		}
	}
	return "", errSecret
}

// startBelowSecrets drops the context before a change, down to the last secret in it.
func startBelowSecrets(hunk *udiff.Hunk, isSecret func(line int) bool) {
	dropped := 0
	for i := 0; hunk.Lines[i].Kind == udiff.Equal; i++ {
		if isSecret(hunk.FromLine + i) {
			dropped = i + 1
		}
	}
	// With no context at all, a hunk's header would mean another line.
	if slices.ContainsFunc(hunk.Lines[dropped:], func(line udiff.Line) bool { return line.Kind != udiff.Insert }) {
		hunk.Lines = hunk.Lines[dropped:]
		hunk.FromLine += dropped
		hunk.ToLine += dropped
	}
}

func shows(hunk *udiff.Hunk, isSecret func(line int) bool) bool {
	number := hunk.FromLine
	for _, line := range hunk.Lines {
		if line.Kind == udiff.Insert {
			continue
		}
		if isSecret(number) {
			return true
		}
		number++
	}
	return false
}

// quotedPath writes a path as git does one with unusual characters.
func quotedPath(name string) string {
	var escaped strings.Builder
	for _, c := range []byte(name) {
		if c < ' ' || c > '~' || c == '"' || c == '\\' {
			fmt.Fprintf(&escaped, `\%03o`, c)
		} else {
			escaped.WriteByte(c)
		}
	}
	if !strings.ContainsAny(escaped.String(), `\ `) {
		return name
	}
	return `"` + escaped.String() + `"`
}
