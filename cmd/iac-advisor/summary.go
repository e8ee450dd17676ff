package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/iac-advisor/iac-advisor/analyze"
	"github.com/iac-advisor/iac-advisor/reports"
)

// appendStepSummary adds the Markdown report to the summary of the GitHub Actions step, if there is one.
func appendStepSummary(result *analyze.Result) error {
	path := os.Getenv("GITHUB_STEP_SUMMARY")
	if path == "" {
		return nil
	}
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	if err == nil {
		err = errors.Join(reports.CheckFormats["markdown"](file, result, reports.Options{}), file.Close())
	}
	if err != nil {
		return fmt.Errorf("writing the step summary: %w", err)
	}
	return nil
}
