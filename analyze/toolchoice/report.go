// Package toolchoice says which tool fits each part of an estate, from a scan of the repository
// and from a team's answers.
package toolchoice

import (
	"context"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

const version = 1

// A Report holds the seven sections. Groups is the first and the third: each group's
// recommendation, and the rows of the decision table behind it.
type Report struct {
	Version    int        `json:"version"`
	Repository Repository `json:"repository"`
	Summary    Summary    `json:"summary"`
	// Groups are those of the answers, or else one for each tool.
	Groups []*Group `json:"groups"`
	// Proposed are the groups that the scan proposes when there are no answers, and ProposedAnswers is their file.
	Proposed        []*Group       `json:"proposed_groups"`
	ProposedAnswers string         `json:"proposed_answers"`
	Questions       []OpenQuestion `json:"questions"`
	Facts           Facts          `json:"facts"`
	Spike           []Candidate    `json:"spike"`
	Ownership       Ownership      `json:"ownership"`
	Migration       []Move         `json:"migration"`
	Risks           []Risk         `json:"risks"`
	// Notes tell what the scan left out, and where the answers and the scan do not meet.
	Notes []string `json:"notes"`
}

// Ownership says how the projects depend on each other. What each tool owns is in the groups.
type Ownership struct {
	Links []Link `json:"links"`
	// Ungrouped are the projects that no group's paths reach.
	Ungrouped []ProjectRef `json:"ungrouped"`
}

func tools() []model.Tool { return []model.Tool{model.OpenTofu, model.Pulumi, model.Crossplane} }

// Shown are the groups that the report speaks of.
func (r *Report) Shown() []*Group {
	if len(r.Proposed) > 0 {
		return r.Proposed
	}
	return r.Groups
}

// Build writes the report for the groups. With none, it proposes some.
func (e *Estate) Build(ctx context.Context, answers []*Answers) (*Report, error) {
	report := &Report{
		Version: version, Repository: e.repository(ctx), Facts: e.facts,
		Proposed: []*Group{}, Migration: []Move{}, Notes: append([]string{}, e.notes...),
	}
	var err error
	if len(answers) == 0 {
		report.Proposed, err = e.decideAll(ctx, e.Propose(), report)
		if err != nil {
			return nil, err
		}
		report.ProposedAnswers = e.proposedAnswers(report.Proposed)
		answers = e.groupsByTool()
	}
	report.Groups, err = e.decideAll(ctx, answers, report)
	if err != nil {
		return nil, err
	}
	for _, group := range report.Groups {
		report.Migration = append(report.Migration, group.Moves()...)
	}
	report.Questions = openQuestions(report.Shown())
	report.Spike = e.spike(report.Shown())
	report.Ownership = Ownership{Links: e.links, Ungrouped: e.ungrouped(report.Groups)}
	report.Risks = e.risks(report.Shown())
	report.Summary = e.summary(report)
	return report, nil
}

// decideAll adds to the report's notes where the answers and the scan do not meet.
func (e *Estate) decideAll(ctx context.Context, answers []*Answers, report *Report) ([]*Group, error) {
	groups := []*Group{}
	for _, given := range answers {
		scope := e.scopeOf(given)
		report.Notes = append(report.Notes, scope.notes...)
		if scope.skipped {
			continue
		}
		group, err := e.decide(ctx, given, scope)
		if err != nil {
			return nil, err
		}
		groups = append(groups, group)
	}
	return groups, nil
}
