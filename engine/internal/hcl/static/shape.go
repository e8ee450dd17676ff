package static

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
)

// A shape lists what a built-in block may hold.
type shape []member

// A member is an argument or a type of nested block.
type member struct {
	name     string
	kind     kind
	required bool
	labels   int
	// only is the one tool that knows the member.
	only Dialect
}

// The zero kind is an argument that the code for its block checks.
type kind int

const (
	// constantString and constantBool are arguments that the tools read before they evaluate anything.
	constantString kind = iota + 1
	constantBool
	oneBlock
	blocks
)

func (m *member) isBlock() bool { return m.kind == oneBlock || m.kind == blocks }

func (s shape) find(name string) *member {
	for i := range s {
		if s[i].name == name {
			return &s[i]
		}
	}
	return nil
}

func (s shape) names() []string {
	names := make([]string, len(s))
	for i, m := range s {
		names[i] = m.name
	}
	return names
}

// homes say where the names belong that people put in the wrong block.
var homes = map[string]string{
	"required_providers":    "the terraform block",
	"required_version":      "the terraform block",
	"backend":               "the terraform block",
	"cloud":                 "the terraform block",
	"encryption":            "the terraform block",
	"lifecycle":             "a resource block",
	"provisioner":           "a resource block",
	"connection":            "a resource or provisioner block",
	"dynamic":               "a resource, data or provider block",
	"count":                 "a resource, data or module block",
	"for_each":              "a resource, data or module block",
	"depends_on":            "a resource, data, module or output block",
	"create_before_destroy": "the lifecycle block of a resource",
	"prevent_destroy":       "the lifecycle block of a resource",
	"ignore_changes":        "the lifecycle block of a resource",
	"replace_triggered_by":  "the lifecycle block of a resource",
	"precondition":          "a lifecycle or output block",
	"postcondition":         "a lifecycle block",
	"validation":            "a variable block",
	"default":               "a variable block",
	"value":                 "an output block",
	"assert":                "a check block",
	"list":                  "a .tfquery.hcl file",
	"run":                   "a .tftest.hcl file",
}

func aBlock(blockType string) string {
	if strings.IndexAny(blockType, "aeiou") == 0 {
		return "an " + blockType + " block"
	}
	return "a " + blockType + " block"
}

// checkShape checks a block that holds nothing but the members of a shape.
func (a *analysis) checkShape(block *config.Block, s shape) {
	a.checkMembers(block, s, block.Attributes, block.Blocks)
}

// checkMeta checks the language's own part of a block, and returns the rest, which is a provider's or a module's.
func (a *analysis) checkMeta(block *config.Block, s shape) (arguments []*hclsyntax.Attribute, nested []*config.Block) {
	var metaArguments []*hclsyntax.Attribute
	for _, argument := range block.Attributes {
		if block.IsMetaArgument(argument) {
			metaArguments = append(metaArguments, argument)
		} else {
			arguments = append(arguments, argument)
		}
	}
	var metaBlocks []*config.Block
	for _, child := range block.Blocks {
		if block.IsMetaBlock(child) || child.Type == "locals" && len(block.Escapes) == 0 {
			metaBlocks = append(metaBlocks, child)
		} else {
			nested = append(nested, child)
		}
	}
	a.checkMembers(block, s, metaArguments, metaBlocks)
	if len(block.Escapes) > 1 {
		a.report(block.Escapes[1].Range(), "_", `%s takes only one "_" block`, aBlock(block.Type)).fix("merge the two")
	}
	return arguments, nested
}

func (a *analysis) checkMembers(block *config.Block, s shape, arguments []*hclsyntax.Attribute, nested []*config.Block) {
	earlier := len(a.findings)
	for _, argument := range arguments {
		a.checkArgument(block, argument, s)
	}
	var seen []string
	for _, child := range nested {
		if !a.checkNested(child, s, aBlock(block.Type)) || s.find(child.Type).kind != oneBlock {
			continue
		}
		if slices.Contains(seen, child.Type) {
			a.report(child.Range(), child.Type, "%s takes only one %s block", aBlock(block.Type), child.Type).fix("merge the two")
			continue
		}
		seen = append(seen, child.Type)
	}
	for _, m := range s {
		if !m.required || block.Expr(m.name) != nil || block.Nested(m.name) != nil || wasMeant(a.findings[earlier:], m.name) {
			continue
		}
		if m.isBlock() {
			a.report(block.Range(), m.name, "%s needs %s", aBlock(block.Type), aBlock(m.name)).fix("add one")
		} else {
			a.report(block.Range(), m.name, "%s needs the argument %q", aBlock(block.Type), m.name).fix("set %s", m.name).alsoByPulumi()
		}
	}
}

// wasMeant spares a misspelt name a second fault for being missing.
func wasMeant(findings []*finding, name string) bool {
	return slices.ContainsFunc(findings, func(f *finding) bool { return f.Nearest == name })
}

func (a *analysis) checkArgument(block *config.Block, argument *hclsyntax.Attribute, s shape) {
	name, at := argument.Name, argument.NameRange
	m := s.find(name)
	switch {
	case m == nil:
		unset := slices.DeleteFunc(s.names(), func(choice string) bool { return block.Expr(choice) != nil })
		a.unknownMember(aBlock(block.Type), "argument", name, at, unset)
		return
	case m.isBlock():
		a.report(at, name, "%s is a block, not an argument", name).fix(`remove the "="`).alsoByPulumi()
		return
	case m.kind == constantString || m.kind == constantBool:
		a.checkConstant(argument.Expr, name, m.kind)
	}
	a.checkKnownToBoth(m, at)
}

// checkNested checks a block's header against the shape of what holds it, and returns whether it is sound.
func (a *analysis) checkNested(block *config.Block, s shape, holder string) bool {
	name, at := block.Type, block.TypeRange()
	m := s.find(name)
	switch {
	case m == nil:
		a.unknownMember(holder, "block", name, at, s.names())
	case !m.isBlock():
		a.report(at, name, "%s is an argument, not a block", name).fix("write %s = ...", name)
	case len(block.Labels) != m.labels:
		a.report(block.Range(), name, "%s takes %s", aBlock(name), [...]string{"no label", "one label", "two labels"}[m.labels]).
			fix("correct the words before the brace").alsoByPulumi()
	default:
		a.checkKnownToBoth(m, at)
		return true
	}
	return false
}

func (a *analysis) checkKnownToBoth(m *member, at hcl.Range) {
	if m.only != Either {
		a.onlyIn(m.only, at, m.name, m.name+" here")
	}
}

// onlyIn reports a feature of one tool, for when the other runs the module.
func (a *analysis) onlyIn(tool Dialect, at hcl.Range, name, feature string) {
	f := a.report(at, name, "%s does not accept %s: only %s does", tool.other(), feature, tool)
	f.fix("remove it, or run the project with %s", tool)
	f.novel = true
	f.onlyBy(tool.other())
}

func (a *analysis) unknownMember(holder, noun, name string, at hcl.Range, choices []string) *finding {
	f := a.report(at, name, "%s takes no %s %q", holder, noun, name).fix("remove it").alsoByPulumi()
	if home := homes[name]; home != "" {
		return f.fix("move it to %s", home)
	}
	a.suggest(f, name, at, choices)
	f.novel = f.Nearest == "" && fileShape.find(name) == nil
	return f
}

// nestedOf returns a block's nested blocks of a type, if they have the right number of labels.
func nestedOf(block *config.Block, blockType string, labels int) []*config.Block {
	if block.Nested(blockType) == nil {
		return nil
	}
	var found []*config.Block
	for _, nested := range block.Blocks {
		if nested.Type == blockType && len(nested.Labels) == labels {
			found = append(found, nested)
		}
	}
	return found
}
