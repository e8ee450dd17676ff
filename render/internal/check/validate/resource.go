package validate

import (
	"fmt"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/suggest"
	"github.com/iac-advisor/iac-advisor/render/internal/load"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/schemas"
)

// Rendered is a resource that a Composition made.
type Rendered struct {
	Address string
	Object  map[string]any
	// Source places the resource and its fields. Its file decides which definition is nearest.
	Source model.Source
	// Unknown are the fields that hold stand-ins, or that wait on state that was not observed.
	Unknown []model.Path
	// Note says how to reproduce the resource when a synthetic XR rendered it.
	Note string
	// Composition is what rendered the resource.
	Composition *load.Object
}

// Composed judges a rendered resource against its XRD, CRD or built-in schema.
func Composed(env *load.Environment, r Rendered) Result {
	r.Unknown = slices.Concat(r.Unknown, load.Placeholders(r.Object))
	return subject{Rendered: r}.validateWithManifest(env)
}

// Status finds the fields that a pipeline writes to an XR's status and that its XRD lacks. The
// values are not judged, since most are made from observed state.
func Status(t *schemas.Type, r Rendered) Result {
	var result Result
	if t == nil || r.Object["status"] == nil {
		return result
	}
	for _, v := range t.UnknownFields(map[string]any{"status": r.Object["status"]}, r.Unknown) {
		result.Facts = append(result.Facts, subject{Rendered: r}.fact(v, t, t.Kind))
	}
	return result
}

// A subject is an object to validate, rendered or written.
type subject struct {
	Rendered
	// written is nil for a rendered one.
	written *load.Object
}

func written(o *load.Object) subject {
	return subject{Rendered{Address: o.Address(), Object: o.Fields, Source: o.Source(), Unknown: o.Unknown}, o}
}

func (s subject) validate(env *load.Environment) Result {
	apiVersion, kind := s.typeName()
	file := s.Source.Location.File
	t := env.Type(file, apiVersion, kind)
	definer := env.Definer(file, apiVersion, kind)
	provided := func() []string { return env.ProvidedKinds(file, apiVersion) }
	var violations []schemas.Violation
	switch {
	case t != nil && !t.Served:
		violations = notServed(t.Definition, apiVersion)
	case t == nil && definer != nil && !env.StandsApart(file, apiVersion, kind, definer):
		violations = notServed(definer.Definition, apiVersion)
	case t == nil && definer == nil && env.ExternalDefiner(apiVersion, kind) != nil:
		violations = notServed(env.ExternalDefiner(apiVersion, kind).Definition, apiVersion)
	case t == nil && definer == nil && len(provided()) > 0 && !slices.Contains(provided(), kind):
		violations = []schemas.Violation{{Path: model.Path{"kind"}, Reason: "version", Problem: "names none that its provider has", Nearest: suggest.Nearest(kind, provided())}}
	case t == nil && env.Respelt(file, apiVersion, kind) != "":
		violations = []schemas.Violation{{Path: model.Path{"kind"}, Reason: "version", Problem: "is in the wrong case", Nearest: env.Respelt(file, apiVersion, kind)}}
	case t == nil || t.Schema() == nil:
		return Result{Gaps: []model.Gap{s.missingSchema(apiVersion, kind, t != nil)}}
	default:
		violations = s.violations(t)
	}
	if isOfOtherRelease(env, definer, violations) {
		return Result{Gaps: []model.Gap{s.otherRelease(definer)}}
	}
	if len(violations) > 0 && definer != nil && slices.ContainsFunc(env.Peers(file, definer), s.fits) {
		// Rendering it with the defaults of the wrong XRD would find faults that are not there.
		return Result{Refused: true, Gaps: []model.Gap{{
			Code: model.GapAmbiguousDefinition, Subject: s.Address, Location: s.Source.Location,
			Reason: fmt.Sprintf("several XRDs define %s, and %s fits another than the nearest, in %s", kind, s.Address, definer.File()),
			Remedy: "keep each XRD near its XRs or in their Kustomize overlay, or exclude the other",
		}}}
	}
	result := Result{Refused: slices.ContainsFunc(violations, stopsComposition)}
	for _, v := range violations {
		result.Facts = append(result.Facts, s.fact(v, t, kind))
	}
	return result
}

// violations leaves out what only Crossplane v2 refuses, since its schemas are the ones built in.
func (s subject) violations(t *schemas.Type) []schemas.Violation {
	return slices.DeleteFunc(t.Validate(s.Object, s.Unknown), func(v schemas.Violation) bool { return isValidInV1(t, s.Object, v) })
}

func (s subject) fits(xrd *load.Object) bool {
	apiVersion, kind := s.typeName()
	_, version := schemas.SplitAPIVersion(apiVersion)
	t := xrd.Definition.Type(version, kind)
	return t != nil && t.Served && len(t.Validate(s.Object, s.Unknown)) == 0
}

func (s subject) typeName() (apiVersion, kind string) {
	return function.Text(s.Object, "apiVersion"), function.Text(s.Object, "kind")
}

// locate returns the place of the value, or of the key for an unknown field that is written out.
func (s subject) locate(v schemas.Violation) model.Location {
	if v.Reason == schemas.UnknownField && s.written != nil {
		return s.written.LocateKey(v.Path)
	}
	return s.Source.Locate(v.Path)
}

func (s subject) fact(v schemas.Violation, t *schemas.Type, kind string) *model.Fact {
	fact := &model.Fact{Address: s.Address, Source: model.Source{Location: s.locate(v)}}
	data := model.ObjectViolation{
		Violation: violation(v), Kind: kind, Composed: s.written == nil, Note: s.Note,
		Target: target(s.Source.Location.File, kind, v.Path), Legacy: s.Composition != nil && usesResourcesMode(s.Composition),
	}
	if v.Reason == schemas.UnknownField {
		data.Belongs = rightPlace(t.Schema(), v.Path)
		data.Copied = data.Composed && fact.Location == s.Source.Locate(v.Path[:len(v.Path)-1])
	}
	if s.written != nil && (s.written.Role == load.XR || s.written.Role == load.Claim) {
		fact.Data = &model.XRViolation{ObjectViolation: data}
	} else {
		fact.Data = &model.ResourceViolation{ObjectViolation: data}
	}
	return fact
}

// target identifies a field of a kind in one Composition, however its lists are indexed, so that a
// rule can tell that a patch and a rendered resource show the same fault.
func target(file, kind string, path model.Path) string {
	keys := slices.DeleteFunc(path.Keys(), func(step any) bool { return step == "*" })
	return file + " " + kind + " " + keys.String()
}

// rightPlace finds an unknown field one level up or down, where wrong indentation or the move to
// spec.crossplane would have left it. It returns "" if there is no such place.
func rightPlace(root *schemas.Schema, path model.Path) string {
	parent := path[:len(path)-1]
	name, _ := path[len(path)-1].(string)
	var places []model.Path
	if schema, _ := root.At(parent); schema != nil {
		for _, sibling := range schema.Fields() {
			if len(parent) > 0 || sibling == "spec" {
				places = append(places, parent.Child(sibling))
			}
		}
	}
	if len(parent) > 1 {
		places = append(places, parent[:len(parent)-1])
	}
	for _, place := range places {
		if schema, _ := root.At(place); schema != nil && schema.Properties[name] != nil {
			return place.Child(name).String()
		}
	}
	return ""
}

func notServed(definition *schemas.Definition, apiVersion string) []schemas.Violation {
	var served []string
	for _, version := range definition.Versions {
		if version.Served {
			served = append(served, definition.Group+"/"+version.Name)
		}
	}
	return []schemas.Violation{unservedVersion(apiVersion, served)}
}

func unservedVersion(apiVersion string, served []string) schemas.Violation {
	return schemas.Violation{
		Path: model.Path{"apiVersion"}, Reason: "version", Problem: "names a version that is not served",
		Choices: served, Nearest: suggest.Nearest(apiVersion, served),
	}
}

func (s subject) missingSchema(apiVersion, kind string, unreadable bool) model.Gap {
	gap := model.Gap{
		Code: model.GapMissingSchema, Subject: apiVersion + " " + kind, Location: s.Source.Location,
		Reason: fmt.Sprintf("no schema of %s (%s) was found, so its fields were not checked", kind, apiVersion),
		Remedy: "put its CRD or XRD in the repository, or pass the folder that holds it with --schemas",
	}
	if unreadable {
		gap.Reason = fmt.Sprintf("the definition of %s (%s) has no schema that can be read, so its fields were not checked", kind, apiVersion)
		gap.Remedy = "correct the definition's openAPIV3Schema"
	}
	return gap
}
