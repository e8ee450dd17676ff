package reports

import (
	"io"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/secret"
	"github.com/iac-advisor/iac-advisor/policies"
)

// RuleFormats are the formats of a list of rules, by name. With explain, each comes with its page.
var RuleFormats = map[string]func(w io.Writer, rules []policies.Rule, explain bool, options Options) error{
	"table": rulesTable,
	"json":  rulesJSON,
}

func rulesJSON(w io.Writer, rules []policies.Rule, _ bool, _ Options) error {
	return writeJSON(w, struct {
		Version int             `json:"version"`
		Rules   []policies.Rule `json:"rules"`
	}{jsonVersion, rules})
}

func rulesTable(w io.Writer, rules []policies.Rule, explain bool, options Options) error {
	t := newTerminal(w, "", options)
	var rows [][]string
	for _, rule := range rules {
		tools := make([]string, len(rule.Tools))
		for i, tool := range rule.Tools {
			tools[i] = string(tool)
		}
		if len(tools) == 3 {
			tools = []string{"all"}
		}
		rows = append(rows, []string{rule.ID, string(rule.Severity), strings.Join(tools, ", "), rule.Title})
	}
	t.table([]string{"Rule", "Severity", "Tools", "Finds"}, rows)
	if !explain {
		t.printf("`iac-advisor rules RULE` explains one.\n")
		return t.Flush()
	}
	for _, rule := range rules {
		t.page(rule.Help)
	}
	return t.Flush()
}

// page prints a rule's Markdown for reading: headings in bold, and examples indented under their file's name.
func (t *terminal) page(markdown string) {
	inExample := false
	for _, line := range plainLines(markdown) {
		switch {
		case strings.HasPrefix(line, "```"):
			if _, file, named := strings.Cut(line, "file="); named {
				t.printf("  %s\n", t.paint(faint, file+":"))
			}
			inExample = !inExample
		case inExample:
			t.printf("%s\n", strings.TrimRight("    "+line, " "))
		case strings.HasPrefix(line, "# "):
		case strings.HasPrefix(line, "#"):
			t.printf("%s\n", t.paint(bold, strings.TrimLeft(line, "# ")))
		default:
			t.printf("%s\n", line)
		}
	}
}

// RuleTests writes the outcome of a team's Rego tests, and returns how many failed.
func RuleTests(w io.Writer, results []policies.TestResult) (failed int, err error) {
	t := newTerminal(w, "", Options{})
	for _, result := range results {
		if result.Failure != "" {
			failed++
			t.hanging("", "FAIL", result.Name+": "+result.Failure)
		} else if result.Printed != "" {
			t.hanging("", "PASS", result.Name)
		}
		for line := range strings.Lines(secret.MaskMessage(result.Printed)) {
			t.printf("     %s\n", Plain(line))
		}
	}
	t.printf("%d passed, %d failed\n", len(results)-failed, failed)
	return failed, t.Flush()
}
