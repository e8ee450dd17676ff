package main

import (
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/words"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
)

// examples holds the import ids in a package's documentation, under the letters of a token or of an OpenTofu type.
type examples map[string][]string

var importCommand = regexp.MustCompile(`(?m)^ \* \$ (?:pulumi import (\S+:\S+) \S+|terraform import (\w+)\.\S+) (.+)$`)

func readExamples(dir string) (examples, error) {
	found := examples{}
	if dir == "" {
		return found, nil
	}
	files := os.DirFS(dir)
	return found, fs.WalkDir(files, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".d.ts") || strings.HasPrefix(name, "types/") {
			return err
		}
		text, err := fs.ReadFile(files, name)
		for _, match := range importCommand.FindAllStringSubmatch(string(text), -1) {
			key, id := letters(match[1]+match[2]), strings.Trim(match[3], "\"' \r")
			if !slices.Contains(found[key], id) {
				found[key] = append(found[key], id)
			}
		}
		return err
	})
}

// letters is the same for an OpenTofu type and for a token that keeps its words.
func letters(name string) string {
	if parts := strings.Split(name, ":"); len(parts) == 3 {
		module, _, _ := strings.Cut(parts[1], "/")
		name = parts[0] + strings.TrimPrefix(module, "index") + parts[2]
	}
	return words.Fold(name)
}

func (e examples) of(resourceType string) []string {
	keys := slices.Compact([]string{letters(resourceType), letters(catalog.Counterpart(resourceType, model.Pulumi))})
	var ids []string
	for _, key := range keys {
		ids = append(ids, e[key]...)
	}
	return ids
}
