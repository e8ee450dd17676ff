package migration

import (
	"path/filepath"
	"strings"
)

// command returns a line for a POSIX shell in which each argument stays one word of text.
func command(args ...string) string {
	quoted := make([]string, len(args))
	for i, arg := range args {
		quoted[i] = quote(arg)
	}
	return strings.Join(quoted, " ")
}

// fromHere names a path for a command that runs in another folder.
func fromHere(path string) string {
	if filepath.IsAbs(path) {
		return quote(path)
	}
	return `"$PWD"/` + quote(path)
}

func quote(arg string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-=./:,@"
	if arg != "" && strings.Trim(arg, plain) == "" {
		return arg
	}
	return "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
}
