package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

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
	addAffected(cmd, &run.options)
	outputs := addOutputFlags(cmd, formatNames(reports.CheckFormats))
	outputs.addVerbose(cmd)
	cmd.Flags().BoolVar(&run.options.UpdateBaseline, "update-baseline", false, "write the present findings and gaps to the baseline file")
	fix := cmd.Flags().Bool("fix", false, "apply the safe edits, and report what remains")
	diff := cmd.Flags().Bool("diff", false, "print the safe edits as a patch, and report what would remain on standard error")
	cmd.MarkFlagsMutuallyExclusive("fix", "diff", "update-baseline")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if run.options.UpdateBaseline && (run.options.Base != "" || run.options.ConfigFrom != "") {
			return errors.New("--update-baseline records the working tree alone; leave out --base and --config-from")
		}
		var result *analyze.Result
		var err error
		if *fix || *diff {
			result, err = run.fix(cmd, paths, *diff)
		} else {
			run.options.Edits = outputs.wants("json") || outputs.wants("sarif")
			result, err = run.analyze(cmd, paths)
		}
		if err != nil {
			return err
		}
		if *diff {
			cmd.SetOut(cmd.ErrOrStderr())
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
	if err := mergeBaseline(baseline); err != nil {
		return err
	}
	cmd.PrintErrf("wrote the baseline %s (findings: %d, gaps: %d)\n", reports.Plain(baseline.Path), baseline.Findings, baseline.Gaps)
	if result.Incomplete(false) {
		return exitIncomplete
	}
	return nil
}

// mergeBaseline keeps the entries that runs on other projects write at the same time.
func mergeBaseline(baseline *analyze.BaselineFile) error {
	if err := os.MkdirAll(filepath.Dir(baseline.Path), 0o755); err != nil {
		return fmt.Errorf("writing %s: %w", baseline.Path, err)
	}
	unlock, err := lockBeside(baseline.Path)
	if err != nil {
		return fmt.Errorf("locking %s: %w", baseline.Path, err)
	}
	defer unlock()
	if err := baseline.Merge(); err != nil {
		return err
	}
	return replaceFile(baseline.Path, baseline.Content)
}
