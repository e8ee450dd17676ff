package static

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	tfaddr "github.com/hashicorp/terraform-registry-address"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/modules"
)

// A call is a module block.
type call struct {
	block *config.Block
	// All in the module waits for start, which decides its instances. end waits for all in the module.
	start, end *vertex
	// arguments are those for the module's variables, and inputs has their vertices by name.
	arguments []*hclsyntax.Attribute
	inputs    map[string]*vertex
	providers []passedProvider
	// providersUnknown says that providers is malformed, and incomplete that the block only overrides one that is missing.
	providersUnknown, incomplete bool
}

var callShape = shape{
	{name: "source", required: true},
	{name: "version"},
	{name: "count"},
	{name: "for_each"},
	{name: "depends_on"},
	{name: "providers"},
	{name: "ignore_nested_deprecations", only: Terraform},
	{name: "lifecycle", kind: oneBlock, only: OpenTofu},
}

func (a *analysis) checkCall(block *config.Block) {
	c := a.calls[block.Labels[0]]
	arguments, nested := a.checkMeta(block, callShape)
	c.arguments = arguments
	for _, child := range nested {
		name := child.Type
		if name == "dynamic" && len(child.Labels) == 1 {
			name = child.Labels[0]
		}
		a.report(child.TypeRange(), name, "a module block takes arguments, not blocks").fix("write %s = ...", name)
	}
	for _, lifecycle := range nestedOf(block, "lifecycle", 0) {
		a.checkShape(lifecycle, callLifecycleShape)
	}
	a.checkSource(block)
	a.checkRepetition(block, scope{from: c.start})
	a.checkDependsOn(block, scope{from: c.start})
	a.checkPassedProviders(c, scope{from: c.start, repeated: block})
	for _, argument := range arguments {
		input := a.addVertex(a.subject+".var."+argument.Name, argument.NameRange)
		input.needs = append(input.needs, c.start)
		c.end.needs = append(c.end.needs, input)
		c.inputs[argument.Name] = input
		a.checkExpression(argument.Expr, scope{from: input, repeated: block})
	}
}

// checkSource never quotes a source, which may hold a token.
func (a *analysis) checkSource(block *config.Block) {
	x, constraint := block.Expr("source"), block.Expr("version")
	a.checkEarlyArgument(x, "source")
	a.checkEarlyArgument(constraint, "version")
	a.checkVersionConstraint(constraint, "version")
	written, isLiteral := literal(x)
	if !isLiteral || !written.IsNull() && !written.Type().IsPrimitiveType() {
		return
	}
	// Null, a number or a bool is no source either.
	source, _ := literalString(x)
	_, err := tfaddr.ParseModuleSource(source)
	_, hasVersion := literalString(constraint)
	first, _, _ := strings.Cut(source, "/")
	switch {
	case err == nil:
	case source == "" || first != "" && !strings.ContainsAny(first, `.:@\`):
		a.report(x.Range(), "source", "the source is no local path, registry address or URL").
			fix(`start a local path with "./"; a registry address is NAMESPACE/NAME/PROVIDER`)
	case hasVersion && modules.IsLocal(source):
		a.report(constraint.Range(), "version", "a local module has no versions").fix("remove version")
	case hasVersion:
		a.report(constraint.Range(), "version", "version is only for a module from a registry").fix("remove it; for git, end the source in ?ref=TAG")
	}
}

func (a *analysis) checkEarlyArgument(x hclsyntax.Expression, name string) {
	if _, isLiteral := literal(x); isLiteral {
		a.checkConstant(x, name, constantString)
		return
	}
	a.checkExpression(x, scope{early: "the " + name + " of a module"})
	walker{visit: func(u use) {
		variable := a.module.Variables.Get(nameAt(u.traversal, 1))
		if nameAt(u.traversal, 0) == "var" && variable != nil && !variable.Const && !u.guarded {
			a.report(u.traversal.SourceRange(), variable.Name, "in Terraform, the %s of a module can use only variables that are const", name).
				fix("set const = true on var.%s, which takes Terraform 1.15", variable.Name).onlyBy(Terraform)
		}
	}}.walk(x)
}

// checkCalls checks each call, and each use of an output, against the module.
func (p *place) checkCalls() {
	for _, name := range p.Calls.Names {
		c, child := p.analysis.calls[name], p.children[name]
		if child != nil && !c.incomplete {
			p.subject = c.end.address
			p.checkArguments(c, child)
			p.checkProvidersOf(c, child)
		}
	}
	for _, u := range p.analysis.outputUses {
		child := p.children[u.call]
		if child == nil || child.Outputs.Get(u.name) != nil {
			continue
		}
		p.subject = u.subject
		f := p.report(u.at, "module."+u.call+"."+u.name, "module.%s has no output %q", u.call, u.name).fix("declare it in the module, or correct the name").alsoByPulumi()
		f.conditions = u.conditions
		f.unsure = cmp.Or(f.unsure, child.unseenFiles())
		p.suggest(f, u.name, u.nameAt, child.Outputs.Names)
	}
}

func (p *place) checkArguments(c *call, child *place) {
	isSet := func(name string) bool { return c.block.Expr(name) != nil }
	earlier := len(p.findings)
	for _, argument := range c.arguments {
		name := argument.Name
		if child.Variables.Get(name) != nil {
			continue
		}
		f := p.report(argument.NameRange, name, "%s has no variable %q", p.subject, name).fix("remove the argument, or declare the variable in the module")
		f.unsure = child.unseenFiles()
		p.suggest(f, name, argument.NameRange, slices.DeleteFunc(slices.Concat(child.Variables.Names, callShape.names()), isSet))
	}
	misspelt := p.findings[earlier:]
	for _, name := range child.Variables.Names {
		variable := child.Variables.Get(name)
		isRequired := variable.Expr("default") == nil && !slices.Contains(reservedVariables, name) && !config.InOverride(variable.Range())
		if isRequired && !isSet(name) && c.block.Nested(name) == nil && !wasMeant(misspelt, name) {
			p.report(c.block.Range(), name, "%s needs the argument %q, since that variable has no default", p.subject, name).fix("set %s", name).alsoByPulumi()
		}
	}
}
