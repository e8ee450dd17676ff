package model

// Action is what a run would do with a resource.
type Action string

// The actions.
const (
	Create  Action = "create"
	Update  Action = "update"
	Replace Action = "replace"
	Delete  Action = "delete"
	Same    Action = "same"
	Move    Action = "move"
	Import  Action = "import"
	Forget  Action = "forget"
)

// A Step is what a run would do with one resource, and why.
type Step struct {
	Action Action
	// Before is nil for a new resource, and After for one that has left the configuration.
	Before, After *Resource
	// Certain is false when something that was not evaluated could make it another action.
	Certain bool
	// Refused marks a step that the tool or the provider will refuse.
	Refused bool
	// CreateFirst says that a replacement is created before the original is deleted.
	CreateFirst bool
	Changes     []Change
	// Trigger is the resource whose change replaces this one through a lifecycle option.
	Trigger string
	// Successor is the new address of the same resource, for one that is recreated by a rename.
	Successor string
	// Move is the moved block that would keep an OpenTofu resource that has a Successor.
	Move MovedBlock
	// Note explains an uncertain or refused step.
	Note string
}

// Resource returns the step's resource as it will be, or else as it was.
func (s *Step) Resource() *Resource {
	if s.After != nil {
		return s.After
	}
	return s.Before
}

// A Change is one input that differs.
type Change struct {
	Path Path
	// Certain is false when the two sides could not be compared.
	Certain bool
	// Forces says that the resource cannot take the change in place.
	Forces bool
	// Cause is the resource whose replacement changes the value.
	Cause string
}

// A MovedBlock names a resource, a block or a module call before and after a rename.
type MovedBlock struct {
	// Module is the module instance that From and To are relative to, or "" for the root.
	Module string `json:"module"`
	From   string `json:"from"`
	To     string `json:"to"`
}
