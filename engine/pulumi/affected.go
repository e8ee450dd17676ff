package pulumi

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/project"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

var (
	// packageName matches the name in a package.json, a pyproject.toml or a go.mod.
	packageName = regexp.MustCompile(`(?m)(?:"name"\s*:\s*"|^name\s*=\s*["']|^module\s+)([@\w./-]+)`)
	// climbingPath matches a path that leads to a folder above, as far as it is written out.
	climbingPath = regexp.MustCompile(`(?:^|[^.\w])(\.\.(?:[/\\]+[\w.@-]*)*)(?:[^.\w]|$)`)
	// computedFolder matches the usual ways in which code finds a folder above its own.
	computedFolder = regexp.MustCompile(`\.parents?\b|\bdirname\(|\bfilepath\.Dir\(|--show-toplevel|\bpardir\b`)
	pathAliases    = regexp.MustCompile(`"(?:paths|baseUrl)"\s*:`)
)

var manifests = []string{"package.json", "pyproject.toml", "go.mod"}

// languageFiles are the endings of the files that each runtime may import.
var languageFiles = map[string][]string{
	"nodejs": {".ts", ".mts", ".cts", ".js", ".mjs", ".cjs"},
	"bun":    {".ts", ".mts", ".cts", ".js", ".mjs", ".cjs"},
	"python": {".py"},
	"go":     {".go"},
	"dotnet": {".cs", ".fs", ".vb", ".props", ".targets"},
	"java":   {".java", ".kt", ".gradle"},
}

// A localPackage is a package of the repository, which a program may depend on by name.
type localPackage struct {
	dir     string
	mention *regexp.Regexp
	// byFolder says that a mention names the one folder of the package that is used, as Go's do.
	byFolder bool
}

func (f *frontend) findPackages() []localPackage {
	var packages []localPackage
	for _, name := range f.tree.Files() {
		if !slices.Contains(manifests, path.Base(name)) {
			continue
		}
		text, _ := f.tree.Text(name)
		if match := packageName.FindSubmatch(text); match != nil {
			// Python takes - and _ in a name for the same.
			spelt := strings.NewReplacer("-", "[-_]", "_", "[-_]").Replace(regexp.QuoteMeta(string(match[1])))
			mention := `(?m)(?:["']|^\s*|\b(?:import|from)\s+)` + spelt + `((?:/[\w.-]+)*)(?:[^\w:-]|$)`
			if path.Base(name) != "pyproject.toml" {
				mention = `["']` + spelt + `((?:/[\w.-]+)*)["']`
			}
			packages = append(packages, localPackage{path.Dir(name), regexp.MustCompile(mention), path.Base(name) == "go.mod"})
		}
	}
	return packages
}

// A footprint is what a program's text shows that it may read.
type footprint struct {
	// paths are files and folders. One that does not exist may lack its ending.
	paths []string
	files []string
	// open says that the program computes a path to a folder above.
	open bool
}

// footprintOf follows relative paths and the names of the repository's packages from a project's files.
func (f *frontend) footprintOf(found *model.Project) *footprint {
	reach, seen := &footprint{}, map[string]bool{}
	add := func(names ...string) {
		for _, name := range names {
			if !seen[name] {
				seen[name] = true
				reach.files = append(reach.files, name)
			}
		}
	}
	add(found.Files...)
	if p, err := project.Load(f.tree, found.Path); err == nil {
		add(mainFiles(p)...)
	}
	for i := 0; i < len(reach.files); i++ {
		name := reach.files[i]
		if !mayNamePaths(name) {
			continue
		}
		text, _ := f.tree.Text(name)
		reach.open = reach.open || computedFolder.Match(text)
		for _, target := range f.pathsIn(text, path.Dir(name), found.Path) {
			// The code goes on from a folder that holds the project in a way that is not written out.
			if source.Within(found.Path, target) {
				reach.open = reach.open || target != found.Path
				continue
			}
			reach.paths = append(reach.paths, target)
			add(f.filesAt(target)...)
		}
	}
	return reach
}

// mayNamePaths leaves out prose, and lock files, which name every package of a workspace.
func mayNamePaths(name string) bool {
	base := path.Base(name)
	return !slices.Contains([]string{".md", ".lock", ".sum", ".png", ".jpg", ".zip"}, path.Ext(name)) && !strings.Contains(base, "-lock.")
}

// pathsIn returns what a file's text names: a path may start at the file's folder or at the project's.
func (f *frontend) pathsIn(text []byte, dir, projectDir string) []string {
	var paths []string
	for _, match := range climbingPath.FindAllSubmatch(text, -1) {
		written := strings.ReplaceAll(string(match[1]), `\`, "/")
		paths = append(paths, path.Join(dir, written))
		if fromProject := path.Join(projectDir, written); dir != projectDir && len(f.filesAt(fromProject)) > 0 && !source.Within(projectDir, fromProject) {
			paths = append(paths, fromProject)
		}
	}
	for _, local := range f.packages() {
		for _, match := range local.mention.FindAllSubmatch(text, -1) {
			switch {
			case local.byFolder:
				paths = append(paths, path.Join(local.dir, string(match[1])))
			case !source.Within(projectDir, local.dir):
				paths = append(paths, local.dir)
			}
		}
	}
	return paths
}

func (f *frontend) filesAt(target string) []string {
	if resolved, err := f.tree.Resolve(target); err == nil {
		target = resolved
	}
	// A reference to a .NET project takes in its folder.
	if strings.HasSuffix(target, "proj") && f.tree.Has(target) {
		target = path.Dir(target)
	}
	return slices.DeleteFunc(slices.Clone(f.tree.Under(path.Dir(target))), func(name string) bool { return !isAt(name, target) })
}

// isAt allows for an import that leaves out a file's ending, or gives that of the compiled file.
func isAt(name, target string) bool {
	stem := strings.TrimSuffix(name, path.Ext(name))
	return source.Within(name, target) || stem == target || stem == strings.TrimSuffix(target, path.Ext(target))
}

// MayRead implements engine.Scoper.
func (f *frontend) MayRead(_ context.Context, request engine.Request, change engine.Change) bool {
	found := request.Project
	reach := f.footprintOf(found)
	reaches := func(file source.Change) bool {
		name := file.Name
		// The lock files and settings of a workspace lie above its projects.
		isAbove := source.Within(found.Path, path.Dir(name)) && path.Ext(name) != ".md"
		return slices.Contains(reach.files, name) || slices.ContainsFunc(reach.paths, func(target string) bool { return isAt(name, target) }) ||
			languageFiles[found.Language] != nil && isAbove || reach.open && path.Ext(name) != ".tf"
	}
	// Code in no package may be imported through a search path, and so may any through an alias.
	mayImport := func(name string) bool {
		inPackage := slices.ContainsFunc(f.packages(), func(local localPackage) bool {
			return source.Within(name, local.dir) && (local.byFolder || !source.Within(found.Path, local.dir))
		})
		return slices.Contains(languageFiles[found.Language], path.Ext(name)) && (!inPackage || f.hasAliases(found.Path))
	}
	return slices.ContainsFunc(change.Files, reaches) || slices.ContainsFunc(change.Strays, mayImport)
}

func (f *frontend) hasAliases(dir string) bool {
	for dir := range source.Upwards(dir) {
		for _, name := range []string{"tsconfig.json", "tsconfig.base.json"} {
			if text, _ := f.tree.Text(path.Join(dir, name)); pathAliases.Match(text) {
				return true
			}
		}
	}
	return false
}
