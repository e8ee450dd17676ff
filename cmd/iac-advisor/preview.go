package main

import (
	"github.com/spf13/cobra"

	"github.com/iac-advisor/iac-advisor/reports"
)

func newPreview() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "preview [PATH...]",
		Short:   "Print the resources, their graph and, against a base or state, the steps",
		Example: "  iac-advisor preview --base origin/main --format markdown",
	}
	run := addRunFlags(cmd)
	run.options.SkipRules = true
	addAffected(cmd, &run.options)
	outputs := addOutputFlags(cmd, formatNames(reports.PreviewFormats))
	outputs.addVerbose(cmd)
	strict := cmd.Flags().Bool("strict", false, "fail on a gap that is in neither the baseline nor the base")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		run.options.RegoInputs = outputs.wants("rego-input")
		result, err := run.analyze(cmd, paths)
		if err != nil {
			return err
		}
		err = writeReport(cmd, outputs, reports.PreviewFormats, result)
		if err == nil && result.Incomplete(*strict) {
			return exitIncomplete
		}
		return err
	}
	return cmd
}
