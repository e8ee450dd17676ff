package analyze_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/iac-advisor/iac-advisor/analyze"
	"github.com/iac-advisor/iac-advisor/analyze/migration"
	"github.com/iac-advisor/iac-advisor/policies"
	"github.com/iac-advisor/iac-advisor/reports"
)

// TestMigrationPages runs the examples of the rules that need two sides, which are old and new.
func TestMigrationPages(t *testing.T) {
	library, err := policies.Load()
	if err != nil {
		t.Fatal(err)
	}
	for _, rule := range library.Rules {
		if rule.Scope != policies.MigrationScope {
			continue
		}
		t.Run(rule.ID, func(t *testing.T) {
			t.Parallel()
			bad := examples(rule.Help, "Bad")
			result := checkMigration(t, bad)
			if len(result.Findings) != 1 || result.Findings[0].Rule != rule.ID {
				t.Errorf("the bad example has not this one finding:\n%s", render(t, reports.CheckFormats["table"], result))
			}
			result = checkMigration(t, slices.Concat(bad, examples(rule.Help, "Good")))
			if len(result.Findings) > 0 || result.Incomplete(false) {
				t.Errorf("the good example does not pass:\n%s", render(t, reports.CheckFormats["table"], result))
			}
		})
	}
}

func checkMigration(t *testing.T, files []txtar.File) *analyze.Result {
	t.Helper()
	options := analyze.Options{}
	if slices.ContainsFunc(files, func(file txtar.File) bool { return strings.HasPrefix(file.Name, "base/") }) {
		options.Base = "HEAD"
	}
	root := check(t, files).Root
	checked, err := analyze.CheckMigration(t.Context(), options, migration.Question{}, filepath.Join(root, "old"), filepath.Join(root, "new"))
	if err != nil {
		t.Fatal(err)
	}
	return checked.Result
}
