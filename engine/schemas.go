package engine

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/schemas/provider"
)

// maxSchemasSize is several times the size of the three clouds' schemas together, with their descriptions.
const maxSchemasSize = 512 << 20

// ProviderSchemas returns the embedded schemas, with those of each output of `providers schema -json`
// that is one of the paths, or a .json file under one.
func ProviderSchemas(paths []string) (*provider.Library, error) {
	library := provider.New()
	for _, given := range paths {
		for _, name := range jsonFiles(given) {
			if err := addSchemas(library, name); err != nil {
				return nil, fmt.Errorf("%s: %w", name, err)
			}
		}
	}
	return library, nil
}

func jsonFiles(given string) []string {
	if info, err := os.Stat(given); err != nil || !info.IsDir() {
		return []string{given}
	}
	var names []string
	_ = fs.WalkDir(os.DirFS(given), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && filepath.Ext(name) == ".json" {
			names = append(names, filepath.Join(given, name))
		}
		return nil
	})
	return names
}

// addSchemas does not read through a tree, since such a file is larger than any source file may be.
func addSchemas(library *provider.Library, name string) error {
	if info, err := os.Stat(name); err == nil && info.Size() > maxSchemasSize {
		return fmt.Errorf("it is larger than the limit of %d MiB", maxSchemasSize>>20)
	}
	content, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	if text := source.Decode(content); provider.IsSchemas(text) {
		return library.Add(text)
	}
	return nil
}
