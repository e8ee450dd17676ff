package eval

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
)

// sources say where the values of a fault come from.
type sources struct {
	// subject is the address of what the expressions belong to.
	subject string
	// expression is nil for all of the subject's block.
	expression hclsyntax.Expression
	// typed says that the fault may come from a value's type, and file that it is a missing file.
	typed, file bool
	// output says that the fault is an output that a linked project lacks, whatever its values are.
	output bool
}

type nodeReference struct {
	node      *node
	reference config.Reference
}

// A basis is what some expressions rest on, as far as that decides whether the real tool has the same values.
type basis struct {
	*evaluator
	seen      map[nodeReference]bool
	variables []nodeReference
	// assumed says that a real run may well have another value: for a default, the workspace or an absolute path.
	assumed bool
	// assumedOutput says the same of the output of a linked project.
	assumedOutput bool
	// loose says that a provider may give a value another type than it is written with.
	loose bool
	// resource says that a resource has a part in it.
	resource bool
}

func (s *scope) basisOf(from sources) *basis {
	b := &basis{evaluator: s.evaluator, seen: map[nodeReference]bool{}}
	block := s.node.blockOf(from.subject)
	if name, isVariable := strings.CutPrefix(from.subject, "var."); isVariable {
		b.follow(s.node, nil, config.Reference{"var", name})
	}
	if from.expression == nil {
		b.addBlock(s.node, block)
	} else {
		b.add(s.node, block, from.expression)
	}
	return b
}

// blockOf returns the block that can bind names such as each for a subject's expressions, or nil.
func (n *node) blockOf(subject string) *config.Block {
	if name, isCall := strings.CutPrefix(subject, "module."); isCall {
		return n.Module.Calls.Get(name)
	}
	if name, isProvider := strings.CutPrefix(subject, "provider."); isProvider {
		return n.Module.Providers.Get(name)
	}
	if resource := n.Module.Resources.Get(subject); resource != nil {
		return resource.Block
	}
	return nil
}

// add takes in an expression of a block. Both may be nil.
func (b *basis) add(n *node, block *config.Block, expression hclsyntax.Expression) {
	if expression == nil {
		return
	}
	b.assumed = b.assumed || strings.Contains(n.Module.Loader.Source(expression.Range()), "abspath(")
	for _, r := range n.Module.References(expression) {
		b.follow(n, block, r)
	}
}

func (b *basis) addBlock(n *node, block *config.Block) {
	if block != nil && b.first(n, config.Reference{blockBody, block.Type, strings.Join(block.Labels, ".")}) {
		block.Walk(func(expression hclsyntax.Expression) { b.add(n, block, expression) })
	}
}

func (b *basis) addRepetition(n *node, block *config.Block) {
	if option, repeated := repetitionOf(block); repeated {
		b.add(n, nil, option.expression)
	}
}

func (b *basis) first(n *node, r config.Reference) bool {
	key := nodeReference{n, r}
	seen := b.seen[key]
	b.seen[key] = true
	return !seen
}

func (b *basis) follow(n *node, block *config.Block, r config.Reference) {
	address, _ := resourceAddress(r)
	resource := n.Module.Resources.Get(address)
	switch {
	case r[0] == "each" || r[0] == "count":
		b.addRepetition(n, block)
	case r[0] == "path":
		b.assumed = b.assumed || r[1] == "cwd"
	case r[0] == "terraform" || r[0] == "tofu":
		b.assumed = b.assumed || b.Workspace == "default"
	case r[0] == "var":
		b.addVariable(n, r[1])
	case r[0] == "local":
		if local := n.Module.Locals.Get(r[1]); local != nil && b.first(n, config.Reference{"local", r[1]}) {
			b.add(n, nil, local.Expr)
		}
	case r[0] == "module":
		b.addCall(n, r)
	case resource != nil:
		b.addResource(n, resource, r)
	default:
		// It is self, or the iterator of a dynamic block.
		b.addBlock(n, block)
	}
}

func (b *basis) addVariable(n *node, name string) {
	variable, r := n.Module.Variables.Get(name), config.Reference{"var", name}
	if variable == nil || !b.first(n, r) {
		return
	}
	b.variables = append(b.variables, nodeReference{n, r})
	if n.parent != nil {
		b.add(n.parent, n.call, n.call.Expr(name))
		return
	}
	assignment, assigned := b.assigned[name]
	b.assumed = b.assumed || assignment.Assumed != nil && assignment.Assumed()
	b.assumed = b.assumed || !assigned && variable.Expr("default") != nil && b.mayBeOverridden(variable)
}

func (e *evaluator) mayBeOverridden(variable *config.Variable) bool {
	return e.Library || e.Overridden != nil && e.Overridden(variable) || e.awaitsValues(variable)
}

// awaitsValues reports whether a default is the empty string in a root whose real runs must have values that we lack.
func (e *evaluator) awaitsValues(variable *config.Variable) bool {
	fallback, isText := variable.Expr("default").(*hclsyntax.TemplateExpr)
	if !isText || config.Constant(fallback) != "" {
		return false
	}
	variables := e.tree.Module.Variables
	return slices.ContainsFunc(variables.Names, func(name string) bool {
		_, assigned := e.assigned[name]
		return !assigned && variables.Get(name).Expr("default") == nil
	})
}

func (b *basis) addCall(n *node, r config.Reference) {
	child := n.children[r[1]]
	if child == nil || !b.first(n, r) {
		return
	}
	b.addRepetition(n, child.call)
	for _, name := range child.outputsRead(r) {
		b.add(child, nil, child.Module.Outputs.Get(name).Expr("value"))
	}
}

func (b *basis) addResource(n *node, resource *config.Resource, r config.Reference) {
	if !b.first(n, r) {
		return
	}
	b.resource = true
	b.addRepetition(n, resource.Block)
	if outputAttributesOf(resource) != nil {
		b.assumedOutput = b.assumedOutput || b.assumedLinks[resource]
		b.addBlock(n, resource.Block)
	}
	attribute := ""
	if _, used := resourceAddress(r); used < len(r) {
		attribute = r[used]
	}
	schema := b.schemaOf(n, resource)
	field, known := schema.Field(attribute)
	switch argument := resource.Expr(attribute); {
	case argument != nil:
		b.loose = b.loose || !known || !field.Type.IsPrimitiveType() && field.Type != cty.DynamicPseudoType
		b.add(n, resource.Block, argument)
	case attribute == "" || resource.Nested(attribute) != nil || resource.Nested("dynamic") != nil && (!known || field.Block):
		b.loose = b.loose || schema == nil || resource.FromJSON()
		b.addBlock(n, resource.Block)
	}
}
