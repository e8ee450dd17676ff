package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/iac-advisor/iac-advisor/analyze"
	"github.com/iac-advisor/iac-advisor/analyze/migration"
	"github.com/iac-advisor/iac-advisor/reports"
)

const onlyUsage = "take only the source's resources whose address, block or module matches `GLOB`"

func newMigrate() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "migrate",
		Short: "Plan a move to another tool, version or root, and check it before any state is touched",
		Args:  cobra.NoArgs,
		RunE:  func(*cobra.Command, []string) error { return errors.New("migrate needs a subcommand: plan or check") },
	}
	cmd.AddCommand(newMigratePlan(), newMigrateCheck())
	return cmd
}

func newMigrateCheck() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check FROM [TO]",
		Short: "Pair the resources of two projects, and say what the move would recreate or lose",
		Long: `Pair the resources of two projects, and say what the move would recreate or lose.
Each side is PATH[:ENV]. A bare --state FILE is the source's. The exit status is that of check.
A move from Terraform to OpenTofu, or from Crossplane v1 to v2, can be checked in place: give FROM and --to.`,
		Example: "  iac-advisor migrate check infra:prod service:prod --state prod.tfstate --base origin/main\n  iac-advisor migrate check infra --to opentofu",
		Args:    cobra.RangeArgs(1, 2),
	}
	run := addRunFlags(cmd)
	gate := addGateFlags(cmd, run)
	formats := reports.MigrationCheckFormats()
	outputs := addOutputFlags(cmd, formatNames(formats))
	outputs.addVerbose(cmd)
	only := cmd.Flags().StringArray("only", nil, onlyUsage)
	to := addChoice(cmd, "to", "check a move from Terraform, or from Crossplane v1", "opentofu", "crossplane")
	// This choice has no default.
	to.value = ""
	cmd.Flags().Lookup("to").DefValue = ""
	cmd.RunE = func(cmd *cobra.Command, sides []string) error {
		if len(sides) == 1 && to.value == "" {
			return errors.New("migrate check needs two sides, or one with --to opentofu or --to crossplane")
		}
		options, err := run.resolve(cmd, nil)
		if err != nil {
			return err
		}
		check, err := analyze.CheckMigration(cmd.Context(), options, migration.Question{Only: *only, To: analyze.Tool(to.value)}, sides...)
		if err != nil {
			return err
		}
		err = writeReport(cmd, outputs, formats, check)
		return cmp.Or(err, gate.status(check.Result))
	}
	refuseFlags(cmd, "plan")
	return cmd
}

func newMigratePlan() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "plan FROM --to TOOL|PATH",
		Short: "Map each resource to another tool, version or root, with what changes and the steps to take",
		Long: `Map each resource to another tool, version or root, with what changes and the steps to take.
FROM is PATH[:ENV]. --to opentofu also moves from Terraform, and --to crossplane from Crossplane v1 to v2.
--to PATH moves the resources that --only selects to another root.`,
		Example: "  iac-advisor migrate plan infra:prod --to pulumi --state prod.tfstate --out move\n" +
			"  iac-advisor migrate plan infra --to data --only 'aws_db_*' --state infra.tfstate --out move",
		Args: cobra.ExactArgs(1),
	}
	run := addRunFlags(cmd)
	outputs := addOutputFlags(cmd, formatNames(reports.MigrationPlanFormats))
	outputs.addVerbose(cmd)
	var request migration.Request
	to := &destination{}
	flags := cmd.Flags()
	flags.Var(to, "to", "the tool or the root to move to")
	_ = cmd.RegisterFlagCompletionFunc("to", cobra.FixedCompletions(migrationTools, cobra.ShellCompDirectiveDefault))
	_ = cmd.MarkFlagRequired("to")
	flags.StringArrayVar((*[]string)(&request.Only), "only", nil, onlyUsage)
	flags.BoolVar(&request.KeepHCL, "keep-hcl", false, "have Pulumi run the HCL as it is")
	flags.StringVar(&request.Namespace, "namespace", "default", "put Crossplane's managed resources in the namespace `NAME`")
	out := flags.String("out", "", "write the files that the move needs into `DIR`")
	cmd.RunE = func(cmd *cobra.Command, from []string) error {
		options, err := run.resolve(cmd, nil)
		if err != nil {
			return err
		}
		request.From = from[0]
		request.To, request.Root = to.split()
		if request.Root != "" && len(request.Only) == 0 {
			return fmt.Errorf("--to %s is none of %s; to move resources to a root, say which with --only", to, strings.Join(migrationTools, ", "))
		}
		request.Out = cmp.Or(*out, "OUT")
		plan, err := analyze.PlanMigration(cmd.Context(), options, request)
		if err != nil {
			return err
		}
		err = writeReport(cmd, outputs, reports.MigrationPlanFormats, plan)
		switch {
		case err != nil:
			return err
		case plan.Incomplete(false):
			return exitIncomplete
		}
		return writeMigrationFiles(cmd, plan.Plan, *out)
	}
	refuseFlags(cmd, "plan", "base")
	return cmd
}

var migrationTools = []string{"pulumi", "crossplane", "opentofu"}

// A destination is a tool's name, or else the path of a root.
type destination struct{ value string }

func (d *destination) String() string { return d.value }
func (d *destination) Type() string   { return strings.Join(migrationTools, "|") + "|PATH" }

func (d *destination) Set(value string) error {
	if value == "" {
		return errors.New("it needs a tool or a path")
	}
	d.value = value
	return nil
}

func (d *destination) split() (tool analyze.Tool, root string) {
	if slices.Contains(migrationTools, d.value) {
		return analyze.Tool(d.value), ""
	}
	return "opentofu", d.value
}

// refuseFlags takes away the shared flags that mean nothing to a command.
func refuseFlags(cmd *cobra.Command, names ...string) {
	for _, name := range names {
		_ = cmd.Flags().MarkHidden(name)
	}
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		if i := slices.IndexFunc(names, cmd.Flags().Changed); i >= 0 {
			return fmt.Errorf("migrate %s takes no --%s", cmd.Name(), names[i])
		}
		return nil
	}
}

// writeMigrationFiles writes nothing if it would overwrite other content, which a person may have edited.
func writeMigrationFiles(cmd *cobra.Command, plan *migration.Plan, dir string) error {
	files, err := reports.MigrationFiles(plan)
	if err != nil {
		return err
	}
	if dir == "" {
		if len(files) > 0 {
			cmd.PrintErrln("give --out DIR to write the files that the steps name under OUT")
		}
		return nil
	}
	names := slices.Sorted(maps.Keys(files))
	for _, name := range names {
		if old, err := os.ReadFile(filepath.Join(dir, name)); err == nil && !bytes.Equal(old, files[name]) {
			return fmt.Errorf("%s exists with other content; remove it, or choose another --out", filepath.Join(dir, name))
		}
	}
	for _, name := range names {
		if err := replaceFile(filepath.Join(dir, name), files[name]); err != nil {
			return err
		}
		cmd.PrintErrln("wrote", reports.Plain(filepath.Join(dir, name)))
	}
	if len(names) == 0 {
		cmd.PrintErrln("there is no file to write")
	}
	return nil
}
