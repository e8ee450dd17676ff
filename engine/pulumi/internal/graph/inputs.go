package graph

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"

	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/inputs"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/urn"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/secret"
	"github.com/iac-advisor/iac-advisor/schemas/provider"
)

// CheckInputs adds what the providers would refuse in the resources that Add has added.
func (b *Builder) CheckInputs(library *provider.Library) {
	checker := inputs.Checker{Library: library, Runtime: b.project.Runtime}
	resources := b.Graph.ByAddress()
	unchecked := map[string]bool{}
	for _, r := range b.runs.Main.Resources {
		i := b.instances[r.URN]
		if i.Custom && !i.Read && (i.Parameterized || !checker.Knows(b.typeOf(i.Type, i.Version))) {
			unchecked[urn.Package(i.Type)] = true
		}
		var reported []provider.Fault
		if arguments := b.runs.Main.Arguments; arguments != nil && b.checksTypes() && !i.Read && b.isDirectCall(i) {
			reported = b.mistypedArguments(i, arguments(i.Type))
		}
		for _, fault := range reported {
			b.addFault(i.address, fault, i.source.Locate(fault.Path))
		}
		// With no second run, a value that comes of a placeholder looks like the program's own.
		if i.Custom && !i.Read && !i.Parameterized && !i.OpenInputs && i.twin != nil {
			b.checkResource(checker, i, resources[i.address], reported)
		}
	}
	if len(unchecked) > 0 {
		packages := strings.Join(slices.Sorted(maps.Keys(unchecked)), ", ")
		b.Graph.Notes = append(b.Graph.Notes, "inputs were not checked, for want of a schema of this version of "+packages)
	}
	b.checkUses(checker)
}

func (b *Builder) checkUses(checker inputs.Checker) {
	told := map[string]bool{}
	for _, use := range b.runs.Main.Uses {
		t := b.typeOf(use.Token, use.Version)
		t.Function = use.Function
		_, fault := checker.Lookup(t)
		if len(use.Path) > 0 {
			fault = checker.Access(t, use.Path)
		}
		if fault != nil && !told[use.Subject+fault.Message] {
			told[use.Subject+fault.Message] = true
			b.addFault(use.Subject, *fault, use.Location)
		}
	}
}

func (b *Builder) checkResource(checker inputs.Checker, i *instance, resource *model.Resource, reported []provider.Fault) {
	values := resource.Values
	values.Inputs = model.Copy(values.Inputs, func(value any) any {
		// The rule output-to-string names the cause.
		if method, _ := outputWarning(asText(value)); method != "" {
			return provider.Unknown{}
		}
		return value
	})
	if i.ReplacementTrigger != nil {
		delete(values.Inputs, triggerInput)
		values.Unknown = slices.DeleteFunc(slices.Clone(values.Unknown), func(u model.Unknown) bool { return u.Path[0] == triggerInput })
		values.Secrets = slices.DeleteFunc(slices.Clone(values.Secrets), func(s model.Secret) bool { return s.Path[0] == triggerInput })
	}
	if urn.Package(i.Type) == "kubernetes" {
		values.Inputs = resource.Inputs
	}
	for _, fault := range checker.Check(b.typeOf(i.Type, i.Version), values) {
		explained := slices.ContainsFunc(reported, func(other provider.Fault) bool { return fault.Path.HasPrefix(other.Path) })
		if explained || fault.Problem == provider.Missing && b.configIsIncomplete() {
			continue
		}
		fault.Certain = fault.Certain && !i.uncounted
		b.addFault(i.address, fault, i.source.Locate(fault.Path))
		value, _ := fault.Path.In(resource.Inputs)
		if text, isText := value.(string); isText && secret.Random(text) {
			b.Graph.Hidden = append(b.Graph.Hidden, b.code.Literal(text, i.source.Location))
		}
	}
}

// configIsIncomplete reports whether an input may be absent only because a config value was not available.
func (b *Builder) configIsIncomplete() bool {
	return len(b.runs.PlaceholderObjects) > 0 || len(b.runs.PlaceholderFiles) > 0 || b.runs.UnsetConfig
}

var versionNumber = regexp.MustCompile(`\d+(\.\d+){0,2}`)

// typeOf takes a package's version from the lock file where the program has not said it.
func (b *Builder) typeOf(token, said string) inputs.Type {
	for _, pin := range b.Graph.Pins {
		if pin.Provider == urn.Package(token) {
			said = cmp.Or(said, pin.Version)
		}
	}
	parsed, _ := version.NewVersion(versionNumber.FindString(said))
	return inputs.Type{Token: token, Version: parsed}
}

func (b *Builder) addFault(address string, fault provider.Fault, at model.Location) {
	b.Graph.Facts = append(b.Graph.Facts, &model.Fact{Address: address, Source: model.Source{Location: at}, Data: &model.InvalidInput{
		Problem: string(fault.Problem), Path: b.placeholders.Scrub(fault.Path.Keys().String()), Name: fault.Name,
		Message: b.placeholders.Scrub(fault.Message), Nearest: fault.Nearest, Misspelt: fault.Misspelt(), Certain: fault.Certain,
	}})
}

// addRefusals adds the faults that do not depend on a placeholder, which both runs then have.
func (b *Builder) addRefusals() {
	other := cmp.Or(b.runs.Preview, b.runs.Control)
	for _, fact := range b.runs.Main.Faults {
		if slices.ContainsFunc(other.Faults, func(twin *model.Fact) bool { return twin.Location == fact.Location }) {
			fault := fact.Data.(*model.InvalidConfig)
			fault.Message = b.Quote(b.placeholders.ScrubMessage(fault.Message))
			b.Graph.Facts = append(b.Graph.Facts, fact)
		}
	}
}
