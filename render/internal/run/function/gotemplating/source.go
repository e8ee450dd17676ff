package gotemplating

import (
	"path"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

const separator = "\n---\n"

func (f *Function) inline() (*text, *function.Failure) {
	inline := f.input.Inline
	if inline.Template != "" {
		return join([]part{f.embedded(inline.Template, model.Path{"inline", "template"})}, ""), nil
	}
	if len(inline.Templates) == 0 {
		return nil, f.invalid("inline", "inline.template or inline.templates should be provided")
	}
	parts := make([]part, len(inline.Templates))
	for i, content := range inline.Templates {
		parts[i] = f.embedded(content, model.Path{"inline", "templates", i})
	}
	return join(parts, ""), nil
}

func (f *Function) embedded(content string, at model.Path) part {
	if doc := f.config.Input; doc.Generated(at) {
		return part{content: content, place: func(line int) model.Location { return doc.TextPlace(at, line) }}
	}
	start, verbatim := f.config.LocateText(content, at)
	return part{content: content, at: start, verbatim: verbatim}
}

func (f *Function) folder() (*text, *function.Failure) {
	dirPath := f.input.FileSystem.DirPath
	at := f.config.Locate("fileSystem", "dirPath")
	if dirPath == "" {
		return nil, f.invalid("fileSystem", "fileSystem.dirPath should be provided")
	}
	files := findTemplates(f.config.Tree, at.File, dirPath)
	if len(files) == 0 {
		files = findMounted(f.config.Tree, at.File, dirPath)
	}
	if len(files) == 0 {
		return nil, function.Failf(function.Unavailable, at, "the folder of templates %q is not in the repository", dirPath)
	}
	return f.read(files, at)
}

func (f *Function) read(files []string, at model.Location) (*text, *function.Failure) {
	var parts []part
	size := 0
	for _, file := range files {
		content, err := f.config.Tree.Text(file)
		size += len(content)
		if err == nil && size > maxTemplate {
			err = errTemplateTooLong
		}
		if err != nil {
			return nil, function.Failf(function.Unavailable, at, "cannot read the template %s: %v", file, err)
		}
		parts = append(parts, part{content: string(content), at: model.Location{File: file, Line: 1, Column: 1}, verbatim: true})
	}
	return join(parts, separator), nil
}

// findTemplates lists the files of a folder that the function sees inside its container. In the
// repository that is the same path from the Composition's folder, or from the nearest one above.
func findTemplates(tree *source.Tree, composition, dirPath string) []string {
	if tree == nil {
		return nil
	}
	for dir := range source.Upwards(path.Dir(composition)) {
		if files := visibleFiles(tree, path.Join(dir, dirPath)); len(files) > 0 {
			return files
		}
	}
	return nil
}

// findMounted finds app/templates beside a Composition in app, for the path /templates/app. One function
// serves all Compositions, so each has its templates mounted under its own name.
func findMounted(tree *source.Tree, composition, dirPath string) []string {
	dir := path.Dir(composition)
	before, after, found := strings.Cut(dirPath+"/", "/"+path.Base(dir)+"/")
	if tree == nil || !found || before+after == "" {
		return nil
	}
	return visibleFiles(tree, path.Join(dir, before, after))
}

// visibleFiles keeps the order of a walk, and leaves out whatever starts with a dot.
func visibleFiles(tree *source.Tree, name string) []string {
	if tree.Has(name) {
		return []string{name}
	}
	files := slices.DeleteFunc(slices.Clone(tree.Under(name)), func(file string) bool {
		return strings.Contains("/"+strings.TrimPrefix(file, name+"/"), "/.")
	})
	slices.SortFunc(files, func(a, b string) int { return slices.Compare(strings.Split(a, "/"), strings.Split(b, "/")) })
	return files
}
