package reports

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/iac-advisor/iac-advisor/analyze"
	"github.com/iac-advisor/iac-advisor/analyze/migration"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/words"
)

// MigrationPlanFormats are the formats of a migration's plan, by name.
var MigrationPlanFormats = map[string]func(io.Writer, *analyze.MigrationPlan, Options) error{
	"table": migrationPlanTable,
	"json":  migrationPlanJSON,
}

func migrationPlanJSON(w io.Writer, plan *analyze.MigrationPlan, _ Options) error {
	return writeJSON(w, struct {
		jsonRun
		To        model.Tool           `json:"to"`
		KeepHCL   bool                 `json:"keep_hcl"`
		Resources []*migration.Mapping `json:"resources"`
		Changes   []migration.Change   `json:"changes"`
		Steps     []migration.Step     `json:"steps"`
	}{
		newJSONRun(plan.Result, func(project *analyze.Project) any { return project.Resources() }),
		plan.To, plan.KeepHCL, plan.Resources, plan.Changes, plan.Steps,
	})
}

func migrationPlanTable(w io.Writer, plan *analyze.MigrationPlan, options Options) error {
	t := newTerminal(w, plan.Root, options)
	t.printf("%s\n", t.paint(bold, fmt.Sprintf("From %s (%s) to %s", plain(plan.From), plan.Source.Project.Tool.Title(), plan.To.Title())))
	ready := t.mappings(plan.Plan)
	t.printf("\n%s\n", t.paint(bold, "What behaves differently"))
	for _, change := range plan.Changes {
		t.hanging("  ", change.Topic+":", change.Text)
		if len(change.Resources) > 0 {
			t.printf("    %s\n", t.paint(faint, plain(someOf(mapStrings(change.Resources, model.WithoutStack), 6))))
		}
	}
	t.printf("\n%s\n", t.paint(bold, "Steps"))
	for i, step := range plan.Steps {
		t.hanging("  ", fmt.Sprintf("%d.", i+1), step.Title)
		for _, command := range step.Commands {
			t.printf("       %s\n", plain(command))
		}
		t.hanging("     ", "check:", strings.Join(mapStrings(step.Check, plain), "\n"))
		t.hanging("     ", "expect:", step.Expect)
	}
	t.printf("\n")
	t.coverage(plan.Result)
	t.printf("%s\n", t.paint(bold, fmt.Sprintf("%d of %s ready to import. %s", ready, words.Count(len(plan.Resources), "resource"), coverageSummary(plan.Result))))
	return t.Flush()
}

// mappings prints the table of resources, and returns how many can be imported.
func (t *terminal) mappings(plan *migration.Plan) (ready int) {
	rows := make([][]string, len(plan.Resources))
	for i, m := range plan.Resources {
		id := cmp.Or(m.ID, "(from the state)")
		if m.Importable() {
			ready++
		} else {
			id = "(" + m.Missing + ")"
		}
		rows[i] = mapStrings([]string{model.WithoutStack(m.From), m.Type, m.Name, id}, plain)
	}
	t.table([]string{"Resource", "Becomes", "Name", "Id"}, rows)
	return ready
}

func mapStrings(texts []string, change func(string) string) []string {
	changed := make([]string, len(texts))
	for i, text := range texts {
		changed[i] = change(text)
	}
	return changed
}
