package model

// UnresolvedReference is a name or a selector that leads to nothing.
type UnresolvedReference struct {
	Simulated
	// What is function, dependency, selector, connection-key, provider-config or provider.
	What string `json:"what"`
	// Name is the name, the key or the labels that are asked for.
	Name string `json:"name"`
	// Field holds the selector.
	Field string `json:"field"`
	// Kind is that of the object which is asked for, or whose key is. It may be empty.
	Kind string `json:"kind"`
	// Choices are what there is instead.
	Choices []string `json:"choices"`
	// Nearest is the choice that was probably meant, or empty.
	Nearest string `json:"nearest"`
}

// FactKind implements FactData.
func (*UnresolvedReference) FactKind() string { return "unresolved_reference" }

// CompositeTypeMismatch is a compositeTypeRef that does not name the type in which an XRD's XRs are reconciled.
type CompositeTypeMismatch struct {
	Composition string `json:"composition"`
	// Field is apiVersion or kind.
	Field string `json:"field"`
	Got   string `json:"got"`
	Want  string `json:"want"`
	// Replaced says that another Composition names the right type.
	Replaced bool `json:"replaced"`
}

// FactKind implements FactData.
func (*CompositeTypeMismatch) FactKind() string { return "composite_type_mismatch" }

// Stranded is a resource whose ProviderConfig the same XR composes, and whose deletion no Usage puts first.
type Stranded struct {
	Simulated
	Kind string `json:"kind"`
	// ProviderConfig is a composition resource name.
	ProviderConfig string `json:"provider_config"`
	// Target is the resource that writes the ProviderConfig's credentials, or empty.
	Target string `json:"target"`
}

// FactKind implements FactData.
func (*Stranded) FactKind() string { return "stranded" }

// SharedResource is a managed resource whose external resource another of the same environment manages too.
type SharedResource struct {
	// Name is the external resource's.
	Name string `json:"name"`
	// Other is the address of the other managed resource.
	Other string `json:"other"`
	// Certain is false when the two may be meant for different clusters, and so for different accounts.
	Certain bool `json:"certain"`
}

// FactKind implements FactData.
func (*SharedResource) FactKind() string { return "shared_resource" }
