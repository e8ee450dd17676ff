package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/iac-advisor/iac-advisor/analyze"
	"github.com/iac-advisor/iac-advisor/reports"
)

func newCheck() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check [PATH...]",
		Short: "Evaluate the projects under each PATH and print findings",
		Long: `Evaluate the projects under, or holding, each PATH and print findings.
A PATH of - reads rendered Kubernetes objects from standard input.

Exit status: 0 passed, 1 findings, 2 wrong usage or configuration, 3 a project failed or --strict met a gap.`,
		Example: "  iac-advisor check\n  iac-advisor check --base origin/main --output sarif=iac-advisor.sarif",
	}
	run := addRunFlags(cmd)
	gate := addGateFlags(cmd, run)
	outputs := addOutputFlags(cmd, formatNames(reports.CheckFormats))
	cmd.Flags().BoolVar(&run.options.UpdateBaseline, "update-baseline", false, "write the present findings and gaps to the baseline file")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if run.options.UpdateBaseline && (run.options.Base != "" || run.options.ConfigFrom != "") {
			return errors.New("--update-baseline records the working tree alone; leave out --base and --config-from")
		}
		result, err := run.analyze(cmd, paths)
		if err != nil {
			return err
		}
		err = writeReport(cmd, outputs, reports.CheckFormats, result)
		if err == nil && outputs.format.value == "github" {
			err = appendStepSummary(result)
		}
		if err != nil {
			return err
		}
		if result.Baseline != nil {
			return saveBaseline(cmd, result)
		}
		return gate.status(result)
	}
	return cmd
}

func saveBaseline(cmd *cobra.Command, result *analyze.Result) error {
	baseline := result.Baseline
	if err := replaceFile(baseline.Path, baseline.Content); err != nil {
		return err
	}
	cmd.PrintErrf("wrote the baseline %s (findings: %d, gaps: %d)\n", reports.Plain(baseline.Path), baseline.Findings, baseline.Gaps)
	if result.Incomplete(false) {
		return exitIncomplete
	}
	return nil
}
