package eval

import (
	"fmt"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
)

// An owner is a managed instance with the resource that it became.
type owner struct {
	*instance
	resource *model.Resource
}

// findSharedResources finds the instances that have the physical name of an earlier one, in the same place.
func (e *evaluator) findSharedResources(owners []owner) {
	if e.Project.Reusable || e.Loader.Pulumi() {
		return
	}
	type key struct{ kind, name, place string }
	firstNamed, firstPlaced := map[key]owner{}, map[key]owner{}
	judged := map[[2]*config.Resource]bool{}
	for _, o := range owners {
		if o.entry == nil || o.entry.NameScope == "" || o.uncertain() {
			continue
		}
		named := key{kind: o.entry.ID, name: o.entry.Name(o.resource.Values)}
		if named.name == "" {
			continue
		}
		// Most names occur once, and then the place does not matter.
		namesake, isRepeated := firstNamed[named]
		if !isRepeated {
			firstNamed[named] = o
			continue
		}
		if namesake.instance != nil {
			firstPlaced[key{named.kind, named.name, namesake.place()}], firstNamed[named] = namesake, owner{}
		}
		placed := key{named.kind, named.name, o.place()}
		first, isTaken := firstPlaced[placed]
		if !isTaken {
			firstPlaced[placed] = o
			continue
		}
		blocks := [2]*config.Resource{first.block, o.block}
		if placed.place == "" || judged[blocks] {
			continue
		}
		judged[blocks] = true
		if !o.restsOnAssumptions() && !first.restsOnAssumptions() {
			e.graph.Facts = append(e.graph.Facts, o.sharedFact(named.name, first))
		}
	}
}

// place identifies where the instance's name must be unique. It is empty if that is not known.
func (i *instance) place() string {
	provider := i.provider().id
	parts, known := []string{provider}, provider != ""
	for _, field := range slices.Concat(placeFields, i.entry.ScopeFields) {
		eachAt(i.inputs, model.ParsePath(field), func(v *value.Value) {
			origin, isOrigin := v.Origin()
			switch {
			case isNull(v):
			case v.Known():
				parts = append(parts, field, fmt.Sprint(v.Plain()))
			case isOrigin && origin.Kind == model.FromResource && !strings.Contains(origin.Address, "[*]"):
				parts = append(parts, field, origin.Address+"."+origin.Attribute)
			default:
				known = false
			}
		})
	}
	if !known {
		return ""
	}
	return strings.Join(parts, "\x00")
}

// restsOnAssumptions reports whether real runs may give the instance another name or place, or not make it.
func (i *instance) restsOnAssumptions() bool {
	n := i.scope.node
	found := &basis{evaluator: i.scope.evaluator, seen: map[nodeReference]bool{}}
	found.addBlock(n, i.block.Block)
	for ; n.parent != nil; n = n.parent {
		found.addRepetition(n.parent, n.call)
	}
	// What is ignored may differ in the state.
	return found.assumed || found.assumedOutput || slices.ContainsFunc(ignoredPaths(i.block), func(path model.Path) bool {
		return len(path) == 0 || path[0] == "*" || path[0] == i.entry.NameField
	})
}

func (o owner) sharedFact(name string, other owner) *model.Fact {
	field := model.ParsePath(o.entry.NameField)
	// The function outlives the evaluation, so it must not hold on to the instance.
	otherPlace := other.resource.Locate(field)
	return &model.Fact{
		Address: o.address,
		Data:    &model.SharedResource{Name: name, Other: other.address, Certain: o.entry.Curated && o.entry.Class != catalog.Overwritten},
		Source:  model.Source{Location: o.resource.Locate(field), Field: func(model.Path) model.Location { return otherPlace }},
	}
}
