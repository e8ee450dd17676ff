package analyze

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/edit"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// These bound the evaluations that a run spends on edits that it only lists, and the findings of them all.
const (
	maxListingTrials   = 32
	maxListingFindings = 10_000
)

// Fixes are the safe edits of a repository. They are for the command line, and not part of the API.
type Fixes struct {
	// Result is what remains after the edits.
	Result *Result
	// Files are in the order of their names.
	Files []FixedFile
	// Patch is the edits as a unified diff, if that was asked for.
	Patch string
	// Fixed are the findings that the edits repair. Withheld are those whose edits are not safe.
	Fixed, Withheld []Outcome
}

// A FixedFile is a file as it was read, and as the edits leave it.
type FixedFile struct {
	Name          string
	Before, After []byte
}

// An Outcome is a finding, with what is left to do after its edit, or why that was withheld.
type Outcome struct {
	Finding
	Note string
}

// Fix works out the safe edits, and writes nothing. With asPatch, it withholds those that no patch can hold.
func Fix(ctx context.Context, options Options, asPatch bool) (*Fixes, error) {
	c, err := open(ctx, options)
	if err != nil {
		return nil, err
	}
	defer c.close()
	first, err := c.snapshot(ctx)
	if err != nil {
		return nil, err
	}
	objections := first.objectionsOfHead(ctx)
	fixes, files := &Fixes{}, map[string]FixedFile{}
	now := first
	// A round leaves the edits that touch another's text, or that are safe only after another.
	for range len(first.result.Findings) + 1 {
		repairs := now.repairs(objections)
		if asPatch {
			now.objectToUnprintable(repairs)
		}
		chosen, err := now.firstSelection(ctx, repairs)
		if err != nil {
			return nil, err
		}
		if len(chosen.kept) == 0 {
			fixes.Withheld = outcomes(repairs)
			break
		}
		for name, content := range now.editor.Apply(chosen.patch) {
			file, edited := files[name]
			if !edited {
				file = FixedFile{Name: name, Before: now.editor.Original(name)}
			}
			file.After = content
			files[name] = file
		}
		fixes.Fixed = append(fixes.Fixed, outcomes(chosen.kept)...)
		now = chosen.after
	}
	fixes.Result = now.result
	for _, name := range slices.Sorted(maps.Keys(files)) {
		fixes.Files = append(fixes.Files, files[name])
	}
	if asPatch {
		fixes.Patch, err = first.diff(fixes.Files)
	}
	return fixes, err
}

// firstSelection returns the first selection that keeps a repair, or else an empty one.
func (s *snapshot) firstSelection(ctx context.Context, repairs []*repair) (*selection, error) {
	for {
		chosen := &selection{before: s}
		err := chosen.choose(ctx, repairs)
		if err != nil || len(chosen.kept) > 0 || len(chosen.deferred) == 0 {
			return chosen, err
		}
		repairs = chosen.deferred
	}
}

func outcomes(repairs []*repair) []Outcome {
	var all []Outcome
	for _, r := range repairs {
		all = append(all, Outcome{*r.finding, cmp.Or(r.objection, r.finding.Proposed[0].Note)})
	}
	return all
}

func (s *snapshot) objectToUnprintable(repairs []*repair) {
	for _, r := range repairs {
		for name, content := range s.editor.Apply(r.patch) {
			_, err := s.diff([]FixedFile{{name, s.editor.Original(name), content}})
			if err != nil {
				r.objection = err.Error() + "; use --fix"
			}
		}
	}
}

func (s *snapshot) diff(files []FixedFile) (string, error) {
	var patch strings.Builder
	for _, file := range files {
		lines := s.masker().of("", file.Name)
		text, err := edit.Diff(file.Name, file.Before, file.After, func(line int) bool {
			return line > len(lines) || s.masker().excerpt(Location{File: file.Name, Line: line}) != lines[line-1]
		})
		if err != nil {
			return "", err
		}
		patch.WriteString(text)
	}
	return patch.String(), nil
}

// listEdits gives some of the snapshot's findings their edits, if those are safe.
func (s *snapshot) listEdits(ctx context.Context, repairs []*repair) error {
	trials := min(maxListingTrials, 1+maxListingFindings/max(len(s.result.Findings), 1))
	for len(repairs) > 0 {
		chosen := &selection{before: s, trialsLeft: &trials}
		err := chosen.choose(ctx, repairs)
		for _, r := range chosen.kept {
			r.finding.Edits = s.editor.TextEdits(r.patch)
		}
		if errors.Is(err, errNoTrialLeft) {
			return nil
		}
		if err != nil {
			return err
		}
		repairs = chosen.deferred
	}
	return nil
}

// checkWithEdits is check for Options.Edits. A list of edits is not worth more plans by the installed tool.
func (c *checker) checkWithEdits(ctx context.Context) (*Result, error) {
	if c.options.Engine.CLI {
		return c.check(ctx)
	}
	s, err := c.snapshot(ctx)
	if err != nil {
		return nil, err
	}
	return s.result, s.listEdits(ctx, s.repairs(s.objectionsOfHead(ctx)))
}

// objectionsOfHead tries the corrections of new misspellings against the last commit, if the run
// compares with nothing. Only a comparison shows that a field, once it is spelt right, replaces a resource.
func (s *snapshot) objectionsOfHead(ctx context.Context) map[findingKey]string {
	c := s.checker
	isCorrection := func(r *repair) bool { return respells(*r.finding) }
	if c.compares() || c.repository == nil || !slices.ContainsFunc(s.repairs(nil), isCorrection) {
		return nil
	}
	options := c.options
	options.Base = "HEAD"
	options.Affected = true
	options.Progress = nil
	// A repository with no commit has nothing to replace.
	compared, err := open(ctx, options)
	if err != nil {
		return nil
	}
	defer compared.close()
	head, err := compared.snapshot(ctx)
	if err != nil {
		return nil
	}
	repairs := slices.DeleteFunc(head.repairs(nil), func(r *repair) bool { return !r.finding.New || !isCorrection(r) })
	_ = head.listEdits(ctx, repairs)
	objections := map[findingKey]string{}
	for _, r := range repairs {
		if len(r.finding.Edits) == 0 {
			objections[keyOfFinding(*r.finding)] = "against the last commit, " + cmp.Or(r.objection, "its edit was not tried")
		}
	}
	return objections
}

func respells(f Finding) bool { return proposes(f, model.Respell) }

func proposes(f Finding, operation model.Operation) bool {
	return slices.ContainsFunc(f.Proposed, func(proposed model.Edit) bool { return proposed.Operation == operation })
}
