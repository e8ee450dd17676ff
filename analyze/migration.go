package analyze

import (
	"context"
	"errors"
	"fmt"
	"os"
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

// CheckMigration compares two sides, each given as PATH[:ENV], or checks one that changes in place. It ignores Options.Paths.
func CheckMigration(ctx context.Context, options Options, question migration.Question, arguments ...string) (*MigrationCheck, error) {
	c, sides, err := evaluateSides(ctx, options, arguments...)
	if err != nil {
		return nil, err
	}
	defer c.close()
	source, target := sides[0], sides[len(sides)-1]
	question.Configured = c.settings.Pairs
	pairs, obstacles, err := migration.Check(source.evaluated(ctx), target.evaluated(ctx), question)
	if err != nil {
		return nil, explainSelection(err, question.Only)
	}
	rules, err := c.rules()
	if err != nil {
		return nil, err
	}
	inputs := []*policies.Input{source.job.inputs()[0], target.job.inputs()[0]}
	verdicts, err := rules.JudgeMigration(ctx, inputs[0], inputs[1], pairs, obstacles)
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
	c, sides, err := evaluateWithRoot(ctx, options, request)
	if err != nil {
		return nil, err
	}
	defer c.close()
	request.From, request.Configured = sides[0].folder(), c.settings.Pairs
	request.Readers = sides[0].readers(ctx)
	if len(sides) > 1 {
		target := sides[1].evaluated(ctx)
		request.Root, request.Target = sides[1].folder(), &target
	}
	plan, err := migration.NewPlan(sides[0].evaluated(ctx), request)
	if err != nil {
		return nil, explainSelection(err, request.Only)
	}
	result, err := c.conclude(ctx)
	return &MigrationPlan{result, plan}, err
}

// evaluateWithRoot evaluates the source, and the root that its resources move to if that is written yet.
func evaluateWithRoot(ctx context.Context, options Options, request migration.Request) (*checker, []*side, error) {
	root, _ := splitSide(request.Root)
	if _, err := os.Stat(root); err == nil {
		c, sides, err := evaluateSides(ctx, options, request.From, request.Root)
		if !errors.Is(err, errNoProject) {
			return c, sides, err
		}
	}
	return evaluateSides(ctx, options, request.From)
}

func explainSelection(err error, only migration.Selection) error {
	if errors.Is(err, migration.ErrNothingSelected) {
		return fmt.Errorf("--only %s: %w; preview lists their addresses", strings.Join(only, ", "), err)
	}
	return err
}
