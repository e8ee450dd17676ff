package inspect

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/function"
	"github.com/iac-advisor/iac-advisor/render/internal/pipeline"
	"github.com/iac-advisor/iac-advisor/render/internal/reads"
	"github.com/iac-advisor/iac-advisor/render/internal/reconcile"
	"github.com/iac-advisor/iac-advisor/render/internal/values"
)

// checkOwners compares the names that the repository's own XRs get.
func (i *Inspection) checkOwners(t *Trial, r pipeline.Composed) {
	for _, c := range claims(t.Node, r.Name) {
		if other := i.owners[c]; other == "" {
			i.owners[c] = t.Address
		} else if !sameXR(t.Address, other) && t.Settled() && !t.Tracers().Within(c.name) {
			i.addCollision(t, r.Name, c, other)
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

// checkTwin simulates an XR under another name. A name that both get is reported unless a third,
// with other values in all its fields, or a fourth, with the optional ones too, gets another.
func (i *Inspection) checkTwin(ctx context.Context, t *Trial) {
	if !slices.ContainsFunc(t.Last().Resources, func(r pipeline.Composed) bool { return len(claims(t.Node, r.Name)) > 0 }) {
		return
	}
	twin, stranger := t.Rerun(ctx, renamed(t.Object)), t.Rerun(ctx, i.estranged(renamed(t.Object)))
	strange, full := claimsByPlace(stranger), map[model.Location][]claim{}
	if i.full != nil {
		full = claimsByPlace(i.full.Node)
	}
	for _, r := range t.Last().Resources {
		others, compared := strange[r.Origin.Source.Location]
		for _, c := range claims(t.Node, r.Name) {
			fixed := !compared && !i.fromSpec(t, c.name+" "+c.parent, true) || slices.ContainsFunc(others, c.alike)
			if chosen := full[r.Origin.Source.Location]; len(chosen) > 0 && !slices.ContainsFunc(chosen, c.alike) {
				fixed = false
			}
			if fixed && slices.Contains(claims(twin, r.Name), c) && !i.fromSpec(t, c.name, false) {
				i.addCollision(t, r.Name, c, "")
			}
		}
	}
}

// claimsByPlace goes by a resource's place, since a composition resource name can come from the spec too.
func claimsByPlace(n *reconcile.Node) map[model.Location][]claim {
	byPlace := map[model.Location][]claim{}
	for _, r := range n.Last().Resources {
		byPlace[r.Origin.Source.Location] = append(byPlace[r.Origin.Source.Location], claims(n, r.Name)...)
	}
	return byPlace
}

func (i *Inspection) addCollision(t *Trial, resource string, c claim, other string) {
	at := created(t.Node, resource).Origin.Source.Locate(c.path())
	i.add(t, resource, at, &model.NameCollision{What: c.what, Name: c.name, Other: other})
}

// fromSpec reports whether a name holds one of the XR's enum values, or with all set any of its strings.
func (i *Inspection) fromSpec(t *Trial, name string, all bool) bool {
	return len(values.Where(function.Object{"spec": t.Object["spec"]}, func(path model.Path, value any) bool {
		text, _ := value.(string)
		return text != "" && strings.Contains(name, text) && (all || i.isEnum(path))
	})) > 0
}

// isEnum reports whether the XRD, or a lookup in the Composition, limits a field to some values.
func (i *Inspection) isEnum(field model.Path) bool {
	if i.composition.Type != nil {
		if schema, _ := i.composition.Type.Schema().At(field); schema != nil && len(schema.Enum) > 0 {
			return true
		}
	}
	return slices.ContainsFunc(i.reads.Composite, func(read reads.Read) bool { return len(read.Choices) > 1 && slices.Equal(read.Path, field) })
}

// renamed returns an XR, and its claim, under another name.
func renamed(xr function.Object) function.Object {
	return altered(xr, []model.Path{
		{"metadata", "name"}, {"metadata", "generateName"}, {"spec", "claimRef", "name"},
		{"metadata", "labels", pipeline.CompositeLabel}, {"metadata", "labels", pipeline.ClaimNameLabel},
	})
}

// estranged changes all the strings and numbers of an XR that are free to change.
func (i *Inspection) estranged(xr function.Object) function.Object {
	return altered(xr, values.Where(xr, func(path model.Path, _ any) bool {
		return len(path) > 1 && !i.isEnum(path) && !slices.Contains(path, any("compositionSelector"))
	}))
}

// altered changes strings at both ends, since names are cut from either.
func altered(xr function.Object, paths []model.Path) function.Object {
	for _, path := range paths {
		value, _ := path.In(xr)
		switch value := value.(type) {
		case string:
			xr = values.With(xr, path, "x"+value+"x")
		case int64:
			xr = values.With(xr, path, value+1)
		}
	}
	return xr
}
