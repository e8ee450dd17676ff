package reference

import (
	"cmp"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/internal/suggest"
	"github.com/iac-advisor/iac-advisor/render/internal/load"
)

func (d *Declared) installs(name string) bool {
	return slices.Contains(load.Names(d.functions), name) || slices.ContainsFunc(d.functions, (*load.Object).HasOpenName)
}

// brings goes by how Crossplane and its chart name a package: after its repository, with the organization in front.
func (d *Declared) brings(name string) bool {
	return slices.ContainsFunc(d.dependencies, func(repository string) bool { return strings.HasSuffix(name, repository) }) ||
		slices.ContainsFunc(d.env.Packages(), func(pkg *load.Package) bool {
			return strings.HasSuffix(name, "-"+strings.ReplaceAll(pkg.Name(), "_", ""))
		}) ||
		slices.ContainsFunc(d.env.ChartPackages()["function"], func(reference string) bool { return strings.HasSuffix(name, "-"+repositoryOf(reference)) })
}

// Function returns nil unless a step's function is none of those that the repository installs.
// known is the name that its package would have, or "".
func (d *Declared) Function(name, known string) *model.UnresolvedReference {
	// Only such a name can be that of a function which another package depends on.
	mayBeBrought := d.unread && strings.Contains(name, "-function-")
	if d.installs(name) || d.brings(name) {
		return nil
	}
	if slices.ContainsFunc(d.derived, func(derived string) bool { return suggest.OneSlip(name, derived) }) {
		return unresolved("function", "Function", name, d.derived)
	}
	if mayBeBrought || !slices.ContainsFunc(d.functions, isDeployed) {
		return nil
	}
	data := unresolved("function", "Function", name, load.Names(d.functions))
	for _, f := range d.functions {
		if repositoryOf(f.Text("spec", "package")) == cmp.Or(known, name) {
			data.Nearest = f.Name
		}
	}
	if d.unread && data.Nearest == "" {
		return nil
	}
	return data
}

// Dependency returns nil unless a Composition in a file belongs to a package, and
// neither that nor the repository gives it the one of a step. own are the functions that its project builds.
func (d *Declared) Dependency(file, name string, own []string) *model.UnresolvedReference {
	if d.hidden || d.installs(name) || d.brings(name) {
		return nil
	}
	data := unresolved("dependency", "Function", name, slices.Concat(own, slices.DeleteFunc(slices.Clone(d.derived), isNoFunction)))
	// What another package depends on has an organization in front of its name.
	mayBeBrought := !strings.HasPrefix(name, "function-") && !d.hasAllPackages()
	if slices.Contains(own, data.Nearest) || d.shouldBring(file, name) && !mayBeBrought {
		return data
	}
	return nil
}

// shouldBring reports whether a file's package brings other Functions, or the name is of the form that a dependency gets.
func (d *Declared) shouldBring(file, name string) bool {
	for folder, bringsFunctions := range d.packages {
		if source.Within(file, folder) && (bringsFunctions || strings.Contains(name, "-function-")) {
			return true
		}
	}
	return false
}

func isNoFunction(name string) bool {
	return strings.Contains(name, "provider-") || strings.Contains(name, "configuration-")
}

// hasAllPackages reports whether every Configuration has been fetched, so that all that they bring is known.
func (d *Declared) hasAllPackages() bool {
	return len(d.env.ChartPackages()["configuration"]) == 0 &&
		!slices.ContainsFunc(d.env.Packages(), func(pkg *load.Package) bool { return pkg.Kind == "Configuration" && pkg.Content == nil })
}
