package model

// RenamedModule is a module call that has another name than in the base, and no moved block. Its
// module was not read.
type RenamedModule struct {
	// Former is the call's address in the base.
	Former       string `json:"former"`
	ModuleSource string `json:"source"`
	// Module is the module that the moved block belongs in, or empty for the root.
	Module string `json:"module"`
	// From is the moved block's from.
	From string `json:"from"`
	// To is the moved block's to.
	To string `json:"to"`
}

// FactKind implements FactData.
func (*RenamedModule) FactKind() string { return "renamed_module" }
