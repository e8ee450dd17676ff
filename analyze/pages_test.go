package analyze_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/iac-advisor/iac-advisor/analyze"
	"github.com/iac-advisor/iac-advisor/policies"
	"github.com/iac-advisor/iac-advisor/reports"
)

var exampleBlock = regexp.MustCompile("(?ms)^```\\w* file=(\\S+)\n(.*?)^```$")

// TestRulePages runs the examples on each rule's page. The good files are laid over the bad ones.
func TestRulePages(t *testing.T) {
	library, err := policies.Load()
	if err != nil {
		t.Fatal(err)
	}
	for _, rule := range library.Rules {
		t.Run(rule.ID, func(t *testing.T) {
			t.Parallel()
			bad, good := examples(rule.Help, "Bad"), examples(rule.Help, "Good")
			if len(bad) == 0 || len(good) == 0 || !strings.Contains(rule.Help, "\n## Limits\n") {
				t.Fatal("the page needs the sections Bad, Good and Limits, and files in the first two")
			}
			if rule.Scope == policies.MigrationScope {
				return // TestMigrationPages runs these, as they need two sides.
			}
			fires := func(result *analyze.Result) bool {
				return slices.ContainsFunc(result.Findings, func(f analyze.Finding) bool { return f.Rule == rule.ID })
			}
			if result := check(t, bad, runtimes(bad)...); !fires(result) {
				t.Errorf("the bad example passes:\n%s", render(t, reports.CheckFormats["table"], result))
			}
			good = slices.Concat(bad, good)
			if result := check(t, good, runtimes(good)...); fires(result) || result.Incomplete(false) {
				t.Errorf("the good example does not pass:\n%s", render(t, reports.CheckFormats["table"], result))
			}
		})
	}
}

func examples(page, heading string) []txtar.File {
	_, section, _ := strings.Cut(page, "\n## "+heading+"\n")
	section, _, _ = strings.Cut(section, "\n## ")
	var files []txtar.File
	for _, match := range exampleBlock.FindAllStringSubmatch(section, -1) {
		files = append(files, txtar.File{Name: match[1], Data: []byte(match[2])})
	}
	return files
}

func runtimes(files []txtar.File) []string {
	var needs []string
	for _, file := range files {
		if strings.HasSuffix(file.Name, ".py") {
			needs = append(needs, "python")
		} else if strings.HasSuffix(file.Name, ".ts") || strings.HasSuffix(file.Name, ".js") {
			needs = append(needs, "node")
		}
	}
	return needs
}
