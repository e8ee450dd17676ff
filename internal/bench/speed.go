package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"
)

// A bench holds what the scenarios share.
type bench struct {
	binary    string
	checkouts []string
	sdks      string
	plugins   string
	runs      int
	// shrink divides the size of the generated inputs.
	shrink int
	// scratch is a folder for the generated inputs.
	scratch string
	out     io.Writer
}

func speedCommand(binary *string) *cobra.Command {
	scenarios := map[string]func(*bench, context.Context) error{
		"checkouts":  (*bench).linters,
		"validate":   (*bench).validate,
		"terragrunt": (*bench).terragrunt,
		"small":      (*bench).small,
		"editor":     (*bench).editor,
		"xrs":        (*bench).xrs,
		"kcl":        (*bench).kcl,
		"pulumi":     (*bench).pulumi,
		"scale":      (*bench).scale,
		"affected":   (*bench).affected,
	}
	b := &bench{}
	names := slices.Sorted(maps.Keys(scenarios))
	cmd := &cobra.Command{
		Use:       "speed [" + strings.Join(names, "|") + "]...",
		Short:     "Time iac-advisor and its peers side by side on the same input",
		ValidArgs: names,
		Args:      cobra.OnlyValidArgs,
		RunE: func(cmd *cobra.Command, chosen []string) (err error) {
			if b.runs < 1 || b.shrink < 1 {
				return errors.New("--runs and --shrink must be at least 1")
			}
			b.binary = *binary
			b.out = cmd.OutOrStdout()
			b.scratch, err = os.MkdirTemp("", "iac-advisor-bench-")
			if err != nil {
				return err
			}
			if len(chosen) == 0 {
				chosen = names
			}
			for _, name := range chosen {
				failure := scenarios[name](b, cmd.Context())
				if failure != nil {
					err = errors.Join(err, fmt.Errorf("%s was not measured: %w", name, failure))
				}
			}
			return errors.Join(err, os.RemoveAll(b.scratch))
		},
	}
	cmd.Flags().StringArrayVar(&b.checkouts, "checkout", nil, "a repository of HCL, for the scenarios checkouts and validate; may repeat")
	cmd.Flags().StringVar(&b.sdks, "sdks", os.Getenv("IAC_ADVISOR_TEST_SDKS"), "a folder whose node_modules holds @pulumi/pulumi, @pulumi/aws and typescript")
	cmd.Flags().StringVar(&b.plugins, "plugins", os.Getenv("IAC_ADVISOR_TEST_PLUGINS"), "an unpacked mirror of the checkouts' providers, for the scenario validate")
	cmd.Flags().IntVar(&b.runs, "runs", 5, "timed runs of each command, after one to warm up")
	cmd.Flags().IntVar(&b.shrink, "shrink", 1, "divide the generated inputs by this, for a quick try")
	return cmd
}

// compare measures the jobs, and prints each with its ratios to the first.
func (b *bench) compare(ctx context.Context, title string, jobs ...job) error {
	medians, err := measure(ctx, jobs, b.runs)
	if err != nil {
		return err
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%s (median of %d)\n", title, b.runs)
	text.WriteString("  command\twall\tCPU\tpeak memory\twall ratio\tCPU ratio\n")
	for i, s := range medians {
		fmt.Fprintf(&text, "  %s\t%.3f s\t%.3f s\t%d MiB\t%.2f\t%.2f\n", jobs[i].label, s.wall.Seconds(), s.cpu.Seconds(), s.peak>>20,
			s.wall.Seconds()/medians[0].wall.Seconds(), s.cpu.Seconds()/medians[0].cpu.Seconds())
	}
	return printColumns(b.out, text.String()+"\n")
}

func printColumns(out io.Writer, text string) error {
	columns := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	_, err := io.WriteString(columns, text)
	return errors.Join(err, columns.Flush())
}

func (b *bench) size(full int) int { return max(full/b.shrink, 1) }
