package pulumi

import (
	"fmt"
	"testing"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source/sourcetest"
)

func TestCertainty(t *testing.T) {
	const (
		bucket = `resources:
  a: {type: "random:RandomPet"}
  b: {type: "random:RandomPet"}
  port: {type: "random:RandomInteger", properties: {min: 1, max: 9999}}
  it: {type: "aws:s3:Bucket", properties: {bucket: %q}}
`
		tagged = `resources:
  it: {type: "aws:sqs:Queue", properties: {tags: {own: x}}}
-- Pulumi.dev.yaml --
config: {"aws:defaultTags": {tags: %s}}
`
	)
	for name, c := range map[string]struct{ form, before, after, want string }{
		"known text in a template":  {bucket, "logs-${a.id}", "audit-${a.id}", "replace"},
		"text between unknowns":     {bucket, "${a.id}-x-${b.id}", "${a.id}-y-${b.id}", "replace"},
		"a suffix":                  {bucket, "${a.id}", "${a.id}-2", "replace"},
		"the same template":         {bucket, "logs-${a.id}", "logs-${a.id}", "same"},
		"a literal that may match":  {bucket, "logs-eu", "logs-${a.id}", "replace?"},
		"a literal that cannot":     {bucket, "audit", "logs-${a.id}", "replace"},
		"a number that may match":   {bucket, "${a.id}-5432", "${a.id}-${port.result}", "replace?"},
		"a default tag":             {tagged, "{team: a}", "{team: b}", "update"},
		"an overridden default tag": {tagged, "{own: a}", "{own: b}", "same"},
	} {
		t.Run(name, func(t *testing.T) {
			project := func(edit string) string { return yamlProject + fmt.Sprintf(c.form, edit) }
			before := evaluate(t, sourcetest.Tree(t, project(c.before)), nil)
			after := evaluate(t, sourcetest.Tree(t, project(c.after)), before)
			if got := verdictOn(engine.Diff(model.Pulumi, before, after), "it"); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

// verdictOn returns the action for the resource with a name, and a question mark if it is uncertain.
func verdictOn(plan *engine.Plan, name string) string {
	for _, step := range plan.Steps {
		switch {
		case step.Resource().Name != name:
		case step.Certain:
			return string(step.Action)
		default:
			return string(step.Action) + "?"
		}
	}
	return "no step"
}
