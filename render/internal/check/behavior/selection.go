package behavior

import (
	"fmt"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/suggest"
	"github.com/iac-advisor/iac-advisor/render/internal/check/reference"
	"github.com/iac-advisor/iac-advisor/render/internal/load"
	"github.com/iac-advisor/iac-advisor/render/internal/run"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate"
)

// maxListed is how many Compositions a fact names.
const maxListed = 8

// SelectionFact returns the data of the fact that an XR's own choice leads to no Composition, or to
// several. It is nil for any other selection. A sample often leaves the choice to the command that renders it.
func SelectionFact(s *simulate.Selection, sample bool) *model.Selection {
	if len(s.Matches) == 1 || len(s.Matches) > 1 && sample || len(s.Candidates) == 0 || s.Method == simulate.Enforced || s.Method == simulate.ByDefault {
		return nil
	}
	data := &model.Selection{
		Kind: s.Kind, Method: string(s.Method), Name: s.Name, Labels: reference.LabelText(s.Labels),
		Matches: load.Names(s.Matches[:min(len(s.Matches), maxListed)]), Nearest: suggest.Nearest(s.Name, load.Names(s.Candidates)),
	}
	var offered []string
	for _, candidate := range s.Candidates[:min(len(s.Candidates), maxListed)] {
		if labels := reference.LabelText(function.Get[function.Object](candidate.Fields, "metadata", "labels")); s.Method == simulate.BySelector && labels != "" {
			offered = append(offered, fmt.Sprintf("%s (%s)", candidate.Name, labels))
		} else {
			offered = append(offered, candidate.Name)
		}
	}
	data.Candidates = slices.Compact(offered)
	return data
}

// SelectionGap returns why an XR is not rendered as it would be, if it is not.
func SelectionGap(s *simulate.Selection, address string, at model.Location) (model.Gap, bool) {
	gap := model.Gap{Code: model.GapNoComposition, Subject: s.Kind, Location: at, Hides: []string{address + "/"}}
	switch {
	case len(s.Candidates) == 0:
		gap.Reason = fmt.Sprintf("the repository has no Composition for %s, so what such an XR composes was not checked", s.Kind)
		gap.Remedy = "add the Composition to the repository, or pipe it to `iac-advisor check -`"
	case len(s.Matches) == 0:
		gap.Subject = address
		gap.Reason = fmt.Sprintf("the Composition that %s asks for is not in the repository, so what it composes was not checked", address)
		gap.Remedy = "correct the reference or the selector, or pipe the Composition to `iac-advisor check -`"
	case s.OtherRevision:
		gap.Code, gap.Subject = model.GapOtherRevision, address
		gap.Reason = fmt.Sprintf("%s asks for a revision of Composition %s that may not be the one in the repository, which was checked instead", address, s.Matches[0].Name)
		gap.Remedy = "check the commit that the revision was made from"
	default:
		return gap, false
	}
	return gap, true
}

// checkNested reports on the Composition that a composed XR selects.
func (a *Analyzer) checkNested(x *SimulatedXR, r run.Composed) {
	s := a.cluster.Select(a.composition.Object.File(), r.Object)
	at := r.Origin.Source.Locate(s.Path)
	known := !x.Tracers().Within([]any{s.Name, s.Labels}) && x.Settled() && !x.Invalid
	if x.Synthetic != nil {
		known = known && len(function.Where([]any{s.Name, s.Labels}, func(_ model.Path, value any) bool { return x.Synthetic.Arbitrary(value) })) == 0
		// With a selector left out, a synthetic XR says only that the field is optional.
		known = known && (len(s.Matches) == 0 || len(a.realAddresses) == 0 && x.Synthetic.Full)
	}
	if data := SelectionFact(s, a.composition.Object.IsSample()); data != nil && known {
		a.add(x, r.Name, at, data)
	}
	if gap, found := SelectionGap(s, x.Redactor.Text(x.NestedAddress(r.Name, r.Object)), at); found && x.Synthetic == nil {
		a.gap(x, false, gap)
	}
}
