package model

import "slices"

// A Graph is the desired state of one project in one environment.
type Graph struct {
	Environment  string
	Resources    []*Resource
	Declarations []*Declaration
	Facts        []*Fact
	Gaps         []Gap
	// Links are the reads of other projects' outputs, and Outputs, which may be nil, what others can read of this one.
	Links   []*Link
	Outputs *Outputs
	// Failed says that evaluation stopped. A gap gives the reason.
	Failed bool

	// Removals say what becomes of resources that have left the configuration.
	Removals []Removal
	// ProtectedBlocks are the OpenTofu resource blocks with prevent_destroy, as addresses with no
	// instance keys. A block protects its former instances even when it has none left.
	ProtectedBlocks []string
	// Pins are the locked versions of what the evaluation did not run, such as providers and SDKs.
	Pins []Pin
	// Obstacles keep OpenTofu from running what Terraform runs. They are found only on request.
	Obstacles []Obstacle
	// Hidden are the spans of source that hold secrets. Excerpts mask them.
	Hidden []Location
	// Notes are worth telling the user but are no gap: unused tfvars, the isolation that was had.
	Notes []string
	// Recorded marks a graph that was read from a state or a plan, not evaluated.
	Recorded bool

	// Synthetic holds what a change does to the XRs that an XRD allows, where the repository has none.
	Synthetic []*SyntheticChange
	// Evaluation is what a front end keeps for itself, for when it is given this graph as a base.
	Evaluation any
}

// A SyntheticChange is the plan for one XR that was generated from an XRD.
type SyntheticChange struct {
	// XR describes it in a sentence, such as "an XR with every field set".
	XR    string
	Graph *Graph
	Steps []*Step
	// Doubt is as for a Fact.
	Doubt string
}

// Status says how much of the graph was evaluated.
func (g *Graph) Status() Status {
	switch {
	case g.Failed:
		return Failed
	case len(g.Gaps) > 0:
		return Partial
	}
	return Checked
}

// Mode says what a project does with a resource.
type Mode string

// The modes.
const (
	// Managed resources are created, changed and deleted. It is the zero value.
	Managed Mode = ""
	// Read resources belong to someone else: Pulumi's get, Crossplane's Observe-only.
	Read Mode = "read"
	// Component resources only group others.
	Component Mode = "component"
)

// A Resource is one instance that a project manages or reads.
type Resource struct {
	Address string
	// HCLAddress is what a Pulumi HCL program calls the resource. Elsewhere it is empty.
	HCLAddress string
	Type       string
	Name       string
	Mode       Mode
	// Parent is the address of the module instance, component or XR that holds the resource.
	Parent string
	Values
	Source
	// Dependencies and SharedDependencies are what it depends on, which AllDependencies joins. The
	// second holds the long lists that other resources have too, as those of two counted modules do.
	Dependencies       []string
	SharedDependencies []*AddressList
	Lifecycle          Lifecycle
	Provider           Provider
	// Schema is nil where the front end does not know the provider's.
	Schema Schema
	// Tainted says that a state marks the resource for replacement.
	Tainted bool
	// Uncertain marks a stand-in for instances whose number or keys are unknown.
	Uncertain bool
	// Sample is the address of the XR at the top of the resource's tree, if that XR is only an
	// example or a test. Nobody deployed it, so removing it deletes nothing.
	Sample string
	// Wave counts the reconcile passes before a composed resource appears, from 1. Elsewhere it is 0.
	Wave int
	// Recorded holds the attributes that a state or plan records, with its secrets taken out.
	Recorded map[string]any
	// Details are further facts for the rules, in the types that Inputs allows.
	Details map[string]any
}

// An AddressList is shared by resources, so that work on it can be done once. It must not be changed.
type AddressList struct{ Addresses []string }

// AllDependencies returns the addresses of all that the resource depends on.
func (r *Resource) AllDependencies() []string {
	return JoinAddresses(r.Dependencies, r.SharedDependencies)
}

// JoinAddresses returns own if there are no lists, and else all the addresses in order.
func JoinAddresses(own []string, lists []*AddressList) []string {
	if len(lists) == 0 {
		return own
	}
	all := slices.Clone(own)
	for _, list := range lists {
		all = append(all, list.Addresses...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// Provider is the configuration that a resource is created with. What is unknown is empty.
type Provider struct {
	// Name is the provider's short name, such as "aws".
	Name string `json:"name"`
	// Account is the AWS account, Google project, Azure subscription or Kubernetes context.
	Account string `json:"account"`
	Region  string `json:"region"`
	// DefaultTags holds the provider's default tags or labels under the attribute that they end up in,
	// such as tags_all. It may be nil.
	DefaultTags *Values `json:"-"`
}

// Lifecycle holds the options that the tools share, under common names.
type Lifecycle struct {
	// Protect is prevent_destroy or protect.
	Protect bool `json:"protect"`
	// ProtectedByBlock says that Protect is only Pulumi HCL's prevent_destroy, which the state does not keep.
	ProtectedByBlock bool `json:"-"`
	// CreateFirst says that the tool, as configured, creates a replacement before it deletes the
	// original. A provider may still delete first: the catalog knows.
	CreateFirst bool `json:"create_first"`
	// CreateFirstFrom is the dependent that passed CreateFirst on.
	CreateFirstFrom string `json:"create_first_from"`
	// Retain says that deleting the resource only forgets it.
	Retain bool `json:"retain"`
	// NoUpdate says that the tool leaves the resource as it is once it exists.
	NoUpdate bool `json:"no_update"`
	// DeletedWith is the resource whose deletion takes this one along.
	DeletedWith string `json:"deleted_with"`
	// Aliases are the full addresses that the resource may have had, with every moved block,
	// implicit move and inherited alias resolved.
	Aliases []string `json:"aliases"`
	// IgnoreChanges and ReplaceOnChanges are input paths, in which "*" is any key or index.
	IgnoreChanges    []Path `json:"ignore_changes"`
	ReplaceOnChanges []Path `json:"replace_on_changes"`
	// ReplaceTriggers replace this resource when the resource, or the one attribute, changes.
	ReplaceTriggers []Origin `json:"replace_triggers"`
	// Import says that an existing object is adopted; ImportID is empty when the id is unknown.
	Import   bool   `json:"import"`
	ImportID string `json:"import_id"`
}

// A Declaration is what a project declares besides resources: a variable, an output, a backend,
// a module call, a config key, an XRD, a Composition, an XR.
type Declaration struct {
	Kind string
	// Name is unique among the graph's declarations of that kind.
	Name string
	Values
	Source
	// Details are further facts for the rules, in the types that Inputs allows.
	Details map[string]any
}

// A Removal is a removed block.
type Removal struct {
	// Address is a resource's or a module call's, with no instance keys.
	Address string
	Destroy bool
}

// A Pin is a locked version. When it differs from the base's, what it affects may change unseen.
type Pin struct {
	// Name reads well in a sentence, such as "provider aws".
	Name    string
	Version string
	// Provider is the Provider.Name of the resources that it affects; "" is all of them.
	Provider string
	Location Location
}
