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
	Version   int         `json:"version"`
	Groups    []*Group    `json:"groups"`
	Facts     Facts       `json:"facts"`
	Spike     []Candidate `json:"spike"`
	Ownership Ownership   `json:"ownership"`
	Migration []Move      `json:"migration"`
	Risks     []Risk      `json:"risks"`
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

// Build writes the report for the groups.
func (e *Estate) Build(ctx context.Context, answers []*Answers) (*Report, error) {
	report := &Report{Version: version, Groups: []*Group{}, Notes: append([]string{}, e.notes...)}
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
		report.Groups = append(report.Groups, group)
	}
	report.Facts = e.facts
	report.Spike = e.spike(report.Groups)
	report.Ownership = Ownership{Links: e.links, Ungrouped: e.ungrouped(report.Groups)}
	report.Migration = e.migration(report.Groups)
	report.Risks = e.risks(report)
	return report, nil
}
