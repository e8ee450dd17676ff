package eval

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/expr"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// Pulumi is the stack that a Pulumi HCL program runs in.
type Pulumi struct {
	Project, Stack string
	// Counterpart returns OpenTofu's name for a resource type of the provider with a source.
	Counterpart func(source, resourceType string) string
	// Registrations are set by the evaluation. A module instance comes before what it holds.
	Registrations []*Registration
}

// A Registration is what Pulumi is told of a resource or module instance beyond what the graph has.
// Its addresses are the graph's.
type Registration struct {
	Address string
	// Module is the address of the module instance around it, or "".
	Module string
	// Type is empty for a module instance. Source is that of the provider, or of the module.
	Type, Source string
	// Name is the logical name. Named says that an option sets it.
	Name  string
	Named bool
	At    model.Source
	// Former are the addresses that moved blocks lead here from, as their steps.
	Former    [][]string
	Uncertain bool

	Parent, DeletedWith string
	ReplaceWith         []string
	// Protect and Retain are nil if they are not set.
	Protect, Retain  *bool
	ImportID         string
	ReplaceOnChanges []model.Path
	// Aliases are URNs and objects. AliasesUnknown says that there may be others.
	Aliases        []any
	AliasesUnknown bool
}

// catalogType is the name under which the catalog has a block's type.
func (s *scope) catalogType(block *config.Resource) string {
	if s.Pulumi == nil {
		return block.ResourceType
	}
	return s.Pulumi.Counterpart(sourceOf(s.node.Module, localProvider(block)), block.ResourceType)
}

// addedByPulumi reports whether a path is an attribute that every resource has there, whatever its provider's schema.
func (e *evaluator) addedByPulumi(at model.Path) bool {
	return e.Loader.Pulumi() && len(at) > 0 && (at[0] == "urn" || at[0] == "id")
}

// holdsProperties reports whether an argument is an object to which one of Pulumi's own providers may add fields.
func (i *instance) holdsProperties(name string, argument *value.Value) bool {
	if i.scope.Pulumi == nil || !argument.IsMapping() || argument.Opaque() || argument.Has(value.Sensitive) || slices.Contains(UsualMaps, name) {
		return false
	}
	return strings.HasPrefix(sourceOf(i.scope.node.Module, localProvider(i.block)), "pulumi/")
}

// UsualMaps are the fields that are taken for maps, whose keys are data, where no schema tells.
var UsualMaps = []string{
	"tags", "labels", "annotations", "match_labels", "selector", "node_selector", "data", "string_data", "values", "variables",
	"environment_variables", "triggers", "keepers", "input", "triggers_replace",
}

// forValue returns a repetition as Pulumi reads it for a value: a count that is a bool switches one instance on or off.
func (e *evaluator) forValue(option repetition, by *value.Value) repetition {
	if e.Loader.Pulumi() && option.name == "count" && by.Shape() == value.Bool {
		option.expand = expandEnabled
	}
	return option
}

// resolvePulumi gives the value of the first name of a reference that only Pulumi HCL has.
func (s *scope) resolvePulumi(traversal hcl.Traversal) *value.Value {
	r := config.ReferenceOf(traversal)
	if r[0] != "pulumi" {
		return value.FromOrigin(model.Origin{Kind: model.FromData, Address: s.prefix + r[0]})
	}
	module := value.Nil
	if s.parent != nil && r[1] != "stack" && r[1] != "project" {
		module = s.moduleName()
	}
	return value.Mapping(value.Object, map[string]*value.Value{
		"project":      value.Text(s.Pulumi.Project),
		"stack":        value.Text(s.Pulumi.Stack),
		"organization": value.FromOrigin(model.Origin{Kind: model.FromVariable, Address: "pulumi.organization"}).NotEmpty(),
		"module":       value.Mapping(value.Object, map[string]*value.Value{"name": module}),
	})
}

// pulumiOptions evaluates the pulumi block, which may be nil, of one instance.
type pulumiOptions struct {
	scope   *scope
	env     expr.Env
	block   *config.Block
	subject string
}

func (o pulumiOptions) value(name string) *value.Value {
	if o.block.Expr(name) == nil {
		return value.Nil
	}
	return o.scope.value(o.env, o.block.Expr(name), o.subject)
}

func (o pulumiOptions) flag(name string) *bool {
	if v := o.value(name); v.Kind() == value.Bool {
		return new(v.IsTrue())
	}
	return nil
}

func (o pulumiOptions) address(reference hclsyntax.Expression) string {
	if target := parseAddress(config.Unquoted(reference), o.env); len(target) > 0 {
		return o.scope.prefix + target.String()
	}
	return ""
}

// name returns the option's logical name, or else the block's own under that of its module.
func (o pulumiOptions) name(own string) *value.Value {
	switch name := o.value("name"); {
	case !isNull(name):
		return name
	case o.scope.parent == nil:
		return value.Text(own)
	}
	return value.Concatenate([]*value.Value{o.scope.moduleName().Typed(cty.String), value.Text("." + own)})
}

func (s *scope) callOptions() pulumiOptions {
	return pulumiOptions{s.parent, s.member.bind(s.parent.env), s.node.call.Pulumi, "module." + s.node.name()}
}

func (s *scope) moduleName() *value.Value {
	return s.callOptions().name(s.node.name() + s.member.key.String())
}

// spellName shows an unknown or secret part of a name by a mark that stays the same between revisions.
func spellName(name *value.Value) string {
	var text strings.Builder
	for _, piece := range name.Pieces() {
		if known := publicText(piece); known != "" {
			text.WriteString(known)
			continue
		}
		origins := piece.Identity().Origins
		text.WriteString("<" + describeOrigins(origins) + ">")
	}
	return text.String()
}

func (o pulumiOptions) register(address string, name *value.Value, former []address) *Registration {
	r := &Registration{
		Address: address, Module: o.scope.address(), Name: spellName(name), Named: !isNull(o.value("name")),
		Parent: o.address(o.block.Expr("parent")), DeletedWith: o.address(o.block.Expr("deleted_with")),
		Protect: o.flag("protect"), Retain: o.flag("retain_on_delete"), ImportID: publicText(o.value("import_id")),
	}
	for _, before := range former {
		var steps []string
		for _, step := range before {
			steps = append(steps, step.name+step.key.String())
		}
		r.Former = append(r.Former, steps)
	}
	for _, item := range listed(o.block.Expr("replace_with")) {
		r.ReplaceWith = append(r.ReplaceWith, o.address(item))
	}
	for _, item := range listed(o.block.Expr("replace_on_changes")) {
		if traversal, diagnostics := hcl.RelTraversalForExpr(config.Unquoted(item)); !diagnostics.HasErrors() {
			r.ReplaceOnChanges = append(r.ReplaceOnChanges, pathOf(traversal))
		}
	}
	aliases := o.value("aliases")
	r.AliasesUnknown = !aliases.Known() || aliases.Holds(value.Sensitive)
	if !r.AliasesUnknown {
		r.Aliases, _ = aliases.Plain().([]any)
	}
	return r
}

func (e *evaluator) exportRegistrations() {
	if e.Pulumi == nil {
		return
	}
	for _, s := range e.scopes {
		if s.parent == nil {
			continue
		}
		call := s.node.call
		r := s.callOptions().register(s.address(), s.moduleName(), s.parent.formerSteps(step{"module." + s.node.name(), s.member.key}, call))
		r.Source, r.Uncertain = s.parent.callSetting(call, "source"), s.uncertain
		r.At = model.Source{Location: s.parent.place(call.Range())}
		e.Pulumi.Registrations = append(e.Pulumi.Registrations, r)
	}
	for _, i := range e.instances {
		if i.block.Mode != config.Managed {
			continue
		}
		options := pulumiOptions{i.scope, i.env(), i.block.Pulumi, i.block.Address()}
		former := i.scope.formerSteps(step{i.block.Address(), i.member.key}, i.block.Block)
		r := options.register(i.address, options.name(i.block.Name+i.member.key.String()), former)
		r.Type, r.Source, r.Uncertain = i.block.ResourceType, sourceOf(i.scope.node.Module, localProvider(i.block)), i.uncertain()
		e.Pulumi.Registrations = append(e.Pulumi.Registrations, r)
	}
}
