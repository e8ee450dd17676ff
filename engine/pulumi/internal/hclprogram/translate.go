package hclprogram

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/eval"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/monitor"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/project"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/urn"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/schemas/provider"
)

// A translation turns the evaluator's graph of one stack into Pulumi's.
type translation struct {
	project string
	stack   *project.Stack
	// schemas may be nil.
	schemas *provider.Library
	ordered []*object
	// objects and priorURNs are by the evaluator's address, and components has the type of each module block.
	objects               map[string]*object
	priorURNs, components map[string]string
}

func newTranslation(name string, stack *project.Stack, registrations []*eval.Registration, prior *model.Graph, schemas *provider.Library) *translation {
	t := &translation{project: name, stack: stack, schemas: schemas, objects: map[string]*object{}, priorURNs: map[string]string{}, components: map[string]string{}}
	for _, resource := range prior.ByAddress() {
		t.priorURNs[resource.HCLAddress] = resource.Address
	}
	for _, r := range registrations {
		o := &object{Registration: r}
		if r.Type == "" {
			o.token = componentToken(r.Source)
			t.components[engine.BlockOf(r.Address)] = o.token
		} else {
			o.token = tokenOf(r.Source, r.Type)
			o.spelling = newSpelling(o.token, schemas)
		}
		t.objects[r.Address] = o
		t.ordered = append(t.ordered, o)
	}
	for _, o := range t.ordered {
		t.resolve(o)
	}
	return t
}

func (t *translation) add(evaluated, into *model.Graph) {
	for _, declaration := range evaluated.Declarations {
		if source, _ := declaration.Details["source"].(string); declaration.Kind == "module" && declaration.Details["read"] == false {
			t.components[engine.BlockOf(declaration.Name)] = componentToken(source)
		}
		t.translateOrigins(declaration.Unknown)
	}
	for i := range evaluated.Gaps {
		t.translateGap(&evaluated.Gaps[i])
	}
	into.Failed = into.Failed || evaluated.Failed
	into.Declarations = append(into.Declarations, evaluated.Declarations...)
	into.Facts = append(into.Facts, evaluated.Facts...)
	into.Gaps = append(into.Gaps, evaluated.Gaps...)
	into.Hidden = append(into.Hidden, evaluated.Hidden...)
	into.Notes = append(into.Notes, evaluated.Notes...)
	into.ProtectedBlocks, into.Links, into.Outputs = evaluated.ProtectedBlocks, evaluated.Links, evaluated.Outputs
	resources, taken := evaluated.ByAddress(), map[string]*object{}
	for _, o := range t.ordered {
		resource := cmp.Or(resources[o.Address], &model.Resource{Mode: model.Component, Source: o.At, Uncertain: o.Uncertain})
		if first := taken[o.urn]; first != nil {
			refuseDuplicate(into, o, first, resource)
			continue
		}
		taken[o.urn] = o
		t.translateResource(o, resource)
		t.checkInputs(into, o, resource)
		into.Resources = append(into.Resources, resource)
		into.Gaps = append(into.Gaps, t.gapsOf(o, resource)...)
		if o.token == urn.StackReferenceType {
			into.Declarations = append(into.Declarations, &model.Declaration{Kind: "stack_reference", Name: o.Name, Values: resource.Values, Source: resource.Source})
		}
	}
}

func refuseDuplicate(into *model.Graph, o, first *object, resource *model.Resource) {
	// Names with unknown parts may differ after all.
	if strings.Contains(o.Name, "<") || o.Uncertain {
		into.Gaps = append(into.Gaps, model.Gap{
			Code: model.GapExpression, Subject: o.Address, Location: resource.Location, Hides: []string{""},
			Reason: fmt.Sprintf("the name of %s is not known, and cannot be told from that of %s", o.Address, first.Address), Remedy: giveValues,
		})
		return
	}
	into.Facts = append(into.Facts, &model.Fact{Address: o.Address, Source: model.Source{Location: resource.Location}, Data: &model.InvalidConfig{
		Message: fmt.Sprintf("%s has the same URN as %s", o.Address, first.Address), Fix: "give one of them another name in its pulumi block",
	}})
}

func (t *translation) translateResource(o *object, resource *model.Resource) {
	resource.HCLAddress, resource.Address = o.Address, o.urn
	resource.Type, resource.Name = o.token, o.Name
	resource.Parent = o.parentURN()
	resource.Details = map[string]any{monitor.AutoNamedDetail: false, engine.OpaqueDetail: urn.IsKnownComponent(o.token)}
	switch {
	case o.token == urn.StackReferenceType:
		resource.Mode = model.Read
	case urn.IsKnownComponent(o.token):
		resource.Mode = model.Component
	}
	resource.Dependencies, resource.SharedDependencies = resource.AllDependencies(), nil
	for i, dependency := range resource.Dependencies {
		resource.Dependencies[i] = t.address(dependency)
	}
	name := urn.Package(o.token)
	resource.Provider.Name = name
	resource.Provider.Region = cmp.Or(resource.Provider.Region, t.stack.Text(name+":region"))
	resource.Provider.Account = cmp.Or(resource.Provider.Account, t.stack.Text(name+":project"), t.stack.Text(name+":subscriptionId"))
	resource.Provider.DefaultTags = cmp.Or(resource.Provider.DefaultTags, t.stack.DefaultTags(name))
	t.translateOrigins(resource.Unknown)
	t.translateLifecycle(o, &resource.Lifecycle)
	o.spelling.respell(resource)
}

// translateLifecycle keeps the evaluator's order of replacement: Pulumi HCL deletes first, as OpenTofu does.
func (t *translation) translateLifecycle(o *object, lifecycle *model.Lifecycle) {
	protect, retain := o.Protect, o.Retain
	for above := o; above.Parent != "" && above.parent != nil; above = above.parent {
		protect, retain = cmp.Or(protect, above.parent.Protect), cmp.Or(retain, above.parent.Retain)
	}
	inState := protect != nil && *protect
	lifecycle.ProtectedByBlock = lifecycle.Protect && !inState
	lifecycle.Protect = lifecycle.Protect || inState
	lifecycle.Retain = retain != nil && *retain
	lifecycle.Aliases, lifecycle.ReplaceOnChanges = o.aliases, o.ReplaceOnChanges
	lifecycle.CreateFirstFrom, lifecycle.DeletedWith = t.address(lifecycle.CreateFirstFrom), t.address(o.DeletedWith)
	if o.ImportID != "" {
		lifecycle.Import, lifecycle.ImportID = true, o.ImportID
	}
	if o.token == stashType {
		lifecycle.ReplaceOnChanges = append(lifecycle.ReplaceOnChanges, model.Path{"triggers_replace"})
	}
	for _, address := range o.ReplaceWith {
		lifecycle.ReplaceTriggers = append(lifecycle.ReplaceTriggers, model.Origin{Kind: model.FromResource, Address: address, Attribute: "id"})
	}
	lifecycle.ReplaceTriggers = t.origins(lifecycle.ReplaceTriggers)
}

func (t *translation) translateOrigins(unknowns []model.Unknown) {
	for i := range unknowns {
		t.translateUnknown(&unknowns[i])
	}
}

func (t *translation) translateUnknown(unknown *model.Unknown) {
	unknown.Origins = t.origins(unknown.Origins)
	if unknown.Outline == nil {
		return
	}
	unknown.Outline.Arguments = model.Copy(unknown.Outline.Arguments, func(leaf any) any {
		if part, isUnknown := leaf.(*model.Unknown); isUnknown {
			t.translateUnknown(part)
		}
		return leaf
	})
}

// origins returns a copy, since unknowns share theirs.
func (t *translation) origins(evaluated []model.Origin) []model.Origin {
	origins := slices.Clone(evaluated)
	for i, origin := range origins {
		if o := t.objects[origin.Address]; o != nil && origin.Kind == model.FromResource {
			origins[i].Address, origins[i].Attribute = o.urn, o.spelling.path(model.ParsePath(origin.Attribute)).String()
		}
	}
	return origins
}

const (
	giveValues    = "set the variables that it needs in the stack's config, or under `values` in the configuration"
	useRealEngine = "use --engine cli, which runs `pulumi preview`"
)

// translateGap also replaces the remedies that only OpenTofu has.
func (t *translation) translateGap(gap *model.Gap) {
	for i, prefix := range gap.Hides {
		gap.Hides[i] = t.hides(prefix)
	}
	switch {
	case strings.Contains(gap.Remedy, "--var"):
		gap.Remedy = giveValues
	case strings.Contains(gap.Remedy, "`tofu "):
		gap.Remedy = useRealEngine
	}
}

func (t *translation) gapsOf(o *object, resource *model.Resource) []model.Gap {
	var gaps []model.Gap
	if urn.IsKnownComponent(o.token) {
		gaps = append(gaps, model.Gap{
			Code: model.GapOpaqueComponent, Subject: o.token + " " + o.Name, Location: resource.Location, Remedy: useRealEngine,
			Reason: fmt.Sprintf("the resources inside %s %q are built by a plugin, which is not run", o.token, o.Name),
			Hides:  []string{urn.Parse(o.urn).TypePrefix() + "$"},
		})
	}
	if o.AliasesUnknown {
		gaps = append(gaps, model.Gap{
			Code: model.GapExpression, Subject: o.Address + " aliases", Location: resource.Location, Hides: []string{""},
			Reason: fmt.Sprintf("the aliases of %s are not known", o.Address), Remedy: giveValues,
		})
	}
	return gaps
}
