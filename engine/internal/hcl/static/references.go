package static

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/expr"
)

// A scope says what an expression may refer to.
type scope struct {
	// conditions are those of all findings in it.
	conditions conditions
	// from is the vertex that depends on what the expression refers to, or nil.
	from *vertex
	// repeated is the block whose count or for_each gives count.index or each, or nil.
	repeated *config.Block
	self     bool
	// onSelf holds the conditions under which from may not refer to itself by address. With nil it may.
	onSelf *conditions
	// check is the check block around the expression, or nil.
	check *config.Block
	// early names an argument that is read before there is a plan, and so before any resource.
	early string
	// ordering marks a reference that names an object without reading it.
	ordering bool

	bound   []string
	guarded bool
}

// checkExpression checks the references in an expression, which may be nil.
func (a *analysis) checkExpression(x hclsyntax.Expression, s scope) {
	walker{bound: s.bound, guarded: s.guarded, visit: func(u use) { a.checkUse(u, &s) }}.walk(x)
}

// reportIn is report for a finding that has the conditions of its scope.
func (a *analysis) reportIn(s *scope, at hcl.Range, name, format string, arguments ...any) *finding {
	f := a.report(at, name, format, arguments...)
	f.conditions = s.conditions
	f.pulumi = s.early == ""
	return f
}

func (a *analysis) checkUse(u use, s *scope) {
	if u.inDynamic {
		inner := *s
		inner.conditions.unsure = onlyIfExpanded
		s = &inner
	}
	if u.call != nil {
		a.checkFunctionProvider(u, s)
		a.checkFunctionDialect(u)
		return
	}
	if a.checkPulumiUse(u, s) {
		return
	}
	switch root := u.traversal.RootName(); root {
	case "self":
		if !s.self {
			a.reportIn(s, u.traversal.SourceRange(), root, "self exists only in a provisioner, a connection or a postcondition").
				fix("refer to a variable, a local value or another resource")
		}
	case "var", "local", "module", "count", "each", "path", "terraform", "tofu":
		a.checkPrefixed(u, s)
	default:
		a.checkResourceUse(u.traversal, s)
	}
}

// nameAt returns the name that is a traversal's step, or "" if there is a key or nothing.
func nameAt(traversal hcl.Traversal, i int) string {
	if i >= len(traversal) {
		return ""
	}
	switch step := traversal[i].(type) {
	case hcl.TraverseRoot:
		return step.Name
	case hcl.TraverseAttr:
		return step.Name
	}
	return ""
}

func (a *analysis) checkPrefixed(u use, s *scope) {
	t := u.traversal
	root, name := t.RootName(), nameAt(t, 1)
	if name == "" {
		a.reportIn(s, t.SourceRange(), root, "%s must be followed by a dot and a name", root).fix("write %s.NAME", root)
		return
	}
	switch root {
	case "var":
		a.checkDeclared(t, s, "variable", a.module.Variables.Names)
	case "local":
		a.checkDeclared(t, s, "local value", a.module.Locals.Names)
	case "module":
		a.checkModuleUse(u, s)
	case "count":
		a.checkRepetitionUse(t, s, "count", "index")
	case "each":
		a.checkRepetitionUse(t, s, "for_each", "key", "value")
	case "path":
		a.checkAttribute(t, s, "module", "root", "cwd")
	case "terraform":
		a.checkAttribute(t, s, "workspace", "applying")
	case "tofu":
		if a.checkAttribute(t, s, "workspace", "applying") {
			a.reportIn(s, t.SourceRange(), root, "Terraform does not know tofu.%s", name).fix("write terraform.%s", name).onlyBy(Terraform)
		}
	}
}

// checkAttribute checks the name after a built-in object, and returns whether it has one such.
func (a *analysis) checkAttribute(t hcl.Traversal, s *scope, choices ...string) bool {
	root, name := t.RootName(), nameAt(t, 1)
	if slices.Contains(choices, name) {
		return true
	}
	f := a.reportIn(s, t[:2].SourceRange(), root+"."+name, "%s has no attribute %q", root, name).fix("it has %s", strings.Join(choices, ", "))
	a.suggest(f, name, t[1].SourceRange(), choices)
	return false
}

func (a *analysis) checkRepetitionUse(t hcl.Traversal, s *scope, option string, attributes ...string) {
	if !a.checkAttribute(t, s, attributes...) || s.repeated.Expr(option) != nil {
		return
	}
	name := t.RootName() + "." + nameAt(t, 1)
	f := a.reportIn(s, t[:2].SourceRange(), name, "%s exists only in the arguments of a block that has %s", name, option)
	switch {
	case s.repeated.Expr("count") != nil:
		f.fix("use count.index")
	case s.repeated.Expr("for_each") != nil:
		f.fix("use each.key or each.value")
	default:
		f.fix("add %s to the block, or use another value", option)
	}
	// Validation gives a module's arguments both count and each.
	if s.repeated != nil && s.repeated.Type == "module" {
		f.instanceOf = s.repeated
	}
}

// checkDeclared resolves a reference of two names, and returns whether it is declared.
func (a *analysis) checkDeclared(t hcl.Traversal, s *scope, noun string, declared []string) bool {
	root, name := t.RootName(), nameAt(t, 1)
	address, at := root+"."+name, t[:2].SourceRange()
	if to := a.byAddress[address]; to != nil {
		if root != "module" {
			a.depend(s, to, at)
		}
		return true
	}
	f := a.reportIn(s, at, address, "the %s %q is not declared", noun, name).fix("declare it, or correct the name")
	f.undeclared = true
	if other := a.valueNamed(name); other != "" {
		a.propose(f, address, at, other)
	} else {
		a.suggest(f, name, t[1].SourceRange(), declared)
	}
	return false
}

// valueNamed returns the address of the variable, local value or module that has a name, or "".
func (a *analysis) valueNamed(name string) string {
	for _, prefix := range []string{"var.", "local.", "module."} {
		if a.byAddress[prefix+name] != nil {
			return prefix + name
		}
	}
	return ""
}

func (a *analysis) depend(s *scope, to *vertex, at hcl.Range) {
	switch {
	case s.from == nil:
	case s.from != to:
		s.from.needs = append(s.from.needs, to)
	case s.onSelf != nil:
		f := a.report(at, to.address, "%s refers to itself", to.address).fix("take the value from somewhere else").alsoByPulumi()
		f.conditions = *s.onSelf
		if s.self {
			f.fix("write self instead")
		}
	}
}

func (a *analysis) checkEarly(s *scope, at hcl.Range, address string) {
	if s.early != "" {
		a.reportIn(s, at, address, "%s is read before any plan, so it cannot use %s", s.early, address).fix("write the value itself")
	}
}

// resourceIn returns the address that starts a reference, and its number of steps. It is "" if a name is missing.
func resourceIn(t hcl.Traversal) (address string, steps int) {
	prefix := ""
	switch root := t.RootName(); root {
	case "data", "ephemeral":
		prefix, steps = root+".", 3
	case "resource":
		steps = 3
	default:
		steps = 2
	}
	resourceType, name := nameAt(t, steps-2), nameAt(t, steps-1)
	if resourceType == "" || name == "" {
		return "", steps
	}
	return prefix + resourceType + "." + name, steps
}

func (a *analysis) checkResourceUse(t hcl.Traversal, s *scope) {
	address, steps := resourceIn(t)
	if address == "" {
		a.reportIncomplete(t, s, steps)
		return
	}
	at := t[:steps].SourceRange()
	resource := a.module.Resources.Get(address)
	if resource == nil {
		a.reportUndeclaredResource(t[:steps], s, address)
		return
	}
	a.depend(s, a.resources[address], at)
	a.checkEarly(s, at, address)
	if resource.InCheck != nil && resource.InCheck != s.check {
		a.reportIn(s, at, address, "%s is inside %s, and only that check can use it", address, addressOf(resource.InCheck)).
			fix("move the data block out of the check")
	}
	if len(t) == steps || s.ordering {
		return
	}
	switch option, hasKey := repetitionOf(resource.Block), nameAt(t, steps) == ""; {
	case option != "" && !hasKey:
		a.reportMissingKey(s, at, address, option)
	case option == "" && hasKey:
		a.reportUnexpectedKey(s, t[:steps+1].SourceRange(), address)
	}
}

func (a *analysis) reportMissingKey(s *scope, at hcl.Range, address, option string) {
	example := "[0]"
	if option == "for_each" {
		example = `["KEY"]`
	}
	f := a.reportIn(s, at, address, "%s has %s, so a reference must say which instance it means", address, option).fix("write %s%s", address, example)
	// In Pulumi HCL a count may be a bool, which gives no index.
	f.pulumi = false
}

func (a *analysis) reportUnexpectedKey(s *scope, at hcl.Range, address string) {
	a.reportIn(s, at, address, "%s has neither count nor for_each, so it takes no key", address).fix("remove the key")
}

// reportIncomplete does not repeat a bare word, which may be a secret that lacks its quotes.
func (a *analysis) reportIncomplete(t hcl.Traversal, s *scope, steps int) {
	root, at := t.RootName(), t.SourceRange()
	isType := func(address string) bool { return strings.HasPrefix(address, root+".") }
	switch {
	case steps == 3:
		a.reportIn(s, at, root, "%s must be followed by a type and a name", root).fix("write %s.TYPE.NAME", root)
	case slices.ContainsFunc(a.module.Resources.Names, isType):
		a.reportIn(s, at, root, "%s must be followed by the name of a resource", root).fix("write %s.NAME", root)
	default:
		f := a.reportIn(s, at, "", "this bare word refers to nothing").fix("put it in quotes if it is text")
		if address := a.valueNamed(root); address != "" {
			a.propose(f, root, t[0].SourceRange(), address)
		} else {
			a.suggest(f, root, t[0].SourceRange(), s.bound)
		}
	}
}

var prefixes = []string{"var", "local", "module", "data", "each", "count", "path", "self", "terraform"}

func (a *analysis) reportUndeclaredResource(t hcl.Traversal, s *scope, address string) {
	root, at := t.RootName(), t.SourceRange()
	f := a.reportIn(s, at, address, "%s is not declared", address).fix("declare it, or correct the name")
	f.undeclared = true
	for _, other := range []string{"data." + address, "ephemeral." + address, strings.TrimPrefix(address, root+".")} {
		if a.module.Resources.Get(other) != nil {
			a.propose(f, address, at, other)
			return
		}
	}
	if len(t) == 3 || strings.Contains(root, "_") && !isIteratorAttribute(nameAt(t, 1)) {
		a.suggest(f, address, at, a.module.Resources.Names)
		return
	}
	if root == "variable" || root == "variables" {
		a.propose(f, root, t[0].SourceRange(), "var")
	} else {
		a.suggest(f, root, t[0].SourceRange(), slices.Concat(s.bound, prefixes))
	}
	switch {
	case f.Nearest != "":
	case isIteratorAttribute(nameAt(t, 1)):
		f.fix("use the iterator of a dynamic block that is around it, or declare the resource")
	default:
		// No resource type looks like this, but text without its quotes does, and that may be a secret.
		f.Name, f.Message = "", "these words refer to nothing that is declared"
		f.fix("put them in quotes if they are text")
	}
}

func isIteratorAttribute(name string) bool { return name == "key" || name == "value" }

// An outputUse is a reference to an output that is an error if the module lacks it.
type outputUse struct {
	subject, call, name string
	at, nameAt          hcl.Range
	conditions          conditions
}

func (a *analysis) checkModuleUse(u use, s *scope) {
	t := u.traversal
	if !a.checkDeclared(t, s, "module", a.module.Calls.Names) {
		return
	}
	c := a.calls[nameAt(t, 1)]
	a.checkEarly(s, t.SourceRange(), c.end.address)

	// Only a reference that spells an output out waits for that alone. Any other waits for the whole module.
	hasKey := len(t) > 2 && nameAt(t, 2) == ""
	step := 2
	if hasKey {
		step = 3
	}
	if output := nameAt(t, step); output == "" {
		a.depend(s, c.end, t.SourceRange())
	} else if s.from != nil {
		s.from.outputs = append(s.from.outputs, callOutput{c, output})
	}

	// The tools find what follows only by evaluating, so try and a branch that is not taken hide it.
	if u.guarded || s.ordering {
		return
	}
	if output, isName := a.outputStep(u, s, c).(hcl.TraverseAttr); isName {
		a.outputUses = append(a.outputUses, outputUse{
			subject: a.subject, call: nameAt(t, 1), name: output.Name,
			at: hcl.RangeBetween(t.SourceRange(), output.SrcRange), nameAt: output.SrcRange, conditions: s.conditions,
		})
	}
}

// outputStep checks the key of a reference to a module, and returns the step that selects an output, or nil.
func (a *analysis) outputStep(u use, s *scope, c *call) hcl.Traverser {
	t, option := u.traversal, repetitionOf(c.block)
	if len(t) == 2 {
		// Of a single module a computed key is an output's name, and a splat of a map gives the map.
		if u.splat && option != "for_each" || !u.splat && option != "" {
			return u.element
		}
		return nil
	}
	index, hasKey := t[2].(hcl.TraverseIndex)
	switch {
	case option == "" && hasKey && isNumber(index.Key):
		a.reportUnexpectedKey(s, t[:3].SourceRange(), c.end.address)
	case option == "":
		return t[2]
	case option == "count" && !hasKey:
		a.reportMissingKey(s, t[:2].SourceRange(), c.end.address, option)
	case len(t) > 3:
		return t[3]
	}
	return nil
}

func (a *analysis) checkFunctionProvider(u use, s *scope) {
	rest, isProviders := strings.CutPrefix(u.call.Name, "provider::")
	name, _, _ := strings.Cut(rest, "::")
	if _, required := a.module.RequiredProviders[name]; !isProviders || required {
		return
	}
	f := a.reportIn(s, u.call.NameRange, name, "this calls a function of the provider %q, which is not in required_providers", name)
	f.fix("add %s to required_providers", name)
	f.undeclared = true
	if u.guarded {
		f.onlyBy(OpenTofu)
	}
	a.suggest(f, name, u.call.NameRange, a.requiredNames())
}

// ownFunctions are those that only one tool has.
var ownFunctions = map[string]Dialect{"base64gunzip": OpenTofu, "cidrcontains": OpenTofu, "urldecode": OpenTofu, "convert": Terraform}

func (a *analysis) checkFunctionDialect(u use) {
	name := expr.FunctionName(u.call)
	if tool := ownFunctions[name]; tool != Either && !u.guarded {
		a.onlyIn(tool, u.call.NameRange, name, "the function "+name)
	}
}

func (a *analysis) checkDependsOn(block *config.Block, s scope) {
	x := block.Expr("depends_on")
	items := a.listed(x, "depends_on")
	if len(items) > 0 && config.InOverride(x.Range()) {
		a.report(x.Range(), "depends_on", "an override file may not set depends_on").fix("set it in the block that is overridden")
	}
	for _, item := range items {
		t := plainReference(item)
		switch {
		case t == nil:
			a.report(item.Range(), "depends_on", "an item of depends_on must be a plain reference").
				fix("name a whole resource or module, with no computed key, splat or function")
		case len(t) > objectSteps(t):
			a.report(item.Range(), "depends_on", "depends_on takes whole objects, not their attributes").fix("remove the attribute")
		case namesAllInstances(t, block) && max(literalCount(block), int64(len(literalKeys(block)))) > 1:
			a.report(item.Range(), "depends_on", "the instances of %s wait for each other", a.subject).fix("remove this item").atPlan = true
		default:
			a.checkUse(use{traversal: t, guarded: true}, &s)
		}
	}
}

func namesAllInstances(t hcl.Traversal, block *config.Block) bool {
	address, steps := resourceIn(t)
	return block.Type != "module" && address == addressOf(block) && len(t) == steps
}

// objectSteps returns how many steps of a reference name an object, and not a part of its value.
func objectSteps(t hcl.Traversal) int {
	steps := 2
	switch t.RootName() {
	case "var", "local", "count", "each", "path", "terraform", "tofu":
		return steps
	case "data", "ephemeral", "resource":
		steps = 3
	}
	if nameAt(t, steps) == "" {
		steps++
	}
	if t.RootName() == "module" {
		steps++
	}
	return steps
}
