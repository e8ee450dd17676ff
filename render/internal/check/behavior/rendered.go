package behavior

import (
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/check/validate"
	"github.com/iac-advisor/iac-advisor/render/internal/run"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate/kinds"
	"github.com/iac-advisor/iac-advisor/schemas"
)

// maxInstances is how many real XRs are listed for one violation of a schema.
const maxInstances = 20

// checkRendered looks at the values that an XR rendered, which differ from XR to XR.
func (a *Analyzer) checkRendered(x *SimulatedXR) {
	for _, output := range x.Passes {
		// Without what it requires, a template may take branches that exclude each other.
		if len(output.Missing) == 0 {
			a.checkDuplicates(x, output)
		}
	}
	a.checkNoValues(x)
	a.checkSecrets(x)
	if len(x.Last().Missing) == 0 {
		a.checkStatus(x)
	}
	if x.Settled() && !x.Invalid {
		a.checkReferences(x)
	}
	for _, r := range x.Last().Resources {
		if x.Limit == "" {
			a.checkSchema(x, r)
		}
		if a.cluster.IsComposite(a.composition.Object.File(), r.Object) {
			a.checkNested(x, r)
		}
		if x.Synthetic == nil && !x.Sample {
			a.checkOwners(x, r)
		}
	}
}

func (a *Analyzer) checkDuplicates(x *SimulatedXR, output *run.Output) {
	for _, duplicate := range output.Trace.Duplicates {
		looped := duplicate.First == duplicate.Second
		// Synthetic items of a list can agree in the very field that real ones differ in.
		if x.Synthetic != nil && looped && !slices.Contains(a.literalNames(), duplicate.Name) {
			continue
		}
		fact := a.add(x, duplicate.Name, duplicate.Second, &model.DuplicateName{Step: duplicate.Step, Looped: looped})
		relate(fact, "first", duplicate.First)
	}
}

func (a *Analyzer) literalNames() []string {
	names, _ := a.reads.Names()
	return names
}

func (a *Analyzer) checkSchema(x *SimulatedXR, r run.Composed) {
	rendered := validate.Rendered{Address: x.Redactor.Text(x.AddressOf(r.Name)), Object: r.Object, Source: r.Origin.Source, Unknown: a.unsure(x, r)}
	check := validate.Composed
	if x.Synthetic != nil {
		check = a.repeats.Composed
	}
	result := check(a.cluster.Environment, a.attributed(x, rendered))
	result.Facts = slices.DeleteFunc(result.Facts, func(fact *model.Fact) bool {
		return mayBeForWantOf(x.Last().Missing, fact) || x.Failed != nil && mayBeUnfinished(fact) ||
			x.Synthetic != nil && isInArbitraryObject(x, r, fact)
	})
	a.addViolations(x, result)
}

// isInArbitraryObject finds what is missing from an object that the XRD leaves open and the Composition passes on.
func isInArbitraryObject(x *SimulatedXR, r run.Composed, fact *model.Fact) bool {
	violation := fact.Data.(*model.ResourceViolation)
	path := model.ParsePath(violation.Path)
	if violation.Reason == string(schemas.Missing) {
		path = path[:len(path)-1]
	}
	object := r.Object
	if violation.Wrapped {
		object = kinds.Wrapped(object)
	}
	value, _ := path.In(object)
	fields, isObject := value.(function.Object)
	return isObject && x.Synthetic.Arbitrary(fields)
}

// mayBeUnfinished reports whether a later pass, which did not get through, might have mended a violation.
func mayBeUnfinished(fact *model.Fact) bool {
	reason := schemas.Reason(fact.Data.(*model.ResourceViolation).Reason)
	return reason != schemas.UnknownField && reason != "version"
}

// mayBeForWantOf reports whether a violation may be due to required objects that the repository lacks.
func mayBeForWantOf(missing []run.Requirement, fact *model.Fact) bool {
	switch schemas.Reason(fact.Data.(*model.ResourceViolation).Reason) {
	case schemas.UnknownField:
		return false
	case schemas.WrongType, schemas.NotInEnum, "version":
		return leavesBlanks(missing)
	default:
		return len(missing) > 0
	}
}

func (a *Analyzer) checkStatus(x *SimulatedXR) {
	desired := x.Last().Desired
	rendered := validate.Rendered{Address: x.Redactor.Text(x.Address), Object: desired.Object, Source: desired.Origin.Source, Unknown: x.Status.UnknownPaths()}
	a.addViolations(x, validate.Status(a.composition.Type, a.attributed(x, rendered)))
}

func (a *Analyzer) attributed(x *SimulatedXR, rendered validate.Rendered) validate.Rendered {
	rendered.Composition = a.composition.Object
	if x.Synthetic != nil {
		rendered.Note = "that is for " + x.label()
	}
	return rendered
}

func (a *Analyzer) addViolations(x *SimulatedXR, result validate.Result) {
	for _, gap := range result.Gaps {
		a.gap(nil, false, gap)
	}
	if x.Invalid {
		return
	}
	isMissing := func(fact *model.Fact) bool { return fact.Data.(*model.ResourceViolation).Reason == "required" }
	if slices.ContainsFunc(result.Facts, isMissing) && a.buildsOnWritten(x) {
		result.Facts = slices.DeleteFunc(result.Facts, isMissing)
	}
	for _, fact := range result.Facts {
		violation := fact.Data.(*model.ResourceViolation)
		key := cause{fact.Kind(), violation.Target + violation.Reason, fact.Location}
		a.counts[key]++
		if a.counts[key] == 1 || x.Synthetic == nil && a.counts[key] <= maxInstances {
			fact.Redact(x.Redactor.Text)
			a.Facts = append(a.Facts, fact)
		}
	}
}

// buildsOnWritten reports, and notes as a gap, that an XR composes an object which the repository
// also holds. Crossplane applies its fields on top of that one's, so what seems missing may be there.
func (a *Analyzer) buildsOnWritten(x *SimulatedXR) bool {
	objects := a.cluster.Required(x.Location.File, a.composition.Object.File())
	for _, r := range x.Last().Resources {
		if function.Text(r.Written, "metadata", "name") == "" {
			continue
		}
		ofKind := objects(function.Text(r.Object, "apiVersion"), function.Text(r.Object, "kind"))
		if slices.ContainsFunc(ofKind, func(written function.Object) bool { return landsOn(r.Object, written) }) {
			a.gap(x, false, model.Gap{
				Code: model.GapSharedObject, Subject: a.subject(r.Name), Location: r.Origin.Source.Location,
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
	namespace := function.Text(written, "metadata", "namespace")
	return function.Text(written, "metadata", "name") == function.Text(composed, "metadata", "name") &&
		(namespace == "" || namespace == function.Text(composed, "metadata", "namespace")) &&
		function.Text(written, "metadata", "annotations", run.NameAnnotation) == ""
}

// unsure lists the fields of a resource whose values say nothing against the Composition.
func (a *Analyzer) unsure(x *SimulatedXR, r run.Composed) []model.Path {
	paths := append(x.Redacted[r.Name].UnknownPaths(), a.awaited(r)...)
	if x.Synthetic == nil {
		return paths
	}
	schema := a.composition.Kind(r.Object).Schema
	return append(paths, function.Where(r.Written, func(path model.Path, value any) bool {
		if _, isNumber := value.(int64); isNumber {
			// Whatever the number, it is no string.
			field, _ := schema.At(path)
			return field != nil && field.Type != "string" && x.Synthetic.Arbitrary(value)
		}
		return path[0] != "apiVersion" && path[0] != "kind" && x.Synthetic.Arbitrary(value)
	})...)
}

// awaited lists the fields that patches would fill from a status or an environment that a
// simulation may lack.
func (a *Analyzer) awaited(r run.Composed) []model.Path {
	var paths []model.Path
	for _, template := range a.composition.Outline.Templates {
		for _, patch := range template.Patches {
			if template.Name != r.Name || patch.To != function.Composed || a.reads.Exact(patch.Location, true) {
				continue
			}
			path := model.ParsePath(patch.Writes.Path)
			if _, present := path.In(r.Object); !present {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// checkKinds lists the kinds that an XR composed, for the rules on scope and on permissions.
func (a *Analyzer) checkKinds(x *SimulatedXR) {
	namespaced := a.composition.Type != nil && a.composition.Type.Scope == schemas.Namespaced
	for _, r := range x.Last().Resources {
		kind := a.composition.Kind(r.Object)
		class := kind.Class
		if class == kinds.Custom && a.cluster.IsComposite(a.composition.Object.File(), r.Object) {
			class = kinds.Composite
		}
		a.add(x, r.Name, r.Origin.Source.Location, &model.ComposedKind{
			Group: kind.Group, Kind: kind.Name, Plural: kind.Plural, Class: string(class), Scope: string(kind.Scope),
			NamespacedXR: namespaced, SetsNamespace: function.Text(created(x.Node, r.Name).Written, "metadata", "namespace") != "",
		})
	}
}
