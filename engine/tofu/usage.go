package tofu

import (
	"bytes"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/static"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/secret"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

// This file tells how a root module is really run, where that decides whether a failure is certain.

func (f *frontend) staticOptions(project *model.Project) static.Options {
	options := f.dialectOptions(project)
	options.Reusable = project.Reusable
	options.Open = f.mayBeUnitSource(project.Path) || f.mayLackFiles(project.Path, func(string) bool { return false }) ||
		f.isFragment(f.loader.Module(project.Path)) || hasWord(project.Path, templateWords) && f.isCopied(project.Path)
	return options
}

func (f *frontend) dialectOptions(project *model.Project) static.Options {
	var options static.Options
	root := f.loader.Module(project.Path)
	switch {
	case project.Language == terraform:
		options.Dialect, options.Release = static.Terraform, f.pinnedRelease(project.Path)
	case f.evidentDialect(root, false) == terraform:
		options.Dialect, options.Disputed = static.OpenTofu, true
	case f.evidentDialect(root, root.UsesTofuFeatures()) == openTofu:
		options.Dialect = static.OpenTofu
	}
	return options
}

// pinnedRelease returns the version in the nearest .terraform-version, or "" if that has a word such as latest.
func (f *frontend) pinnedRelease(dir string) string {
	for !f.tree.Has(path.Join(dir, ".terraform-version")) && dir != "." {
		dir = path.Dir(dir)
	}
	text, _ := f.tree.Text(path.Join(dir, ".terraform-version"))
	release, err := version.NewVersion(string(bytes.TrimSpace(text)))
	if err != nil {
		return ""
	}
	return release.Core().String()
}

// isFragment reports whether a folder in a module has only files that a script may copy over the module's own.
func (f *frontend) isFragment(module *config.Module) bool {
	declares := func(block *config.Block) bool {
		return slices.Contains([]string{"terraform", "provider", "variable"}, block.Type)
	}
	if module.Dir == "." || slices.ContainsFunc(module.Blocks, declares) {
		return false
	}
	return slices.ContainsFunc(module.Files, func(name string) bool {
		return path.Base(name) != "main.tf" && f.tree.Has(path.Join(module.Dir, "..", path.Base(name)))
	})
}

var templateWords = []string{"template", "templates"}

// isCopied reports whether a root is a template that runs only in another place: its name says so, or a
// script copies it, a folder above it or one of its files.
func (f *frontend) isCopied(dir string) bool {
	if hasWord(path.Base(dir), templateWords) {
		return true
	}
	for ; strings.Contains(dir, "/"); dir = path.Dir(dir) {
		name := path.Join(path.Base(path.Dir(dir)), path.Base(dir))
		if f.mentions(mayRunTheTool, `\b(cp( +-\w+)*|rsync( +-\S+)*|sed .*) +<?"?\S*NAME(/[*.]?|/[\w-]+\.tf)?"? +\S`, name) {
			return true
		}
	}
	return false
}

// mayLackFiles reports whether git ignores configuration files, other than overrides and those
// that are known to be generated, that a folder may have.
func (f *frontend) mayLackFiles(dir string, generated func(base string) bool) bool {
	for above := range source.Upwards(dir) {
		for _, pattern := range f.tree.IgnorePatterns(above) {
			name := path.Join(dir, strings.ReplaceAll(path.Base(pattern), "*", "x"))
			expected := strings.Contains(pattern, "override") || generated(path.Base(name))
			if config.IsConfigFile(name) && !expected && !f.tree.Has(name) && f.tree.MayBeUntracked(name) {
				return true
			}
		}
	}
	return false
}

var backendBlock = regexp.MustCompile(`\bbackend \\?"(s3|gcs|azurerm|remote|http|pg|consul|kubernetes|oss|cos|oci)\\?"`)

func addedBackend(dir string) *model.Declaration {
	return &model.Declaration{Kind: "added_backend", Name: dir}
}

// mayGainBackend reports whether a root with no backend gets one from a script, a template or its instructions,
// or is a module with provider blocks, whose caller has one.
func (f *frontend) mayGainBackend(dir string) bool {
	if slices.Contains(strings.Split(path.Dir(dir), "/"), "modules") {
		return true
	}
	entries, _ := f.tree.ReadDir(dir)
	return f.mayLackFiles(dir, func(string) bool { return false }) || slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		name := entry.Name()
		if config.IsConfigFile(name) || !mayRunTheTool(name) && !strings.Contains(name, ".tf") {
			return false
		}
		text, _ := f.tree.Text(path.Join(dir, name))
		return backendBlock.Match(text)
	})
}

// isLibrary reports whether a reusable module is meant only to be called. One that merely has
// variables and no provider block may as well be a small root.
func (f *frontend) isLibrary(project *model.Project) bool {
	if !project.Reusable {
		return false
	}
	return f.isDocumented(project.Path) || hasWord(project.Path, []string{"module", "modules", "lib", "components"}) ||
		f.mayBeUnitSource(project.Path) || f.libraryParents()[path.Dir(project.Path)]
}

func (f *frontend) isDocumented(dir string) bool {
	return slices.ContainsFunc(f.tree.Under(dir), func(name string) bool {
		return path.Dir(name) == dir && strings.HasPrefix(strings.ToLower(path.Base(name)), "readme")
	})
}

func (f *frontend) findLibraryParents() map[string]bool {
	dirs, callers := f.moduleFolders()
	lead := map[string]int{}
	for _, dir := range dirs {
		module := f.loader.Module(dir)
		if module.Backend == nil && !module.ConfiguresProviders() && len(module.Variables.Names) > 0 && f.isDocumented(dir) {
			lead[path.Dir(dir)]++
		} else {
			lead[path.Dir(dir)]--
		}
	}
	parents := map[string]bool{}
	for parent, documented := range lead {
		parents[parent] = documented > 0
	}
	for callee := range callers {
		// The top folder has roots and modules side by side.
		if parent := path.Dir(callee); parent != "." {
			parents[parent] = true
		}
	}
	return parents
}

// overridden reports whether real runs may set a variable that takes its default here.
func (f *frontend) overridden(dir *folder, unused []string, variable *config.Variable) bool {
	backend := f.loader.Module(dir.path).Backend
	if backend != nil && (backend.Type == "cloud" || slices.Equal(backend.Labels, []string{"remote"})) {
		return true
	}
	if isBlank(variable.Expr("default")) && (variable.Sensitive || secret.Named(variable.Name) || f.tree.MayBeUntracked(path.Join(dir.path, "terraform.tfvars"))) {
		return true
	}
	hasValues := len(dir.tfvars)+len(dir.elsewhere) > 0 || dir.unit
	isValues := func(file string) bool {
		return slices.Contains(unused, file) || source.Within(file, dir.path) && isValuesTemplate(file) || !hasValues && f.isSharedValues(file)
	}
	return f.mentions(isValues, `(?m)^[\s#]*"?NAME"?\s*[=:]`, variable.Name) || f.setByCommand(variable.Name)
}

// isSharedValues reports whether a file is a tfvars file in no module, which a pipeline may give to any root.
func (f *frontend) isSharedValues(file string) bool {
	if !isTfvars(file) {
		return false
	}
	owner := nearestFolder(f.folders(), file)
	return owner == nil || holdsValues(owner, f.loader.Module(owner.path))
}

// keepsLock reports whether a root is initialised with its lock file. Callers ignore that of a module, and a
// script may upgrade or remove it.
func (f *frontend) keepsLock(project *model.Project) bool {
	isScript := func(file string) bool { return mayRunTheTool(file) && path.Ext(file) != ".md" }
	return f.loader.Module(project.Path).Backend != nil && !f.dialectOptions(project).Disputed &&
		!f.mentions(isScript, `(init\b.*-|[\s"'=])NAME\b`, "-upgrade") && !f.mentions(isScript, `\b(rm|find|Remove-Item) .*NAME`, lockFile)
}

// setByCommand reports whether a script, a pipeline or a page of the repository sets a variable.
func (f *frontend) setByCommand(name string) bool {
	return f.mentions(mayRunTheTool, `TF_VAR_NAME\b|-var[ =]+["'\\]*NAME=`, name)
}

// mentions reports whether one of some files matches a pattern, in which NAME stands for a name.
func (f *frontend) mentions(searched func(file string) bool, pattern, name string) bool {
	mention := regexp.MustCompile(strings.ReplaceAll(pattern, "NAME", regexp.QuoteMeta(name)))
	return slices.ContainsFunc(f.tree.Files(), func(file string) bool {
		if !searched(file) {
			return false
		}
		text, _ := f.tree.Text(file)
		return bytes.Contains(text, []byte(name)) && mention.Match(text)
	})
}

// isBlank reports whether a default is null, empty or a placeholder.
func isBlank(fallback hclsyntax.Expression) bool {
	switch fallback := fallback.(type) {
	case *hclsyntax.LiteralValueExpr:
		return fallback.Val.IsNull()
	case *hclsyntax.TemplateExpr:
		return !secret.Plausible(config.Constant(fallback))
	}
	return false
}

// isValuesTemplate is true of names such as terraform.tfvars.example.
func isValuesTemplate(file string) bool {
	return strings.Contains(path.Base(file), ".tfvars.") && path.Ext(file) != ".json"
}

func mayRunTheTool(file string) bool {
	return slices.Contains([]string{"", ".sh", ".bash", ".ps1", ".yml", ".yaml", ".mk", ".md", ".env", ".envrc", ".toml", ".groovy", ".py"}, path.Ext(file))
}
