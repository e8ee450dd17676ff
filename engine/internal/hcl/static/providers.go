package static

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	tfaddr "github.com/hashicorp/terraform-registry-address"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
)

// A providerName is how one module spells a provider's configuration: aws, or aws.west.
type providerName struct{ name, alias string }

func (n providerName) String() string { return strings.TrimSuffix(n.name+"."+n.alias, ".") }

// A configuration is a providerName in the form that holds across modules, whose local names may differ.
type configuration struct{ source, alias string }

func (a *analysis) configurationOf(n providerName) configuration {
	source := strings.ToLower(cmp.Or(a.module.RequiredProviders[n.name].Source, n.name))
	for _, implied := range []string{"registry.terraform.io/", "registry.opentofu.org/", "hashicorp/", "terraform.io/builtin/"} {
		source = strings.TrimPrefix(source, implied)
	}
	return configuration{source, n.alias}
}

type providerBlock struct {
	name   providerName
	vertex *vertex
	// configured is false for an empty block, which only stands in for what the caller passes.
	configured bool
}

// A providerUse is a resource's, a call's or an import's reference to a configuration.
type providerUse struct {
	providerName
	subject string
	at      hcl.Range
}

var providerShape = shape{{name: "alias", kind: constantString}, {name: "version", kind: constantString}, {name: "for_each", only: OpenTofu}}

func (a *analysis) checkProvider(block *config.Block) {
	name := providerName{block.Labels[0], config.Constant(block.Expr("alias"))}
	arguments, nested := a.checkMeta(block, providerShape)
	a.checkProviderName(name.name, block.LabelRange(0))
	a.checkVersionConstraint(block.Expr("version"), "version")
	if name.alias != "" {
		a.checkName(name.alias, block.Expr("alias").Range())
	}
	if each := block.Expr("for_each"); each != nil {
		a.checkExpression(each, scope{early: "the for_each of a provider"})
		if block.Expr("alias") == nil {
			a.report(each.Range(), "for_each", "a provider block with for_each needs an alias").fix("set alias")
		}
	}
	v := a.addVertex(a.subject, block.Range())
	v.detached = true
	a.checkBody(arguments, nested, scope{from: v, repeated: block, conditions: conditions{provider: v}})
	a.configurations[a.configurationOf(name)] = &providerBlock{
		name: name, vertex: v, configured: len(arguments)+len(nested) > 0 || block.Expr("version") != nil,
	}
}

func (a *analysis) checkProviderName(name string, at hcl.Range) {
	if normal, err := tfaddr.ParseProviderPart(name); err != nil || normal != name {
		a.report(at, name, "%q is not a valid name for a provider", name).fix("use lower-case letters, digits and single dashes").refusedSince(v0_13)
	}
}

// checkResourceProvider also serves actions, which have no vertex.
func (a *analysis) checkResourceProvider(block *config.Block, s scope) {
	implied, _, _ := strings.Cut(block.Labels[0], "_")
	name := providerName{name: implied}
	if x := block.Expr("provider"); x != nil {
		name = a.checkProviderUse(x, s)
	}
	if s.from != nil {
		s.from.provider = a.configurationOf(name)
	}
}

// checkProviderUse returns the configuration that an expression names, or the zero value if it is malformed.
func (a *analysis) checkProviderUse(x hclsyntax.Expression, s scope) providerName {
	name, key := a.parseProviderName(x)
	if name.name == "" {
		return name
	}
	a.providerUses = append(a.providerUses, providerUse{name, a.subject, x.Range()})
	block := a.module.Providers.Get(name.String())
	switch isRepeated := block.Expr("for_each") != nil; {
	case key != nil && !isRepeated:
		f := a.report(x.Range(), name.String(), "the provider configuration %s has no for_each here, so it takes no key", name).fix("remove the key")
		f.undeclared = block == nil
	case key == nil && isRepeated:
		a.report(x.Range(), name.String(), "the provider configuration %s has for_each, so a reference must say which instance it means", name).
			fix("write %s[KEY]", name)
	}
	s.conditions.instanceOf = s.repeated
	a.checkExpression(key, s)
	return name
}

// parseProviderName reads aws, aws.west or aws.west[key].
func (a *analysis) parseProviderName(x hclsyntax.Expression) (name providerName, key hclsyntax.Expression) {
	reference := unwrapped(x)
	if index, isIndex := reference.(*hclsyntax.IndexExpr); isIndex {
		reference, key = index.Collection, index.Key
	}
	t := plainReference(reference)
	if len(t) == 3 && key == nil {
		if index, isIndex := t[2].(hcl.TraverseIndex); isIndex {
			t, key = t[:2], &hclsyntax.LiteralValueExpr{Val: index.Key, SrcRange: index.SrcRange}
		}
	}
	name = providerName{nameAt(t, 0), nameAt(t, 1)}
	if len(t) == 0 || len(t) > 2 || name.alias == "" && (len(t) == 2 || key != nil) {
		a.report(x.Range(), "provider", "this must name a provider's configuration").fix("write it like aws or aws.west: it cannot be computed")
		return providerName{}, nil
	}
	a.checkProviderName(name.name, x.Range())
	return name, key
}

// A passedProvider is an item of a call's providers.
type passedProvider struct {
	inChild, inParent providerName
	at                hcl.Range
}

func (a *analysis) checkPassedProviders(c *call, s scope) {
	x := c.block.Expr("providers")
	if x == nil {
		return
	}
	object, isObject := x.(*hclsyntax.ObjectConsExpr)
	if !isObject {
		a.report(x.Range(), "providers", "providers must be a map that is written out").fix("write it like { aws = aws.west }")
		c.providersUnknown = true
		return
	}
	for _, item := range object.Items {
		at := hcl.RangeBetween(item.KeyExpr.Range(), item.ValueExpr.Range())
		inChild, key := a.parseProviderName(item.KeyExpr)
		inParent := a.checkProviderUse(item.ValueExpr, s)
		switch {
		case inChild.name == "" || inParent.name == "":
			c.providersUnknown = true
		case key != nil:
			a.report(at, inChild.String(), "the left side of an item of providers takes no key").fix("remove the key")
			c.providersUnknown = true
		case c.passes(inChild):
			a.report(at, inChild.String(), "providers passes %s twice", inChild).fix("keep one of the two")
		default:
			c.providers = append(c.providers, passedProvider{inChild, inParent, at})
		}
	}
}

func (c *call) passes(inChild providerName) bool {
	return slices.ContainsFunc(c.providers, func(passed passedProvider) bool { return passed.inChild == inChild })
}

// passed returns what the parent calls the configuration that it passes to a place, if it passes one.
func (p *place) passed(wanted configuration) (configuration, bool) {
	if p.parent != nil {
		for _, passed := range p.caller().providers {
			if p.analysis.configurationOf(passed.inChild) == wanted {
				return p.parent.analysis.configurationOf(passed.inParent), true
			}
		}
	}
	return configuration{}, false
}

// findProvider returns the provider block that serves a configuration here, or the zero node if none does.
func (p *place) findProvider(wanted configuration) node {
	found, known := p.providers[wanted]
	if known {
		return found
	}
	block := p.analysis.configurations[wanted]
	switch inParent, isPassed := p.passed(wanted); {
	case block != nil && (block.configured || !isPassed):
		found = node{p, block.vertex}
	case isPassed:
		found = p.parent.findProvider(inParent)
	case p.parent != nil && wanted.alias == "":
		found = p.parent.findProvider(wanted)
	}
	p.providers[wanted] = found
	return found
}

func (p *place) checkProviderUses() {
	p.markUsedProviders()
	if p.parent == nil && p.tree.Reusable || p.parent != nil && p.caller().providersUnknown {
		return
	}
	for _, u := range p.analysis.providerUses {
		wanted := p.analysis.configurationOf(u.providerName)
		_, isPassed := p.passed(wanted)
		// A missing one of the configuration_aliases is the caller's fault. An alias that is no plain string may be any.
		isExpected := slices.Contains(p.RequiredProviders[u.name].Aliases, u.alias) || p.Providers.Get(u.name+".") != nil
		if u.alias == "" || isPassed || isExpected || p.analysis.configurations[wanted] != nil || p.Providers.Get(u.String()) != nil {
			continue
		}
		p.subject = u.subject
		f := p.report(u.at, u.String(), "the provider configuration %s is not declared", u.providerName)
		f.undeclared = true
		if p.parent == nil {
			f.fix("add a provider %q block with alias = %q", u.name, u.alias)
		} else {
			f.fix("add it to configuration_aliases, and pass it in the providers of %s", strings.TrimSuffix(p.prefix, "."))
		}
		p.suggest(f, u.String(), u.at, p.aliases())
	}
}

// aliases lists the configurations with an alias that a module declares or expects.
func (p *place) aliases() []string {
	aliases := slices.DeleteFunc(slices.Clone(p.Providers.Names), func(name string) bool { return !strings.Contains(name, ".") })
	for _, expected := range p.analysis.expectedProviders() {
		aliases = append(aliases, expected.String())
	}
	return aliases
}

func (a *analysis) expectedProviders() []providerName {
	var expected []providerName
	for _, name := range a.requiredNames() {
		for _, alias := range a.module.RequiredProviders[name].Aliases {
			expected = append(expected, providerName{name, alias})
		}
	}
	return expected
}

// markUsedProviders takes it that a module which was not read uses all that it is passed or inherits.
func (p *place) markUsedProviders() {
	used := p.tree.usedProviders
	for _, v := range p.analysis.vertices {
		if v.provider.source != "" {
			used[p.findProvider(v.provider)] = true
		}
	}
	for name, c := range p.analysis.calls {
		if p.children[name] != nil {
			continue
		}
		for _, passed := range c.providers {
			used[p.findProvider(p.analysis.configurationOf(passed.inParent))] = true
		}
		for above := p; above != nil && len(c.providers) == 0; above = above.parent {
			for inherited := range above.analysis.configurations {
				used[p.findProvider(configuration{source: inherited.source})] = true
			}
		}
	}
}

// checkProvidersOf checks a call's providers against the module that it calls.
func (p *place) checkProvidersOf(c *call, child *place) {
	for _, expected := range child.analysis.expectedProviders() {
		own := child.analysis.configurations[child.analysis.configurationOf(expected)]
		if c.passes(expected) || c.providersUnknown || own != nil && own.configured {
			continue
		}
		p.report(c.block.Range(), expected.String(), "%s needs the provider configuration %s", p.subject, expected).
			fix("pass it in providers: { %s = ... }", expected)
	}
	for _, passed := range c.providers {
		name := passed.inChild.String()
		inChild := child.analysis.configurationOf(passed.inChild)
		if own := child.analysis.configurations[inChild]; own != nil && own.configured && own.name == passed.inChild {
			p.report(passed.at, name, "%s configures %s itself, so it cannot be passed one", p.subject, name).
				fix("remove this item, or the module's provider block").refusedSince(v0_15)
		}
		// The tools also take the parent's meaning of the child's name.
		given, namesake := p.analysis.configurationOf(passed.inParent), p.analysis.configurationOf(passed.inChild)
		_, isRequired := p.RequiredProviders[passed.inChild.name]
		if inChild.source != given.source && (!isRequired || inChild.source != namesake.source) {
			f := p.report(passed.at, name, "%s is another provider in %s than %s is here", passed.inChild.name, p.subject, passed.inParent.name)
			f.fix("give both modules the same source for it in required_providers")
			f.conditions = conditions{since: v0_15, undeclared: true, unsure: child.unseenFiles()}
		}
	}
	if option, at := orderingOption(c.block); option != "" {
		if owner := child.configuringProviders(); owner != nil {
			p.report(at, option, "%s cannot have %s, because %s has a provider block of its own", p.subject, option, strings.TrimSuffix(owner.prefix, ".")).
				fix("move the provider block to the root module, or remove %s", option)
		}
	}
}

// orderingOption returns an argument of a call that rules out provider blocks in all modules below it, or "".
func orderingOption(block *config.Block) (string, hcl.Range) {
	if option := repetitionOf(block); option != "" {
		return option, block.Expr(option).Range()
	}
	if enabled := block.Lifecycle("enabled"); enabled != nil {
		return "enabled", enabled.Range()
	}
	if list, isList := block.Expr("depends_on").(*hclsyntax.TupleConsExpr); isList && len(list.Exprs) > 0 {
		return "depends_on", list.Range()
	}
	return "", hcl.Range{}
}

// configuringProviders returns the first place from here down that configures a provider, or nil.
func (p *place) configuringProviders() *place {
	for _, block := range p.analysis.configurations {
		if block.configured {
			return p
		}
	}
	for _, name := range p.Calls.Names {
		if child := p.children[name]; child != nil {
			if owner := child.configuringProviders(); owner != nil {
				return owner
			}
		}
	}
	return nil
}
