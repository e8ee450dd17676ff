package iacadvisor_test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/iac-advisor/iac-advisor/policies"
)

var update = flag.Bool("update", false, "rewrite the pages that are generated")

const rulesIntroduction = `# Rules

An error will fail or lose something. A warning needs a later change to bite. Each rule's page says
why it matters, with a bad and a good example and its limits; ` + "`iac-advisor rules RULE`" + ` prints the same
page. A rule marked * judges a change, and needs ` + "`--base`, `--state` or `--plan`" + `.

This list is made from the rules' own metadata.
`

func TestRuleIndexIsCurrent(t *testing.T) {
	library, err := policies.Load()
	if err != nil {
		t.Fatal(err)
	}
	want, category := rulesIntroduction, ""
	for _, rule := range library.Rules {
		if rule.Category != category {
			category = rule.Category
			want += fmt.Sprintf("\n## %s%s\n\n| Rule | Severity | Tools | Finds |\n|---|---|---|---|\n", strings.ToUpper(category[:1]), category[1:])
		}
		var tools []string
		for _, tool := range rule.Tools {
			tools = append(tools, tool.Title())
		}
		want += fmt.Sprintf("| [%s](../policies/rules/%s/%[1]s/README.md)%[3]s | %s | %s | %s |\n", rule.ID, category,
			map[bool]string{true: " *"}[rule.NeedsBase], rule.Severity, strings.Join(tools, ", "), strings.ReplaceAll(rule.Title, "<", `\<`))
	}
	compareWithPage(t, "docs/rules.md", want)
}

func compareWithPage(t *testing.T, page, want string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(page, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	got, _ := os.ReadFile(page)
	if diff := cmp.Diff(want, string(got)); diff != "" {
		t.Errorf("%s is out of date; run `go test . -update`:\n%s", page, diff)
	}
}
