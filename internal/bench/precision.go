package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// totals count what check reports on many repositories.
type totals struct {
	// repositories and findings are lines of tab-separated columns.
	repositories, findings strings.Builder
	rules                  map[string]*ruleCount
	gaps                   map[string]int
}

type ruleCount struct {
	bySeverity   map[model.Severity]int
	repositories map[string]bool
}

func precisionCommand(binary *string) *cobra.Command {
	var list string
	var limit time.Duration
	cmd := &cobra.Command{
		Use:   "precision FOLDER [-- FLAGS OF CHECK]",
		Short: "Check each repository in a folder, and count the findings per rule",
		Args:  cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			entries, err := os.ReadDir(args[0])
			if err != nil {
				return err
			}
			counts := &totals{rules: map[string]*ruleCount{}, gaps: map[string]int{}}
			for _, entry := range entries {
				dir := filepath.Join(args[0], entry.Name())
				info, statErr := os.Stat(dir)
				if statErr == nil && info.IsDir() && entry.Name() != "node_modules" {
					err = errors.Join(err, counts.check(cmd.Context(), *binary, dir, args[1:], limit))
				}
			}
			if list != "" {
				err = errors.Join(err, os.WriteFile(list, []byte(counts.findings.String()), 0o600))
			}
			return errors.Join(err, printColumns(cmd.OutOrStdout(), counts.String()))
		},
	}
	cmd.Flags().StringVar(&list, "list", "", "write every finding to this file, a line each, for review")
	cmd.Flags().DurationVar(&limit, "timeout", 10*time.Minute, "the time that one repository may take")
	return cmd
}

// check adds one repository. It returns an error for a run that gave no result, such as a crash.
func (c *totals) check(ctx context.Context, binary, dir string, flags []string, limit time.Duration) error {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	cmd := exec.CommandContext(ctx, binary, append([]string{"check", "--format", "json"}, flags...)...)
	var stderr strings.Builder
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), offline...)
	cmd.Stderr = &stderr
	cmd.WaitDelay = time.Second
	start := time.Now()
	stdout, err := cmd.Output()
	var result checked
	if decodeErr := json.Unmarshal(stdout, &result); decodeErr != nil {
		return fmt.Errorf("%s gave no result: %w\n%.2000s", filepath.Base(dir), errors.Join(err, ctx.Err(), decodeErr), stderr.String())
	}
	c.add(filepath.Base(dir), &result, time.Since(start))
	return nil
}

func (c *totals) add(repository string, result *checked, took time.Duration) {
	statuses := map[model.Status]int{}
	for _, project := range result.Projects {
		statuses[project.Status]++
		for _, gap := range project.Gaps {
			c.gaps[gap.Code]++
		}
	}
	fmt.Fprintf(&c.repositories, "%s\t%d\t%d\t%d\t%d\t%d\t%.1f s\n", repository,
		statuses[model.Checked], statuses[model.Partial], statuses[model.Failed], result.resources(), len(result.Findings), took.Seconds())
	for _, finding := range result.Findings {
		if c.rules[finding.Rule] == nil {
			c.rules[finding.Rule] = &ruleCount{map[model.Severity]int{}, map[string]bool{}}
		}
		c.rules[finding.Rule].bySeverity[finding.Severity]++
		c.rules[finding.Rule].repositories[repository] = true
		fmt.Fprintf(&c.findings, "%s\t%s\t%s/%s\t%q\n", finding.Rule, finding.Severity, repository, finding.Location, finding.Message)
	}
}

func (c *totals) String() string {
	var text strings.Builder
	text.WriteString("repository\tchecked\tpartial\tfailed\tresources\tfindings\ttime\n" + c.repositories.String())
	text.WriteString("\nrule\terrors\twarnings\tinfo\trepositories\n")
	for _, rule := range slices.Sorted(maps.Keys(c.rules)) {
		n := c.rules[rule].bySeverity
		fmt.Fprintf(&text, "%s\t%d\t%d\t%d\t%d\n", rule, n[model.Error], n[model.Warning], n[model.Info], len(c.rules[rule].repositories))
	}
	text.WriteString("\ngap\tcount\n")
	for _, code := range slices.Sorted(maps.Keys(c.gaps)) {
		fmt.Fprintf(&text, "%s\t%d\n", code, c.gaps[code])
	}
	return text.String()
}
