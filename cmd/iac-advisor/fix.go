package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/iac-advisor/iac-advisor/analyze"
	"github.com/iac-advisor/iac-advisor/reports"
)

// fix applies the safe edits or prints them, and returns what remains.
func (f *runFlags) fix(cmd *cobra.Command, paths []string, asPatch bool) (*analyze.Result, error) {
	options, err := f.resolve(cmd, paths)
	if err != nil {
		return nil, err
	}
	progress := startProgress()
	options.Progress = progress.update
	fixes, err := analyze.Fix(cmd.Context(), options, asPatch)
	progress.stop()
	if err != nil {
		return nil, err
	}
	verb := "fixed"
	if asPatch {
		verb = "the patch fixes"
		err = writePatch(cmd.OutOrStdout(), fixes.Patch)
	} else {
		err = writeFixes(fixes.Result.Root, fixes.Files)
	}
	if err != nil {
		return nil, err
	}
	printRuleMessages(cmd, fixes.Result)
	printOutcomes(cmd, verb, fixes.Fixed)
	printOutcomes(cmd, "not safe to fix", fixes.Withheld)
	return fixes.Result, nil
}

// writePatch escapes control characters only on a terminal, since a patch must match its files byte for byte.
func writePatch(w io.Writer, patch string) error {
	if terminalOptions().Width == 0 {
		_, err := io.WriteString(w, patch)
		return err
	}
	for line := range strings.Lines(patch) {
		if _, err := fmt.Fprintln(w, reports.Plain(line)); err != nil {
			return err
		}
	}
	return nil
}

// writeFixes writes no file if one has changed, because the edits were tried together.
func writeFixes(root string, files []analyze.FixedFile) error {
	for _, file := range files {
		now, err := os.ReadFile(filepath.Join(root, file.Name))
		if err != nil || !bytes.Equal(now, file.Before) {
			return fmt.Errorf("%s changed while it was being checked, so nothing was fixed; run the command again", file.Name)
		}
	}
	for _, file := range files {
		if err := replaceFile(filepath.Join(root, file.Name), file.After); err != nil {
			return err
		}
	}
	return nil
}

// printOutcomes gives one line to an edit of a module that several projects call.
func printOutcomes(cmd *cobra.Command, verb string, outcomes []analyze.Outcome) {
	printed := map[string]bool{}
	for _, outcome := range outcomes {
		line := fmt.Sprintf("%s %s at %s:%d", verb, outcome.Rule, outcome.Location.File, outcome.Location.Line)
		if outcome.Note != "" {
			line += ": " + outcome.Note
		}
		if !printed[line] {
			printed[line] = true
			cmd.PrintErrln(reports.Plain(line))
		}
	}
}
