package model

import "cmp"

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
	// Doubt is why the step is not Certain. Without one, Note says so.
	Doubt Doubt
}

// A Doubt says why something is uncertain, and what would settle it.
type Doubt struct {
	Reason string
	// Remedy completes "to settle it, ...". It is empty where only the real plan can.
	Remedy string
}

// Why says why the step is uncertain and what would settle it. It is "" for a certain step.
func (s *Step) Why() string {
	if s.Certain {
		return ""
	}
	reason := cmp.Or(s.Doubt.Reason, s.Note, "what it is compared with could not be evaluated")
	return reason + "; to settle it, " + cmp.Or(s.Doubt.Remedy, "pass the real tool's plan with --plan")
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
	// Former is where the value was before, if that is not Path, as for an element of a set.
	Former Path
	// Was and Now are the two sides where they are known scalars and no secrets, and otherwise nil.
	// A side that is not set has the provider's default, if that is known.
	Was, Now any
	// Certain is false when the two sides could not be compared, and Doubt then says why.
	Certain bool
	Doubt   Doubt
	// Forces says that the resource cannot take the change in place, and MayForce that this is not known.
	Forces, MayForce bool
	// Refusal says why the change cannot be applied in place, as in "RDS cannot shrink a volume".
	Refusal string
	// Cause is the resource whose replacement changes the value.
	Cause string
}

// FormerPath returns where the value was before.
func (c Change) FormerPath() Path {
	if c.Former != nil {
		return c.Former
	}
	return c.Path
}

// A MovedBlock names a resource, a block or a module call before and after a rename.
type MovedBlock struct {
	// Module is the module instance that From and To are relative to, or "" for the root.
	Module string `json:"module"`
	From   string `json:"from"`
	To     string `json:"to"`
}
