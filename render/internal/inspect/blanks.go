package inspect

import (
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/function"
	"github.com/iac-advisor/iac-advisor/render/internal/pipeline"
	"github.com/iac-advisor/iac-advisor/render/internal/reads"
	"github.com/iac-advisor/iac-advisor/render/internal/specimen"
)

// NoValue is what a template prints for a field that is not there.
const NoValue = "<no value>"

// A blank is a place where a made-up XR got NoValue.
type blank struct {
	specimen *specimen.Specimen
	at       model.Location
}

func (i *inspection) checkBlanks(t *Trial) {
	templated := slices.ContainsFunc(i.composition.Steps, func(step *pipeline.Step) bool { return step.Builtin == pipeline.GoTemplating })
	if !templated || t.Invalid {
		return
	}
	for pass, output := range t.Passes {
		if len(output.Missing) > 0 {
			continue
		}
		for _, r := range output.Resources {
			i.findBlanks(t, pass, r.Name, r.Written, r.Origin.Source)
		}
	}
	// The XR's status is harmlessly incomplete until its resources are there.
	if last := t.Last(); t.Settled() {
		i.findBlanks(t, len(t.Passes), "", function.Object{"status": last.Desired.Object["status"]}, last.Desired.Origin.Source)
	}
}

func (i *inspection) findBlanks(t *Trial, pass int, resource string, object function.Object, source model.Source) {
	for _, path := range pathsWhere(object, func(_ model.Path, value any) bool {
		text, _ := value.(string)
		return strings.Contains(text, NoValue)
	}) {
		value, _ := path.In(object)
		text, _ := value.(string)
		at, span := source.Locate(path), strings.Count(text, "\n")
		omitted := i.omitted(t, at, span)
		if !i.blames(t, at, span, pass, omitted != nil) {
			continue
		}
		fields := data{"path": path.String(), "pass": pass + 1, "field": "", "observed": pass == 0 && i.readsObserved(at, span)}
		if omitted != nil {
			at, fields["field"] = omitted.Location, omitted.Path.String()
		}
		i.add("no_value", t, resource, at, fields)
	}
}

// blames reports whether NoValue on some lines is the template's fault, and not the simulation's.
func (i *inspection) blames(t *Trial, at model.Location, span, pass int, omitted bool) bool {
	for line := at; line.Line <= at.Line+span; line.Line++ {
		if !i.reads.Exact(line, pass > 0) {
			return false
		}
	}
	switch {
	case omitted:
		return i.composition.Type != nil
	case i.readsObserved(at, span):
		return true
	case t.Specimen == nil:
		return !t.Doubtful && i.composition.Type != nil
	}
	// Otherwise a lookup may have failed on an arbitrary string, unless the variation alone did it.
	i.blanks[blank{t.Specimen, at}] = true
	return t.Specimen.Base != nil && !i.blanks[blank{t.Specimen.Base, at}] && !t.Specimen.Arbitrary(t.Specimen.Value) && isScalar(t.Specimen.Value)
}

func isScalar(value any) bool {
	switch value.(type) {
	case []any, function.Object:
		return false
	}
	return true
}

func (i *inspection) readsObserved(at model.Location, span int) bool {
	on := func(all []reads.Read) []reads.Read { return reads.On(all, at.File, at.Line, at.Line+span) }
	return len(on(i.reads.Observed))+len(on(i.reads.Details)) > 0 ||
		slices.ContainsFunc(on(i.reads.Composite), func(read reads.Read) bool { return read.Path.HasPrefix(model.Path{"status"}) })
}

// omitted returns a read, on some lines, of a field that the XR's spec lacks.
func (i *inspection) omitted(t *Trial, at model.Location, span int) *reads.Read {
	xr := t.Start
	if len(t.Passes) > 0 {
		xr = t.Passes[0].XR
	}
	for _, read := range reads.On(i.reads.Composite, at.File, at.Line, at.Line+span) {
		if read.Path.HasPrefix(model.Path{"spec"}) && !read.Defaulted && lacks(xr, read.Path) {
			return &read
		}
	}
	return nil
}

// lacks reports whether a value has nothing at a path, or at one of those that reads.Any stands for.
func lacks(value any, path model.Path) bool {
	index := slices.Index(path, any(reads.Any))
	if index < 0 {
		found, _ := path.In(value)
		return found == nil
	}
	parent, _ := path[:index].In(value)
	items, _ := parent.([]any)
	return parent == nil || slices.ContainsFunc(items, func(item any) bool { return lacks(item, path[index+1:]) })
}
