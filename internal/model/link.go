package model

import (
	"slices"
	"strings"
)

// A LinkKind says how one project reads another's outputs.
type LinkKind string

// The kinds of link.
const (
	// RemoteState is terraform_remote_state or tfe_outputs.
	RemoteState LinkKind = "remote-state"
	// Dependency is a Terragrunt dependency block.
	Dependency     LinkKind = "dependency"
	StackReference LinkKind = "stack-reference"
)

// A Link is one read of another project's outputs.
type Link struct {
	Kind LinkKind
	// Address is that of the data source, the dependency block or the stack reference. It is also
	// the Address of the origins of the outputs that are unknown.
	Address  string
	Target   StateName
	Location Location

	// To has no Path if the link leads to no project of the repository, and no Environment if only the project is known.
	To LinkEnd
	// Guessed says that To only matches as much of Target as is known.
	Guessed bool
	// Outputs is nil if nothing is known of them.
	Outputs *Outputs
}

// A LinkEnd is one environment of one project.
type LinkEnd struct {
	Tool              Tool
	Path, Environment string
}

// Wildcard stands for an unknown stretch of a StateName.
const Wildcard = "*"

// A StateName is what a reader or a writer says of a state, which may be less than its whole address.
type StateName struct {
	// Backend is as in State, or UnitBackend. It is empty if it is not known.
	Backend string
	// Container is the bucket, the storage account and container, or the organization.
	Container string
	// Name is the key, the path, the remote workspace or the Pulumi project.
	Name string
	// Workspace is the workspace or the stack. It is empty if it is not known.
	Workspace string
}

// IsExact reports whether all of the name but the workspace is known.
func (n StateName) IsExact() bool {
	return n.Backend != "" && !strings.Contains(n.Container+n.Name, Wildcard)
}

// String leaves out the workspace, and any URL, which may hold a password.
func (n StateName) String() string {
	switch {
	case n.Backend == "" || n.Backend == "http" || n.Name == Wildcard:
		return ""
	case n.Backend == LocalBackend || n.Backend == PulumiBackend || n.Backend == UnitBackend:
		return n.Name
	case strings.Trim(n.Container, Wildcard+"/") == "":
		return n.Backend + ": " + n.Name
	}
	return n.Backend + ": " + n.Container + "/" + n.Name
}

// Outputs are what one environment gives to its readers. They are shared, and must not be changed.
type Outputs struct {
	ByName map[string]Output
	// Complete says that there are no others, but for those that MayHave allows.
	Complete bool
	// MayHave reports whether a program has code for an output that its run did not give. It may be nil.
	MayHave func(name string) bool
	// Assumed says that a real run may have other inputs, and so give other values.
	Assumed bool

	// Affected says that the change may affect the project.
	Affected bool
	// Dropped are the outputs that only the base has.
	Dropped []string
	// Changes are those since the base. A path starts with the output's name.
	Changes []Change
}

// An Output has its value under the key "value".
type Output struct {
	Values
	Sensitive bool
	// Type is the HCL evaluator's, which tells a set from a list. It may be nil.
	Type any
}

// Lacks reports whether there is certainly no output of a name.
func (o *Outputs) Lacks(name string) bool {
	if o == nil {
		return false
	}
	_, has := o.ByName[name]
	return !has && (o.Complete || slices.Contains(o.Dropped, name)) && (o.MayHave == nil || !o.MayHave(name))
}
