package tofu_test

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/engine/tofu"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source/sourcetest"
)

// Whatever the text, evaluation ends without a panic, and with inputs that can be written as JSON.
func FuzzEvaluate(f *testing.F) {
	expressions, err := os.ReadFile("testdata/expressions.txtar")
	if err != nil {
		f.Fatal(err)
	}
	for line := range strings.Lines(string(expressions)) {
		if strings.HasPrefix(line, "[") {
			f.Add(using(strings.NewReplacer(`"a"`, "var.unset", "var.names", "a_net.many", "var.tags", "a_net.one").Replace(line)), false)
		}
	}
	f.Add(`{"resource": {"a_b": {"c": {"count": 2, "v": ["${count.index}"], "dynamic": {"d": {"for_each": [1], "content": {}}}}}}}`, true)
	f.Add("moved {\n from = a_b.c[0]\n to = module.x\n}\nimport {\n to = a_b.c\n}\nremoved {\n}\nmodule \"x\" {}\noutput \"o\" {}", false)
	f.Fuzz(func(t *testing.T, text string, isJSON bool) {
		name := map[bool]string{false: "main.tf", true: "main.tf.json"}[isJSON]
		graph := evaluate(t, "up.tf", upstream, name, strings.ReplaceAll(text, "-- ", ""))
		for _, resource := range graph.Resources {
			if _, err := json.Marshal(resource.Inputs); err != nil {
				t.Error(err)
			}
		}
	})
}

func FuzzRecords(f *testing.F) {
	f.Add(`{"version": 4, "resources": [{"mode": "managed", "type": "a_b", "instances": [{"index_key": 1, "attributes": {"a": [1]}, "sensitive_attributes": [[{"value": "a"}]]}]}]}`)
	f.Add(`{"resource_changes": [{"address": "a_net.one", "mode": "managed", "change": {"actions": ["update"], "before": {}, "after": {"name": 1}, "after_unknown": {"id": true}}}]}`)
	f.Add(`{"resource_changes": [{"mode": "managed", "change": {"actions": ["delete", "create"], "after_unknown": true}}]}`)
	tree := sourcetest.Tree(f, files("main.tf", upstream))
	frontend, graph := tofu.New(tree, engine.Options{}), evaluateTree(f, tree, engine.Options{}, engine.Request{})
	f.Fuzz(func(t *testing.T, text string) {
		if state, err := frontend.(engine.RecordReader).ReadState("state", []byte(text)); err == nil {
			engine.Diff(model.OpenTofu, state, graph)
		}
		if plan, err := frontend.(engine.PlanReader).ReadPlan(graph, []byte(text)); err == nil && len(plan.Steps) < len(graph.Resources) {
			t.Error("the plan lost resources")
		}
	})
}

func BenchmarkResources(b *testing.B) {
	for _, count := range []int{5_000, 50_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			tree := sourcetest.Tree(b, files("main.tf", fmt.Sprintf(`
module "unit" {
  source = "./unit"
  count  = %d
  name   = "unit-${count.index}"
}`, count/2), "unit/main.tf", `
variable "name" { type = string }
resource "aws_sqs_queue" "jobs" {
  name = var.name
  tags = merge({ Team = "a" }, { Name = var.name })
}
resource "aws_sqs_queue_policy" "jobs" {
  queue_url = aws_sqs_queue.jobs.id
  policy    = jsonencode({ Resource = aws_sqs_queue.jobs.arn })
}`))
			for b.Loop() {
				if graph := evaluateTree(b, tree, engine.Options{}, engine.Request{}); len(graph.Resources) != count {
					b.Fatalf("%d resources, with the gaps %+v", len(graph.Resources), graph.Gaps)
				}
			}
		})
	}
}
