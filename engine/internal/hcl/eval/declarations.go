package eval

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/modules"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/static"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/secret"
)

// A declared is a declaration whose values wait until all secrets are known.
type declared struct {
	model.Declaration
	object *value.Value
	// finish may be nil.
	finish func(*model.Declaration)
	// onlyForSecrets leaves the declaration out unless it holds a literal secret.
	onlyForSecrets bool
}

func (e *evaluator) declarations() []declared {
	all := slices.Concat(e.root.variables(), e.root.outputs(), e.root.settings(), e.unusedAssignments())
	for _, s := range e.scopes {
		if !s.node.Module.Foreign() {
			all = append(all, slices.Concat(s.callDeclarations(), s.providerDeclarations(), s.locals())...)
		}
	}
	for _, i := range e.instances {
		if i.block.Mode != config.Managed {
			all = append(all, i.declaration())
		}
	}
	return all
}

func (e *evaluator) exportDeclaration(d declared) {
	x := e.exportValues(d.object, nil)
	if d.onlyForSecrets && !slices.ContainsFunc(x.values.Secrets, func(found model.Secret) bool { return found.Literal.File != "" }) {
		return
	}
	declaration := &d.Declaration
	declaration.Values, declaration.Details = x.values, x.details(d.Details)
	if d.finish != nil {
		d.finish(declaration)
	}
	e.graph.Declarations = append(e.graph.Declarations, declaration)
}

func (s *scope) declare(kind, name string, block *config.Block, object *value.Value, details map[string]any) declared {
	return declared{Declaration: model.Declaration{Kind: kind, Name: name, Source: s.source(block, object), Details: details}, object: object}
}

var valuePath = model.Path{"value"}

func holding(v *value.Value) *value.Value {
	return value.Mapping(value.Object, map[string]*value.Value{"value": v})
}

func (s *scope) variables() []declared {
	var all []declared
	for _, name := range s.node.Module.Variables.Names {
		variable := s.node.Module.Variables.Get(name)
		// A variable's value refers to nothing, so it is in no cycle.
		v, _ := s.variable(variable)
		d := s.declare("variable", name, variable.Block, holding(v), map[string]any{
			"sensitive": variable.Sensitive, "ephemeral": variable.Ephemeral, "required": variable.Expr("default") == nil,
		})
		d.finish = func(declaration *model.Declaration) {
			field := s.secrets.variables[name]
			declaration.Details["flows_to"] = field
			if len(declaration.Secrets) == 0 && (field != "" || holdsSecretByName(variable, v)) {
				found := model.Secret{Path: valuePath, Evidence: model.ByName, Marked: variable.Sensitive || variable.Ephemeral}
				if field != "" {
					found.Evidence = model.BySchema
				}
				declaration.Secrets = append(declaration.Secrets, found)
			}
			for i := range declaration.Secrets {
				declaration.Secrets[i].Source = cmp.Or(declaration.Secrets[i].Source, fmt.Sprintf("variable %q", name))
			}
		}
		all = append(all, d)
	}
	return all
}

func (s *scope) outputs() []declared {
	var all []declared
	for _, name := range s.node.Module.Outputs.Names {
		block := s.node.Module.Outputs.Get(name)
		v, err := s.output(name)
		if err != nil {
			continue
		}
		sensitive := config.IsTrue(block.Expr("sensitive"))
		details := map[string]any{"sensitive": sensitive}
		v = s.Classify(name, v)
		if sensitive {
			v = v.Mark(value.Sensitive)
			s.hideLiterals(v)
		} else if origin, plain := v.Origin(); plain && len(v.Secrets()) == 0 && secret.Named(name) && secret.Named(origin.Attribute) {
			v = v.Taint(&value.Secret{Evidence: model.ByName, Source: origin.Address + "." + origin.Attribute})
		}
		d := s.declare("output", name, block, holding(v), details)
		at := s.place(block.Expr("value").Range())
		d.Field = func(model.Path) model.Location { return at }
		all = append(all, d)
	}
	return all
}

// settings declares the backend, named by its type, and the encryption block.
func (s *scope) settings() []declared {
	var all []declared
	if backend := s.node.Module.Backend; backend != nil {
		name := s.node.Module.BackendType()
		details := map[string]any{}
		if name == "s3" && backend.Expr("dynamodb_table") == nil {
			details["lockfile_supported"] = static.GuaranteesLockfile(s.node.Module.RequiredVersions)
		}
		all = append(all, s.completeBackend(s.declare("backend", name, backend, s.arguments(s.env, backend, "the backend"), details)))
	}
	if encryption := s.node.Module.Encryption; encryption != nil {
		keys := map[string]*value.Value{}
		for _, block := range encryption.Blocks {
			// Other settings refer to key providers, which have no value here.
			if passphrase := block.Expr("passphrase"); block.Type == "key_provider" && passphrase != nil {
				if v, err := s.env.Eval(passphrase); err == nil {
					keys[strings.Join(block.Labels, "_")] = value.Mapping(value.Object, map[string]*value.Value{"passphrase": s.Classify("passphrase", v)})
				}
			}
		}
		method := namesOf(encryption.Nested("state").Expr("method"), s.env)
		details := map[string]any{"state_method": ""}
		if len(method) > 1 {
			details["state_method"] = method[1].name
		}
		all = append(all, s.declare("encryption", "encryption", encryption, value.Mapping(value.Object, keys), details))
	}
	return all
}

func (s *scope) callDeclarations() []declared {
	var all []declared
	for _, name := range s.node.Module.Calls.Names {
		c := s.calls[name]
		details := func() map[string]any {
			return map[string]any{"source": modules.Display(c.source), "version": c.version, "read": c.node != nil}
		}
		for _, child := range c.scopes {
			all = append(all, s.declare("module", child.address(), c.block, child.givenArguments(), details()))
		}
		if c.node == nil && c.shape == value.Unknown {
			all = append(all, s.declare("module", s.prefix+"module."+name, c.block, s.argumentsOfMissing(c), details()))
		}
	}
	return all
}

// givenArguments returns the variables that the call sets, as the module sees them.
func (s *scope) givenArguments() *value.Value {
	fields := map[string]*value.Value{}
	for _, argument := range s.node.call.Attributes {
		if variable := s.node.Module.Variables.Get(argument.Name); variable != nil {
			if v, err := s.variable(variable); err == nil {
				fields[argument.Name] = v
			}
		}
	}
	return value.Mapping(value.Object, fields).Made(value.Built, s.node.call)
}

// argumentsOfMissing evaluates a call once, for no instance in particular.
func (s *scope) argumentsOfMissing(c *call) *value.Value {
	s.doubt++
	defer func() { s.doubt-- }()
	return s.arguments(s.env, c.block, "module."+c.block.Labels[0])
}

func (s *scope) providerDeclarations() []declared {
	var all []declared
	for _, name := range s.node.Module.Providers.Names {
		block := s.node.Module.Providers.Get(name)
		arguments := s.providerArguments(block, step{name: name})
		all = append(all, s.declare("provider", s.prefix+name, block, arguments, map[string]any{"provider": block.Labels[0]}))
	}
	return all
}

// locals are declared only to tell of a secret that is written in one.
func (s *scope) locals() []declared {
	var all []declared
	for _, name := range s.node.Module.Locals.Names {
		local := s.node.Module.Locals.Get(name)
		if v, err := s.local(local); err == nil && v.HoldsSecrets() {
			all = append(all, s.declareForSecrets("local", s.prefix+"local."+name, local.NameRange, v))
		}
	}
	return all
}

func (s *scope) declareForSecrets(kind, name string, at hcl.Range, v *value.Value) declared {
	return declared{
		Declaration: model.Declaration{Kind: kind, Name: name, Source: model.Source{Location: s.place(at)}},
		object:      holding(v), onlyForSecrets: true,
	}
}

// unusedAssignments are the lines of tfvars files that set no variable here, but may hold a secret.
func (e *evaluator) unusedAssignments() []declared {
	var all []declared
	for _, assignment := range slices.Concat(e.Assignments, e.Unused) {
		variable := e.root.node.Module.Variables.Get(assignment.Name)
		if assignment.Expr == nil || variable != nil && e.assigned[assignment.Name].Expr == assignment.Expr {
			continue
		}
		if v := e.unusedValue(assignment, variable); v != nil {
			at := assignment.Expr.Range()
			all = append(all, e.root.declareForSecrets("tfvars", at.Filename+" "+assignment.Name, at, v))
		}
	}
	return all
}

func (e *evaluator) unusedValue(assignment Assignment, variable *config.Variable) *value.Value {
	v := assignment.Value
	if v == nil {
		v, _ = e.root.env.Bare().Eval(assignment.Expr)
	}
	switch {
	case v == nil:
		return nil
	case variable == nil:
		return e.Classify(assignment.Name, v)
	}
	return e.root.classifyVariable(variable, v)
}

func (i *instance) declaration() declared {
	details := map[string]any{"type": i.block.ResourceType, "generates_secret": i.generatesSecret()}
	return i.scope.declare(i.block.Mode, i.address, i.block.Block, i.inputs, details)
}

// exportBlocks records what holds for a module's blocks whatever their instances.
func (e *evaluator) exportBlocks(n *node) {
	e.graph.Removals = append(e.graph.Removals, n.removals(e.command() == "terraform")...)
	for _, g := range n.managedGroups() {
		protected := func(i *instance) bool { return i.option("prevent_destroy").IsTrue() }
		if config.IsTrue(g.block.Lifecycle("prevent_destroy")) || slices.ContainsFunc(g.within[e.root], protected) {
			e.graph.ProtectedBlocks = append(e.graph.ProtectedBlocks, n.prefix+g.block.Address())
		}
	}
}
