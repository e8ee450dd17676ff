package check

import (
	"path"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/check/behavior"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
)

// addShared finds the managed resources that write to an external resource which an earlier one writes to.
func (b *builder) addShared() {
	owners := map[string]*model.Resource{}
	for _, r := range b.graph.Resources {
		paused := function.Text(r.Inputs, "metadata", "annotations", "crossplane.io/paused") == "true"
		if r.Mode != model.Managed || r.Provider.Name == "kubernetes" || r.Sample != "" || r.Uncertain || paused {
			continue
		}
		name, key := behavior.ExternalResource(r)
		first := owners[key]
		if first == nil {
			owners[key] = r
		}
		if key != "" && first != nil && competes(r, first) {
			b.graph.Facts = append(b.graph.Facts, b.sharedFact(name, r, first))
		}
	}
}

// competes is false for copies of one object, and for what xr-name-collision reports.
func competes(r, other *model.Resource) bool {
	if r.Type != other.Type {
		return true
	}
	entry := catalog.Lookup(model.Crossplane, r.Type)
	address, _, _ := strings.Cut(r.Address, "@")
	otherAddress, _, _ := strings.Cut(other.Address, "@")
	ofTwoXRs := r.Parent != "" && other.Parent != "" && r.Parent != other.Parent
	return entry != nil && entry.NameScope != "" && address != otherAddress && !ofTwoXRs
}

func (b *builder) sharedFact(name string, r, other *model.Resource) *model.Fact {
	entry := catalog.Lookup(model.Crossplane, r.Type)
	together := b.cluster.Name != model.DefaultEnvironment || path.Dir(r.Location.File) == path.Dir(other.Location.File)
	field := model.ParsePath(catalog.ExternalNameField)
	return &model.Fact{
		Address: r.Address,
		Data:    &model.SharedResource{Name: name, Other: other.Address, Certain: together || entry != nil && entry.NameScope == catalog.Global},
		Source:  model.Source{Location: r.Locate(field), Field: func(model.Path) model.Location { return other.Locate(field) }},
	}
}
