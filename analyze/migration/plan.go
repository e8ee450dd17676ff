package migration

import (
	"fmt"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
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
}

// A Plan is what a move needs.
type Plan struct {
	Request
	Source    Side
	Resources []*Mapping
	Changes   []Change
	Steps     []Step
	// Forget are the blocks and module calls of an OpenTofu source all of whose instances move, and
	// ForgetInstances the addresses that move while others of their block stay.
	Forget, ForgetInstances []string
}

// A Mapping is one resource and what it becomes.
type Mapping struct {
	From string `json:"from"`
	// Type is empty where the catalog knows no counterpart.
	Type string `json:"type"`
	Name string `json:"name"`
	// ID is the import id or external name. Missing says why there is none.
	ID      string `json:"id"`
	Missing string `json:"missing,omitempty"`
	// ForProvider holds the fields by which Crossplane finds the object.
	ForProvider map[string]string `json:"-"`

	member *member
}

// Importable reports whether the plan's files hold the resource.
func (m *Mapping) Importable() bool { return m.Missing == "" }

// NewPlan plans a move.
func NewPlan(source Side, request Request) (*Plan, error) {
	if err := request.check(source.Project.Tool); err != nil {
		return nil, err
	}
	plan := &Plan{Request: request, Source: source, Resources: []*Mapping{}}
	selected := request.Only.matcher()
	names := namer{tool: request.To, taken: map[string]bool{}}
	for _, m := range source.members() {
		if selected(m) {
			plan.Resources = append(plan.Resources, plan.mapping(m, names))
		}
	}
	if len(plan.Resources) == 0 && len(request.Only) > 0 && !source.mayHide() {
		return nil, ErrNothingSelected
	}
	if source.Project.Tool == model.OpenTofu && !request.KeepHCL {
		plan.findForgotten()
	}
	plan.Changes = plan.changes()
	plan.Steps = plan.steps()
	return plan, nil
}

func (r Request) check(from model.Tool) error {
	switch {
	case from == r.To:
		return fmt.Errorf("%s is already a project of %s", r.From, from.Title())
	case from == model.Crossplane, from == model.Pulumi && r.To == model.Crossplane:
		return fmt.Errorf("there is no plan from %s to %s; there are plans from OpenTofu to Pulumi and Crossplane, and from Pulumi to OpenTofu", from.Title(), r.To.Title())
	case r.KeepHCL && r.To != model.Pulumi:
		return fmt.Errorf("only Pulumi runs HCL as it is, and %s does not", r.To.Title())
	case r.KeepHCL && len(r.Only) > 0:
		return fmt.Errorf("running the HCL as it is moves all of %s, and not a part", r.From)
	}
	return nil
}

func (p *Plan) mapping(m *member, names namer) *Mapping {
	mapping := &Mapping{From: m.Address, Type: catalog.Counterpart(m.entry.ID, p.To), ID: m.idFor(p.To), member: m}
	if p.KeepHCL {
		mapping.Type, mapping.Name = m.Type, m.Name
		return mapping
	}
	mapping.Name = names.name(m, mapping.Type)
	mapping.Missing = p.missing(mapping)
	if mapping.Missing != "" {
		mapping.ID = ""
	} else if p.To == model.Crossplane {
		mapping.ForProvider = locators(m, catalog.Lookup(p.To, mapping.Type))
	}
	return mapping
}

func (p *Plan) missing(mapping *Mapping) string {
	switch m := mapping.member; {
	case mapping.Type == "":
		return "the catalog knows no counterpart"
	case p.To == model.Crossplane && strings.HasPrefix(m.entry.ID, "kubernetes_"):
		return "it is a Kubernetes object, and needs no managed resource"
	case m.entry.NoImport:
		return "its provider cannot import it"
	case m.Uncertain:
		return "its instances are not known"
	case mapping.ID != "":
		return ""
	case m.recorded() == nil && m.entry.ImportID != "":
		return "its id is in the state; give --state"
	}
	return "the form of its id is in its provider's manual"
}

// locators returns the known fields that Crossplane needs beside the external name.
func locators(m *member, target *catalog.Entry) map[string]string {
	fields := map[string]string{}
	keys := slices.Concat(m.entry.ScopeFields, []string{"location", "zone"})
	if target.NameField != catalog.ExternalNameField {
		keys = append(keys, m.entry.NameField)
	}
	for _, key := range keys {
		isLocator := slices.Contains(m.entry.ForceNew, key) || key == m.entry.NameField
		if value := m.text(key); key != "" && value != "" && isLocator {
			fields[m.entry.CommonKey(nil, key)] = value
		}
	}
	if region := m.region(); region != "" {
		fields["region"] = region
	}
	return fields
}
