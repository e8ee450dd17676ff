package validate

import (
	"cmp"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/load"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate/kinds"
	"github.com/iac-advisor/iac-advisor/schemas"
)

// validateWithManifest also judges what an Object of provider-kubernetes applies, if its schema is at hand.
func (s subject) validateWithManifest(env *load.Environment) Result {
	result := s.validate(env)
	apiVersion, _ := s.typeName()
	policies := kinds.PoliciesOf(s.Object)
	if kinds.Wrapped(s.Object) == nil || !strings.HasPrefix(apiVersion, "kubernetes.") || !policies.Creates && !policies.Updates {
		return result
	}
	manifest := s.manifest()
	apiVersion, kind := manifest.typeName()
	t := env.Type(s.Source.Location.File, apiVersion, kind)
	if t == nil {
		return result
	}
	// An Object that leaves its target behind often adds a few fields to one that exists.
	partial := !policies.Creates || !policies.Deletes
	for _, v := range manifest.violations(t) {
		if partial && v.Reason == schemas.Missing {
			continue
		}
		fact := manifest.fact(v, t, kind)
		fact.Data.(*model.ResourceViolation).Wrapped = true
		fact.Data.(*model.ResourceViolation).Composed = s.written == nil
		result.Facts = append(result.Facts, fact)
	}
	return result
}

func (s subject) manifest() subject {
	at := model.Path{"spec", "forProvider", "manifest"}
	manifest := Rendered{Address: s.Address, Object: kinds.Wrapped(s.Object), Note: s.Note}
	manifest.Source = model.Source{
		Location: s.Source.Locate(at),
		Field:    func(path model.Path) model.Location { return s.Source.Locate(at.Child(path...)) },
	}
	for _, path := range s.Unknown {
		if path.Overlaps(at) {
			manifest.Unknown = append(manifest.Unknown, path[min(len(at), len(path)):])
		}
	}
	// The provider fills these fields in from other objects.
	for _, reference := range function.Objects(s.Object, "spec", "references") {
		to := cmp.Or(function.Text(reference, "toFieldPath"), function.Text(reference, "patchesFrom", "fieldPath"))
		if to != "" {
			manifest.Unknown = append(manifest.Unknown, function.ParsePath(to).Steps())
		}
	}
	return subject{Rendered: manifest}
}
