package main

import (
	"github.com/spf13/cobra"

	"github.com/iac-advisor/iac-advisor/analyze"
	"github.com/iac-advisor/iac-advisor/reports"
)

func newProjects() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "projects [PATH...]",
		Short:   "List the projects under each PATH and their environments, without evaluating them",
		Example: "  iac-advisor projects\n  iac-advisor projects --base origin/main --affected --format json",
	}
	var options analyze.Options
	cmd.Flags().StringVar(&options.Base, "base", "", "also list the projects that only the merge base with the git revision `REV` has")
	cmd.Flags().StringVar(&options.ConfigFrom, "config-from", "", "take the configuration from the git revision `REV`")
	addAffected(cmd, &options)
	outputs := addOutputFlags(cmd, formatNames(reports.ProjectFormats))
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		options.Paths = paths
		projects, err := analyze.Projects(cmd.Context(), options)
		if err != nil {
			return err
		}
		return writeReport(cmd, outputs, reports.ProjectFormats, projects)
	}
	return cmd
}

func addAffected(cmd *cobra.Command, options *analyze.Options) {
	cmd.Flags().BoolVar(&options.Affected, "affected", false, "with --base, take only the projects that the change can affect")
}
