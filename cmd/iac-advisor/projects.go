package main

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/iac-advisor/iac-advisor/analyze"
	"github.com/iac-advisor/iac-advisor/reports"
)

var projectFormats = map[string]func(io.Writer, []analyze.ListedProject, reports.Options) error{
	"table": writeProjectTable,
	"json":  writeProjectJSON,
}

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
	outputs := addOutputFlags(cmd, formatNames(projectFormats))
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		options.Paths = paths
		projects, err := analyze.Projects(cmd.Context(), options)
		if err != nil {
			return err
		}
		return writeReport(cmd, outputs, projectFormats, projects)
	}
	return cmd
}

func addAffected(cmd *cobra.Command, options *analyze.Options) {
	cmd.Flags().BoolVar(&options.Affected, "affected", false, "with --base, take only the projects that the change can affect")
}

func writeProjectTable(w io.Writer, projects []analyze.ListedProject, _ reports.Options) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, project := range projects {
		environments := strings.Join(project.Environments, ", ")
		if project.Removed {
			environments += " (removed)"
		}
		// Flush reports an error of any line.
		_, _ = fmt.Fprintf(table, "%s\t%s\t%s\n", reports.Plain(project.Path), project.Tool, reports.Plain(environments))
	}
	return table.Flush()
}

func writeProjectJSON(w io.Writer, projects []analyze.ListedProject, _ reports.Options) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(struct {
		Version  int                     `json:"version"`
		Projects []analyze.ListedProject `json:"projects"`
	}{1, projects})
}
