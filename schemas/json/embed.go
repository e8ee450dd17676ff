// Package json holds the JSON Schemas of our own formats.
package json

import "embed"

// RegoInput has the schema of a rule's input, and those that it refers to.
//
//go:embed rego-input.schema.json rego-facts.schema.json definitions.schema.json
var RegoInput embed.FS
