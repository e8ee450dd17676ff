package model

// A Violation is a field that breaks a schema.
type Violation struct {
	Path string `json:"path"`
	// Reason is unknown-field, required, type, enum, bound, format, duplicate, branch, rule,
	// transition, version or invalid.
	Reason string `json:"reason"`
	// Problem follows the field's name in a sentence.
	Problem string `json:"problem"`
	// Want is the type that the schema asks for.
	Want string `json:"want"`
	// Got is the type of the value.
	Got string `json:"got"`
	// Choices lists the values or fields that are allowed, as text.
	Choices string `json:"choices"`
	// Nearest is the choice that was probably meant, or empty.
	Nearest string `json:"nearest"`
	// Misspelt is the text that Nearest replaces. It is absent unless that is the one obvious correction.
	Misspelt string `json:"misspelt,omitzero"`
}

// An ObjectViolation is a field that breaks the schema of its object's kind.
type ObjectViolation struct {
	Violation
	Kind string `json:"kind"`
	// Belongs is the path that an unknown field has elsewhere in the schema, or empty.
	Belongs string `json:"belongs"`
	// Composed says that a Composition rendered the object.
	Composed bool `json:"composed"`
	// Legacy says that the Composition is in Resources mode.
	Legacy bool `json:"legacy"`
	// Copied says that an unknown field was copied along with its parent.
	Copied bool `json:"copied"`
	// Wrapped says that the object is the manifest of a provider-kubernetes Object.
	Wrapped bool `json:"wrapped,omitzero"`
	// Note names the synthetic XR that shows the violation, or is empty.
	Note string `json:"note"`
	// Target is equal for a patch and a rendered resource that show the same fault.
	Target string `json:"target"`
}

// XRViolation is a field of an XR or a claim that breaks its XRD.
type XRViolation struct {
	ObjectViolation
}

// FactKind implements FactData.
func (*XRViolation) FactKind() string { return "xr_violation" }

// ResourceViolation is a field of a composed or managed resource that breaks its schema.
type ResourceViolation struct {
	ObjectViolation
}

// FactKind implements FactData.
func (*ResourceViolation) FactKind() string { return "resource_violation" }

// XRDViolation is a field that makes an XRD invalid.
type XRDViolation struct {
	Violation
	Name string `json:"name"`
	// Field is the path in words, such as "the default of spec.tier".
	Field string `json:"field"`
}

// FactKind implements FactData.
func (*XRDViolation) FactKind() string { return "xrd_violation" }

// UnknownPatchPath is a path that a patch or a template uses and that the schema lacks.
type UnknownPatchPath struct {
	Kind string `json:"kind"`
	Path string `json:"path"`
	// Access is read or write.
	Access string `json:"access"`
	// Template says that a template reads the path, and not a patch.
	Template bool `json:"template,omitzero"`
	// Required says that the patch's policy requires the source.
	Required bool `json:"required"`
	// Legacy says that the Composition is in Resources mode.
	Legacy bool `json:"legacy"`
	// Known is the part of the path that exists.
	Known     string `json:"known"`
	KnownType string `json:"known_type"`
	// Choices lists the fields under the known part, as text.
	Choices string `json:"choices"`
	// Nearest is the path that was probably meant, or empty.
	Nearest string `json:"nearest"`
	// Misspelt is the text that Nearest replaces. It is absent unless that is the one obvious correction.
	Misspelt string `json:"misspelt,omitzero"`
	// Target is equal for a patch and a rendered resource that show the same fault.
	Target string `json:"target"`
}

// FactKind implements FactData.
func (*UnknownPatchPath) FactKind() string { return "unknown_patch_path" }

// XRDChange is a difference from the base's XRD that can break existing XRs.
type XRDChange struct {
	Kind string `json:"kind"`
	// Change is deleted, composition, immutable, claim, version, field, enum, required, type, bound, branch or rule.
	Change  string `json:"change"`
	Version string `json:"version"`
	Field   string `json:"field"`
	// Problem follows the name of the field, or else of the version, in a sentence.
	Problem string `json:"problem"`
	// Certain is false when the old and the new cannot be compared, as two patterns cannot.
	Certain bool `json:"certain"`
}

// FactKind implements FactData.
func (*XRDChange) FactKind() string { return "xrd_change" }

// V1Leftover is a use of something that Crossplane v1 has and v2 lacks.
type V1Leftover struct {
	Kind    string `json:"kind"`
	Name    string `json:"name"`
	Feature string `json:"feature"`
	// ForV2 says that only Crossplane v2 can serve the XRD.
	ForV2 bool `json:"for_v2"`
}

// FactKind implements FactData.
func (*V1Leftover) FactKind() string { return "v1_leftover" }
