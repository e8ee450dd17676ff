package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/check/redact"
	"github.com/iac-advisor/iac-advisor/render/internal/load"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate/tracer"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
)

// written returns the values of an object in the repository, and hides its secrets from excerpts.
func (b *builder) written(o *load.Object) model.Values {
	tracers := tracer.NewSet(tracer.First)
	result := redact.New(tracers).Object(redact.Subject{
		Object: withPlaceholders(o, tracers), Entry: catalog.Lookup(model.Crossplane, o.Kind+"."+o.Group()),
	})
	for _, literal := range result.Literals {
		b.graph.Hidden = append(b.graph.Hidden, o.Extent(literal.Path))
		index := slices.IndexFunc(result.Secrets, func(found model.Secret) bool { return slices.Equal(found.Path, literal.Path) })
		if index >= 0 && literal.Credible {
			result.Secrets[index].Literal = o.Locate(literal.Path)
			result.Secrets[index].Source = fmt.Sprintf("%s of %s", literal.Path, o.Address())
		}
	}
	if len(result.Unknown)+len(result.Secrets)+len(o.Unknown) == 0 {
		// The copy is equal, and one for each XR takes much memory.
		result.Inputs = o.Fields
	}
	return result.Values
}

// withoutSecrets takes an object's secrets out of the facts about it, which may quote its values.
func (b *builder) withoutSecrets(o *load.Object, facts []*model.Fact) []*model.Fact {
	if len(facts) == 0 || o.Role == load.XRD || o.Role == load.Composition {
		return facts
	}
	redactor := redact.New(tracer.NewSet(tracer.First))
	redactor.Learn(o.Fields, "")
	for _, fact := range facts {
		fact.Redact(redactor.Text)
	}
	return facts
}

// declareSecrets adds the other objects that can hold a literal secret: Crossplane's settings, and
// the Secrets that its objects refer to.
func (b *builder) declareSecrets(objects []*load.Object) {
	var referred map[string]bool
	for _, o := range b.cluster.Objects {
		isSecret := o.Kind == "Secret" && o.APIVersion == "v1"
		if isSecret && referred == nil {
			referred = map[string]bool{}
			for _, other := range objects {
				addSecretReferences(referred, other.Fields)
			}
		}
		setting := o.Role == load.EnvironmentConfig || o.Role == load.Other
		if (setting || isSecret && referred[o.Name]) && b.asked(o.File()) && !isSnapshot(o) && !b.isRoot(o) {
			b.declare("object", o, b.written(o), nil)
		}
	}
}

func addSecretReferences(names map[string]bool, value any) {
	switch value := value.(type) {
	case function.Object:
		for key, item := range value {
			if reference, ok := item.(function.Object); ok && (strings.HasSuffix(key, "ecretRef") || strings.HasSuffix(key, "ecretKeyRef")) {
				names[function.Text(reference, "name")] = true
			}
			addSecretReferences(names, item)
		}
	case []any:
		for _, item := range value {
			addSecretReferences(names, item)
		}
	}
}
