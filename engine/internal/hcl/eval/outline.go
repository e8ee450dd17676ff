package eval

import (
	"maps"
	"slices"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// maxOutlineSize bounds the values in one outline, since unknowns may share their parts many times over.
const maxOutlineSize = 5000

const policyDocument = "aws_iam_policy_document"

// encoders give different results for different arguments.
var encoders = []string{
	model.Concatenation, model.JSONEncoding, "yamlencode", "base64encode", "base64gzip", "md5", "sha1", "sha256", "sha512", "base64sha256", "lower", "upper",
}

// renderers are the data sources that only write out their arguments, with the attribute that holds the result.
var renderers = map[string]string{
	policyDocument: "json", "google_iam_policy": "policy_data", "cloudinit_config": "rendered", "template_cloudinit_config": "rendered",
}

func (e *evaluator) exportUnknown(v *value.Value, path model.Path, isSecret bool) model.Unknown {
	o := outliner{evaluator: e, room: maxOutlineSize}
	unknown := o.unknown(v)
	unknown.Path = path
	if isSecret || o.room < 0 {
		unknown.Outline = nil
	}
	return *unknown
}

// An outliner describes what is known of one unknown value.
type outliner struct {
	*evaluator
	room int
}

func (o *outliner) unknown(v *value.Value) *model.Unknown {
	identity := v.Identity()
	unknown := &model.Unknown{Origins: identity.Origins, Expression: identity.Expression, Chosen: o.choices.Chosen(v)}
	if !v.Has(value.Sensitive|value.Ephemeral) && len(v.Secrets()) == 0 {
		unknown.Outline = o.outline(v)
	}
	unknown.NotNull = v.CertainlyNotEmpty() || unknown.Outline != nil && unknown.Outline.Function != model.Concatenation
	return unknown
}

func (o *outliner) outline(v *value.Value) *model.Outline {
	if name, operands := v.Operation(); slices.Contains(encoders, name) && len(operands) > 0 {
		return &model.Outline{Function: name, Arguments: o.list(operands)}
	}
	switch source := o.rendererOf(v); {
	case source == nil:
		return nil
	case source.block.ResourceType == policyDocument:
		return o.policy(source.inputs)
	default:
		return &model.Outline{Function: source.block.ResourceType, Arguments: []any{o.plain(source.inputs)}}
	}
}

// rendererOf returns the data source whose result a value is, if that is one of the renderers.
func (o *outliner) rendererOf(v *value.Value) *instance {
	if name, operands := v.Operation(); name == "read" {
		v = operands[0]
	}
	origin, _ := v.Origin()
	source := o.byAddress[origin.Address]
	if source == nil || origin.Kind != model.FromData || origin.Attribute == "" || renderers[source.block.ResourceType] != origin.Attribute {
		return nil
	}
	return source
}

// policy lists a document's statements, with those of its source documents. Any other argument
// becomes part of the function, so that two documents are compared only if they agree in it.
func (o *outliner) policy(inputs *value.Value) *model.Outline {
	policy := &model.Outline{Function: policyDocument}
	for i, name := range inputs.Keys() {
		switch argument := inputs.Items()[i]; {
		case isNull(argument), argument.IsSequence() && len(argument.Items()) == 0:
		case name == "statement" && argument.IsSequence():
			policy.Arguments = append(policy.Arguments, o.statements(argument)...)
		case name == "source_policy_documents" && argument.IsSequence():
			for _, document := range argument.Items() {
				o.mergePolicy(policy, document)
			}
		default:
			policy.Function += " " + name + argument.Identity().Expression
		}
	}
	return policy
}

func (o *outliner) mergePolicy(policy *model.Outline, document *value.Value) {
	source, isUnknown := o.plain(document).(*model.Unknown)
	if isUnknown && source.Outline != nil && source.Outline.Function == policyDocument {
		policy.Arguments = append(policy.Arguments, source.Outline.Arguments...)
		return
	}
	policy.Function += " " + document.Identity().Expression
}

func (o *outliner) statements(blocks *value.Value) []any {
	statements := o.list(blocks.Items())
	for _, statement := range statements {
		fields, _ := statement.(map[string]any)
		maps.DeleteFunc(fields, func(name string, given any) bool { return name == "effect" && given == "Allow" })
	}
	return statements
}

func (o *outliner) list(items []*value.Value) []any {
	plain := make([]any, len(items))
	for i, item := range items {
		plain[i] = o.plain(item)
	}
	return plain
}

// plain gives a secret as an unknown, of which only the digest is known.
func (o *outliner) plain(v *value.Value) any {
	o.room--
	switch {
	case o.room < 0, isNull(v):
		return nil
	case v.Opaque(), v.Has(value.Sensitive | value.Ephemeral), len(v.Secrets()) > 0:
		return o.unknown(v)
	case v.IsMapping():
		fields := make(map[string]any, len(v.Keys()))
		for i, key := range v.Keys() {
			fields[key] = o.plain(v.Items()[i])
		}
		return fields
	case v.IsSequence():
		return o.list(v.Items())
	}
	return v.Plain()
}
