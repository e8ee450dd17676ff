// Package xpkg downloads Crossplane packages, and keeps their definitions and Compositions in the cache.
package xpkg

import (
	"cmp"
	"path"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

// The registries that anyone may be made to ask. Crossplane v1 took upboundRegistry for a name with no host.
const (
	crossplaneRegistry = "xpkg.crossplane.io"
	upboundRegistry    = "xpkg.upbound.io"
)

// A Reference names a package.
type Reference struct {
	// Kind is Provider, Configuration or Function, as the declaration has it.
	Kind string
	// Repository is HOST/NAME.
	Repository string
	// Version is a tag or a digest if Installed is true, and else a constraint or a digest.
	Version string
	// Installed says that an object installs this very version, where a dependency accepts any that fits.
	Installed bool
}

// Name is the last part of the repository, which a mirror keeps.
func (r Reference) Name() string { return path.Base(r.Repository) }

func (r Reference) String() string { return r.Repository + " " + r.Version }

// A Declaration is a reference at a path in an object.
type Declaration struct {
	Reference
	Path model.Path
}

// Declared returns the packages that a Provider, a Configuration, a package's metadata or a project names.
func Declared(object map[string]any) []Declaration {
	switch function.Group(object) {
	case "pkg.crossplane.io":
		repository, version := split(function.Text(object, "spec", "package"))
		if kind := function.Text(object, "kind"); repository != "" && (kind == "Provider" || kind == "Configuration") {
			return []Declaration{{Reference{kind, repository, cmp.Or(version, "latest"), true}, model.Path{"spec", "package"}}}
		}
	case "meta.pkg.crossplane.io", "meta.dev.upbound.io":
		return dependencies(object, model.Path{"spec", "dependsOn"})
	case "dev.crossplane.io":
		return dependencies(object, model.Path{"spec", "dependencies"}, "xpkg")
	}
	return nil
}

func dependencies(object map[string]any, list model.Path, inItem ...any) []Declaration {
	var declared []Declaration
	for i := range function.At[[]any](object, list) {
		at := list.Child(i).Child(inItem...)
		text := func(key string) string { return function.At[string](object, at.Child(key)) }
		for _, kind := range []string{"Package", "Provider", "Configuration", "Function"} {
			key := strings.ToLower(kind)
			if repository, tag := split(text(key)); repository != "" {
				reference := Reference{Kind: cmp.Or(text("kind"), kind), Repository: repository, Version: cmp.Or(text("version"), tag, "*")}
				declared = append(declared, Declaration{reference, at.Child(key)})
			}
		}
	}
	return declared
}

// split takes the digest where a reference has a tag too.
func split(reference string) (repository, version string) {
	repository, tag, digest := function.SplitImage(strings.TrimSpace(reference))
	host, _, hasPath := strings.Cut(repository, "/")
	if repository != "" && (!hasPath || !strings.ContainsAny(host, ".:") && host != "localhost") {
		repository = upboundRegistry + "/" + repository
	}
	return repository, cmp.Or(digest, tag)
}
