// Package cluster sees one environment's objects as a control plane would: which are XRs, which
// Composition each of them gets, and what its functions may require.
package cluster

import (
	"path"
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
	composed     map[[2]string]bool
	compositions memo[*manifest.Object, *Composition]
	byCompiled   sync.Map
	candidates   memo[[3]string, []*manifest.Object]
	requirable   memo[string, map[[2]string][]function.Object]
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
	c := &Cluster{Environment: env, Tree: tree, external: external, composed: map[[2]string]bool{}}
	for _, composition := range env.Visible(".", manifest.Composition) {
		c.composed[groupKind(compositeType(composition))] = true
	}
	for _, o := range env.Objects {
		if o.Role == manifest.Composition {
			c.composed[groupKind(compositeType(o))] = true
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
		compiled.Composition = &reconcile.Composition{
			Composition: steps, Reads: reads.Of(steps, schema), Kind: c.kinds(o.File()),
			Objects: func(apiVersion, kind string) []function.Object {
				return c.required(o.File())[groupKind(apiVersion, kind)]
			},
		}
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

// required returns the objects that the functions of a file may require, by group and kind.
func (c *Cluster) required(from string) map[[2]string][]function.Object {
	return c.requirable.get(path.Dir(from), func() map[[2]string][]function.Object {
		byType := map[[2]string][]function.Object{}
		for _, o := range c.Visible(from, manifest.EnvironmentConfig, manifest.XR, manifest.Claim, manifest.Managed, manifest.Other, manifest.Foreign) {
			key := groupKind(o.APIVersion, o.Kind)
			byType[key] = append(byType[key], o.Fields)
		}
		return byType
	})
}

func (c *Cluster) xrd(from, apiVersion, kind string) *manifest.Object {
	if definer := c.Definer(from, apiVersion, kind); definer != nil && definer.Role == manifest.XRD {
		return definer
	}
	return nil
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
