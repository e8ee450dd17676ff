package migration

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
	"github.com/iac-advisor/iac-advisor/schemas/provider"
)

// The files that a plan's steps refer to.
const (
	PulumiImportFile = "import.json"
	ImportBlocksFile = "imports.tf"
	RemovedFile      = "removed.tf"
	ObserveFile      = "observe.yaml"
)

// A Request says where to move a source.
type Request struct {
	To model.Tool
	// KeepHCL has Pulumi run the HCL as it is.
	KeepHCL bool
	Only    Selection
	// From is the source's folder and Out the folder of the plan's files, as commands should name them.
	From, Out string
	// Namespace is that of Crossplane's managed resources.
	Namespace string
	// Root is the folder of the OpenTofu root that the resources move to, or "".
	Root string
	// Target is that root, or nil if it is yet to be written.
	Target *Side
	// Readers are the environments of other projects that read the source's outputs.
	Readers []model.LinkEnd
	// Configured maps a source's address to its counterpart's address or name.
	Configured map[string]string
}

// A Route is one kind of move.
type Route int

// The routes.
const (
	ToPulumi Route = iota
	ToPulumiHCL
	ToCrossplane
	FromPulumi
	// FromTerraform leaves the resources and the state where they are.
	FromTerraform
	// ToNamespaced goes from Crossplane v1 to v2.
	ToNamespaced
	ToRoot
)

// A Plan is what a move needs.
type Plan struct {
	Request
	Route     Route
	Source    Side
	Resources []*Mapping
	Obstacles []model.Obstacle
	Changes   []Change
	Steps     []Step
	// Forget are the blocks and module calls of an OpenTofu source all of whose instances move, and
	// ForgetInstances the addresses that move while others of their block stay.
	Forget, ForgetInstances []string

	schemas *provider.Library
}

// A Mapping is one resource and what it becomes.
type Mapping struct {
	From string `json:"from"`
	// Type is empty where the catalog knows no counterpart.
	Type string `json:"type"`
	// Name is the whole address where the resource stays in HCL.
	Name string `json:"name"`
	// ID is the import id or external name. Missing says why there is none.
	ID      string `json:"id"`
	Missing string `json:"missing,omitempty"`
	// Manifest is nil unless the plan writes a managed resource.
	Manifest *Manifest `json:"-"`

	member *member
}

// Importable reports whether the resource can move as the plan says.
func (m *Mapping) Importable() bool { return m.Missing == "" }

// NewPlan plans a move.
func NewPlan(source Side, request Request) (*Plan, error) {
	route, err := request.route(source.Project.Tool)
	if err != nil {
		return nil, err
	}
	if request.Target != nil && source.State.Same(request.Target.State) {
		return nil, errSharedState
	}
	plan := &Plan{Request: request, Route: route, Source: source, Resources: []*Mapping{}, schemas: provider.New()}
	members := source.members()
	if route == ToNamespaced {
		members = slices.DeleteFunc(members, func(m *member) bool { return !m.isClusterScoped() })
	}
	selected := request.Only.matcher()
	names := namer{tool: request.To, taken: map[string]bool{}}
	for _, m := range members {
		if selected(m) {
			plan.Resources = append(plan.Resources, plan.mapping(m, names))
		}
	}
	if len(plan.Resources) == 0 && len(request.Only) > 0 && !source.mayHide() {
		return nil, ErrNothingSelected
	}
	switch route {
	case FromTerraform, ToNamespaced:
		plan.Obstacles = source.obstacles()
	case ToRoot:
		plan.placeInRoot()
		plan.findForgotten()
	case ToPulumi, ToCrossplane:
		plan.findForgotten()
	case ToPulumiHCL, FromPulumi:
	}
	plan.Changes = plan.changes()
	plan.Steps = plan.steps()
	return plan, nil
}

func (r Request) route(from model.Tool) (Route, error) {
	routes := map[[2]model.Tool]Route{
		{model.OpenTofu, model.Pulumi}: ToPulumi, {model.OpenTofu, model.Crossplane}: ToCrossplane, {model.Pulumi, model.OpenTofu}: FromPulumi,
		{model.OpenTofu, model.OpenTofu}: FromTerraform, {model.Crossplane, model.Crossplane}: ToNamespaced,
	}
	route, exists := routes[[2]model.Tool{from, r.To}]
	switch {
	case r.Root != "" && (from != model.OpenTofu || r.Target != nil && r.Target.Project.Tool != model.OpenTofu):
		return 0, errors.New("--to PATH moves resources between two roots of OpenTofu or Terraform; for another tool, give its name")
	case !exists && from == r.To:
		return 0, fmt.Errorf("%s is already a project of %s", r.From, from.Title())
	case !exists:
		return 0, fmt.Errorf("there is no plan from %s to %s; there are plans from OpenTofu to Pulumi and Crossplane, and from Pulumi to OpenTofu", from.Title(), r.To.Title())
	case r.KeepHCL && r.To != model.Pulumi:
		return 0, fmt.Errorf("only Pulumi runs HCL as it is, and %s does not", r.To.Title())
	case r.Root != "":
		return ToRoot, nil
	case len(r.Only) > 0 && (r.KeepHCL || route == FromTerraform):
		return 0, fmt.Errorf("running the HCL as it is moves all of %s, and not a part", r.From)
	case r.KeepHCL:
		return ToPulumiHCL, nil
	}
	return route, nil
}

func (p *Plan) mapping(m *member, names namer) *Mapping {
	mapping := &Mapping{From: m.Address, Type: m.Type, Name: m.Address, ID: m.idFor(p.To), member: m}
	switch p.Route {
	case ToNamespaced:
		return p.namespacedMapping(m)
	case FromTerraform:
		mapping.ID = ""
		return mapping
	case ToPulumiHCL:
		mapping.Name = m.Name
		return mapping
	case ToPulumi, ToCrossplane, FromPulumi:
		mapping.Type = catalog.Counterpart(m.entry.ID, p.To)
		mapping.Name = names.name(m, mapping.Type)
	case ToRoot:
	}
	mapping.Missing = p.missing(mapping)
	if mapping.Missing != "" {
		mapping.ID = ""
	} else if p.Route == ToCrossplane {
		mapping.Manifest = p.converterOf(m).observing(m, catalog.Lookup(p.To, mapping.Type))
	}
	return mapping
}

func (p *Plan) missing(mapping *Mapping) string {
	m := mapping.member
	known, lacks := m.importer.Known(), "id"
	if p.To == model.Crossplane {
		target := catalog.Lookup(p.To, mapping.Type)
		known = target != nil && (target.ExternalNameIsID || target.NameField == catalog.ExternalNameField)
	} else {
		_, lacks = m.buildImportID()
	}
	switch {
	case mapping.Type == "":
		return "the catalog knows no counterpart"
	case p.To == model.Crossplane && strings.HasPrefix(m.entry.ID, "kubernetes_"):
		return "it is a Kubernetes object, and needs no managed resource"
	case m.importer.Unsupported:
		return "its provider cannot import it"
	case m.Uncertain:
		return "its instances are not known"
	case mapping.ID != "":
		return ""
	case !known:
		return "the form of its id is not known; see its provider's manual"
	case slices.Contains(m.entry.Secrets, lacks):
		return "its id is a secret; import it by hand"
	case !p.Source.HasState:
		return "its id is in the state; give --state"
	case m.recorded() == nil:
		return "it is not in the state"
	}
	return "its id needs " + lacks + ", which the state does not give"
}
