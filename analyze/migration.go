package analyze

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/iac-advisor/iac-advisor/analyze/migration"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/policies"
)

// A MigrationCheck is the findings on a migration, with its pairs.
type MigrationCheck struct {
	*Result
	Pairs []*model.Pair
}

// A MigrationPlan is a plan with what was evaluated for it.
type MigrationPlan struct {
	*Result
	*migration.Plan
}

// CheckMigration compares two sides, each given as PATH[:ENV]. It ignores Options.Paths.
func CheckMigration(ctx context.Context, options Options, from, to string, only migration.Selection) (*MigrationCheck, error) {
	c, sides, err := evaluateSides(ctx, options, from, to)
	if err != nil {
		return nil, err
	}
	defer c.close()
	source, target := sides[0], sides[1]
	pairs, err := migration.Pairs(source.evaluated(), target.evaluated(), only, c.settings.Pairs)
	if err != nil {
		return nil, explainSelection(err, only)
	}
	rules, err := c.rules()
	if err != nil {
		return nil, err
	}
	inputs := []*policies.Input{source.job.inputs()[0], target.job.inputs()[0]}
	verdicts, err := rules.JudgeMigration(ctx, inputs[0], inputs[1], pairs)
	failOn(err, inputs...)
	for _, verdict := range verdicts {
		j := target.job
		if verdict.Tool == source.job.project.Tool && verdict.Project == source.job.project.Path {
			j = source.job
		}
		j.verdicts = append(j.verdicts, verdict)
	}
	result, err := c.conclude(ctx)
	return &MigrationCheck{result, pairs}, err
}

// PlanMigration plans the move of the side that Request.From gives as PATH[:ENV]. It ignores Options.Paths.
func PlanMigration(ctx context.Context, options Options, request migration.Request) (*MigrationPlan, error) {
	options.SkipRules = true
	c, sides, err := evaluateSides(ctx, options, request.From)
	if err != nil {
		return nil, err
	}
	defer c.close()
	request.From = sides[0].folder()
	plan, err := migration.NewPlan(sides[0].evaluated(), request)
	if err != nil {
		return nil, explainSelection(err, request.Only)
	}
	result, err := c.conclude(ctx)
	return &MigrationPlan{result, plan}, err
}

func explainSelection(err error, only migration.Selection) error {
	if errors.Is(err, migration.ErrNothingSelected) {
		return fmt.Errorf("--only %s: %w; preview lists their addresses", strings.Join(only, ", "), err)
	}
	return err
}
