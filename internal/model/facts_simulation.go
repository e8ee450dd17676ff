package model

// SimulatedData is the data of a kind of fact that embeds Simulated.
type SimulatedData interface {
	FactData
	SetSimulated(Simulated)
}

// SetSimulated implements SimulatedData.
func (s *Simulated) SetSimulated(to Simulated) { *s = to }

// Simulated says where in the simulation of a Composition a fact was seen.
type Simulated struct {
	// Composition is absent only from the selection of an XR that the repository holds.
	Composition *string `json:"composition,omitzero"`
	// Resource is the composition resource name, or empty.
	Resource string `json:"resource"`
	// XR is an address or the description of a synthetic XR. It is empty if every XR shows the fact.
	XR string `json:"xr"`
	// Synthetic says that the XR was generated from the XRD.
	Synthetic bool `json:"made_up"`
	// Spec is a synthetic XR's spec, as JSON that may be cut short.
	Spec *string `json:"spec,omitzero"`
	// Language is kcl or python for a fact that is placed in such code.
	Language string `json:"language,omitzero"`
}

// RenderFailure is a pipeline that fails.
type RenderFailure struct {
	Simulated
	// Reason is failed, invalid-input, refused, map-key-missing or name-missing.
	Reason  string `json:"reason"`
	Message string `json:"message"`
	Step    string `json:"step"`
	// Subject is the unknown field, the missing key, or the kind of the resource without a name.
	Subject string `json:"subject"`
	// Pass counts from 1.
	Pass int `json:"pass"`
	// Always says that the pipeline fails for every XR.
	Always bool `json:"always"`
	// Omitted is the optional field that the failing line reads and a synthetic XR leaves out, or "".
	Omitted string `json:"omitted"`
	// HasDefaults says that the XRD has defaults under Omitted, which apply only if that is there.
	HasDefaults bool `json:"has_defaults"`
}

// FactKind implements FactData.
func (*RenderFailure) FactKind() string { return "render_failure" }

// MapTransform is a map that lacks some values of the enum that it is given.
type MapTransform struct {
	Simulated
	Field   string   `json:"field"`
	Missing []string `json:"missing"`
	Keys    []string `json:"keys"`
}

// FactKind implements FactData.
func (*MapTransform) FactKind() string { return "map_transform" }

// NoValue is a field in which a template printed <no value>.
type NoValue struct {
	Simulated
	Path string `json:"path"`
	// Pass counts from 1.
	Pass int `json:"pass"`
	// Field is the one that the XR omits, or empty.
	Field string `json:"field"`
	// Observed says that the template reads observed state before there is any.
	Observed bool `json:"observed"`
	// Read is a path that the template reads and that no request has.
	Read string `json:"read,omitzero"`
	// Nearest is the path that was probably meant by Read.
	Nearest string `json:"nearest,omitzero"`
}

// FactKind implements FactData.
func (*NoValue) FactKind() string { return "no_value" }

// DuplicateName is a composition resource name that one step uses twice.
type DuplicateName struct {
	Simulated
	Step string `json:"step"`
	// Looped says that both uses come from the same place.
	Looped bool `json:"looped"`
}

// FactKind implements FactData.
func (*DuplicateName) FactKind() string { return "duplicate_name" }

// Unready is a resource that is healthy and is never marked ready.
type Unready struct {
	Simulated
	// Reason is annotation, no-condition, no-step, absent-condition, absent-field or match-integer.
	Reason string `json:"reason"`
	Kind   string `json:"kind"`
	Group  string `json:"group"`
	// Templated says that a Go template composes the resource.
	Templated *bool `json:"templated,omitzero"`
	// Condition is awaited, and the kind never has it.
	Condition string `json:"condition,omitzero"`
	// Conditions are those that the kind has.
	Conditions []string `json:"conditions,omitzero"`
	// Field is the one that a readiness check reads.
	Field string `json:"field,omitzero"`
	// Waiting names the resources that wait for the condition.
	Waiting []string `json:"waiting,omitzero"`
}

// FactKind implements FactData.
func (*Unready) FactKind() string { return "unready" }

// Deadlock is a resource that is never created.
type Deadlock struct {
	Simulated
	// Reason is cycle, unknown-resource, never-written or sequenced-early.
	Reason string `json:"reason"`
	// Cycle names the resources that wait for each other.
	Cycle []string `json:"cycle,omitzero"`
	// ReportsReady says that the XR becomes ready in spite of the cycle.
	ReportsReady *bool `json:"reports_ready,omitzero"`
	// Awaited is the resource that it waits for.
	Awaited string `json:"awaited,omitzero"`
	// Nearest is the resource that was probably meant.
	Nearest *string `json:"nearest,omitzero"`
	// Field is the XR's field that no patch writes.
	Field string `json:"field,omitzero"`
}

// FactKind implements FactData.
func (*Deadlock) FactKind() string { return "deadlock" }

// GuardDrop is a resource that is deleted when another becomes unready.
type GuardDrop struct {
	Simulated
	Dependency string `json:"dependency"`
	Kind       string `json:"kind"`
	HoldsData  bool   `json:"holds_data"`
	// Others names the further resources that the same guard then leaves out, but for Usages.
	Others []string `json:"others"`
}

// FactKind implements FactData.
func (*GuardDrop) FactKind() string { return "guard_drop" }

// CreationOrder is a resource whose creation waits for others.
type CreationOrder struct {
	Simulated
	Awaits []string `json:"awaits"`
	// WithoutUsage names those of them whose deletion no Usage holds back.
	WithoutUsage []string `json:"without_usage"`
}

// FactKind implements FactData.
func (*CreationOrder) FactKind() string { return "creation_order" }

// Unstable is something that differs from one render to the next.
type Unstable struct {
	Simulated
	// What is value or name.
	What string `json:"what"`
	Path string `json:"path"`
	// Function is the random or time function that the template calls.
	Function string `json:"function"`
}

// FactKind implements FactData.
func (*Unstable) FactKind() string { return "unstable" }

// NameCollision is a name that two XRs would both give to a resource.
type NameCollision struct {
	Simulated
	// What is object or external.
	What string `json:"what"`
	Name string `json:"name"`
	// Other is the address of the second XR. It is empty if any second XR would collide.
	Other string `json:"other"`
}

// FactKind implements FactData.
func (*NameCollision) FactKind() string { return "name_collision" }

// Selection is an XR that matches no Composition, or several.
type Selection struct {
	Simulated
	Kind string `json:"kind"`
	// Method is reference, selector or kind.
	Method string `json:"method"`
	// Name is the Composition that the XR refers to.
	Name string `json:"name"`
	// Labels are the selector's, as text.
	Labels  string   `json:"labels"`
	Matches []string `json:"matches"`
	// Candidates are the Compositions for the XR's kind.
	Candidates []string `json:"candidates"`
	// Nearest is the Composition that was probably meant, or empty.
	Nearest string `json:"nearest"`
}

// FactKind implements FactData.
func (*Selection) FactKind() string { return "selection" }

// ComposedKind is the kind of a composed resource.
type ComposedKind struct {
	Simulated
	Group  string `json:"group"`
	Kind   string `json:"kind"`
	Plural string `json:"plural"`
	// Class is builtin, managed, composite, crossplane or custom.
	Class string `json:"class"`
	// Scope is empty if it is not known.
	Scope         string `json:"scope"`
	NamespacedXR  bool   `json:"namespaced_xr"`
	SetsNamespace bool   `json:"sets_namespace"`
}

// FactKind implements FactData.
func (*ComposedKind) FactKind() string { return "composed_kind" }

// SecretCopy is a secret that is copied to a field outside any Secret.
type SecretCopy struct {
	Simulated
	Path string `json:"path"`
	// Source names the secret in a sentence.
	Source   string   `json:"source"`
	Evidence Evidence `json:"evidence"`
	// Sink is config-map, env, status or other.
	Sink string `json:"sink"`
}

// FactKind implements FactData.
func (*SecretCopy) FactKind() string { return "secret_copy" }
