package main

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/iac-advisor/iac-advisor/analyze"
)

// A gate is the flags that decide the exit status.
type gate struct {
	failOn      *choice
	strict, all bool
}

func addGateFlags(cmd *cobra.Command, run *runFlags) *gate {
	g := &gate{failOn: addChoice(cmd, "fail-on", "the lowest severity that fails the run", "error", "warning", "info", "never")}
	flags := cmd.Flags()
	flags.BoolVar(&g.strict, "strict", false, "fail on a gap that is in neither the baseline nor the base")
	flags.BoolVar(&g.all, "fail-on-existing", false, "with --base, fail on the findings and the broken projects that the base has too")
	flags.StringArrayVar(&run.options.Policies, "policy", nil, "add the Rego rules in `DIR`")
	flags.StringVar(&run.options.Baseline, "baseline", "", "suppress the findings and gaps that `FILE` lists")
	return g
}

// status is nil for a run that passes.
func (g *gate) status(result *analyze.Result) error {
	threshold := analyze.Severity(g.failOn.value).Rank()
	for _, finding := range result.Findings {
		if threshold > 0 && finding.Severity.Rank() >= threshold && (finding.New || g.all) {
			return exitFindings
		}
	}
	failedInBase := slices.ContainsFunc(result.Projects, func(project *analyze.Project) bool { return project.FailedInBase })
	if result.Incomplete(g.strict) || g.all && failedInBase {
		return exitIncomplete
	}
	return nil
}
