package pulumi

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source/sourcetest"
	"github.com/iac-advisor/iac-advisor/schemas/provider"
)

// Whatever a program in YAML and its stack file say, evaluation ends without a panic, and with
// inputs that can be written as JSON.
func FuzzYAMLProgram(f *testing.F) {
	f.Add(`config:
  size: {type: integer, default: 3}
variables:
  ports: [80, {tls: 443}]
  zones: {"fn::invoke": {function: "aws:getAvailabilityZones", return: names}}
  name: {"fn::join": ["-", [a, "${size}", "${ports[1].tls}", {"fn::select": [0, "${zones}"]}]]}
resources:
  queue:
    type: aws:sqs:Queue
    properties: {name: "${name}", policy: {"fn::toJSON": {a: {"fn::secret": "$${b}"}}}}
    options: {protect: true, ignoreChanges: ["tags[\"a\"]"], aliases: [old]}
  old: {type: "aws:s3:Bucket", get: {id: logs}, options: {parent: "${queue}", dependsOn: ["${queue}"]}}
outputs: {url: "${queue.url}"}
`, "config:\n  app:size: 4\n  app:key: {secure: abc}\n  aws:defaultTags: {tags: {a: b}}\n")
	f.Add("components:\n  Pair:\n    inputs: {n: {type: string}}\n    resources: {a: {type: 'random:RandomPet'}}\n", "environment: [shared]\n")
	empty := sourcetest.Tree(f, "")
	f.Fuzz(func(t *testing.T, program, stack string) {
		tree := empty.With(map[string][]byte{
			"Pulumi.yaml":     []byte("name: app\nruntime: yaml\n" + program),
			"Pulumi.dev.yaml": []byte(stack + "\n"),
		})
		frontend := New(tree, engine.Options{NoExec: true})
		for _, project := range frontend.Discover() {
			for _, graph := range frontend.Evaluate(t.Context(), engine.Request{Project: project, Schemas: provider.New()}) {
				engine.Diff(model.Pulumi, graph, graph)
				for _, resource := range graph.Resources {
					if _, err := json.Marshal(resource.Inputs); err != nil || !strings.HasPrefix(resource.Address, "urn:") {
						t.Errorf("%s: %v", resource.Address, err)
					}
				}
			}
		}
	})
}
