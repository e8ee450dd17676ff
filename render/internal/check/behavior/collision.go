package behavior

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/run"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate/static"
)

// checkOwners compares the names that the repository's own XRs get.
func (a *Analyzer) checkOwners(x *SimulatedXR, r run.Composed) {
	for _, c := range uniqueNames(x.Node, r.Name) {
		if other := a.owners[c]; other == "" {
			a.owners[c] = x.Address
		} else if !sameXR(x.Address, other) && x.Settled() && !x.Tracers().Within(c.name) {
			a.addCollision(x, r.Name, c, other)
		}
	}
}

// sameXR is true of two forms of one XR, such as a claim and the XR itself, or two copies for
// different clusters.
func sameXR(a, b string) bool {
	_, first, _ := strings.Cut(a, "/")
	_, second, _ := strings.Cut(b, "/")
	first, _, _ = strings.Cut(first, "@")
	second, _, _ = strings.Cut(second, "@")
	return first == second || first == path.Base(second) || second == path.Base(first)
}

// checkSecondXR simulates an XR under another name. A name that both get is reported unless a third,
// with other values in all its fields, or a fourth, with the optional ones too, gets another.
func (a *Analyzer) checkSecondXR(ctx context.Context, x *SimulatedXR) {
	if !slices.ContainsFunc(x.Last().Resources, func(r run.Composed) bool { return len(uniqueNames(x.Node, r.Name)) > 0 }) {
		return
	}
	second := x.Rerun(ctx, renamed(x.Object))
	keepsName := func(r run.Composed) bool {
		return slices.ContainsFunc(uniqueNames(x.Node, r.Name), func(c uniqueName) bool { return slices.Contains(uniqueNames(second, r.Name), c) })
	}
	if !slices.ContainsFunc(x.Last().Resources, keepsName) {
		return
	}
	third := x.Rerun(ctx, a.withOtherValues(renamed(x.Object)))
	if third.Exceeded != nil {
		return
	}
	varied := namesByPlace(third)
	full := map[model.Location][]uniqueName{}
	if a.full != nil {
		full = namesByPlace(a.full.Node)
	}
	for _, r := range x.Last().Resources {
		others, compared := varied[r.Origin.Source.Location]
		for _, c := range uniqueNames(x.Node, r.Name) {
			fixed := !compared && !a.fromSpec(x, c.name+" "+c.parent, true) || slices.ContainsFunc(others, c.alike)
			if chosen := full[r.Origin.Source.Location]; len(chosen) > 0 && !slices.ContainsFunc(chosen, c.alike) {
				fixed = false
			}
			if fixed && slices.Contains(uniqueNames(second, r.Name), c) && !a.fromSpec(x, c.name, false) {
				a.addCollision(x, r.Name, c, "")
			}
		}
	}
}

// namesByPlace goes by a resource's place, since a composition resource name can come from the spec too.
func namesByPlace(n *simulate.Node) map[model.Location][]uniqueName {
	byPlace := map[model.Location][]uniqueName{}
	for _, r := range n.Last().Resources {
		byPlace[r.Origin.Source.Location] = append(byPlace[r.Origin.Source.Location], uniqueNames(n, r.Name)...)
	}
	return byPlace
}

func (a *Analyzer) addCollision(x *SimulatedXR, resource string, c uniqueName, other string) {
	at := created(x.Node, resource).Origin.Source.Locate(c.path())
	a.add(x, resource, at, &model.NameCollision{What: c.what, Name: c.name, Other: other})
}

// fromSpec reports whether a name holds one of the XR's enum values, or with all set any of its strings.
func (a *Analyzer) fromSpec(x *SimulatedXR, name string, all bool) bool {
	return len(function.Where(function.Object{"spec": x.Object["spec"]}, func(path model.Path, value any) bool {
		text, _ := value.(string)
		return text != "" && strings.Contains(name, text) && (all || a.isEnum(path))
	})) > 0
}

// isEnum reports whether the XRD, or a lookup in the Composition, limits a field to some values.
func (a *Analyzer) isEnum(field model.Path) bool {
	if a.composition.Type != nil {
		if schema, _ := a.composition.Type.Schema().At(field); schema != nil && len(schema.Enum) > 0 {
			return true
		}
	}
	return slices.ContainsFunc(a.reads.Composite, func(read static.Read) bool { return len(read.Choices) > 1 && slices.Equal(read.Path, field) })
}

// renamed returns an XR, and its claim, under another name.
func renamed(xr function.Object) function.Object {
	return altered(xr, []model.Path{
		{"metadata", "name"}, {"metadata", "generateName"}, {"spec", "claimRef", "name"},
		{"metadata", "labels", run.CompositeLabel}, {"metadata", "labels", run.ClaimNameLabel},
	})
}

// withOtherValues changes all the strings and numbers of an XR that are free to change.
func (a *Analyzer) withOtherValues(xr function.Object) function.Object {
	return altered(xr, function.Where(xr, func(path model.Path, _ any) bool {
		return len(path) > 1 && !a.isEnum(path) && !slices.Contains(path, any("compositionSelector"))
	}))
}

// inPieces marks each piece that a Composition may split a string into.
var inPieces = strings.NewReplacer(",", ",x", ";", ";x", ":", ":x", "/", "/x", ".", ".x", "-", "-x")

// altered changes strings at both ends and in each piece, since names are cut from any of those.
func altered(xr function.Object, paths []model.Path) function.Object {
	for _, path := range paths {
		value, _ := path.In(xr)
		switch value := value.(type) {
		case string:
			xr = function.WithPath(xr, path, "x"+inPieces.Replace(value)+"x")
		case int64:
			xr = function.WithPath(xr, path, value+1)
		}
	}
	return xr
}
