// Package inspect gathers the facts of the Readiness and Compositions rules, by reading the
// simulations of a Composition's XRs and by experiments on them.
package inspect

import (
	"context"
	"fmt"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/cluster"
	"github.com/iac-advisor/iac-advisor/render/internal/function"
	"github.com/iac-advisor/iac-advisor/render/internal/reads"
)

// A Report is what was found about one Composition.
type Report struct {
	Facts []*model.Fact
	Gaps  Gaps
	// Literals are the secrets that the Composition holds in clear, and Hidden are their spans.
	Literals []model.Secret
	Hidden   []model.Location
}

// An Inspection gathers the Report on one Composition. Of its trials it keeps only one of each
// shape, since the simulations of all XRs would not fit in memory.
type Inspection struct {
	Report
	cluster     *cluster.Cluster
	composition *cluster.Composition
	reads       *reads.Set

	tried []summary
	// XRs that end up with the same resources in the same order need their experiments only once.
	shapes   map[string]*Trial
	distinct []*Trial
	// full is the made-up XR that has every field set, or nil.
	full *Trial
	// mapFailures wait for checkMaps, which knows all the values that a map lacks.
	mapFailures []mapMiss

	// counts keeps one cause from becoming a fact for each XR that shows it.
	counts map[cause]int
	lines  map[string][]string
	// rendered holds the names, and opened the guards, of all that any trial composed.
	rendered map[string]bool
	opened   map[model.Location]bool
	// blanks holds the places of <no value> by specimen.
	blanks map[blank]bool
	// owners holds the address of the first XR to claim each name.
	owners map[claim]string
}

// A summary is what stays of every trial.
type summary struct {
	address string
	// madeUp is nil for a real XR.
	madeUp function.Object
}

func summarize(t *Trial) summary {
	if t.Specimen == nil {
		return summary{address: t.Address}
	}
	return summary{t.Address, t.Object}
}

type cause struct {
	kind, detail string
	at           model.Location
}

// New starts the inspection of a Composition.
func New(c *cluster.Cluster, composition *cluster.Composition) *Inspection {
	i := &Inspection{
		cluster: c, composition: composition, reads: composition.Reads, shapes: map[string]*Trial{},
		counts: map[cause]int{}, lines: map[string][]string{}, rendered: map[string]bool{},
		opened: map[model.Location]bool{}, blanks: map[blank]bool{}, owners: map[claim]string{},
	}
	i.checkSteps()
	return i
}

// Add inspects trials, and fills in their Dependencies. They come in a stable order, those of real
// XRs first.
func (i *Inspection) Add(ctx context.Context, trials []*Trial) {
	for _, t := range trials {
		i.tried = append(i.tried, summarize(t))
		if i.full == nil && t.Specimen != nil && t.Specimen.Full {
			i.full = t
		}
		i.checkOutcome(t)
		i.checkRendered(t)
		shape := t.shape()
		if i.shapes[shape] == nil {
			i.shapes[shape], i.distinct = t, append(i.distinct, t)
			i.noteRendered(t)
			t.waits = i.order(ctx, t)
		}
		t.waits = i.shapes[shape].waits
	}
}

// Finish completes the Report with what needs all the trials.
func (i *Inspection) Finish(ctx context.Context) {
	i.checkMaps()
	for _, t := range i.distinct {
		i.experiment(ctx, t)
	}
	i.checkCoverage(ctx)
}

func (i *Inspection) experiment(ctx context.Context, t *Trial) {
	if ctx.Err() != nil || len(t.Passes) == 0 {
		return
	}
	i.checkKinds(t)
	if t.Failed != nil || t.Limit != "" {
		return
	}
	i.checkReadiness(ctx, t)
	i.checkGuards(ctx, t)
	i.checkUsages(t)
	if t.Settled() {
		i.checkWithheld(t)
		i.checkDeadlocks(ctx, t)
		i.checkStability(ctx, t)
		i.checkTwin(ctx, t)
	}
}

// first reports whether a cause has not been seen before.
func (i *Inspection) first(kind string, at model.Location, detail string) bool {
	i.counts[cause{kind, detail, at}]++
	return i.counts[cause{kind, detail, at}] == 1
}

// add records a fact about the Composition, or about one of its resources, unless there is one of
// that kind at that place. The trial may be nil. Its address names no XR, so that its fingerprint
// outlasts them.
func (i *Inspection) add(t *Trial, resource string, at model.Location, data model.SimulatedData) *model.Fact {
	fact := &model.Fact{Address: i.composition.Object.Address(), Data: data, Source: model.Source{Location: at}}
	if !i.first(fact.Kind(), at, "") {
		return fact
	}
	if resource != "" {
		fact.Address += "/" + resource
	}
	if t == nil {
		data.SetSimulated(model.Simulated{Composition: new(i.composition.Name), Resource: resource})
	} else {
		redact := t.Redactor.Text
		fact.Address = redact(fact.Address)
		fact.Redact(redact)
		data.SetSimulated(model.Simulated{
			Composition: new(redact(i.composition.Name)), Resource: redact(resource),
			XR: redact(t.label()), Synthetic: t.Specimen != nil, Spec: new(t.spec()),
		})
		relate(fact, "xr", t.Location)
	}
	i.Facts = append(i.Facts, fact)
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

// gap records a gap. If hides is set, the trial's resources may be missing because of it.
func (i *Inspection) gap(t *Trial, hides bool, gap model.Gap) {
	if gap.Subject == "" {
		gap.Subject = i.composition.Object.Address()
	}
	if t != nil {
		gap.Subject, gap.Reason = t.Redactor.Text(gap.Subject), t.Redactor.Text(gap.Reason)
	}
	if hides && t != nil && t.Specimen == nil {
		gap.Hides = []string{t.Address + "/"}
	}
	i.Gaps.Add(gap)
}

// subject names a part of the Composition for a gap.
func (i *Inspection) subject(part string) string {
	return fmt.Sprintf("%s/%s", i.composition.Object.Address(), part)
}

// line returns the text of a line in the repository.
func (i *Inspection) line(at model.Location) string {
	lines, read := i.lines[at.File]
	if !read {
		text, _ := i.cluster.Tree.Text(at.File)
		lines = strings.Split(string(text), "\n")
		i.lines[at.File] = lines
	}
	if at.Line < 1 || at.Line > len(lines) {
		return ""
	}
	return lines[at.Line-1]
}
