package eval

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/parallel"
	"github.com/iac-advisor/iac-advisor/internal/secret"
	"github.com/iac-advisor/iac-advisor/schemas/provider"
)

// beginInputChecks holds the planned instances against their schemas while the caller goes on.
// The function that it returns waits for that, and reports the faults.
func (e *evaluator) beginInputChecks() func() {
	instances := slices.DeleteFunc(slices.Clone(e.instances), func(i *instance) bool { return !i.checked })
	wait := parallel.Begin(func() [][]provider.Fault {
		refusals := make([][]provider.Fault, len(instances))
		for n, i := range instances {
			refusals[n] = refusalsOf(i.schema, i.block.Block, i.inputs, false)
		}
		return refusals
	})
	return func() {
		for n, refusals := range wait() {
			i := instances[n]
			i.scope.reportRefusals(refusals, i.schema, i.block.Block, i.inputs, i.block.Address())
		}
	}
}

// checkInputs reports what a provider's schema, which may be nil, refuses in a block's evaluated arguments.
func (s *scope) checkInputs(schema *provider.Schema, block *config.Block, inputs *value.Value, subject string) {
	s.reportRefusals(refusalsOf(schema, block, inputs, s.validating), schema, block, inputs, subject)
}

func refusalsOf(schema *provider.Schema, block *config.Block, inputs *value.Value, validating bool) []provider.Fault {
	if schema == nil {
		return nil
	}
	check := schema.Check
	if block.FromJSON() {
		check = schema.CheckPlain
	}
	form := schemaForm{planned: !validating}
	refusals := check(form.fields(inputs))
	if form.hasDynamic && validating {
		// Of a dynamic block that may make none, validate looks at the names alone.
		form.withDynamic = true
		refusals = append(refusals, slices.DeleteFunc(check(form.fields(inputs)), aboutValue)...)
	}
	return refusals
}

func (s *scope) reportRefusals(refusals []provider.Fault, schema *provider.Schema, block *config.Block, inputs *value.Value, subject string) {
	for _, refused := range refusals {
		f := fault{subject: subject, name: refused.Name + " " + string(refused.Problem), data: invalidInput(refused)}
		from := sources{subject: subject, typed: refused.Problem == provider.WrongType}
		f.origin, _ = placeWritten(block.Range(), inputs, refused.Path)
		switch refused.Problem {
		case provider.Missing, provider.TooFew, provider.Conflict:
		case provider.UnknownArgument, provider.BlockAsArgument, provider.ReadOnly:
			f.origin = nameAt(inputs, refused.Path, f.origin)
		default:
			f.edit = placeToEdit(block.Range(), inputs, refused.Path)
			from.expression = argumentAt(inputs, refused.Path)
		}
		if s.reportGiven(f, from) {
			s.hideSensitiveArgument(schema, inputs, refused.Path)
		}
	}
}

func aboutValue(refused provider.Fault) bool {
	names := []provider.Problem{provider.UnknownArgument, provider.UnknownBlock, provider.ArgumentAsBlock, provider.BlockAsArgument}
	return !slices.Contains(names, refused.Problem) && (refused.Problem != provider.Missing || refused.Name == "")
}

func invalidInput(refused provider.Fault) *model.InvalidInput {
	return &model.InvalidInput{
		Problem: string(refused.Problem), Path: refused.Path.Keys().String(), Name: refused.Name,
		Message: refused.Message, Nearest: refused.Nearest, Misspelt: refused.Misspelt(), Certain: refused.Certain,
	}
}

// hideSensitiveArgument masks the line of a finding on a secret, even if the argument's name is misspelt.
func (s *scope) hideSensitiveArgument(schema *provider.Schema, inputs *value.Value, path model.Path) {
	field, known := schema.Field(path.Names()...)
	argument := argumentAt(inputs, path)
	if argument != nil && (field.Sensitive || field.WriteOnly || !known && secret.Random(config.Constant(argument))) {
		s.secrets.hidden[argument.Range()] = true
	}
}

// attributeAt returns the innermost argument of a block that a path leads to or into, or nil.
func attributeAt(v *value.Value, path model.Path) *hclsyntax.Attribute {
	for _, step := range path {
		if block := blockOf(v); block != nil {
			named := func(attribute *hclsyntax.Attribute) bool { return attribute.Name == step }
			if index := slices.IndexFunc(block.Attributes, named); index >= 0 {
				return block.Attributes[index]
			}
		}
		v = itemAt(v, step)
		if v == nil {
			break
		}
	}
	return nil
}

func argumentAt(v *value.Value, path model.Path) hclsyntax.Expression {
	if attribute := attributeAt(v, path); attribute != nil {
		return attribute.Expr
	}
	return nil
}

func nameAt(v *value.Value, path model.Path, otherwise hcl.Range) hcl.Range {
	if attribute := attributeAt(v, path); attribute != nil && attribute.Name == path[len(path)-1] {
		return attribute.NameRange
	}
	return otherwise
}

// A schemaForm turns values into the form that a schema checks.
type schemaForm struct {
	// withDynamic asks for the content of the dynamic blocks whose number is unknown, and hasDynamic says that there are some.
	withDynamic, hasDynamic bool
	// planned says that the provider will validate the block again once its values are known.
	planned bool
}

func (f *schemaForm) fields(mapping *value.Value) map[string]any {
	fields := make(map[string]any, len(mapping.Keys()))
	for i, key := range mapping.Keys() {
		fields[key] = f.value(mapping.Items()[i])
	}
	return fields
}

func (f *schemaForm) value(v *value.Value) any {
	written, dynamic, open := v.UnknownBlocks()
	switch {
	case open && f.withDynamic:
		return f.blocks(slices.Concat(written, dynamic), true)
	case open:
		f.hasDynamic = true
		return f.blocks(written, true)
	case v.IsBlocks():
		return f.blocks(v.Items(), false)
	case v.Opaque():
		return provider.Unknown{Type: typeOfUnknown(v), Set: f.planned && isSurelyText(v)}
	case v.IsMapping():
		return f.fields(v)
	case v.IsSequence():
		items := make([]any, len(v.Items()))
		for i, item := range v.Items() {
			items[i] = f.value(item)
		}
		return items
	}
	return v.Plain()
}

func (f *schemaForm) blocks(items []*value.Value, open bool) provider.Blocks {
	blocks := provider.Blocks{Open: open}
	for _, item := range items {
		blocks.Items = append(blocks.Items, f.fields(item))
	}
	return blocks
}

// textFunctions never return null, and nor do the encoders.
var textFunctions = []string{"format", "join", "replace", "substr", "title", "trim", "trimprefix", "trimspace", "trimsuffix"}

func isSurelyText(v *value.Value) bool {
	name, _ := v.Operation()
	return v.CertainlyNotEmpty() || slices.Contains(encoders, name) || slices.Contains(textFunctions, name)
}

// typeOfUnknown keeps only the shape of a type that is partly unknown.
func typeOfUnknown(v *value.Value) cty.Type {
	switch ty := v.Type(); {
	case !ty.HasDynamicTypes(), v.Shape() == value.Unknown:
		return ty
	case v.MayBe(value.Map, value.Object):
		return cty.Map(cty.DynamicPseudoType)
	}
	return cty.List(cty.DynamicPseudoType)
}

// checkEphemeral reports the arguments of a resource that would put an ephemeral value in the state.
func (s *scope) checkEphemeral(schema *provider.Schema, resource *config.Resource, inputs *value.Value) {
	if resource.Mode == "ephemeral" || s.Loader.Pulumi() || !inputs.Holds(value.Ephemeral) {
		return
	}
	for _, attribute := range resource.Attributes {
		field, known := schema.Field(attribute.Name)
		if !known || field.WriteOnly || field.Names != nil || !surelyMarked(inputs.Field(attribute.Name), value.Ephemeral) {
			continue
		}
		err := &advisedError{
			message: fmt.Sprintf("%q is stored in the state, so it cannot take an ephemeral value", attribute.Name),
			fix:     "use a write-only argument, or a value that is not ephemeral",
		}
		s.refuse(err, attribute.Expr.Range(), sources{subject: resource.Address(), expression: attribute.Expr})
	}
}

// surelyMarked reports whether the real tool has a mark on a value, which may be nil, or on a part of it. An
// unknown collection gathers the marks of all that may be in it, so a part that is picked from one does not count.
func surelyMarked(v *value.Value, mark value.Marks) bool {
	if v == nil || !v.Holds(mark) {
		return false
	}
	keepsAll := func(operation string) bool {
		return !slices.Contains([]string{"index", "element", "lookup", "splat", "for", "try", "one"}, operation)
	}
	if v.Has(mark) && (v.Kind() != value.Unknown || v.MadeOnlyBy(keepsAll)) {
		return true
	}
	return slices.ContainsFunc(v.Items(), func(item *value.Value) bool { return surelyMarked(item, mark) })
}
