package main

import (
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/iac-advisor/iac-advisor/analyze"
	"github.com/iac-advisor/iac-advisor/policies"
	"github.com/iac-advisor/iac-advisor/reports"
)

func newRules() *cobra.Command {
	cmd := &cobra.Command{Use: "rules [RULE]", Short: "List the rules, or explain one", Args: cobra.MaximumNArgs(1)}
	var options analyze.Options
	cmd.Flags().StringArrayVar(&options.Policies, "policy", nil, "add the Rego rules in `DIR`")
	test := cmd.Flags().Bool("test", false, "run the _test.rego files of your own policy folders")
	outputs := addOutputFlags(cmd, formatNames(reports.RuleFormats))
	cmd.ValidArgsFunction = func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		library, err := policies.Load()
		if err != nil {
			return nil, cobra.ShellCompDirectiveError
		}
		return library.IDs(), cobra.ShellCompDirectiveNoFileComp
	}
	cmd.RunE = func(cmd *cobra.Command, ids []string) error {
		library, err := analyze.Rules(cmd.Context(), options)
		if err != nil {
			return err
		}
		if *test {
			return testRules(cmd, library)
		}
		rules := library.Rules
		for _, id := range ids {
			rule, err := library.Find(id)
			if err != nil {
				return err
			}
			rules = []policies.Rule{rule}
		}
		return outputs.write(cmd, func(format string, w io.Writer, options reports.Options) error {
			return reports.RuleFormats[format](w, rules, len(ids) > 0, options)
		})
	}
	return cmd
}

func testRules(cmd *cobra.Command, library *policies.Library) error {
	results, err := library.Test(cmd.Context())
	if err != nil {
		return err
	}
	if len(results) == 0 {
		return errors.New("no policy folder holds a test; name one with --policy")
	}
	failed, err := reports.RuleTests(cmd.OutOrStdout(), results)
	if err == nil && failed > 0 {
		return exitFindings
	}
	return err
}
