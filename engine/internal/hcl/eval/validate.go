package eval

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/expr"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/schemas/provider"
)

// validate finds the mistakes of a validator's node as the real validate does: it evaluates each block once,
// whether or not it has instances, with every variable unknown.
func (e *evaluator) validate() validation {
	s, module := e.newScope(e.tree, nil, member{}), e.tree.Module
	e.budget.Grant(stepsPerInstance * len(module.Resources.Names))
	for _, name := range module.Variables.Names {
		s.validateVariable(module.Variables.Get(name))
	}
	for _, name := range module.Locals.Names {
		_, _ = s.local(module.Locals.Get(name))
	}
	for _, name := range module.Outputs.Names {
		s.checkOutput(name)
	}
	for _, name := range module.Resources.Names {
		s.validateResource(module.Resources.Get(name))
	}
	for _, name := range module.Calls.Names {
		s.validateCall(name)
	}
	for _, name := range module.Providers.Names {
		s.checkProvider(name)
	}
	for _, name := range module.Actions.Names {
		s.validateAction(module.Actions.Get(name))
	}
	s.checkAssertions()
	found := validation{hidden: e.secrets.hidden, expanded: e.tree.expanded}
	for _, f := range e.faults {
		found.faults = append(found.faults, f.fault)
	}
	return found
}

// anything is a value of which validate knows nothing.
func anything() *value.Value { return value.FromOrigin(model.Origin{Kind: model.FromPlaceholder}) }

// resolveUnknown is Resolve for what validate takes as unknown: resources, module calls and paths.
func (s *scope) resolveUnknown(traversal hcl.Traversal) *value.Value {
	r := config.ReferenceOf(traversal)
	address, used := resourceAddress(r)
	if resource := s.node.Module.Resources.Get(address); resource != nil && s.certain() {
		s.checkReference(resource, traversal, used)
	}
	if r[0] == "ephemeral" {
		return anything().Mark(value.Ephemeral)
	}
	if child := s.node.children[r[1]]; r[0] == "module" && child != nil && len(traversal) == 2 {
		if _, repeated := repetitionOf(child.call); !repeated {
			return anything().Typed(cty.Map(cty.DynamicPseudoType))
		}
	}
	return anything()
}

// checkReference holds a reference against the schema even where try, or a branch not taken, would hide its failure.
func (s *scope) checkReference(resource *config.Resource, traversal hcl.Traversal, used int) {
	steps := traversal[min(used, len(traversal)):]
	if len(steps) == 0 {
		return
	}
	_, indexed := steps[0].(hcl.TraverseIndex)
	if indexed != (resource.Expr("count") != nil || resource.Expr("for_each") != nil) {
		return
	}
	if indexed {
		steps = steps[1:]
	}
	s.checkSteps(resource, steps, traversal.SourceRange())
}

// anyInstance is an instance of which only the schema is known.
func (s *scope) anyInstance(resource *config.Resource) *value.Value {
	i := &instance{scope: s, block: resource, schema: s.schemaOf(s.node, resource)}
	return value.Mapping(value.Object, nil).Open(anything(), func(name string) (*value.Value, error) {
		return i.attribute(anything(), model.Path{name})
	})
}

// checkSteps holds the steps into one instance against its schema. Like validate, it lets any key pass for a list's index.
func (s *scope) checkSteps(resource *config.Resource, steps hcl.Traversal, at hcl.Range) {
	path := pathOf(steps)
	for i := 1; i < len(path); i++ {
		_, isIndex := steps[i].(hcl.TraverseIndex)
		if _, isKey := path[i].(string); isIndex && isKey {
			path[i] = provider.Unknown{}
		}
	}
	if refused := s.schemaOf(s.node, resource).Reference(path); refused != nil && !s.addedByPulumi(path) {
		s.reportGiven(fault{subject: resource.Address(), origin: at, data: invalidInput(*refused)}, sources{})
	}
}

func (s *scope) validateVariable(variable *config.Variable) {
	subject := "var." + variable.Name
	if fallback := variable.Expr("default"); fallback != nil {
		s.constrain(variable, s.value(s.env.Bare(), fallback, subject), setting{s, fallback, subject})
	}
	s.checkConditions(s.env, variable.Block, "validation", subject)
}

// standIn checks a block's count or for_each, and returns the environment of any one instance.
func (s *scope) standIn(block *config.Block, subject string) expr.Env {
	option, repeated := repetitionOf(block)
	if !repeated {
		return s.env
	}
	by := s.value(s.env, option.expression, subject)
	if _, err := s.forValue(option, by).expand(by, 0); err != nil {
		s.failure(err, option.expression, subject)
	}
	switch option.name {
	case "count":
		return counted(key{}, anything().Typed(cty.Number)).bind(s.env)
	case "for_each":
		return keyed(key{}, anything().Typed(cty.String), anything()).bind(s.env)
	}
	return s.env
}

func (s *scope) validateResource(resource *config.Resource) {
	subject := resource.Address()
	env := s.standIn(resource.Block, subject)
	inputs := s.arguments(env, resource.Block, subject)
	schema, unknownType := s.typeOf(s.node, resource)
	if unknownType != nil {
		s.reportGiven(fault{subject: subject, origin: resource.Range(), name: resource.ResourceType, data: invalidInput(*unknownType)}, sources{})
	}
	s.checkInputs(schema, resource.Block, inputs, subject)
	s.checkEphemeral(schema, resource, inputs)
	s.checkIgnoredNames(resource)
	for _, trigger := range listed(resource.Lifecycle("replace_triggered_by")) {
		s.value(env, trigger, subject)
	}
	if len(resource.Blocks) == 0 {
		return
	}
	s.checkConditions(env, resource.Nested("lifecycle"), "precondition", subject)
	env = env.With("self", s.anyInstance(resource))
	s.checkConditions(env, resource.Nested("lifecycle"), "postcondition", subject)
	for _, nested := range resource.Blocks {
		if nested.Type == "provisioner" {
			s.validateProvisioner(env, nested, subject)
		}
	}
}

// provisionerTypes are those of the arguments of the built-in provisioners.
var provisionerTypes = map[string]cty.Type{
	"command": cty.String, "working_dir": cty.String, "script": cty.String, "source": cty.String, "content": cty.String, "destination": cty.String,
	"interpreter": cty.List(cty.String), "inline": cty.List(cty.String), "scripts": cty.List(cty.String),
	"environment": cty.Map(cty.String), "quiet": cty.Bool,
}

func (s *scope) validateProvisioner(env expr.Env, block *config.Block, subject string) {
	arguments := s.arguments(env, block, subject)
	if len(block.Labels) != 1 || !slices.Contains([]string{"local-exec", "remote-exec", "file"}, block.Labels[0]) {
		return
	}
	for i, name := range arguments.Keys() {
		ty, typed := provisionerTypes[name]
		if !typed || block.Expr(name) == nil {
			continue
		}
		if _, err := arguments.Items()[i].Convert(ty); err != nil {
			s.failure(fmt.Errorf("%s: %w", name, err), block.Expr(name), subject)
		}
	}
}

func (s *scope) checkIgnoredNames(resource *config.Resource) {
	for _, item := range listed(resource.Lifecycle("ignore_changes")) {
		if traversal, diagnostics := hcl.RelTraversalForExpr(item); !diagnostics.HasErrors() {
			s.checkSteps(resource, traversal, item.Range())
		}
	}
}

func (s *scope) validateCall(name string) {
	block, subject := s.node.Module.Calls.Get(name), "module."+name
	env := s.standIn(block, subject)
	for _, argument := range block.Attributes {
		if block.IsMetaArgument(argument) {
			continue
		}
		v := s.value(env, argument.Expr, subject)
		if child := s.node.children[name]; child != nil && child.Module.Variables.Get(argument.Name) != nil {
			s.constrain(child.Module.Variables.Get(argument.Name), v, setting{s, argument.Expr, subject})
		}
	}
}

// checkProvider leaves out a configuration that nothing uses, as the real tool does.
func (s *scope) checkProvider(key string) {
	block := s.node.Module.Providers.Get(key)
	if !s.usesProvider(key) {
		return
	}
	arguments := s.providerArguments(block, step{name: key})
	// An empty block may stand for one that the caller passes.
	if len(arguments.Keys()) > 0 || !s.validating && s.parent == nil && !s.Library {
		s.checkInputs(s.providerFor(s.node.Module, block.Labels[0]).Configuration(), block, arguments, "provider."+key)
	}
}

func (s *scope) validateAction(block *config.Block) {
	subject := "action." + strings.Join(block.Labels, ".")
	if settings := block.Nested("config"); settings != nil {
		s.arguments(s.standIn(block, subject), settings, subject)
	}
}

// noFiles is the disk as validate sees it. Paths depend on the caller, so the plan reads the files.
type noFiles struct{}

var errNotRead = &expr.Limitation{}

func (noFiles) Read(string) ([]byte, error)        { return nil, errNotRead }
func (noFiles) Stat(string) (fs.FileInfo, error)   { return nil, errNotRead }
func (noFiles) List(string, int) ([]string, error) { return nil, errNotRead }
func (noFiles) Abs(string) (string, error)         { return "", errNotRead }
