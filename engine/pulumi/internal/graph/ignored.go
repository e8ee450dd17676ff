package graph

import (
	"fmt"

	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/language"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/suggest"
	"github.com/iac-advisor/iac-advisor/schemas/provider"
)

// addIgnoredInputs reports the arguments that an SDK for Node.js leaves out. A key that the call only takes
// over from another object is no mistake.
func (b *Builder) addIgnoredInputs(instances []*instance) {
	// A name is unique only under its parent.
	named := map[[2]string][]*instance{}
	for _, i := range instances {
		if b.isDirectCall(i) {
			key := [2]string{i.Type, i.Name}
			named[key] = append(named[key], i)
		}
	}
	for _, ignored := range b.runs.Main.IgnoredInputs {
		if ignored.At != nil {
			file, _ := b.project.Tree.Rel(ignored.At.File)
			b.addIgnored(ignored, provider.ShortToken(ignored.Type), model.Location{File: file, Line: ignored.At.Line, Column: ignored.At.Column})
			continue
		}
		for _, i := range named[[2]string{ignored.Type, ignored.Name}] {
			b.addIgnored(ignored, i.address, i.source.Location)
		}
	}
}

func (b *Builder) addIgnored(ignored language.IgnoredInput, address string, call model.Location) {
	position, noun := 1, "property"
	switch {
	case ignored.At != nil:
		position, noun = 0, "argument"
	case ignored.Option:
		position, noun = 2, "resource option"
	}
	at, checked := b.code.Argument(call, position, ignored.Key)
	if at.File == "" {
		return
	}
	nearest := suggest.Nearest(ignored.Key, ignored.Known)
	b.addFault(address, provider.Fault{
		Problem: "ignored argument", Path: model.Path{ignored.Key}, Name: ignored.Key,
		Message: fmt.Sprintf("%s has no %s %q, so the SDK leaves it out", provider.ShortToken(ignored.Type), noun, ignored.Key),
		Nearest: nearest, Obvious: suggest.Misspelling(ignored.Key, nearest, ignored.Known) != "", Certain: checked && b.checksTypes(),
	}, at)
}

// isDirectCall reports whether the repository's own code, and no library, called a resource's constructor.
func (b *Builder) isDirectCall(i *instance) bool {
	if !i.ownCall || len(i.Frames) == 0 {
		return false
	}
	file, _ := b.project.Tree.Rel(i.Frames[0].Path)
	return file == i.source.Location.File
}

// checksTypes reports whether a real run checks the types of TypeScript. Other loaders than Pulumi's own seldom do.
func (b *Builder) checksTypes() bool {
	return b.project.Option("typescript") != "false" && b.project.Option("nodeargs") == ""
}
