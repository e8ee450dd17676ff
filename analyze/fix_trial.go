package analyze

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/iac-advisor/iac-advisor/internal/edit"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/secret"
)

// maxFollowUps is how often an edit may call for another, as a sensitive variable does for a sensitive output.
const maxFollowUps = 2

// A snapshot is the repository with some edits made, and what a check finds in it.
type snapshot struct {
	checker *checker
	result  *Result
	editor  *edit.Editor
	masker  func() *masker
}

func (c *checker) snapshot(ctx context.Context) (*snapshot, error) {
	if c.baseResults == nil {
		c.baseResults = &baseResults{ctx: ctx}
	}
	result, err := c.check(ctx)
	if err != nil {
		return nil, err
	}
	return &snapshot{c, result, edit.New(c.tree.Without(c.settings.Exclude.Match)), sync.OnceValue(c.newMasker)}, nil
}

// with checks the repository as a patch would leave it.
func (s *snapshot) with(ctx context.Context, patch edit.Patch) (*snapshot, error) {
	next := s.checker.fork()
	if err := next.update(ctx, s.editor.Apply(patch)); err != nil {
		return nil, err
	}
	return next.snapshot(ctx)
}

// A repair is the text of one finding's edits.
type repair struct {
	finding *Finding
	patch   edit.Patch
	// objection says why it is not safe, once that is known.
	objection string
}

// repairs point into the snapshot's findings. objections holds what is known against some of them already.
func (s *snapshot) repairs(objections map[findingKey]string) []*repair {
	var repairs []*repair
	guessed := guessedRenames(s.result)
	for i, finding := range s.result.Findings {
		// The environments that were not evaluated would lack their moved blocks.
		if s.checker.options.Environment != "" && proposes(finding, model.KeyByValue) {
			continue
		}
		r := &repair{&s.result.Findings[i], s.editor.Patch(finding.Proposed), objections[keyOfFinding(finding)]}
		if restsOn(finding, guessed) {
			r.objection = "several resources look alike, so which became which is a guess"
		}
		if len(r.patch) > 0 {
			repairs = append(repairs, r)
		}
	}
	return repairs
}

// A selection is a set of repairs that are safe together.
type selection struct {
	// after is nil while no repair is kept.
	before, after *snapshot
	patch         edit.Patch
	kept          []*repair
	// deferred repairs touch the text of another, and were not tried.
	deferred []*repair
	// trialsLeft is nil for no limit.
	trialsLeft *int
}

var errNoTrialLeft = errors.New("no trial is left")

func (s *selection) choose(ctx context.Context, repairs []*repair) error {
	var apart []*repair
	all := edit.Patch{}
	for _, r := range repairs {
		switch {
		case r.objection != "":
		case all.Add(r.patch):
			apart = append(apart, r)
		default:
			s.deferred = append(s.deferred, r)
		}
	}
	return s.bisect(ctx, apart)
}

// bisect needs one trial if all the repairs are safe, and a few more for each that is not.
func (s *selection) bisect(ctx context.Context, repairs []*repair) error {
	if len(repairs) == 0 {
		return nil
	}
	if len(repairs) == 1 {
		return s.tryAlone(ctx, repairs[0])
	}
	objection, _, err := s.try(ctx, repairs)
	if objection == "" || err != nil {
		return err
	}
	if err := s.bisect(ctx, repairs[:len(repairs)/2]); err != nil {
		return err
	}
	return s.bisect(ctx, repairs[len(repairs)/2:])
}

// tryAlone adds to a repair the edits of the findings that it brings about.
func (s *selection) tryAlone(ctx context.Context, r *repair) error {
	for followUps := 0; ; followUps++ {
		objection, after, err := s.try(ctx, []*repair{r})
		r.objection = objection
		if objection == "" || err != nil || followUps == maxFollowUps {
			return err
		}
		if after == nil || len(s.before.followUps(after, r)) == 0 {
			return nil
		}
		// The further edits must be placed in the text that this repair alone leaves.
		if len(s.kept) > 0 {
			after, err = s.before.with(ctx, r.patch)
			if err != nil {
				return err
			}
		}
		further := after.editor.Patch(s.before.followUps(after, r))
		if len(further) == 0 {
			return nil
		}
		r.patch = s.before.editor.Then(r.patch, further)
	}
}

// try keeps the repairs, or else says what is wrong with them. The snapshot is nil if they were not checked.
func (s *selection) try(ctx context.Context, repairs []*repair) (objection string, after *snapshot, err error) {
	patch := s.patch.Clone()
	for _, r := range repairs {
		if !patch.Add(r.patch) {
			return "its edit overlaps another", nil, nil
		}
	}
	if s.trialsLeft != nil {
		if *s.trialsLeft == 0 {
			return "", nil, errNoTrialLeft
		}
		*s.trialsLeft--
	}
	after, err = s.before.with(ctx, patch)
	if err != nil {
		return "its edit could not be tried: " + secret.MaskMessage(err.Error()), nil, ctx.Err()
	}
	all := slices.Concat(s.kept, repairs)
	objection = s.before.objection(after, all)
	if objection == "" {
		s.after, s.patch, s.kept = after, patch, all
	}
	return objection, after, nil
}
