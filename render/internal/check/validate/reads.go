package validate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/load"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate"
	"github.com/iac-advisor/iac-advisor/schemas"
)

// ownFields are those of a spec that Crossplane adds in one of its versions. A template may read
// them so as to serve both.
var ownFields = []any{
	"claimRef", "compositionRef", "compositionRevisionRef", "compositionRevisionSelector", "compositionSelector", "compositionUpdatePolicy",
	"crossplane", "resourceRef", "resourceRefs", "writeConnectionSecretToRef",
}

// TemplateReads finds what a Composition's templates read and no request can hold.
func TemplateReads(env *load.Environment, c *simulate.Composition) []*model.Fact {
	var facts []*model.Fact
	seen := map[string]bool{}
	add := func(at model.Location, data *model.UnknownPatchPath) {
		// A variable carries one wrong step to many lines.
		field := fmt.Sprint(data.Kind, model.ParsePath(data.Path)[:len(model.ParsePath(data.Known))+1])
		if seen[field] {
			return
		}
		seen[field] = true
		data.Access, data.Template = "read", true
		facts = append(facts, &model.Fact{Address: c.Object.Address(), Data: data, Source: model.Source{Location: at}})
	}
	for _, stray := range c.Reads.Strays() {
		add(stray.Location, &model.UnknownPatchPath{
			Kind: "the request", Path: stray.Path.String(), Known: stray.Known.String(), KnownType: "object",
			Choices: schemas.Listing(stray.Choices), Nearest: stray.Nearest.String(),
		})
	}
	if c.Type == nil || c.Type.Schema() == nil {
		return facts
	}
	candidates := candidateSchemas(env, c)
	depth := func(path model.Path) int {
		if len(path) > 1 && slices.Contains(ownFields, path[1]) {
			return len(path)
		}
		deepest := 0
		for _, schema := range candidates {
			_, good := schema.At(path)
			deepest = max(deepest, good)
		}
		return deepest
	}
	for _, read := range c.Reads.UnknownFields(depth) {
		// A generated model in Python has a field such as cert-manager under the name cert_manager.
		if hyphenated := withHyphens(read.Path); c.Reads.Language(read.Location) == "python" && depth(hyphenated) > depth(read.Path) {
			continue
		}
		add(read.Location, unknownPath(c.Type, read.Path))
	}
	return facts
}

func withHyphens(path model.Path) model.Path {
	return model.ParsePath(strings.ReplaceAll(path.String(), "_", "-"))
}

// candidateSchemas returns those of all the XRDs that a Composition may be for, in all their versions.
func candidateSchemas(env *load.Environment, c *simulate.Composition) []*schemas.Schema {
	var all []*schemas.Schema
	for _, xrd := range append(env.Peers(c.Object.File(), c.XRD), c.XRD) {
		for _, version := range xrd.Definition.Versions {
			if t := xrd.Definition.Type(version.Name, c.Type.Kind); t != nil {
				all = append(all, t.Schema())
			}
		}
	}
	return all
}
