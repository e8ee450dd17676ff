package engine

import "github.com/iac-advisor/iac-advisor/internal/model"

// A behaviour is all that Diff does differently for one tool.
type behaviour struct {
	// neverReplaces: a change that would need a replacement is an update that the provider refuses.
	neverReplaces bool
	// mayDeleteFirst: the provider, or a dependency that is deleted first, can overrule creating first.
	mayDeleteFirst bool
	// protectsByBlock: protection from deletion lasts only while the resource's block is in the code.
	protectsByBlock bool
	// protectsByState: a replacement is refused only if the state is protected as well as the code.
	protectsByState bool
	// recordsOnlyAttributes: a state does not tell the inputs from what the provider computed.
	recordsOnlyAttributes bool
	// recordsInputs: a field in a state's inputs that the code lacks may have been removed.
	recordsInputs bool
	// resetsComputed: to remove a field that the provider can compute is a change.
	resetsComputed bool
	// strictTypes: "5" and 5 are different values.
	strictTypes bool
	// bridgesSchemas: a type that wraps an OpenTofu type has that one's schema, in another spelling.
	bridgesSchemas bool
	// derivesMetadata: a resource's metadata follows from its address, and so changes with a rename.
	derivesMetadata bool
	// comparesUnknownNames: two unknown names with one expression and the same origins are one name.
	comparesUnknownNames bool
	// renameChangesExpressions: an unknown's expression holds placeholders, which depend on addresses.
	renameChangesExpressions bool
	// hasBlocks: a block has instances whose indexes can shift, and a moved block repairs a rename.
	hasBlocks bool
}

var behaviours = map[model.Tool]behaviour{
	model.OpenTofu:   {protectsByBlock: true, recordsOnlyAttributes: true, comparesUnknownNames: true, hasBlocks: true},
	model.Pulumi:     {mayDeleteFirst: true, bridgesSchemas: true, protectsByState: true, recordsInputs: true, resetsComputed: true, renameChangesExpressions: true},
	model.Crossplane: {neverReplaces: true, strictTypes: true, derivesMetadata: true},
}
