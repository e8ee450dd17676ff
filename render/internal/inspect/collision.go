package inspect

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/function"
	"github.com/iac-advisor/iac-advisor/render/internal/kinds"
	"github.com/iac-advisor/iac-advisor/render/internal/pipeline"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
)

// A claim is a name that only one resource can have.
type claim struct {
	// what is "object" or "external".
	what, name string
	path       model.Path
	// scope is all that must be equal besides the name for two claims to collide.
	scope string
}

func externalName(object function.Object) string {
	return function.Get[string](object, "metadata", "annotations", "crossplane.io/external-name")
}

// claims lists the names that a Composition gave a resource.
func (i *inspection) claims(r pipeline.Composed, first function.Object) []claim {
	kind := i.composition.Kind(r.Object)
	if !kinds.PoliciesOf(r.Object).Creates && kind.Class == kinds.Managed {
		return nil
	}
	var claims []claim
	if name := function.Get[string](first, "metadata", "name"); name != "" {
		scope := kind.Type() + " " + function.Get[string](r.Object, "metadata", "namespace")
		claims = append(claims, claim{"object", name, model.Path{"metadata", "name"}, scope})
	}
	if scope, known := externalScope(kind, r.Object); known && externalName(r.Object) != "" && kind.Class == kinds.Managed {
		claims = append(claims, claim{"external", externalName(r.Object), model.ParsePath(catalog.ExternalNameField), kind.Type() + scope})
	}
	return claims
}

// externalScope describes where a managed resource's external name must be unique. That is not
// known for one that lives in a parent which is found by a selector.
func externalScope(kind *kinds.Kind, object function.Object) (scope string, known bool) {
	entry := catalog.Lookup(model.Crossplane, kind.Type())
	settings := function.Get[function.Object](object, "spec", "forProvider")
	scope = fmt.Sprint(function.Get[any](object, "spec", "providerConfigRef", "name"), settings["project"])
	if entry == nil || entry.NameScope == "" {
		for key := range settings {
			if strings.HasSuffix(key, "Selector") {
				return "", false
			}
		}
		return scope + fmt.Sprint(function.With(function.With(settings, "tags", nil), "labels", nil)), true
	}
	if entry.NameScope == catalog.Global {
		return "", true
	}
	if entry.NameScope == catalog.Region {
		scope += fmt.Sprint(settings["region"], settings["location"])
	}
	for _, field := range entry.ScopeFields {
		value := catalog.Find(object, model.ParsePath(field))
		if value == nil {
			return "", false
		}
		scope += fmt.Sprint(value)
	}
	return scope, true
}

// claimsOf returns the claims of one of a simulation's resources.
func (i *inspection) claimsOf(passes []*pipeline.Output, waves map[string]int, name string) []claim {
	if len(passes) == 0 {
		return nil
	}
	r, found := find(passes[len(passes)-1], name)
	if !found {
		return nil
	}
	// Later passes take the name from the object that exists.
	first, _ := find(passes[waves[name]-1], name)
	return i.claims(r, first.Written)
}

// checkOwners compares the names that the repository's own XRs get.
func (i *inspection) checkOwners(t *Trial, r pipeline.Composed) {
	for _, c := range i.claimsOf(t.Passes, t.Waves, r.Name) {
		key := c.what + " " + c.scope + " " + c.name
		other := i.owners[key]
		if other == nil {
			i.owners[key] = t
		} else if !sameXR(t, other) && !strings.Contains(c.name, NoValue) && i.reads.Exact(r.Origin.Source.Locate(c.path), false) {
			i.addCollision(t, r, c, other.Address)
		}
	}
}

// sameXR is true of two copies of one XR, which are meant for different clusters.
func sameXR(a, b *Trial) bool {
	first, _, _ := strings.Cut(a.Address, "@")
	second, _, _ := strings.Cut(b.Address, "@")
	return first == second
}

// checkTwin simulates an XR under another name. A name that both get is reported unless a third,
// with other values in all its fields, gets another.
func (i *inspection) checkTwin(ctx context.Context, t *Trial) {
	if t.Doubtful || !slices.ContainsFunc(t.Last().Resources, func(r pipeline.Composed) bool { return i.claimsOf(t.Passes, t.Waves, r.Name) != nil }) {
		return
	}
	twin := t.Rerun(ctx, renamed(t.Object))
	stranger := t.Rerun(ctx, i.estranged(renamed(t.Object)))
	for _, r := range t.Last().Resources {
		for _, c := range i.claimsOf(t.Passes, t.Waves, r.Name) {
			same := func(other claim) bool { return reflect.DeepEqual(other, c) }
			sameName := func(other claim) bool { return other.what == c.what && other.name == c.name }
			switch {
			case !slices.ContainsFunc(i.claimsOf(twin.Passes, twin.Waves, r.Name), same), strings.Contains(c.name, NoValue):
			case has(stranger.Last(), r.Name) && !slices.ContainsFunc(i.claimsOf(stranger.Passes, stranger.Waves, r.Name), sameName):
			case !i.fromSpec(t, c.name, !has(stranger.Last(), r.Name)):
				i.addCollision(t, r, c, "")
			}
		}
	}
}

func (i *inspection) addCollision(t *Trial, r pipeline.Composed, c claim, other string) {
	first, _ := find(t.Passes[t.Waves[r.Name]-1], r.Name)
	i.add("name_collision", t, r.Name, first.Origin.Source.Locate(c.path), data{"what": c.what, "name": c.name, "kind": r.Object["kind"], "other": other})
}

// fromSpec reports whether a name holds one of the XR's enum values, or with all set any of its strings.
func (i *inspection) fromSpec(t *Trial, name string, all bool) bool {
	return len(pathsWhere(function.Object{"spec": t.Object["spec"]}, func(path model.Path, value any) bool {
		text, _ := value.(string)
		return text != "" && strings.Contains(name, text) && (all || i.isEnum(path))
	})) > 0
}

func (i *inspection) isEnum(path model.Path) bool {
	if i.composition.Type == nil {
		return false
	}
	field, _ := i.composition.Type.Schema().At(path)
	return field != nil && len(field.Enum) > 0
}

// renamed returns an XR, and its claim, under another name.
func renamed(xr function.Object) function.Object {
	xr = function.Copy(xr)
	for _, path := range []model.Path{
		{"metadata", "name"}, {"metadata", "generateName"}, {"spec", "claimRef", "name"},
		{"metadata", "labels", "crossplane.io/composite"}, {"metadata", "labels", "crossplane.io/claim-name"},
	} {
		alter(xr, path)
	}
	return xr
}

// estranged changes all the strings of an XR that are free to change.
func (i *inspection) estranged(xr function.Object) function.Object {
	for _, path := range pathsWhere(xr, func(path model.Path, _ any) bool {
		return len(path) > 1 && !i.isEnum(path) && !slices.Contains(path, any("compositionSelector"))
	}) {
		alter(xr, path)
	}
	return xr
}

// alter changes a string at both ends, and a number too, in place.
func alter(root function.Object, path model.Path) {
	value, _ := path.In(root)
	switch typed := value.(type) {
	case string:
		value = "x" + typed + "x"
	case int64:
		value = typed + 1
	default:
		return
	}
	parent, _ := path[:len(path)-1].In(root)
	if key, isKey := path[len(path)-1].(string); isKey {
		object, _ := parent.(function.Object)
		object[key] = value
	} else if index, isIndex := path[len(path)-1].(int); isIndex {
		items, _ := parent.([]any)
		items[index] = value
	}
}
