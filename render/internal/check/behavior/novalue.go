package behavior

import (
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/run"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate/static"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate/synthetic"
)

// NoValue is what a template prints for a field that is not there.
const NoValue = "<no value>"

// A noValue is a place where a synthetic XR got NoValue.
type noValue struct {
	xr *synthetic.XR
	at model.Location
}

func (a *Analyzer) checkNoValues(x *SimulatedXR) {
	templated := slices.ContainsFunc(a.composition.Steps, func(step *run.Step) bool { return step.Builtin == run.GoTemplating })
	if !templated || x.Invalid {
		return
	}
	for pass, output := range x.Passes {
		if len(output.Missing) > 0 {
			continue
		}
		for _, r := range output.Resources {
			a.findNoValues(x, pass, r.Name, r.Written, r.Origin.Source)
			if strings.Contains(r.Name, NoValue) {
				a.findNoValues(x, pass, r.Name, function.Object{"the composition resource name": r.Name}, model.Source{Location: r.Origin.Name})
			}
		}
	}
	// The XR's status is harmlessly incomplete until its resources are there.
	if last := x.Last(); x.Settled() {
		a.findNoValues(x, len(x.Passes), "", function.Object{"status": last.Desired.Object["status"]}, last.Desired.Origin.Source)
	}
}

func (a *Analyzer) findNoValues(x *SimulatedXR, pass int, resource string, object function.Object, source model.Source) {
	holdsNoValue := func(_ model.Path, value any) bool {
		text, _ := value.(string)
		return strings.Contains(text, NoValue)
	}
	for _, path := range function.Where(object, holdsNoValue) {
		at, span := a.lineInBlock(source.Locate(path), function.At[string](object, path))
		omitted := a.omitted(x, at, span)
		if !a.isTemplateFault(x, at, span, pass, omitted != nil) {
			continue
		}
		data := &model.NoValue{Path: path.String(), Pass: pass + 1, Observed: pass == 0 && a.readsObserved(at, span)}
		if omitted != nil {
			at = omitted.Location
			data.Field = omitted.Path.String()
		}
		if stray := a.stray(at, span); stray != nil {
			data.Read, data.Nearest = stray.Path.String(), stray.Nearest.String()
		}
		a.add(x, resource, at, data)
	}
}

// addNoValueName records a failure on an object name with NoValue in it, and reports whether it is one.
func (a *Analyzer) addNoValueName(x *SimulatedXR, failure *function.Failure) bool {
	omitted := a.omitted(x, failure.Location, 0)
	if omitted == nil || !strings.Contains(failure.Message, NoValue) || !strings.Contains(failure.Message, "invalid name") {
		return false
	}
	a.stopped(x, failure, "its Composition fails")
	a.add(x, failure.Resource, failure.Location, &model.NoValue{Path: "metadata.name", Pass: len(x.Passes) + 1, Field: omitted.Path.String()})
	return true
}

// lineInBlock finds the template's line for the first NoValue in a string of several lines, by the
// text before it. Failing that, it returns the span of lines that the string may have come from.
func (a *Analyzer) lineInBlock(start model.Location, text string) (at model.Location, span int) {
	const reach = 1000
	before, _, _ := strings.Cut(text, NoValue)
	if !strings.Contains(text, "\n") {
		return start, 0
	}
	lead := strings.TrimSpace(before[strings.LastIndex(before, "\n")+1:])
	var found []model.Location
	for at = (model.Location{File: start.File, Line: start.Line}); lead != "" && at.Line < start.Line+reach; at.Line++ {
		line := a.line(at)
		if at.Line > start.Line && strings.TrimSpace(line) == "---" {
			break
		}
		if rest, leads := strings.CutPrefix(strings.TrimSpace(line), lead); leads && strings.HasPrefix(strings.TrimSpace(rest), "{{") {
			at.Column = strings.Index(line, "{{") + 1
			found = append(found, at)
		}
	}
	if len(found) == 0 {
		return start, strings.Count(strings.TrimSpace(text), "\n")
	}
	return found[0], found[len(found)-1].Line - found[0].Line
}

// isTemplateFault reports whether NoValue on some lines is the template's fault, and not the simulation's.
func (a *Analyzer) isTemplateFault(x *SimulatedXR, at model.Location, span, pass int, omitted bool) bool {
	for line := at; line.Line <= at.Line+span; line.Line++ {
		if !a.reads.Exact(line, pass > 0) {
			return false
		}
	}
	switch {
	case omitted:
		return a.composition.Type != nil
	case a.readsObserved(at, span), a.stray(at, span) != nil:
		return true
	case x.Synthetic == nil:
		return !x.Doubtful && a.composition.Type != nil
	}
	// Otherwise a lookup may have failed on an arbitrary string, unless the variation alone did it.
	a.noValues[noValue{x.Synthetic, at}] = true
	return x.Synthetic.Base != nil && !a.noValues[noValue{x.Synthetic.Base, at}] && !x.Synthetic.Arbitrary(x.Synthetic.Value) && isScalar(x.Synthetic.Value)
}

func isScalar(value any) bool {
	switch value.(type) {
	case []any, function.Object:
		return false
	}
	return true
}

func (a *Analyzer) readsObserved(at model.Location, span int) bool {
	on := func(all []static.Read) []static.Read { return static.On(all, at.File, at.Line, at.Line+span) }
	return len(on(a.reads.Observed))+len(on(a.reads.Details)) > 0 ||
		slices.ContainsFunc(on(a.reads.Composite), func(read static.Read) bool { return read.Path.HasPrefix(model.Path{"status"}) })
}

// stray returns a read, on some lines, of a part that no request has.
func (a *Analyzer) stray(at model.Location, span int) *static.Stray {
	for _, stray := range a.strays {
		if len(static.On([]static.Read{stray.Read}, at.File, at.Line, at.Line+span)) > 0 {
			return &stray
		}
	}
	return nil
}

// omitted returns a read, on some lines, of a field that the XR's spec lacks.
func (a *Analyzer) omitted(x *SimulatedXR, at model.Location, span int) *static.Read {
	xr := x.Start
	if len(x.Passes) > 0 {
		xr = x.Passes[0].XR
	}
	for _, read := range static.On(a.reads.Composite, at.File, at.Line, at.Line+span) {
		if read.Path.HasPrefix(model.Path{"spec"}) && !read.Defaulted && lacks(xr, read.Path) {
			return &read
		}
	}
	return nil
}

// lacks reports whether a value has nothing at a path, or at one of those that static.Any stands for.
func lacks(value any, path model.Path) bool {
	index := slices.Index(path, any(static.Any))
	if index < 0 {
		found, _ := path.In(value)
		return found == nil
	}
	parent, _ := path[:index].In(value)
	items, _ := parent.([]any)
	return parent == nil || slices.ContainsFunc(items, func(item any) bool { return lacks(item, path[index+1:]) })
}
