package eval

import (
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/expr"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/funcs"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// A scope is one instance of a module.
type scope struct {
	*evaluator
	node   *node
	parent *scope
	// member is the instance of the call, and prefix starts the address of all that is in it.
	member    member
	prefix    string
	uncertain bool
	env       expr.Env

	// values are memoized by reference. One that is being evaluated is nil.
	values    map[config.Reference]*value.Value
	calls     map[string]*call
	resources map[*config.Resource]*expandedResource
	// members are the instances of the module's own resource blocks.
	members []*instance
	// providers are memoized by their configuration's key and instance.
	providers map[string]configuredProvider
}

func (e *evaluator) newScope(n *node, parent *scope, m member) *scope {
	blocks := len(n.Module.Resources.Names)
	s := &scope{
		evaluator: e, node: n, parent: parent, member: m,
		values: make(map[config.Reference]*value.Value, blocks), resources: make(map[*config.Resource]*expandedResource, blocks),
		calls: map[string]*call{}, providers: map[string]configuredProvider{},
	}
	s.env = expr.Env{Host: e, Budget: &e.budget, Scope: s}
	if parent != nil {
		s.prefix = parent.prefix + "module." + n.name() + m.key.String() + "."
		s.uncertain = parent.uncertain || m.key.kind == unknownKey
	}
	e.scopes = append(e.scopes, s)
	return s
}

func (s *scope) address() string { return strings.TrimSuffix(s.prefix, ".") }

func (s *scope) evaluateAll() {
	module := s.node.Module
	// Only what is in evaluation can be in a cycle, and here nothing is.
	for _, name := range module.Resources.Names {
		_ = s.instantiateAll(module.Resources.Get(name))
	}
	for _, name := range module.Calls.Names {
		c, _ := s.call(name)
		for _, child := range c.scopes {
			child.evaluateAll()
		}
	}
	if !s.uncertain && !s.graph.Failed {
		s.checkAll()
	}
}

// checkAll evaluates what a plan would, though no resource needs it.
func (s *scope) checkAll() {
	module := s.node.Module
	for _, name := range module.Variables.Names {
		variable := module.Variables.Get(name)
		if s.argumentFor(variable) != nil {
			_, _ = s.variable(variable)
		}
		s.checkValidations(variable)
	}
	for _, name := range module.Locals.Names {
		_, _ = s.local(module.Locals.Get(name))
	}
	for _, name := range module.Outputs.Names {
		s.checkOutput(name)
	}
	for _, name := range module.Providers.Names {
		s.checkProvider(name)
	}
	s.checkAssertions()
	for _, i := range s.members {
		i.checkConditions()
	}
}

var errCycle = errors.New("it refers to itself")

func (s *scope) memo(key config.Reference, evaluate func() *value.Value) (*value.Value, error) {
	v, started := s.values[key]
	switch {
	case started && v == nil:
		return nil, errCycle
	case !started:
		// What is evaluated here exists, whether or not the instance that asks for it does.
		doubt := s.doubt
		s.values[key], s.doubt = nil, 0
		v = evaluate()
		s.values[key], s.doubt = v, doubt
	}
	return v, nil
}

// Resolve implements expr.Scope.
func (s *scope) Resolve(traversal hcl.Traversal) (*value.Value, hcl.Traversal, error) {
	r, module := config.ReferenceOf(traversal), s.node.Module
	if s.validating && r[0] != "var" && r[0] != "local" {
		return s.resolveUnknown(traversal), nil, nil
	}
	if s.Pulumi != nil && module.IsPulumiName(r) {
		return s.resolvePulumi(traversal), traversal[1:], nil
	}
	var v *value.Value
	err, used := errUndeclared, 2
	switch r[0] {
	case "var":
		if variable := module.Variables.Get(r[1]); variable != nil {
			v, err = s.variable(variable)
		}
	case "local":
		if local := module.Locals.Get(r[1]); local != nil {
			v, err = s.local(local)
		}
	case "module":
		if module.Calls.Get(r[1]) != nil {
			return s.resolveCall(r[1], traversal[2:])
		}
	case "path", "terraform", "tofu":
		v, err = s.setting(r)
	default:
		var address string
		address, used = resourceAddress(r)
		if module.Resources.Get(address) != nil {
			v, err = s.resource(module.Resources.Get(address))
		}
	}
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", strings.TrimRight(strings.Join(r[:used], "."), "."), err)
	}
	return v, traversal[used:], nil
}

var errUndeclared = errors.New("it is not declared")

// resourceAddress returns the resource that a reference names, and how many of its names that takes.
func resourceAddress(r config.Reference) (string, int) {
	switch r[0] {
	case "data", "ephemeral":
		return r[0] + "." + r[1] + "." + r[2], 3
	case "resource":
		return r[1] + "." + r[2], 3
	}
	return r[0] + "." + r[1], 2
}

func (s *scope) local(local *hclsyntax.Attribute) (*value.Value, error) {
	return s.memo(config.Reference{"local", local.Name}, func() *value.Value {
		return s.Classify(local.Name, s.value(s.env, local.Expr, "local."+local.Name))
	})
}

func (s *scope) setting(r config.Reference) (*value.Value, error) {
	switch name := r[0] + "." + r[1]; name {
	case "path.module":
		return value.Text(s.node.Path), nil
	case "path.root":
		return value.Text("."), nil
	case "path.cwd":
		return value.Text(s.disk.abs(".")), nil
	case "terraform.workspace", "tofu.workspace":
		if s.Workspace != "" {
			return value.Text(s.Workspace), nil
		}
		return value.FromOrigin(model.Origin{Kind: model.FromVariable, Address: "terraform.workspace"}).NotEmpty(), nil
	case "terraform.applying", "tofu.applying":
		return value.FromOrigin(model.Origin{Kind: model.FromVolatile, Address: name}).Mark(value.Ephemeral), nil
	}
	return nil, errUndeclared
}

// Call implements expr.Host.
func (e *evaluator) Call(env expr.Env, call *hclsyntax.FunctionCallExpr, args []*value.Value) (*value.Value, error) {
	name := expr.FunctionName(call)
	if result, err := e.callPulumi(env, name, args); result != nil || err != nil {
		return result, err
	}
	result, err := e.library.Call(env, name, args)
	if undefined, is := err.(*funcs.Undefined); !is || !e.mayExist(undefined) { //nolint:errorlint // A wrapped one is from a call in a template.
		return result, err
	}
	at := call.NameRange
	if s, inModule := env.Scope.(*scope); inModule {
		if refused := s.checkProviderFunction(name); refused != nil {
			return nil, refused
		}
		at = s.node.ownRange(at)
	}
	e.gap(model.Gap{
		Code: model.GapFunction, Subject: name, Location: e.locate(at),
		Reason: fmt.Sprintf("%s is no built-in function of OpenTofu, so its result is unknown", name),
		Remedy: "use --engine cli or --plan, which have the functions of providers",
	})
	placeholder := value.FromOrigin(model.Origin{Kind: model.FromPlaceholder, Address: name + "()"})
	return value.Derive(name, append(args, placeholder)...), nil
}
