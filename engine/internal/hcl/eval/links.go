package eval

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/modules"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

const (
	remoteState = "terraform_remote_state"
	tfeOutputs  = "tfe_outputs"
	// nonsensitiveValues is the attribute of tfe_outputs that leaves out the sensitive outputs.
	nonsensitiveValues = "nonsensitive_values"
)

// outputAttributes are, for each block that reads another project, the attributes that hold its outputs.
var outputAttributes = map[string][]string{
	"data." + remoteState:    {"outputs"},
	"data." + tfeOutputs:     {"values", nonsensitiveValues},
	"pulumi_stack_reference": {"outputs"},
	"pulumi_stackreference":  {"outputs"},
}

func outputAttributesOf(block *config.Resource) []string {
	if block.Mode == config.Managed {
		return outputAttributes[block.ResourceType]
	}
	return outputAttributes[block.Mode+"."+block.ResourceType]
}

// Links returns the links of a root module. It evaluates only what their arguments need, and follows none.
func Links(ctx context.Context, input Input) []*model.Link {
	e := loadTree(ctx, input)
	if !e.graph.Failed {
		e.root = e.newScope(e.tree, nil, member{})
		e.root.evaluateLinks()
	}
	return e.graph.Links
}

// ConstantLinks is Links for a module that may be shallow. It reports false if they may depend on any other block.
func ConstantLinks(ctx context.Context, input Input) ([]*model.Link, bool) {
	root := input.Loader.Module(input.Project.Path)
	if !slices.ContainsFunc(modules.WithLocalCallees(input.Loader, root.Dir), mayHaveLinks) {
		return nil, true
	}
	e := loadTree(ctx, input)
	isComputed := func(name string) bool {
		block := root.Resources.Get(name)
		return outputAttributesOf(block) != nil && len(block.References()) > 0
	}
	if e.graph.Failed || slices.ContainsFunc(root.Calls.Names, e.tree.mayLinkThrough) || slices.ContainsFunc(root.Resources.Names, isComputed) {
		return nil, false
	}
	e.root = e.newScope(e.tree, nil, member{})
	e.root.evaluateLinks()
	return e.graph.Links, true
}

func (s *scope) evaluateLinks() {
	module := s.node.Module
	for _, name := range module.Resources.Names {
		if block := module.Resources.Get(name); outputAttributesOf(block) != nil {
			_, _ = s.resource(block)
		}
	}
	for _, name := range module.Calls.Names {
		if s.node.mayLinkThrough(name) {
			c, _ := s.call(name)
			for _, child := range c.scopes {
				child.evaluateLinks()
			}
		}
	}
}

// mayLinkThrough is true too of a call whose source is yet to be computed.
func (n *node) mayLinkThrough(call string) bool {
	child, loaded := n.children[call]
	if child == nil {
		return !loaded
	}
	return hasLinks(child.Module) || slices.ContainsFunc(child.Module.Calls.Names, child.mayLinkThrough)
}

// mayHaveLinks holds too if the module calls one that is not plainly a folder of the repository.
func mayHaveLinks(module *config.Module) bool {
	return len(module.Problems) > 0 || hasLinks(module) || slices.ContainsFunc(module.Calls.Names, func(name string) bool {
		source := config.Constant(module.Calls.Get(name).Expr("source"))
		return !modules.IsLocal(source) || strings.Contains(source, modules.InstallDir)
	})
}

func hasLinks(module *config.Module) bool {
	return slices.ContainsFunc(module.Resources.Names, func(name string) bool { return outputAttributesOf(module.Resources.Get(name)) != nil })
}

// withOutputs adds to an instance that reads another project that project's outputs, unless a fixture has given them.
func (i *instance) withOutputs(object *value.Value) *value.Value {
	attributes := outputAttributesOf(i.block)
	if attributes == nil || i.block.Mode == config.Managed && i.scope.Pulumi == nil {
		return object
	}
	link, s := i.link(), i.scope
	if s.Follow != nil {
		s.Follow(link)
	}
	s.graph.Links = append(s.graph.Links, link)
	if link.Outputs != nil && link.Outputs.Assumed {
		s.assumedLinks[i.block] = true
	}
	version := value.Pending(i.block.ResourceType, i.inputs).Identity().Expression
	for _, attribute := range attributes {
		unknown, err := object.Attr(attribute)
		if err != nil || object.Field(attribute) != nil {
			continue
		}
		reader := OutputReader{
			Link: link, Attribute: attribute, Version: version, Query: i.inputs.Unknowns(),
			Defaults: i.inputs.Field("defaults"), KeepsTypes: i.block.ResourceType == remoteState,
		}
		object = object.WithField(attribute, reader.Value().Under(unknown))
	}
	return object
}

func (i *instance) link() *model.Link {
	link := &model.Link{Kind: model.RemoteState, Address: i.address, Location: i.scope.place(i.block.Range())}
	argument := func(name string) string { return patternOf(i.inputs.Field(name)) }
	switch i.block.ResourceType {
	case tfeOutputs:
		arguments := map[string]any{"organization": argument("organization"), "workspaces": map[string]any{"name": argument("workspace")}}
		link.Target = engine.NameState(model.RemoteBackend, arguments, "", "")
	case remoteState:
		workspace := cmp.Or(argument("workspace"), "default")
		if strings.Contains(workspace, model.Wildcard) {
			workspace = ""
		}
		settings := i.inputs.Field("config")
		backend := i.inputs.Field("backend")
		if backend != nil && backend.Printable() {
			link.Target = engine.NameState(backend.Str(), patternsOf(settings), i.scope.Project.Path, workspace)
		}
		if settings != nil && settings.Opaque() {
			link.Target.Name = model.Wildcard
		}
	default:
		link.Kind, link.Target = model.StackReference, engine.NameStack(cmp.Or(argument("name"), i.block.Name), i.scope.Pulumi.Project)
	}
	return link
}

// patternOf returns a text, which may be nil, with a wildcard for each part that is unknown or secret.
func patternOf(v *value.Value) string {
	if v == nil || isNull(v) {
		return ""
	}
	if v.Has(value.Sensitive|value.Ephemeral) || v.HoldsSecrets() {
		return model.Wildcard
	}
	var pattern strings.Builder
	for _, piece := range v.Pieces() {
		pattern.WriteString(cmp.Or(model.ScalarText(piece.Plain()), model.Wildcard))
	}
	return pattern.String()
}

func patternsOf(settings *value.Value) map[string]any {
	patterns := map[string]any{}
	if settings == nil {
		return patterns
	}
	for n, key := range settings.Keys() {
		item := settings.Items()[n].Under(settings)
		if item.IsSequence() && len(item.Items()) == 1 {
			item = item.Items()[0].Under(item)
		}
		if item.IsMapping() {
			patterns[key] = patternsOf(item)
		} else {
			patterns[key] = patternOf(item)
		}
	}
	return patterns
}

// An OutputReader turns the outputs at the end of a link into a value.
type OutputReader struct {
	Link *model.Link
	// Attribute is the reader's own attribute that holds the outputs.
	Attribute string
	// Version identifies what the reader asks for, and Query are the unknown parts of that.
	Version string
	Query   []*value.Value
	// Defaults stand in for the outputs that are missing. It may be nil.
	Defaults *value.Value
	// KeepsTypes is false where outputs travel as JSON.
	KeepsTypes bool
}

// Value returns an object that is open unless all the outputs are known by name.
func (r OutputReader) Value() *value.Value {
	outputs, fields := r.Link.Outputs, map[string]*value.Value{}
	if outputs != nil {
		for name, output := range outputs.ByName {
			if !output.Sensitive || r.Attribute != nonsensitiveValues {
				fields[name] = r.output(name, output)
			}
		}
	}
	defaults := cmp.Or(r.Defaults, value.Nil)
	for n, name := range defaults.Keys() {
		if outputs.Lacks(name) {
			fields[name] = defaults.Items()[n].Under(defaults)
		}
	}
	object := value.Mapping(value.Object, fields)
	if outputs != nil && outputs.Complete && outputs.MayHave == nil && !defaults.Opaque() {
		return object.Lacking(r.missing)
	}
	return object.Open(r.Unknown(), func(name string) (*value.Value, error) {
		if outputs.Lacks(name) && !defaults.Opaque() {
			return nil, r.missing(name)
		}
		return r.Unknown(name), nil
	})
}

// Unknown returns the unknown for a part of the outputs.
func (r OutputReader) Unknown(path ...any) *value.Value {
	unknown := value.FromOrigin(model.Origin{
		Kind: model.FromData, Address: r.Link.Address, Attribute: model.Path{r.Attribute}.Child(path...).String(), Version: r.Version,
	})
	if len(r.Query) == 0 {
		return unknown
	}
	return value.Pending("read", append([]*value.Value{unknown}, r.Query...)...)
}

// output has an unknown in the place of each secret.
func (r OutputReader) output(name string, output model.Output) *value.Value {
	v := value.FromPlain(output.Inputs)
	for _, hidden := range output.HiddenPaths() {
		v = v.ReplaceAt(hidden, r.Unknown(model.Path{name}.Child(hidden[1:]...)...))
	}
	v = v.Field("value")
	// A state holds no output that is null, so the reader gets a mock or its own fallback.
	if v == nil || isNull(v) {
		return r.Unknown(name)
	}
	if ty, isTyped := output.Type.(cty.Type); isTyped && r.KeepsTypes {
		typed, err := v.Convert(ty)
		if err != nil {
			return r.Unknown(name)
		}
		v = typed
	}
	if r.Link.Outputs.Assumed {
		return v.Mark(value.Assumed)
	}
	return v
}

func (r OutputReader) missing(name string) error {
	return &missingLinkedOutput{engine.MissingOutput(r.Link, name)}
}

type missingLinkedOutput struct{ *model.MissingOutput }

func (m *missingLinkedOutput) Error() string {
	return fmt.Sprintf("%s has no output %q", m.Project, m.Output)
}

// exportOutputs follows the export of the declarations.
func (e *evaluator) exportOutputs() {
	module := e.tree.Module
	outputs := engine.DeclaredOutputs(e.graph)
	for _, name := range slices.Sorted(maps.Keys(outputs.ByName)) {
		output := outputs.ByName[name]
		if v, err := e.root.output(name); err == nil && !v.Opaque() {
			output.Type = v.Type()
			outputs.ByName[name] = output
		}
	}
	outputs.Complete = !e.Static.Open && len(module.Ignored) == 0 && len(outputs.ByName) == len(module.Outputs.Names)
	takesDefault := func(name string) bool {
		_, assigned := e.assigned[name]
		return !assigned && module.Variables.Get(name).Expr("default") != nil
	}
	// Terragrunt's files say all that a unit is given.
	outputs.Assumed = len(e.assumedLinks) > 0 || e.Assembled == nil && slices.ContainsFunc(module.Variables.Names, takesDefault)
	e.graph.Outputs = outputs
}
