package synthetic

import (
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate/static"
	"github.com/iac-advisor/iac-advisor/schemas"
)

// withUndeclared adds the fields that the Composition reads and that no XRD can require: labels,
// annotations, Crossplane's own fields, and whatever lies in a map or an open object that is there.
func (g *generator) withUndeclared(xr function.Object) function.Object {
	for _, read := range slices.Backward(g.Reads.Composite) {
		if _, present := read.Path.In(xr); present || len(read.Path) < 3 || len(read.Path.Keys()) < len(read.Path) || slices.Contains(read.Path, any(static.Any)) {
			continue
		}
		if value := g.undeclared(xr, read); value != nil && !g.readsUnder(read.Path) {
			xr = function.WithPath(xr, read.Path, value)
		}
	}
	return xr
}

func (g *generator) undeclared(xr function.Object, read static.Read) any {
	path := read.Path
	last, _ := path[len(path)-1].(string)
	text := &schemas.Schema{Type: "string"}
	switch {
	case path[0] == "metadata" && len(path) == 3 && (path[1] == "labels" || path[1] == "annotations"):
		return g.text(path, text)
	case path[0] != "spec":
		return nil
	case slices.Contains(path, any("compositionSelector")) && path[len(path)-2] == "matchLabels":
		return g.Labels[last]
	}
	schema := g.spec
	for i, step := range path[1:] {
		key, _ := step.(string)
		if next := schema.Properties[key]; next != nil {
			schema = next
			continue
		}
		if _, present := path[:i+1].In(xr); !present {
			return nil
		}
		if target, _ := schema.At(path[i+1:]); target != nil && target.Type != "" {
			return g.build(path, target, false)
		} else if target != nil && (read.Type == "" || read.Type == "string") {
			return g.text(path, text)
		}
		return nil
	}
	return nil
}

func (g *generator) readsUnder(path model.Path) bool {
	return slices.ContainsFunc(g.Reads.Composite, func(read static.Read) bool {
		return len(read.Path) > len(path) && read.Path.HasPrefix(path)
	})
}
