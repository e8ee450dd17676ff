package model

// MissingOutput is a read of an output that the linked project lacks.
type MissingOutput struct {
	// Output is the name that is read.
	Output string `json:"output"`
	// Project is the path of the linked project.
	Project string `json:"project"`
	// Nearest is the output that was probably meant, if there is one.
	Nearest string `json:"nearest"`
	// Dropped says that the base has the output.
	Dropped bool `json:"dropped"`
	// Sensitive says that the output exists, and is left out of nonsensitive_values.
	Sensitive bool `json:"sensitive"`
	// Optional says that the read gives nothing in place of an error, as Pulumi's getOutput does.
	Optional bool `json:"optional"`
}

// FactKind implements FactData.
func (*MissingOutput) FactKind() string { return "missing_output" }

// SharedState is a backend whose state other roots write too.
type SharedState struct {
	// State names the state. It is empty if its address may hold a password.
	State string `json:"state"`
	// Others are the paths of the other roots.
	Others []string `json:"others"`
}

// FactKind implements FactData.
func (*SharedState) FactKind() string { return "shared_state" }

// ChangedState is a backend that names another state than in the base.
type ChangedState struct {
	// Former names the base's state. It is empty if its address may hold a password.
	Former string `json:"former"`
	// State names the present state in the same way.
	State string `json:"state"`
}

// FactKind implements FactData.
func (*ChangedState) FactKind() string { return "changed_state" }

// MovedResource is a resource that is new to its root, and that the base manages in another root.
type MovedResource struct {
	// Project is the path of the root that it comes from.
	Project string `json:"project"`
	// Former is its address there.
	Former string `json:"former"`
	// Departure is what that root does with it: "forget", "delete", "keep", or "orphan" if the root is gone.
	Departure string `json:"departure"`
	// Imported says that an import block has the resource for its target.
	Imported bool `json:"imported"`
	// ID is the id to import it by, if that is known.
	ID string `json:"id"`
	// WrongID says that the import block has another id.
	WrongID bool `json:"wrong_id"`
	// ImportedAs is the address of another resource that is imported by its id, if one is.
	ImportedAs string `json:"imported_as"`
	// Forcing are the fields that differ from the base's, and that cannot change in place.
	Forcing []string `json:"forcing"`
	// HoldsData says that the type stores data.
	HoldsData bool `json:"holds_data"`
	// Named says that it has a physical name, which a second resource cannot have.
	Named bool `json:"named"`
}

// FactKind implements FactData.
func (*MovedResource) FactKind() string { return "moved_resource" }
