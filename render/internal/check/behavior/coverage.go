package behavior

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/run"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

// checkCoverage reports a Composition, or a guarded part of one, that no XR got through.
func (a *Analyzer) checkCoverage(ctx context.Context) {
	if slices.ContainsFunc(a.distinct, func(x *SimulatedXR) bool { return x.Settled() }) {
		a.checkUnopened()
		return
	}
	if len(a.distinct) == 0 {
		// A pass is the only way to learn of a fault in the Composition's own fields.
		if failure := a.composition.Run(ctx, run.Input{XR: a.composition.BareXR()}).Failure; failure != nil && failure.Kind == function.InvalidInput {
			a.addStatic(nil, failure)
		}
	}
	if slices.ContainsFunc(a.Gaps.List, func(gap model.Gap) bool { return gap.Code != model.GapMissingSchema }) {
		return
	}
	if index := slices.IndexFunc(a.distinct, func(x *SimulatedXR) bool { return x.Failed == nil && x.Limit == "" }); index >= 0 {
		for _, requirement := range a.distinct[index].Last().Missing {
			a.gap(a.distinct[index], false, a.absentGap(requirement.Location, describe(requirement)))
		}
		return
	}
	a.gap(nil, false, model.Gap{
		Code: model.GapCompositionNotChecked, Location: a.composition.Object.Locate(model.Path{"metadata", "name"}),
		Reason: fmt.Sprintf("no XR of the repository uses Composition %s, and %s", a.composition.Name, a.whyNoSyntheticXR()),
		Remedy: "add an example XR that uses it, with its XRD and whatever it requires",
	})
}

func (a *Analyzer) whyNoSyntheticXR() string {
	if a.composition.Type == nil {
		return "without its XRD none could be generated"
	}
	if slices.ContainsFunc(a.composition.Steps, func(step *run.Step) bool { return step.Failure != nil }) {
		return "it fails for every XR"
	}
	if len(a.distinct) == 0 {
		return "no valid one could be generated from its XRD"
	}
	x := a.distinct[0]
	if last := cmp.Or(x.Failed, x.Last()); len(last.Missing) > 0 {
		return fmt.Sprintf("those generated from its XRD require a %s that the repository lacks", last.Missing[0].Selector.GetKind())
	} else if last.Failure != nil {
		return "none generated from its XRD got through it: " + x.Redactor.Text(last.Failure.Message)
	}
	return "none generated from its XRD got through it"
}

// noteRendered remembers what an XR composed on any pass.
func (a *Analyzer) noteRendered(x *SimulatedXR) {
	for _, output := range x.Passes {
		a.noteOpened(output)
		for _, r := range output.Resources {
			a.rendered[r.Name] = true
		}
	}
}

func (a *Analyzer) noteOpened(output *run.Output) {
	if len(a.reads.Guards) == 0 {
		return
	}
	for _, r := range output.Resources {
		for _, at := range guardsOf(r) {
			a.opened[lineOf(at)] = true
		}
	}
}

func lineOf(at model.Location) model.Location { return model.Location{File: at.File, Line: at.Line} }

func guardsOf(r run.Composed) []model.Location {
	if r.Origin.Guards == nil {
		return nil
	}
	return r.Origin.Guards()
}

// checkUnopened reports the guards on observed resources that no simulated status satisfied.
func (a *Analyzer) checkUnopened() {
	for _, guard := range a.reads.Guards {
		if len(guard.Awaits) == 0 || a.opened[lineOf(guard.Location)] {
			continue
		}
		var hides []string
		for _, address := range a.realAddresses {
			hides = append(hides, address+"/")
		}
		a.gap(a.distinct[0], false, model.Gap{
			Code: model.GapGuardNotOpened, Subject: a.subject(guard.Awaits[0]), Location: guard.Location, Hides: hides,
			Reason: fmt.Sprintf("this guard of Composition %s stayed shut in every simulation, so the resources in it were not checked", a.composition.Name),
			Remedy: "render them with `iac-advisor render --observed-resources`, or add an example XR that opens the guard",
		})
	}
}
