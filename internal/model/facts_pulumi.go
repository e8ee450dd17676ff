package model

// GeneratedInClear is a random value that serves as a password, and that the state does not encrypt.
type GeneratedInClear struct {
	Evidence Evidence `json:"evidence"`
	// Receiver is the address of the resource that gets the value.
	Receiver string `json:"receiver"`
	Path     string `json:"path"`
}

// FactKind implements FactData.
func (*GeneratedInClear) FactKind() string { return "generated_in_clear" }

// OutputToString is a value that holds the SDK's warning about an Output that was made into a string.
type OutputToString struct {
	Path string `json:"path"`
	// Method is the one that was called, such as toString.
	Method string `json:"method"`
	Name   string `json:"name"`
	// Export says that the value is a stack export, and not a resource's input.
	Export bool `json:"export"`
}

// FactKind implements FactData.
func (*OutputToString) FactKind() string { return "output_to_string" }

// ResourceInCallback is a resource that is created inside apply.
type ResourceInCallback struct{}

// FactKind implements FactData.
func (*ResourceInCallback) FactKind() string { return "resource_in_callback" }

// UnsetConfig is a config key that a program requires and its stack does not set.
type UnsetConfig struct {
	Key   string `json:"key"`
	Stack string `json:"stack"`
	// SetIn are the other stacks that set it. It is empty where something else may supply the key.
	SetIn []string `json:"set_in"`
	// Nearest is a key of the stack that nothing reads, and that differs from Key by a slip of the hand.
	Nearest string `json:"nearest"`
}

// FactKind implements FactData.
func (*UnsetConfig) FactKind() string { return "unset_config" }
