package inspect

import (
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/function"
	"github.com/iac-advisor/iac-advisor/render/internal/pipeline"
	"github.com/iac-advisor/iac-advisor/render/internal/reads"
	"github.com/iac-advisor/iac-advisor/render/internal/specimen"
	"github.com/iac-advisor/iac-advisor/render/internal/values"
)

// NoValue is what a template prints for a field that is not there.
const NoValue = "<no value>"

// A blank is a place where a made-up XR got NoValue.
type blank struct {
	specimen *specimen.Specimen
	at       model.Location
}

func (i *Inspection) checkBlanks(t *Trial) {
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
			if strings.Contains(r.Name, NoValue) {
				i.findBlanks(t, pass, r.Name, function.Object{"the composition resource name": r.Name}, model.Source{Location: r.Origin.Name})
			}
		}
	}
	// The XR's status is harmlessly incomplete until its resources are there.
	if last := t.Last(); t.Settled() {
		i.findBlanks(t, len(t.Passes), "", function.Object{"status": last.Desired.Object["status"]}, last.Desired.Origin.Source)
	}
}

func (i *Inspection) findBlanks(t *Trial, pass int, resource string, object function.Object, source model.Source) {
	for _, path := range values.Where(object, func(_ model.Path, value any) bool {
		text, _ := value.(string)
		return strings.Contains(text, NoValue)
	}) {
		value, _ := path.In(object)
		text, _ := value.(string)
		at, span := i.lineInBlock(source.Locate(path), text)
		omitted := i.omitted(t, at, span)
		if !i.blames(t, at, span, pass, omitted != nil) {
			continue
		}
		data := &model.NoValue{Path: path.String(), Pass: pass + 1, Observed: pass == 0 && i.readsObserved(at, span)}
		if omitted != nil {
			at = omitted.Location
			data.Field = omitted.Path.String()
		}
		i.add(t, resource, at, data)
	}
}

// addBlankName records a failure on an object name with NoValue in it, and reports whether it is one.
func (i *Inspection) addBlankName(t *Trial, failure *function.Failure) bool {
	omitted := i.omitted(t, failure.Location, 0)
	if omitted == nil || !strings.Contains(failure.Message, NoValue) || !strings.Contains(failure.Message, "invalid name") {
		return false
	}
	i.stopped(t, failure, "its Composition fails")
	i.add(t, failure.Resource, failure.Location, &model.NoValue{Path: "metadata.name", Pass: len(t.Passes) + 1, Field: omitted.Path.String()})
	return true
}

// lineInBlock finds the template's line for the first NoValue in a string of several lines, by the
// text before it. Failing that, it returns the span of lines that the string may have come from.
func (i *Inspection) lineInBlock(start model.Location, text string) (at model.Location, span int) {
	const reach = 1000
	before, _, _ := strings.Cut(text, NoValue)
	if span = strings.Count(strings.TrimSpace(text), "\n"); !strings.Contains(text, "\n") {
		return start, 0
	}
	lead := strings.TrimSpace(before[strings.LastIndex(before, "\n")+1:])
	var found []model.Location
	for at = (model.Location{File: start.File, Line: start.Line}); lead != "" && at.Line < start.Line+reach; at.Line++ {
		line := i.line(at)
		if at.Line > start.Line && strings.TrimSpace(line) == "---" {
			break
		}
		if rest, leads := strings.CutPrefix(strings.TrimSpace(line), lead); leads && strings.HasPrefix(strings.TrimSpace(rest), "{{") {
			at.Column = strings.Index(line, "{{") + 1
			found = append(found, at)
		}
	}
	if len(found) == 0 {
		return start, span
	}
	return found[0], found[len(found)-1].Line - found[0].Line
}

// blames reports whether NoValue on some lines is the template's fault, and not the simulation's.
func (i *Inspection) blames(t *Trial, at model.Location, span, pass int, omitted bool) bool {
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

func (i *Inspection) readsObserved(at model.Location, span int) bool {
	on := func(all []reads.Read) []reads.Read { return reads.On(all, at.File, at.Line, at.Line+span) }
	return len(on(i.reads.Observed))+len(on(i.reads.Details)) > 0 ||
		slices.ContainsFunc(on(i.reads.Composite), func(read reads.Read) bool { return read.Path.HasPrefix(model.Path{"status"}) })
}

// omitted returns a read, on some lines, of a field that the XR's spec lacks.
func (i *Inspection) omitted(t *Trial, at model.Location, span int) *reads.Read {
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
