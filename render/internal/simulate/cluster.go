package simulate

import (
	"path"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/memo"
	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/render/internal/load"
	"github.com/iac-advisor/iac-advisor/render/internal/run"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function/remote"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function/worker"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate/kinds"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate/static"
	"github.com/iac-advisor/iac-advisor/schemas"
)

// A Cluster sees one environment's objects as a control plane would: which are XRs, which
// Composition each of them gets, and what its functions may require. It is safe for concurrent use.
type Cluster struct {
	*load.Environment
	Tree *source.Tree
	// Worker runs KCL and Python. It may be nil.
	Worker *worker.Worker
	// Overruns may be shared with the run's other clusters.
	Overruns *Overruns

	external remote.Servers
	// composed holds the group and kind of every Composition's XR.
	composed map[[2]string]bool
	// defining holds the files with an XRD or a Composition.
	defining     map[string]bool
	compositions memo.Map[*load.Object, *Composition]
	offers       memo.Map[[3]string, offer]
	requirable   memo.Map[[2]string, map[[2]string][]function.Object]
}

// NewCluster returns the cluster of an environment.
func NewCluster(tree *source.Tree, env *load.Environment, external remote.Servers) *Cluster {
	c := &Cluster{Environment: env, Tree: tree, Overruns: &Overruns{}, external: external, composed: map[[2]string]bool{}, defining: map[string]bool{}}
	for _, o := range slices.Concat(env.Visible(".", load.Composition, load.XRD), env.Objects) {
		if o.Role == load.Composition {
			c.composed[groupKind(o.CompositeType())] = true
		}
		if o.Role == load.Composition || o.Role == load.XRD {
			c.defining[o.File()] = true
		}
	}
	return c
}

// Close ends the programs that its functions run in. They start again if they are needed again.
func (c *Cluster) Close() {
	c.external.Close()
	if c.Worker != nil {
		c.Worker.Close()
	}
}

// Compile returns a Composition, ready to run.
func (c *Cluster) Compile(o *load.Object) *Composition {
	return c.compositions.Get(o, func() *Composition {
		apiVersion, kind := o.CompositeType()
		xrd := c.xrd(o.File(), apiVersion, kind)
		var xrType *schemas.Type
		if xrd != nil {
			xrType = c.Type(o.File(), apiVersion, kind)
		}
		steps := run.Compile(o.Doc, run.Options{
			Tree: c.Tree, Package: c.packages(o.File()), External: c.external, Worker: c.Worker,
			Embedded: load.EmbeddedFunctions(c.Tree, o.File()), Kinds: load.Kinds{Environment: func() *load.Environment { return c.Environment }, From: o.File()},
		})
		compiled := c.Prepare(steps, o.File(), xrType)
		compiled.Object = o
		compiled.XRD = xrd
		return compiled
	})
}

// Prepare makes the pipeline in a file ready to be simulated. xrType may be nil.
func (c *Cluster) Prepare(steps *run.Composition, file string, xrType *schemas.Type) *Composition {
	var schema *schemas.Schema
	if xrType != nil {
		schema = xrType.Schema()
	}
	return &Composition{Composition: steps, Type: xrType, Reads: static.Analyze(steps, schema), Kind: c.kinds(file)}
}

func (c *Cluster) packages(from string) func(name string) string {
	functions := c.Visible(from, load.Function)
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
	var known memo.Map[key, *kinds.Kind]
	return func(object function.Object) *kinds.Kind {
		apiVersion, kind := typeOf(object)
		return known.Get(key{apiVersion, kind, function.Get[any](object, "spec", "forProvider") != nil}, func() *kinds.Kind {
			return kinds.Of(object, c.Type(from, apiVersion, kind))
		})
	}
}

// Required returns a function that lists the objects of a kind which an XR's functions may require.
// EnvironmentConfigs differ from cluster to cluster, so of two with one name it takes the one nearer
// to the XR. Of other objects it takes the one nearer to the Composition.
func (c *Cluster) Required(xrFile, compositionFile string) func(apiVersion, kind string) []function.Object {
	return func(apiVersion, kind string) []function.Object {
		from, roles := compositionFile, []load.Role{load.XR, load.Claim, load.Managed, load.Other, load.Foreign}
		if kind == "EnvironmentConfig" {
			from, roles = xrFile, []load.Role{load.EnvironmentConfig}
		}
		return c.requirable.Get([2]string{path.Dir(from), string(roles[0])}, func() map[[2]string][]function.Object {
			byKind := map[[2]string][]function.Object{}
			for _, o := range c.Visible(path.Join(path.Dir(from), "*"), roles...) {
				key := groupKind(o.APIVersion, o.Kind)
				byKind[key] = append(byKind[key], o.Fields)
			}
			return byKind
		})[groupKind(apiVersion, kind)]
	}
}

func (c *Cluster) xrd(from, apiVersion, kind string) *load.Object {
	definer := c.Definer(from, apiVersion, kind)
	if definer == nil || definer.Role != load.XRD {
		return nil
	}
	if _, version := schemas.SplitAPIVersion(apiVersion); definer.Definition.Type(version, kind) == nil && c.StandsApart(from, apiVersion, kind, definer) {
		return nil
	}
	return definer
}

func typeOf(object function.Object) (apiVersion, kind string) {
	return function.Text(object, "apiVersion"), function.Text(object, "kind")
}

func groupKind(apiVersion, kind string) [2]string {
	group, _ := schemas.SplitAPIVersion(apiVersion)
	return [2]string{group, kind}
}
