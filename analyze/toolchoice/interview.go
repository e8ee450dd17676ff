package toolchoice

import (
	"context"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// An Interviewer puts questions to a person.
type Interviewer interface {
	// Choose returns one of the question's values, or nil to leave it open.
	Choose(group *Group, question Question) (any, error)
	// Languages returns the languages that the group's team knows, if the person says.
	Languages(group *Group) ([]string, error)
}

// Interview asks the questions that could change a recommendation, and records each answer in its
// group, also when it stops at an error.
func (e *Estate) Interview(ctx context.Context, groups []*Answers, interviewer Interviewer) error {
	for _, answers := range groups {
		if scope := e.scopeOf(answers); !scope.skipped {
			if err := e.interviewOn(ctx, answers, scope, interviewer); err != nil {
				return err
			}
		}
	}
	return nil
}

func (e *Estate) interviewOn(ctx context.Context, answers *Answers, scope scope, interviewer Interviewer) error {
	group, err := e.decide(ctx, answers, scope)
	if err != nil {
		return err
	}
	for _, question := range questions() {
		if !slices.Contains(group.Missing, question.Key) {
			continue
		}
		value, err := interviewer.Choose(group, question)
		if err != nil {
			return err
		}
		if value == nil {
			continue
		}
		answers.Values[question.Key] = value
		group, err = e.decide(ctx, answers, scope)
		if err != nil {
			return err
		}
	}
	if slices.Contains(group.Tools, model.Pulumi) && len(group.languages()) == 0 {
		answers.Languages, err = interviewer.Languages(group)
	}
	return err
}
