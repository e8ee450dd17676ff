package standalone

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/internal/yamldoc"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

// readFile reads pipes too, so that a file can be <(helm template).
func readFile(name string) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, fileError(name, err)
	}
	defer func() { _ = file.Close() }()
	content, err := io.ReadAll(io.LimitReader(file, source.MaxFileSize+1))
	if err == nil && len(content) > source.MaxFileSize {
		err = source.ErrTooLarge
	}
	if err != nil {
		return nil, fileError(name, err)
	}
	return source.Decode(content), nil
}

func fileError(name string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("%s: %w", name, err)
}

func fields(doc *yamldoc.Doc) function.Object {
	object, _ := doc.Value.(function.Object)
	return object
}

func parseObjects(name string, content []byte) ([]*yamldoc.Doc, error) {
	docs, faults := yamldoc.Parse(name, content, yamldoc.Kubernetes)
	if len(faults) > 0 {
		return nil, faults[0]
	}
	for _, doc := range docs {
		if fields(doc) == nil {
			return nil, doc.Errorf(nil, "this is not a Kubernetes object")
		}
	}
	return docs, nil
}

// readStream returns the objects of a file, or of the YAML files directly in a folder.
func readStream(name string) ([]*yamldoc.Doc, error) {
	if name == "" {
		return nil, nil
	}
	files := []string{name}
	if info, err := os.Stat(name); err == nil && info.IsDir() {
		files = filesIn(name, ".yaml", ".yml")
		if len(files) == 0 {
			return nil, fmt.Errorf("%s: the folder holds no .yaml or .yml file", name)
		}
	}
	var all []*yamldoc.Doc
	for _, file := range files {
		content, err := readFile(file)
		if err != nil {
			return nil, err
		}
		docs, err := parseObjects(file, content)
		if err != nil {
			return nil, err
		}
		all = append(all, docs...)
	}
	return all, nil
}

func filesIn(dir string, extensions ...string) []string {
	entries, _ := os.ReadDir(dir)
	var files []string
	for _, entry := range entries {
		if !entry.IsDir() && slices.Contains(extensions, filepath.Ext(entry.Name())) {
			files = append(files, filepath.Join(dir, entry.Name()))
		}
	}
	return files
}

// firstOfKind returns the first object of a kind, or of any for "".
func firstOfKind(file string, docs []*yamldoc.Doc, kind string) (*yamldoc.Doc, error) {
	for _, doc := range docs {
		if found := function.Text(fields(doc), "kind"); found != "" && (kind == "" || found == kind) {
			return doc, nil
		}
	}
	return nil, fmt.Errorf("%s holds no %s", file, cmp.Or(kind, "object with a kind"))
}

func readOne(file, kind string) (*yamldoc.Doc, error) {
	docs, err := readStream(file)
	if err != nil {
		return nil, err
	}
	return firstOfKind(file, docs, kind)
}

func readContext(request Request) (function.Object, error) {
	context := function.Object{}
	set := func(key, name string, content []byte) error {
		doc, fault := yamldoc.ParseOne(name, content, yamldoc.Kubernetes)
		if fault != nil {
			return fault
		}
		context[key] = doc.Value
		return nil
	}
	for _, key := range slices.Sorted(maps.Keys(request.ContextFiles)) {
		content, err := readFile(request.ContextFiles[key])
		if err == nil {
			err = set(key, request.ContextFiles[key], content)
		}
		if err != nil {
			return nil, err
		}
	}
	for _, key := range slices.Sorted(maps.Keys(request.ContextValues)) {
		if err := set(key, "the context value "+key, []byte(request.ContextValues[key])); err != nil {
			return nil, err
		}
	}
	return context, nil
}
