// Package cluster sees one environment's objects as a control plane would: which are XRs, which
// Composition each of them gets, and what its functions may require.
package cluster

import (
	"path"
	"slices"
	"sync"

	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/render/internal/function"
	"github.com/iac-advisor/iac-advisor/render/internal/kinds"
	"github.com/iac-advisor/iac-advisor/render/internal/manifest"
	"github.com/iac-advisor/iac-advisor/render/internal/pipeline"
	"github.com/iac-advisor/iac-advisor/render/internal/reads"
	"github.com/iac-advisor/iac-advisor/render/internal/reconcile"
	"github.com/iac-advisor/iac-advisor/schemas"
)

// A Cluster is one environment. It is safe for concurrent use.
type Cluster struct {
	*manifest.Environment
	Tree *source.Tree

	external *pipeline.External
	// composed holds the group and kind of every Composition's XR.
	composed map[[2]string]bool
	// defining holds the files with an XRD or a Composition.
	defining     map[string]bool
	compositions memo[*manifest.Object, *Composition]
	byCompiled   sync.Map
	offers       memo[[3]string, offer]
	requirable   memo[[2]string, map[[2]string][]function.Object]
}

// A Composition is one of the repository's.
type Composition struct {
	*reconcile.Composition
	Object *manifest.Object
	// Type is that of its XRs, and XRD is the object that defines it. Both may be nil.
	Type *schemas.Type
	XRD  *manifest.Object
}

// New returns the cluster of an environment.
func New(tree *source.Tree, env *manifest.Environment, external *pipeline.External) *Cluster {
	c := &Cluster{Environment: env, Tree: tree, external: external, composed: map[[2]string]bool{}, defining: map[string]bool{}}
	for _, o := range slices.Concat(env.Visible(".", manifest.Composition, manifest.XRD), env.Objects) {
		if o.Role == manifest.Composition {
			c.composed[groupKind(compositeType(o))] = true
		}
		if o.Role == manifest.Composition || o.Role == manifest.XRD {
			c.defining[o.File()] = true
		}
	}
	return c
}

// Compile returns a Composition, ready to run.
func (c *Cluster) Compile(o *manifest.Object) *Composition {
	return c.compositions.get(o, func() *Composition {
		apiVersion, kind := compositeType(o)
		compiled := &Composition{Object: o, XRD: c.xrd(o.File(), apiVersion, kind)}
		var schema *schemas.Schema
		if compiled.XRD != nil {
			compiled.Type = c.Type(o.File(), apiVersion, kind)
		}
		if compiled.Type != nil {
			schema = compiled.Type.Schema()
		}
		steps := pipeline.Compile(o.Doc, pipeline.Options{Tree: c.Tree, Package: c.packages(o.File()), External: c.external})
		compiled.Composition = &reconcile.Composition{Composition: steps, Reads: reads.Of(steps, schema), Kind: c.kinds(o.File())}
		c.byCompiled.Store(compiled.Composition, compiled)
		return compiled
	})
}

// CompositionOf returns the Composition of an XR that the cluster made.
func (c *Cluster) CompositionOf(xr *reconcile.XR) *Composition {
	found, _ := c.byCompiled.Load(xr.Composition)
	composition, _ := found.(*Composition)
	return composition
}

func (c *Cluster) packages(from string) func(name string) string {
	functions := c.Visible(from, manifest.Function)
	return func(name string) string {
		for _, f := range functions {
			if f.Name == name {
				return f.Text("spec", "package")
			}
		}
		return ""
	}
}

func (c *Cluster) kinds(from string) func(function.Object) *kinds.Kind {
	type key struct {
		apiVersion, kind string
		forProvider      bool
	}
	var known memo[key, *kinds.Kind]
	return func(object function.Object) *kinds.Kind {
		apiVersion, kind := typeOf(object)
		return known.get(key{apiVersion, kind, function.Get[any](object, "spec", "forProvider") != nil}, func() *kinds.Kind {
			return kinds.Of(object, c.Type(from, apiVersion, kind))
		})
	}
}

// Required returns a function that lists the objects of a kind which an XR's functions may require.
// EnvironmentConfigs differ from cluster to cluster, so of two with one name it takes the one nearer
// to the XR. Of other objects it takes the one nearer to the Composition.
func (c *Cluster) Required(xrFile, compositionFile string) func(apiVersion, kind string) []function.Object {
	return func(apiVersion, kind string) []function.Object {
		from, roles := compositionFile, []manifest.Role{manifest.XR, manifest.Claim, manifest.Managed, manifest.Other, manifest.Foreign}
		if kind == "EnvironmentConfig" {
			from, roles = xrFile, []manifest.Role{manifest.EnvironmentConfig}
		}
		return c.requirable.get([2]string{path.Dir(from), string(roles[0])}, func() map[[2]string][]function.Object {
			byKind := map[[2]string][]function.Object{}
			for _, o := range c.Visible(path.Join(path.Dir(from), "*"), roles...) {
				key := groupKind(o.APIVersion, o.Kind)
				byKind[key] = append(byKind[key], o.Fields)
			}
			return byKind
		})[groupKind(apiVersion, kind)]
	}
}

func (c *Cluster) xrd(from, apiVersion, kind string) *manifest.Object {
	definer := c.Definer(from, apiVersion, kind)
	if definer == nil || definer.Role != manifest.XRD {
		return nil
	}
	if _, version := schemas.SplitAPIVersion(apiVersion); definer.Definition.Type(version, kind) == nil && c.StandsApart(from, apiVersion, kind, definer) {
		return nil
	}
	return definer
}

func compositeType(composition *manifest.Object) (apiVersion, kind string) {
	return typeOf(function.Get[function.Object](composition.Fields, "spec", "compositeTypeRef"))
}

func typeOf(object function.Object) (apiVersion, kind string) {
	return function.Get[string](object, "apiVersion"), function.Get[string](object, "kind")
}

func groupKind(apiVersion, kind string) [2]string {
	group, _ := schemas.SplitAPIVersion(apiVersion)
	return [2]string{group, kind}
}
