package inspect

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/function"
	"github.com/iac-advisor/iac-advisor/render/internal/pipeline"
)

// checkCoverage reports a Composition, or a guarded part of one, that no XR got through.
func (i *Inspection) checkCoverage(ctx context.Context) {
	if slices.ContainsFunc(i.distinct, func(t *Trial) bool { return t.Settled() }) {
		i.checkUnopened()
		return
	}
	if len(i.distinct) == 0 {
		// A pass is the only way to learn of a fault in the Composition's own fields.
		if failure := i.composition.Run(ctx, pipeline.Input{XR: i.composition.BareXR()}).Failure; failure != nil && failure.Kind == function.InvalidInput {
			i.addStatic(nil, failure)
		}
	}
	if slices.ContainsFunc(i.Gaps.List, func(gap model.Gap) bool { return gap.Code != model.GapMissingSchema }) {
		return
	}
	i.gap(nil, false, model.Gap{
		Code: model.GapCompositionNotChecked, Location: i.composition.Object.Locate(model.Path{"metadata", "name"}),
		Reason: fmt.Sprintf("no XR of the repository uses Composition %s, and %s", i.composition.Name, i.whyNoSpecimen()),
		Remedy: "add an example XR that uses it, with its XRD and whatever it requires",
	})
}

func (i *Inspection) whyNoSpecimen() string {
	if i.composition.Type == nil {
		return "without its XRD none could be made up"
	}
	if len(i.distinct) == 0 {
		return "no valid one could be made up from its XRD"
	}
	t := i.distinct[0]
	if last := cmp.Or(t.Failed, t.Last()); len(last.Missing) > 0 {
		return fmt.Sprintf("made-up ones require a %s that the repository lacks", last.Missing[0].Selector.GetKind())
	} else if last.Failure != nil {
		return "no made-up one got through it: " + t.Redactor.Text(last.Failure.Message)
	}
	return "no made-up one got through it"
}

// noteRendered remembers what a trial composed on any pass.
func (i *Inspection) noteRendered(t *Trial) {
	for _, output := range t.Passes {
		i.noteOpened(output)
		for _, r := range output.Resources {
			i.rendered[r.Name] = true
		}
	}
}

func (i *Inspection) noteOpened(output *pipeline.Output) {
	if len(i.reads.Guards) == 0 {
		return
	}
	for _, r := range output.Resources {
		for _, at := range guardsOf(r) {
			i.opened[model.Location{File: at.File, Line: at.Line}] = true
		}
	}
}

func guardsOf(r pipeline.Composed) []model.Location {
	if r.Origin.Guards == nil {
		return nil
	}
	return r.Origin.Guards()
}

// checkUnopened reports the guards on observed resources that no made-up status satisfied.
func (i *Inspection) checkUnopened() {
	for _, guard := range i.reads.Guards {
		if len(guard.Awaits) == 0 || i.opened[model.Location{File: guard.Location.File, Line: guard.Location.Line}] {
			continue
		}
		var hides []string
		for _, t := range i.tried {
			if t.madeUp == nil {
				hides = append(hides, t.address+"/")
			}
		}
		i.gap(i.distinct[0], false, model.Gap{
			Code: model.GapGuardNotOpened, Subject: i.subject(guard.Awaits[0]), Location: guard.Location, Hides: hides,
			Reason: fmt.Sprintf("this guard of Composition %s stayed shut in every simulation, so the resources in it were not checked", i.composition.Name),
			Remedy: "render them with `iac-advisor render --observed-resources`, or add an example XR that opens the guard",
		})
	}
}
