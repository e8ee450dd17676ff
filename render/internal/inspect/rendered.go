package inspect

import (
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/conform"
	"github.com/iac-advisor/iac-advisor/render/internal/function"
	"github.com/iac-advisor/iac-advisor/render/internal/kinds"
	"github.com/iac-advisor/iac-advisor/render/internal/pipeline"
	"github.com/iac-advisor/iac-advisor/render/internal/values"
	"github.com/iac-advisor/iac-advisor/schemas"
)

// maxInstances is how many real XRs are listed for one violation of a schema.
const maxInstances = 20

// checkRendered looks at the values that a trial rendered, which differ from XR to XR.
func (i *Inspection) checkRendered(t *Trial) {
	for _, output := range t.Passes {
		i.checkDuplicates(t, output)
	}
	i.checkBlanks(t)
	i.checkSecrets(t)
	i.checkStatus(t)
	for _, r := range t.Last().Resources {
		if t.Settled() {
			i.checkSchema(t, r)
		}
		if i.cluster.IsComposite(i.composition.Object.File(), r.Object) {
			i.checkNested(t, r)
		}
		if t.Specimen == nil {
			i.checkOwners(t, r)
		}
	}
}

func (i *Inspection) checkDuplicates(t *Trial, output *pipeline.Output) {
	for _, duplicate := range output.Trace.Duplicates {
		looped := duplicate.First == duplicate.Second
		// Made-up items of a list can agree in the very field that real ones differ in.
		if t.Specimen != nil && looped && !slices.Contains(i.literalNames(), duplicate.Name) {
			continue
		}
		fact := i.add(t, duplicate.Name, duplicate.Second, &model.DuplicateName{Step: duplicate.Step, Looped: looped})
		relate(fact, "first", duplicate.First)
	}
}

func (i *Inspection) literalNames() []string {
	names, _ := i.reads.Names()
	return names
}

func (i *Inspection) checkSchema(t *Trial, r pipeline.Composed) {
	rendered := conform.Rendered{Address: t.Redactor.Text(t.AddressOf(r.Name)), Object: r.Object, Source: r.Origin.Source, Unknown: i.unsure(t, r)}
	i.addViolations(t, conform.Composed(i.cluster.Environment, i.attributed(t, rendered)))
}

func (i *Inspection) checkStatus(t *Trial) {
	desired := t.Last().Desired
	rendered := conform.Rendered{Address: t.Redactor.Text(t.Address), Object: desired.Object, Source: desired.Origin.Source, Unknown: t.Status.UnknownPaths()}
	i.addViolations(t, conform.Status(i.composition.Type, i.attributed(t, rendered)))
}

func (i *Inspection) attributed(t *Trial, rendered conform.Rendered) conform.Rendered {
	rendered.Composition = i.composition.Object
	if t.Specimen != nil {
		rendered.Note = "that is for " + t.label()
	}
	return rendered
}

func (i *Inspection) addViolations(t *Trial, result conform.Result) {
	for _, gap := range result.Gaps {
		i.gap(nil, false, gap)
	}
	if t.Invalid {
		return
	}
	isMissing := func(fact *model.Fact) bool { return fact.Data.(*model.ResourceViolation).Reason == "required" }
	if slices.ContainsFunc(result.Facts, isMissing) && i.buildsOnWritten(t) {
		result.Facts = slices.DeleteFunc(result.Facts, isMissing)
	}
	for _, fact := range result.Facts {
		violation := fact.Data.(*model.ResourceViolation)
		key := cause{fact.Kind(), violation.Target + violation.Reason, fact.Location}
		if i.counts[key]++; i.counts[key] == 1 || t.Specimen == nil && i.counts[key] <= maxInstances {
			fact.Redact(t.Redactor.Text)
			i.Facts = append(i.Facts, fact)
		}
	}
}

// buildsOnWritten reports, and notes as a gap, that a trial composes an object which the repository
// also holds. Crossplane applies its fields on top of that one's, so what seems missing may be there.
func (i *Inspection) buildsOnWritten(t *Trial) bool {
	objects := i.cluster.Required(t.Location.File, i.composition.Object.File())
	for _, r := range t.Last().Resources {
		if function.Get[string](r.Written, "metadata", "name") == "" {
			continue
		}
		ofKind := objects(function.Get[string](r.Object, "apiVersion"), function.Get[string](r.Object, "kind"))
		if slices.ContainsFunc(ofKind, func(written function.Object) bool { return landsOn(r.Object, written) }) {
			i.gap(t, false, model.Gap{
				Code: model.GapSharedObject, Subject: i.subject(r.Name), Location: r.Origin.Source.Location,
				Reason: r.Name + " is applied on top of an object that the repository holds, so the required fields of this XR's resources were not checked",
				Remedy: "read that object as a required resource, without composing it",
			})
			return true
		}
	}
	return false
}

// landsOn reports whether a composed object is one that the repository holds, and not as a copy of a render.
func landsOn(composed, written function.Object) bool {
	namespace := function.Get[string](written, "metadata", "namespace")
	return function.Get[string](written, "metadata", "name") == function.Get[string](composed, "metadata", "name") &&
		(namespace == "" || namespace == function.Get[string](composed, "metadata", "namespace")) &&
		function.Get[string](written, "metadata", "annotations", pipeline.NameAnnotation) == ""
}

// unsure lists the fields of a resource whose values say nothing against the Composition.
func (i *Inspection) unsure(t *Trial, r pipeline.Composed) []model.Path {
	paths := append(t.Redacted[r.Name].UnknownPaths(), i.awaited(r)...)
	if t.Specimen == nil {
		return paths
	}
	schema := i.composition.Kind(r.Object).Schema
	return append(paths, values.Where(r.Written, func(path model.Path, value any) bool {
		if _, isNumber := value.(int64); isNumber {
			// Whatever the number, it is no string.
			field, _ := schema.At(path)
			return field != nil && field.Type != "string" && t.Specimen.Arbitrary(value)
		}
		return path[0] != "apiVersion" && path[0] != "kind" && t.Specimen.Arbitrary(value)
	})...)
}

// awaited lists the fields that patches would fill from a status or an environment that a
// simulation may lack.
func (i *Inspection) awaited(r pipeline.Composed) []model.Path {
	var paths []model.Path
	for _, step := range i.composition.Steps {
		for _, template := range step.Outline.Templates {
			if template.Name != r.Name {
				continue
			}
			for _, patch := range template.Patches {
				if patch.To != function.Composed || i.reads.Exact(patch.Location, true) {
					continue
				}
				path := model.ParsePath(patch.Writes.Path)
				if _, present := path.In(r.Object); !present {
					paths = append(paths, path)
				}
			}
		}
	}
	return paths
}

// checkKinds lists the kinds that a trial composed, for the rules on scope and on permissions.
func (i *Inspection) checkKinds(t *Trial) {
	namespaced := i.composition.Type != nil && i.composition.Type.Scope == schemas.Namespaced
	for _, r := range t.Last().Resources {
		kind := i.composition.Kind(r.Object)
		class := kind.Class
		if class == kinds.Custom && i.cluster.IsComposite(i.composition.Object.File(), r.Object) {
			class = kinds.Composite
		}
		i.add(t, r.Name, r.Origin.Source.Location, &model.ComposedKind{
			Group: kind.Group, Kind: kind.Name, Plural: kind.Plural, Class: string(class), Scope: string(kind.Scope),
			NamespacedXR: namespaced, SetsNamespace: function.Get[string](created(t.Node, r.Name).Written, "metadata", "namespace") != "",
		})
	}
}
