// Package provider checks configuration against the schemas of OpenTofu providers, and against the
// enums, ranges and conflicts that their validation reveals. docs/catalog.md lists what is embedded.
//
//	aws := library.Select(provider.Requirement{Source: "hashicorp/aws", Constraints: "~> 5.0"})
//	queue, fault := aws.Type(provider.Resource, "aws_sqs_queue")
//	faults := queue.Check(map[string]any{"name": "jobs", "delay_seconds": 5})
//
// A nil *Provider and a nil *Schema know nothing and find no fault, so neither needs a test. Type
// may return neither a schema nor a fault, for a type that the version in use may well have.
//
// A body's values are nil, string, bool, int, int64, float64, json.Number, []any, map[string]any,
// Unknown and Blocks. Any other value counts as unknown. The caller leaves out meta-arguments such
// as count, lifecycle and alias, and gives Unknown for a secret that it cannot read and for an
// input that Pulumi fills in.
//
// Only some versions of a provider are recorded. One that lies between two is judged by both, and a
// fault is Certain only if the version in use surely refuses the configuration too.
package provider
