// Package behavior finds out how a Composition behaves, by reading the simulations of its XRs and
// by experiments on them. Its facts are those of the Readiness and Compositions rules.
package behavior

import (
	"context"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/check/reference"
	"github.com/iac-advisor/iac-advisor/render/internal/check/validate"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate/static"
	"github.com/iac-advisor/iac-advisor/schemas"
)

// A Report is what was found about one Composition.
type Report struct {
	Facts []*model.Fact
	Gaps  Gaps
	// Literals are the secrets that the Composition holds in clear, and Hidden are their spans.
	Literals []model.Secret
	Hidden   []model.Location
	// Unavailable names a step that could not be run, or is "".
	Unavailable string
}

// AddEarlier adds what a report on the steps before an unavailable one says of what they rendered.
// It leaves out what is merely missing, such as a field or a readiness, which later steps are there to add.
func (r *Report) AddEarlier(earlier *Report, doubt string) {
	r.Literals = append(r.Literals, earlier.Literals...)
	r.Hidden = append(r.Hidden, earlier.Hidden...)
	known := slices.Clone(r.Facts)
	for _, fact := range earlier.Facts {
		same := func(other *model.Fact) bool { return other.Kind() == fact.Kind() && other.Location == fact.Location }
		if isAboutRendered(fact) && !slices.ContainsFunc(known, same) {
			fact.Doubt = doubt
			r.Facts = append(r.Facts, fact)
		}
	}
}

func isAboutRendered(fact *model.Fact) bool {
	switch data := fact.Data.(type) {
	case *model.ResourceViolation:
		return data.Reason != string(schemas.Missing) && data.Reason != string(schemas.BreaksRule)
	case *model.UnresolvedReference:
		return data.What == "connection-key" || data.What == "provider"
	case *model.Unready, *model.Deadlock, *model.CreationOrder, *model.Stranded, *model.Selection:
		return false
	}
	return true
}

// An Analyzer gathers the Report on one Composition. Of its XRs it keeps only one of each
// shape, since the simulations of all XRs would not fit in memory.
type Analyzer struct {
	Report
	cluster     *simulate.Cluster
	composition *simulate.Composition
	reads       *static.Reads
	strays      []static.Stray
	declared    *reference.Declared
	repeats     validate.Repeats

	// realAddresses and syntheticObjects are what stays of every XR.
	realAddresses    []string
	syntheticObjects []function.Object
	// XRs that end up with the same resources in the same order need their experiments only once.
	shapes   map[string]*SimulatedXR
	distinct []*SimulatedXR
	// full is the synthetic XR that has every field set, or nil.
	full *SimulatedXR
	// mapFailures wait for checkMaps, which knows all the values that a map lacks.
	mapFailures []mapMiss

	// counts keeps one cause from becoming a fact for each XR that shows it.
	counts map[cause]int
	lines  map[string][]string
	// rendered holds the names, and opened the guards, of all that any XR composed.
	rendered map[string]bool
	opened   map[model.Location]bool
	// ordered holds the places of the resources that some XR has shown to wait for others.
	ordered map[model.Location]bool
	// noValues holds the places of <no value> by synthetic XR.
	noValues map[noValue]bool
	// owners holds the address of the first XR to use each name.
	owners map[uniqueName]string
	// misses wait for all XRs, and resolved holds the places of the references that some XR resolved.
	misses   []miss
	resolved map[model.Location]bool
}

type cause struct {
	kind, detail string
	at           model.Location
}

// New starts the analysis of a Composition.
func New(c *simulate.Cluster, declared *reference.Declared, composition *simulate.Composition) *Analyzer {
	a := &Analyzer{
		cluster: c, composition: composition, reads: composition.Reads, shapes: map[string]*SimulatedXR{},
		counts: map[cause]int{}, lines: map[string][]string{}, rendered: map[string]bool{},
		opened: map[model.Location]bool{}, noValues: map[noValue]bool{}, owners: map[uniqueName]string{},
		declared: declared, strays: composition.Reads.Strays(), resolved: map[model.Location]bool{}, ordered: map[model.Location]bool{},
	}
	a.checkSteps()
	a.checkFunctions()
	a.Facts = append(a.Facts, validate.TemplateReads(c.Environment, composition)...)
	return a
}

// Add analyzes XRs, and fills in their Dependencies. They come in a stable order, those of real
// XRs first.
func (a *Analyzer) Add(ctx context.Context, xrs []*SimulatedXR) {
	for _, x := range xrs {
		if x.Synthetic == nil {
			a.realAddresses = append(a.realAddresses, x.Address)
		} else {
			a.syntheticObjects = append(a.syntheticObjects, x.Object)
		}
		if a.full == nil && x.Synthetic != nil && x.Synthetic.Full {
			a.full = x
		}
		a.checkOutcome(x)
		a.checkRendered(x)
		shape := x.shape()
		if a.shapes[shape] == nil {
			a.shapes[shape] = x
			a.distinct = append(a.distinct, x)
			a.noteRendered(x)
			x.waits = a.order(ctx, x)
		}
		x.waits = a.shapes[shape].waits
	}
}

// Finish completes the Report with what needs all the XRs.
func (a *Analyzer) Finish(ctx context.Context) {
	a.checkMaps()
	for _, x := range a.distinct {
		a.experiment(ctx, x)
		if x.Failed == nil && x.Exceeded != nil {
			a.addExceeded(x, x.Exceeded, false)
		}
	}
	a.checkCoverage(ctx)
	a.reportMisses()
}

func (a *Analyzer) experiment(ctx context.Context, x *SimulatedXR) {
	if ctx.Err() != nil || len(x.Passes) == 0 {
		return
	}
	a.checkKinds(x)
	if x.Failed != nil || x.Limit != "" {
		return
	}
	a.checkReadiness(ctx, x)
	a.checkGuards(ctx, x)
	a.checkUsages(x)
	if x.Settled() {
		a.checkWithheld(x)
		a.checkStranded(x)
		a.checkDeadlocks(ctx, x)
		a.checkStability(ctx, x)
		a.checkSecondXR(ctx, x)
	}
}

// first reports whether a cause has not been seen before.
func (a *Analyzer) first(kind string, at model.Location, detail string) bool {
	a.counts[cause{kind, detail, at}]++
	return a.counts[cause{kind, detail, at}] == 1
}

// add records a fact about the Composition, or about one of its resources, unless there is one of
// that kind at that place. The XR may be nil. Its address names no XR, so that its fingerprint
// outlasts them.
func (a *Analyzer) add(x *SimulatedXR, resource string, at model.Location, data model.SimulatedData) *model.Fact {
	fact := &model.Fact{Address: a.composition.Object.Address(), Data: data, Source: model.Source{Location: at}}
	if !a.first(fact.Kind(), at, "") {
		return fact
	}
	if resource != "" {
		fact.Address += "/" + resource
	}
	if x == nil {
		data.SetSimulated(model.Simulated{Composition: new(a.composition.Name), Resource: resource, Language: a.reads.Language(at)})
	} else {
		redact := x.Redactor.Text
		fact.Address = redact(fact.Address)
		fact.Redact(redact)
		data.SetSimulated(model.Simulated{
			Composition: new(redact(a.composition.Name)), Resource: redact(resource),
			XR: redact(x.label()), Synthetic: x.Synthetic != nil, Spec: new(x.spec()), Language: a.reads.Language(at),
		})
		relate(fact, "xr", x.Location)
	}
	a.Facts = append(a.Facts, fact)
	return fact
}

// relate lets a rule point at a further place, by giving its name as the path.
func relate(fact *model.Fact, name string, at model.Location) {
	others := fact.Field
	fact.Field = func(path model.Path) model.Location {
		switch {
		case path[0] == name:
			return at
		case others != nil:
			return others(path)
		}
		return model.Location{}
	}
}

// gap records a gap. If hides is set, the XR's resources may be missing because of it.
func (a *Analyzer) gap(x *SimulatedXR, hides bool, gap model.Gap) {
	if gap.Subject == "" {
		gap.Subject = a.composition.Object.Address()
	}
	if x != nil {
		gap.Subject = x.Redactor.Text(gap.Subject)
		gap.Reason = x.Redactor.Text(gap.Reason)
	}
	if hides && x != nil && x.Synthetic == nil {
		gap.Hides = []string{x.Address + "/"}
	}
	a.Gaps.Add(gap)
}

// subject names a part of the Composition for a gap.
func (a *Analyzer) subject(part string) string {
	return a.composition.Object.Address() + "/" + part
}

// line returns the text of a line in the repository.
func (a *Analyzer) line(at model.Location) string {
	lines, read := a.lines[at.File]
	if !read {
		text, _ := a.cluster.Tree.Text(at.File)
		lines = strings.Split(string(text), "\n")
		a.lines[at.File] = lines
	}
	if at.Line < 1 || at.Line > len(lines) {
		return ""
	}
	return lines[at.Line-1]
}
