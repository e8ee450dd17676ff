package migration

import (
	"path/filepath"

	"github.com/iac-advisor/iac-advisor/internal/shell"
)

// fromHere names a path for a command that runs in another folder.
func fromHere(path string) string {
	if filepath.IsAbs(path) {
		return shell.Quote(path)
	}
	return `"$PWD"/` + shell.Quote(path)
}
