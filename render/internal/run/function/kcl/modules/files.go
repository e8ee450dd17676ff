package modules

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/yamldoc"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function/code"
)

var importLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^import +(\.*)([\w.]+)`) })

// readModule gives a program the files of an entry, and returns what its module depends on.
func (r *Resolver) readModule(program *Program, entry place) ([]wanted, error) {
	folder := entry
	if !entry.isFolder() {
		folder = entry.join("..")
	}
	root := folder
	if file, found := folder.above("kcl.mod"); found {
		root = file.join("..")
	}
	m, err := readManifest(root)
	if err != nil {
		return nil, err
	}
	program.Folder = root.onDisk()
	program.root = root
	program.DisableNone = m.Profile.DisableNone
	for _, option := range m.Profile.Options {
		name, value, _ := strings.Cut(option, "=")
		program.Options[name] = value
	}
	entries := []place{entry}
	if entry == root {
		entries, err = entriesOf(program, root, m)
	}
	if err == nil {
		reader := &fileReader{program: program, root: root, inRepository: root.tree == r.repository, seen: map[string]bool{}}
		err = reader.addEntries(entries)
	}
	return dependenciesOf(m, root), err
}

// entriesOf returns what kcl.yaml names, or else what kcl.mod does, or else the module's folder.
func entriesOf(program *Program, root place, m manifest) ([]place, error) {
	names := m.Profile.Entries
	if settings := root.join("kcl.yaml"); settings.exists() {
		listed, err := readSettings(program, settings)
		if err != nil {
			return nil, err
		}
		if len(listed) > 0 {
			names = listed
		}
	}
	if len(names) == 0 {
		return []place{root}, nil
	}
	entries := make([]place, len(names))
	for i, name := range names {
		entries[i] = root.join(strings.TrimPrefix(name, "${KCL_MOD}"))
	}
	return entries, nil
}

// readSettings gives a program the options of a file like kcl.yaml, and returns the files that it names.
func readSettings(program *Program, file place) ([]string, error) {
	text, err := file.tree.Text(file.name)
	if err != nil {
		return nil, fmt.Errorf("%s cannot be read: %w", file.name, err)
	}
	doc, fault := yamldoc.ParseOne(file.name, text, yamldoc.Core)
	if fault != nil {
		return nil, fault
	}
	settings, _ := doc.Value.(function.Object)
	for _, option := range function.Objects(settings, "kcl_options") {
		// What YAML holds, JSON can too.
		value, _ := json.Marshal(option["value"], json.Deterministic(true))
		program.Options[function.Text(option, "key")] = string(value)
	}
	configs := function.Get[function.Object](settings, "kcl_cli_configs")
	program.DisableNone = program.DisableNone || configs["disable_none"] == true
	var names []string
	for _, name := range slices.Concat(function.Get[[]any](configs, "files"), function.Get[[]any](configs, "file")) {
		names = append(names, fmt.Sprint(name))
	}
	return names, nil
}

// A fileReader follows the imports within one module.
type fileReader struct {
	program      *Program
	root         place
	inRepository bool
	seen         map[string]bool
}

func (r *fileReader) addEntries(entries []place) error {
	var files []place
	for _, entry := range entries {
		files = append(files, filesOf(entry)...)
	}
	if len(files) == 0 {
		return fmt.Errorf("the KCL module in %s has no .k file to run", path.Base(r.root.name))
	}
	for _, file := range files {
		r.seen[file.name] = true
	}
	for _, file := range files {
		if err := r.add(file, true); err != nil {
			return err
		}
	}
	return nil
}

// filesOf returns a file, or those of a package.
func filesOf(p place) []place {
	if !p.isFolder() {
		return []place{p}
	}
	listing, _ := p.tree.ReadDir(p.name)
	var files []place
	for _, entry := range listing {
		if name := entry.Name(); path.Ext(name) == ".k" && !strings.HasPrefix(name, "_") && !strings.HasSuffix(name, "_test.k") {
			files = append(files, p.join(name))
		}
	}
	return files
}

// add adds a file after those that it imports. Of those, only the ones with logic are of use.
func (r *fileReader) add(file place, entry bool) error {
	content, err := file.tree.Text(file.name)
	if err != nil {
		return fmt.Errorf("%s cannot be read: %w", file.name, err)
	}
	text := string(content)
	for _, match := range importLine().FindAllStringSubmatch(text, -1) {
		for _, imported := range filesOf(importTarget(r.root, file, match[1], match[2])) {
			if !r.seen[imported.name] {
				r.seen[imported.name] = true
				// The runtime reports an import that is not there.
				_ = r.add(imported, false)
			}
		}
	}
	if entry {
		r.program.entries = append(r.program.entries, packageFile{place: file, text: text})
	}
	if !entry && !strings.Contains(text, "lambda") && !strings.Contains(text, "option(") && strings.Contains(text, "schema ") {
		return nil
	}
	added := code.File{Path: file.tree.Abs(file.name), Text: text, Entry: entry}
	if r.inRepository {
		added.Start = model.Location{File: file.name, Line: 1, Column: 1}
		added.Verbatim = true
	}
	r.program.Files = append(r.program.Files, added)
	return nil
}

// importTarget returns the folder or the file that an import means within a module.
func importTarget(root, from place, dots, name string) place {
	base := root
	if dots != "" {
		base = from.join(strings.Repeat("../", len(dots)))
	}
	target := base.join(strings.ReplaceAll(name, ".", "/"))
	if !target.isFolder() {
		target.name += ".k"
	}
	return target
}
