// Package reference finds the names and selectors that lead to nothing. Its facts are those of
// the rule reference-unresolved.
package reference

import (
	"path"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/suggest"
	"github.com/iac-advisor/iac-advisor/render/internal/load"
	"github.com/iac-advisor/iac-advisor/render/internal/load/xpkg"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate/kinds"
)

// Declared is what a repository installs and configures. A sample can resolve a reference, but
// does not show that the repository is where such objects are kept.
type Declared struct {
	env                           *load.Environment
	functions, providers, configs []*load.Object
	// dependencies are the repositories of the packages that a dependsOn names, without their tags.
	dependencies []string
	// derived are the names that Crossplane gives to those packages.
	derived []string
	// packages says of the folder of each package and project with dependencies whether one of them is a Function.
	packages map[string]bool
	// unread says that a Configuration or a template may bring further packages, and hidden that a template may.
	unread, hidden bool
}

// Declare reads all the environments that one sees.
func Declare(env *load.Environment) *Declared {
	d := &Declared{env: env, functions: env.Alternatives(".", load.Function), packages: map[string]bool{}}
	d.hidden = slices.ContainsFunc(env.Gaps, func(gap model.Gap) bool { return len(gap.Hides) > 0 || gap.Code == model.GapKustomizeResource })
	d.unread = d.hidden || len(env.ChartPackages()["configuration"]) > 0
	for _, o := range env.Alternatives(".", load.Other, load.Foreign) {
		switch kind := o.Kind + "." + o.Group(); {
		case kind == "Provider.pkg.crossplane.io":
			d.providers = append(d.providers, o)
		case isProviderConfig(o.Kind):
			d.configs = append(d.configs, o)
		case kind != "Configuration.pkg.crossplane.io" || isDeployed(o):
			d.addDependencies(o)
		}
	}
	return d
}

func (d *Declared) addDependencies(o *load.Object) {
	for _, dependency := range xpkg.Declared(o.Fields) {
		owner, name := path.Split(dependency.Repository)
		d.dependencies = append(d.dependencies, name)
		d.derived = append(d.derived, path.Base(owner)+"-"+name)
		d.unread = d.unread || dependency.Kind == "Configuration"
		if strings.HasPrefix(o.Group(), "meta.") || o.Kind == "Project" {
			folder := path.Dir(o.File())
			d.packages[folder] = d.packages[folder] || dependency.Kind == "Function"
		}
	}
}

// repositoryOf returns the last part of a package's repository.
func repositoryOf(reference string) string {
	name := path.Base(reference)
	return name[:strings.IndexAny(name+":", ":@")]
}

func isDeployed(o *load.Object) bool { return !o.IsSample() }

func unresolved(what, kind, name string, choices []string) *model.UnresolvedReference {
	choices = slices.Compact(slices.Sorted(slices.Values(choices)))
	return &model.UnresolvedReference{What: what, Kind: kind, Name: name, Choices: append([]string{}, choices...), Nearest: suggest.Nearest(name, choices)}
}

// Provider returns nil unless none of the repository's providers serves an object's group.
func (d *Declared) Provider(object function.Object) *model.UnresolvedReference {
	wanted := packagesFor(function.Group(object))
	declared := slices.DeleteFunc(slices.Clone(d.dependencies), func(name string) bool { return !strings.HasPrefix(name, "provider-") })
	if wanted == nil || d.unread || len(declared) == 0 && !slices.ContainsFunc(d.providers, isDeployed) {
		return nil
	}
	if definer := d.env.Definer(".", function.Text(object, "apiVersion"), function.Text(object, "kind")); definer != nil && definer.Package != nil {
		return nil
	}
	for _, o := range d.providers {
		repository := repositoryOf(o.Text("spec", "package"))
		if !strings.Contains(repository, "provider-") || o.HasOpenName() {
			return nil
		}
		declared = append(declared, repository)
	}
	for _, reference := range d.env.ChartPackages()["provider"] {
		declared = append(declared, repositoryOf(reference))
	}
	serves := func(name string) bool {
		name = strings.Replace(name, "-upjet-", "-", 1)
		return slices.ContainsFunc(wanted, func(want string) bool { return strings.HasSuffix(name, want) })
	}
	if slices.ContainsFunc(declared, serves) {
		return nil
	}
	data := unresolved("provider", function.Text(object, "kind"), wanted[0], declared)
	data.Nearest = ""
	return data
}

// packagesFor returns the usual package of a group and then the others that serve it, or nil if they are not known.
func packagesFor(group string) []string {
	labels := strings.Split(kinds.Family(group), ".")
	switch domain := strings.Join(labels[1:], "."); {
	case slices.Contains([]string{"aws.upbound.io", "azure.upbound.io", "gcp.upbound.io"}, domain):
		return []string{"provider-" + labels[1] + "-" + labels[0], "provider-" + labels[1]}
	case domain == "crossplane.io" && slices.Contains([]string{"helm", "kubernetes", "http", "nop"}, labels[0]):
		return []string{"provider-" + labels[0]}
	case domain == "sql.crossplane.io":
		return []string{"provider-sql"}
	case domain == "upbound.io" && labels[0] == "tf":
		return []string{"provider-terraform"}
	}
	return nil
}
