package static

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	tfaddr "github.com/hashicorp/terraform-registry-address"
	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
)

var settingsShape = shape{
	{name: "required_version", kind: constantString},
	{name: "experiments"},
	{name: "language"},
	{name: "required_providers", kind: blocks},
	{name: "backend", kind: blocks, labels: 1},
	{name: "cloud", kind: blocks},
	{name: "provider_meta", kind: blocks, labels: 1},
	{name: "encryption", kind: blocks, only: OpenTofu},
}

func (a *analysis) checkSettings(settings *config.Block) {
	a.checkShape(settings, settingsShape)
	a.checkVersionConstraint(settings.Expr("required_version"), "required_version")
	isOverride := config.InOverride(settings.Range())
	for _, block := range settings.Blocks {
		if m := settingsShape.find(block.Type); m == nil || !m.isBlock() || m.labels != len(block.Labels) {
			continue
		}
		what, since := aBlock(block.Type), release(0)
		switch block.Type {
		case "required_providers":
			since = v0_13
			a.checkRequiredProviders(block)
		case "backend", "cloud":
			what = "a backend or cloud block"
			a.checkBackend(block)
		case "provider_meta":
			what += " for " + block.Labels[0]
			a.checkProviderName(block.Labels[0], block.LabelRange(0))
			for _, argument := range block.Attributes {
				a.checkLiteral(argument.Expr, argument.Name, "an argument of provider_meta")
			}
		}
		if isOverride {
			continue
		}
		if f := a.declareOnce(what, block.Range()); f != nil {
			f.refusedSince(since)
		}
	}
}

var languageShape = shape{{name: "edition"}, {name: "experiments"}, {name: "compatible_with", kind: blocks}}

func (a *analysis) checkLanguage(block *config.Block) {
	a.checkShape(block, languageShape)
	for _, compatible := range nestedOf(block, "compatible_with", 0) {
		a.checkVersionConstraint(compatible.Expr("opentofu"), "opentofu")
		a.tofuVersions = append(a.tofuVersions, config.Constant(compatible.Expr("opentofu")))
	}
}

var (
	backendTypes = []string{"azurerm", "consul", "cos", "gcs", "http", "inmem", "kubernetes", "local", "oss", "pg", "remote", "s3"}
	// removedBackends has the first release of Terraform without each.
	removedBackends = map[string]release{
		"atlas": v0_15, "azure": v1_3, "artifactory": v1_3, "etcd": v1_3, "etcdv3": v1_3, "manta": v1_3, "swift": v1_3,
	}
)

// checkBackend skips a backend that is overridden, and marks the rest as the root's: the tools use no other.
func (a *analysis) checkBackend(block *config.Block) {
	if block != a.module.Backend {
		return
	}
	earlier := len(a.findings)
	if block.Type == "backend" {
		a.checkBackendType(block.Labels[0], block.LabelRange(0))
	}
	a.checkBackendMembers(block)
	if !block.FromJSON() {
		block.Walk(func(x hclsyntax.Expression) {
			if f := a.checkLiteral(x, block.Type, "in Terraform, an argument of "+aBlock(block.Type)); f != nil {
				f.fix("write the value itself, or leave the argument out and pass it to init")
				f.conditions = conditions{tool: Terraform, novel: true}
			}
			a.checkExpression(x, scope{early: aBlock(block.Type)})
		})
	}
	for _, f := range a.findings[earlier:] {
		f.rootOnly = true
	}
}

func (a *analysis) checkBackendType(name string, at hcl.Range) {
	switch {
	case slices.Contains(backendTypes, name):
	case name == "oci":
		a.onlyIn(Terraform, at, name, "the oci backend")
	case removedBackends[name] != 0:
		a.report(at, name, "the %s backend was removed", name).fix("move the state to another backend").refusedSince(removedBackends[name])
	default:
		f := a.report(at, name, "there is no backend %q", name).fix("use one of %s", strings.Join(backendTypes, ", "))
		a.suggest(f, name, at, backendTypes)
		f.novel = f.Nearest == ""
	}
}

func (a *analysis) checkRequiredProviders(block *config.Block) {
	for _, nested := range block.Blocks {
		a.report(nested.TypeRange(), nested.Type, "required_providers takes no blocks").fix("write %s = { ... }", nested.Type)
	}
	for _, entry := range block.Attributes {
		object, isObject := entry.Expr.(*hclsyntax.ObjectConsExpr)
		if !isObject {
			a.checkConstant(entry.Expr, entry.Name, constantString)
			a.checkVersionConstraint(entry.Expr, entry.Name)
			continue
		}
		a.checkProviderName(entry.Name, entry.NameRange)
		for _, item := range object.Items {
			a.checkRequirement(entry.Name, item)
		}
	}
}

func (a *analysis) checkRequirement(provider string, item hclsyntax.ObjectConsItem) {
	switch key, x := config.KeyName(item.KeyExpr), item.ValueExpr; key {
	case "":
	case "version":
		a.checkQuoted(x, key)
		a.checkVersionConstraint(x, provider)
	case "source":
		a.checkQuoted(x, key)
		text, isString := literalString(x)
		if _, err := tfaddr.ParseProviderSource(text); isString && err != nil {
			a.report(x.Range(), provider, "this is no provider source").fix("write it as NAMESPACE/NAME or HOST/NAMESPACE/NAME").refusedSince(v0_13)
		}
	case "configuration_aliases":
		for _, alias := range a.listed(x, key) {
			t := plainReference(alias)
			isQuoted := config.Constant(alias) != "" && !config.InJSON(alias.Range())
			if isQuoted || nameAt(t, 0) != provider || len(t) > 1 && nameAt(t, 1) == "" {
				a.report(alias.Range(), key, "an item of configuration_aliases must be an alias of %s", provider).fix("write %s.ALIAS, with no quotes", provider)
			}
		}
	default:
		f := a.unknownMember("an entry of required_providers", "key", key, item.KeyExpr.Range(), []string{"source", "version", "configuration_aliases"})
		f.refusedSince(v0_15)
		if f.Nearest == "" {
			f.fix("move it to a provider block")
		}
	}
}

func (a *analysis) requiredNames() []string {
	return slices.Sorted(maps.Keys(a.module.RequiredProviders))
}

// checkQuoted is for the few places where the tools convert no number to a string, and take no null.
func (a *analysis) checkQuoted(x hclsyntax.Expression, name string) {
	if a.checkConstant(x, name, constantString) != nil {
		return
	}
	if v, isLiteral := literal(x); isLiteral && v.Type() != cty.String {
		a.report(x.Range(), name, "%s must be a string", name).fix("write it in quotes, or leave it out")
	}
}
