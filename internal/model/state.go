package model

// A State names the record that one environment of a project is applied to. It stays the same when
// the project's folder moves. The zero value is unknown, as a partial configuration is.
type State struct {
	// Backend is the type of an OpenTofu backend, with "remote" for a cloud block too, or PulumiBackend.
	Backend string
	// Address is the place in the backend, such as "bucket/key", or the Pulumi project's name. A URL
	// may hold a password, so it is for comparing and never for output.
	Address string
	// Workspace is the workspace or the stack. It is empty if that alone is unknown.
	Workspace string
}

// The backends that are told apart from the rest.
const (
	// LocalBackend has a file for its Address: from the repository's root, or absolute.
	LocalBackend = "local"
	// RemoteBackend is HCP Terraform and its like, through a cloud block or the remote backend.
	RemoteBackend = "remote"
	// UnitBackend stands for whichever state the Terragrunt unit in a folder has.
	UnitBackend = "unit"
	// PulumiBackend stands for wherever Pulumi is logged in.
	PulumiBackend = "pulumi"
)

// Known reports whether the state's address is known.
func (s State) Known() bool { return s.Address != "" }

// SameAddress reports whether two states are one, or are workspaces or stacks of one project.
func (s State) SameAddress(other State) bool {
	return s.Known() && s.Backend == other.Backend && s.Address == other.Address
}

// Same reports whether two states are certainly one.
func (s State) Same(other State) bool { return s.Known() && s.Workspace != "" && s == other }

// Differs reports whether two states are certainly not one.
func (s State) Differs(other State) bool {
	if !s.Known() || !other.Known() {
		return false
	}
	return !s.SameAddress(other) || s.Workspace != "" && other.Workspace != "" && s.Workspace != other.Workspace
}

// An Environment is what is known of one environment of a project before it is evaluated.
type Environment struct {
	// Name is the Environment of its graph.
	Name  string
	State State
	// StateName is as much of the state as is known, and Tags are those that select its remote workspaces.
	StateName StateName
	Tags      []string
	// Server is a digest of the backend's other arguments that can set two states of one address apart, or "".
	Server string
	// StateMayVary says that real runs may choose a workspace, or give the backend other arguments.
	StateMayVary bool
	// Backend is where the backend is configured, if it is.
	Backend Location
	// Files hold the values that set it apart from the project's other environments.
	Files []string
	// Implicit marks the only environment of a project that defines none. Its real name is not known.
	Implicit bool
}
