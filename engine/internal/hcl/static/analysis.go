package static

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
)

// An analysis is all that follows from one module alone. It is shared, and does not change once it is made.
type analysis struct {
	reporter

	vertices []*vertex
	// byAddress has variables, local values, outputs and calls. A resource's type could spell one of those.
	byAddress, resources map[string]*vertex
	calls                map[string]*call
	// configurations are the provider blocks.
	configurations map[configuration]*providerBlock

	// What takes other modules to judge waits here for Check.
	outputUses   []outputUse
	providerUses []providerUse
	moves        []move
	removals     []target
	imports      []target

	// tofuVersions are the constraints in language blocks.
	tofuVersions []string
	// declared holds the first of each thing of which a module may have one, where the loader does not count them.
	declared map[string]hcl.Range
}

type analysisKey struct{}

func analyse(module *config.Module) *analysis {
	return config.Derived(module, analysisKey{}, func() *analysis {
		a := &analysis{
			reporter: reporter{module: module}, byAddress: map[string]*vertex{}, resources: map[string]*vertex{},
			calls:          map[string]*call{},
			configurations: map[configuration]*providerBlock{}, declared: map[string]hcl.Range{},
		}
		a.addVertices()
		a.checkStrayArguments()
		for _, block := range module.Blocks {
			a.subject = addressOf(block)
			a.checkTopLevel(block)
		}
		a.checkLocalValues()
		a.checkMoves()
		return a
	})
}

// Prepare does the part of Check that needs only a module's text.
func Prepare(module *config.Module) { analyse(module) }

// addressOf returns how references spell a top-level block, or else its type and labels.
func addressOf(block *config.Block) string {
	labels := strings.Join(block.Labels, ".")
	switch {
	case labels == "":
		return block.Type
	case block.Type == "resource":
		return labels
	case block.Type == "variable":
		return "var." + labels
	case block.Type == "provider" && block.Expr("alias") != nil:
		return "provider." + labels + "." + config.Constant(block.Expr("alias"))
	}
	return block.Type + "." + labels
}

var fileShape = shape{
	{name: "resource", kind: blocks, labels: 2},
	{name: "data", kind: blocks, labels: 2},
	{name: "ephemeral", kind: blocks, labels: 2},
	{name: "action", kind: blocks, labels: 2, only: Terraform},
	{name: "variable", kind: blocks, labels: 1},
	{name: "output", kind: blocks, labels: 1},
	{name: "module", kind: blocks, labels: 1},
	{name: "provider", kind: blocks, labels: 1},
	{name: "check", kind: blocks, labels: 1},
	{name: "locals", kind: blocks},
	{name: "terraform", kind: blocks},
	{name: "language", kind: blocks, only: OpenTofu},
	{name: "moved", kind: blocks},
	{name: "import", kind: blocks},
	{name: "removed", kind: blocks},
}

func (a *analysis) checkStrayArguments() {
	for _, argument := range a.module.Stray {
		a.subject = argument.Name
		if config.InJSON(argument.NameRange) {
			a.unknownMember("the top level of a file", "block", argument.Name, argument.NameRange, fileShape.names())
			continue
		}
		f := a.report(argument.NameRange, argument.Name, "the argument %q is outside any block", argument.Name).alsoByPulumi()
		f.fix("move it into a block; the values of variables go in a .tfvars file")
		if fileShape.find(argument.Name) != nil {
			f.fix(`remove the "=": %s is a block`, argument.Name)
		}
	}
}

func (a *analysis) checkTopLevel(block *config.Block) {
	if !a.checkNested(block, fileShape, "the top level of a file") {
		return
	}
	if a.module.Loader.Pulumi() {
		a.checkForPulumi(block)
	}
	if block.Type != "provider" {
		a.checkLabels(block)
	}
	if !a.checkOverride(block) {
		return
	}
	switch block.Type {
	case "resource", "data", "ephemeral":
		a.checkResource(block, nil)
	case "action":
		a.checkAction(block)
	case "variable":
		a.checkVariable(a.module.Variables.Get(block.Labels[0]))
	case "output":
		a.checkOutput(block)
	case "module":
		a.checkCall(block)
	case "provider":
		a.checkProvider(block)
	case "check":
		a.checkAssertions(block)
	case "locals":
		a.checkLocals(block)
	case "terraform":
		a.checkSettings(block)
	case "language":
		a.checkLanguage(block)
	case "moved":
		a.checkMoved(block)
	case "import":
		a.checkImport(block)
	case "removed":
		a.checkRemoved(block)
	}
}

func (a *analysis) checkLabels(block *config.Block) {
	for i, label := range block.Labels {
		a.checkName(label, block.LabelRange(i))
	}
}

func (a *analysis) checkName(name string, at hcl.Range) {
	if !isIdentifier(name) {
		a.report(at, name, "%q is not a valid name", name).
			fix("start it with a letter or an underscore, and use only letters, digits, underscores and dashes")
	}
}

// isIdentifier asks HCL's scanner, which is slow, only about names that are not plain.
func isIdentifier(name string) bool {
	for i, c := range []byte(name) {
		isLetter := c == '_' || c|0x20 >= 'a' && c|0x20 <= 'z'
		isInner := c == '-' || c >= '0' && c <= '9'
		if !isLetter && (i == 0 || !isInner) {
			return hclsyntax.ValidIdentifier(name)
		}
	}
	return name != ""
}

// checkOverride reports a block that an override file may not have, and returns whether to check its content.
func (a *analysis) checkOverride(block *config.Block) bool {
	if !config.InOverride(block.Range()) {
		return true
	}
	switch block.Type {
	case "terraform", "locals":
		return true
	case "provider":
		if block.Expr("alias") == nil {
			return true
		}
	case "moved", "import", "removed", "check", "language":
		a.report(block.Range(), block.Type, "an override file may not have %s", aBlock(block.Type)).fix("move it to an ordinary file")
		return false
	}
	a.missingBase(block.Range())
	return false
}

func (a *analysis) missingBase(at hcl.Range) {
	f := a.report(at, a.subject, "this overrides %s, which no ordinary file declares", a.subject)
	f.fix("declare it in a file that is no override, or remove the override")
	f.undeclared = true
}

// declareOnce reports the second of something, and returns nil for the first.
func (a *analysis) declareOnce(what string, at hcl.Range) *finding {
	first, found := a.declared[what]
	if !found {
		a.declared[what] = at
		return nil
	}
	return a.report(at, what, "the module already has %s, at %s", what, config.Position(first)).fix("keep one of the two")
}
