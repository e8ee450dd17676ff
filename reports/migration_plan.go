package reports

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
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
		Root      string               `json:"root,omitempty"`
		Resources []*migration.Mapping `json:"resources"`
		Obstacles []model.Obstacle     `json:"obstacles"`
		Changes   []migration.Change   `json:"changes"`
		Steps     []migration.Step     `json:"steps"`
	}{
		newJSONRun(plan.Result, resourceCount),
		plan.To, plan.KeepHCL, plan.Plan.Root, plan.Resources, orEmpty(plan.Obstacles), plan.Changes, plan.Steps,
	})
}

// mostListed bounds each list of a plan, unless all is asked for.
const mostListed = 12

func migrationPlanTable(w io.Writer, plan *analyze.MigrationPlan, options Options) error {
	t := newTerminal(w, plan.Root, options)
	t.printf("%s\n", t.paint(bold, strings.Join(t.fitted(migrationTitle(plan.Plan), ""), "\n")))
	if plan.Route != migration.FromTerraform && len(plan.Resources) > 0 {
		t.mappings(plan.Resources)
	}
	t.obstacles(plan.Obstacles)
	t.printf("\n%s\n", t.paint(bold, "What behaves differently"))
	for _, change := range plan.Changes {
		t.hanging("  ", change.Topic+":", change.Text)
		t.names(change.Resources, mostListed/2)
	}
	t.printf("\n%s\n", t.paint(bold, "Steps"))
	for i, step := range plan.Steps {
		t.hanging("  ", fmt.Sprintf("%d.", i+1), step.Title)
		t.commands("       ", step.Commands)
		t.commands("     check: ", step.Check)
		t.hanging("     ", "expect:", step.Expect)
	}
	t.printf("\n")
	t.coverage(plan.Result)
	t.printf("%s\n", t.paint(bold, strings.Join(t.fitted(migrationSummary(plan.Plan)+" "+coverageSummary(plan.Result), ""), "\n")))
	return t.Flush()
}

func migrationTitle(plan *migration.Plan) string {
	from, to := plan.Source.Project.Tool.Title(), plan.To.Title()
	if plan.Source.Project.Language == "terraform" || plan.Route == migration.FromTerraform {
		from = "Terraform"
	}
	switch {
	case plan.Route == migration.ToNamespaced:
		from, to = "Crossplane v1", "Crossplane v2"
	case plan.Root != "":
		to = "the root " + plan.Root
	}
	return fmt.Sprintf("From %s (%s) to %s", plan.From, from, to)
}

func migrationSummary(plan *migration.Plan) string {
	resources, first := words.Count(len(plan.Resources), "resource"), words.Count(len(plan.Obstacles), "thing")+" to change first."
	ready := len(slices.DeleteFunc(slices.Clone(plan.Resources), func(m *migration.Mapping) bool { return !m.Importable() }))
	if plan.Route == migration.FromTerraform {
		return fmt.Sprintf("%s Nothing to import for %s.", first, resources)
	}
	if plan.Route == migration.ToNamespaced {
		return fmt.Sprintf("%s %d of %s with a known external name.", first, ready, resources)
	}
	return fmt.Sprintf("%d of %s ready to import.", ready, resources)
}

// mappings prints what each resource becomes: as a table if that fits, and otherwise as lists.
func (t *terminal) mappings(mappings []*migration.Mapping) {
	header := []string{"Resource", "Becomes", "Name", "Id"}
	rows := make([][]string, len(mappings))
	for i, m := range mappings {
		id := cmp.Or(m.ID, "("+cmp.Or(m.Missing, "from the state")+")")
		rows[i] = mapStrings([]string{model.WithoutStack(m.From), m.Type, m.Name, id}, plain)
	}
	if tableWidth(header, rows) <= t.width() {
		t.table(header, rows)
		return
	}
	t.readyMappings(slices.DeleteFunc(slices.Clone(mappings), func(m *migration.Mapping) bool { return !m.Importable() }))
	byReason := map[string][]string{}
	for _, m := range mappings {
		if !m.Importable() {
			byReason[m.Missing] = append(byReason[m.Missing], m.From)
		}
	}
	if len(byReason) > 0 {
		t.printf("\n%s\n", t.paint(bold, "Not ready"))
	}
	for _, reason := range slices.Sorted(maps.Keys(byReason)) {
		t.hanging("  ", words.Count(len(byReason[reason]), "resource")+":", reason)
		t.names(byReason[reason], mostListed)
	}
}

func (t *terminal) readyMappings(mappings []*migration.Mapping) {
	if len(mappings) > 0 {
		t.printf("\n%s\n", t.paint(bold, "Ready"))
	}
	for i, m := range mappings {
		if i == mostListed && !t.Verbose {
			t.printf("  and %d more; --verbose lists them\n", len(mappings)-i)
			break
		}
		t.indented("  ", "", model.WithoutStack(m.From))
		if m.Name != m.From {
			t.indented("    ", faint, "becomes "+m.Type+" "+m.Name)
		}
		t.indented("    ", faint, "id "+cmp.Or(m.ID, "from the state"))
	}
}

func (t *terminal) obstacles(obstacles []model.Obstacle) {
	if len(obstacles) > 0 {
		t.printf("\n%s\n", t.paint(bold, "What to change first"))
	}
	// Each fix stands once, after all the places that need it.
	for _, alike := range groupBy(obstacles, func(obstacle model.Obstacle) string { return obstacle.Fix }) {
		for i, obstacle := range alike {
			if i == mostListed && !t.Verbose {
				t.printf("  and %d more; --verbose lists them\n", len(alike)-i)
				break
			}
			t.hanging("  ", obstacle.Topic+":", obstacle.Message)
			t.indented("    ", faint, t.place(obstacle.Location))
		}
		t.hanging("    ", "fix:", alike[0].Fix)
	}
}

func mapStrings(texts []string, change func(string) string) []string {
	changed := make([]string, len(texts))
	for i, text := range texts {
		changed[i] = change(text)
	}
	return changed
}
