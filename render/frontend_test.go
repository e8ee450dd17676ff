package render_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source/sourcetest"
	"github.com/iac-advisor/iac-advisor/render"
)

// platform is a claim whose XR composes a nested XR, and a queue that waits for that XR's status.
const platform = `-- apis/definitions.yaml --
apiVersion: apiextensions.crossplane.io/v1
kind: CompositeResourceDefinition
metadata: {name: xshops.example.org}
spec:
  group: example.org
  names: {kind: XShop, plural: xshops}
  claimNames: {kind: Shop, plural: shops}
  versions:
  - name: v1
    served: true
    referenceable: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec: {type: object, properties: {region: {type: string, default: eu-west-1}}}
---
apiVersion: apiextensions.crossplane.io/v1
kind: CompositeResourceDefinition
metadata: {name: xfeeds.example.org}
spec:
  group: example.org
  names: {kind: XFeed, plural: xfeeds}
  versions:
  - name: v1
    served: true
    referenceable: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec: {type: object}
          status: {type: object, properties: {arn: {type: string}, zones: {type: array, items: {type: string}}}}
-- apis/feed.yaml --
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: {name: feed}
spec:
  compositeTypeRef: {apiVersion: example.org/v1, kind: XFeed}
  resources:
  - name: topic
    base: {apiVersion: sns.aws.upbound.io/v1beta1, kind: Topic, spec: {deletionPolicy: Orphan, forProvider: {region: us-east-1}}}
    patches:
    - {type: ToCompositeFieldPath, fromFieldPath: status.atProvider.arn, toFieldPath: status.arn}
    - {type: ToCompositeFieldPath, fromFieldPath: status.atProvider.zones, toFieldPath: status.zones}
-- apis/shop.yaml --
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: {name: shop}
spec:
  compositeTypeRef: {apiVersion: example.org/v1, kind: XShop}
  mode: Pipeline
  pipeline:
  - step: templates
    functionRef: {name: function-go-templating}
    input:
      apiVersion: gotemplating.fn.crossplane.io/v1beta1
      kind: GoTemplate
      source: Inline
      inline:
        template: |
          {{- $xr := .observed.composite.resource }}
          ---
          apiVersion: example.org/v1
          kind: XFeed
          metadata:
            annotations: { {{ setResourceNameAnnotation "feed" }} }
          spec: {}
          {{- with (getComposedResource . "feed").status }}
          ---
          apiVersion: sqs.aws.upbound.io/v1beta1
          kind: Queue
          metadata:
            name: q{{ $xr.metadata.uid | sha256sum | trunc 8 }}
            annotations: { {{ setResourceNameAnnotation "queue" }} }
          spec:
            forProvider:
              region: {{ $xr.spec.region }}
              topic: {{ .arn }}
              hash: h{{ .arn | sha256sum | trunc 6 }}
              zones: {{ toJson .zones }}
          {{- end }}
  - step: ready
    functionRef: {name: function-auto-ready}
-- teams/shop.yaml --
apiVersion: example.org/v1
kind: Shop
metadata: {name: books, namespace: retail}
spec: {}
-- plain/bucket.yaml --
apiVersion: storage.gcp.upbound.io/v1beta1
kind: Bucket
metadata: {name: audit}
spec:
  managementPolicies: [Observe]
  forProvider: {project: ledger, location: EU}
`

func evaluate(t *testing.T, archive string, request engine.Request) *model.Graph {
	t.Helper()
	frontend := render.NewFrontend(sourcetest.Tree(t, archive), engine.Options{})
	request.Project = frontend.Discover()[0]
	return frontend.Evaluate(t.Context(), request)[0]
}

func resourceAt(t *testing.T, graph *model.Graph, address string) *model.Resource {
	t.Helper()
	for _, r := range graph.Resources {
		if r.Address == address {
			return r
		}
	}
	t.Fatalf("no resource has the address %s", address)
	return nil
}

func TestGraphOfATree(t *testing.T) {
	want := []*model.Resource{
		{Address: "Shop/retail/books/feed", Type: "XFeed.example.org", Name: "feed", Mode: model.Component, Parent: "Shop/retail/books", Wave: 1},
		{
			Address: "Shop/retail/books/queue", Type: "Queue.sqs.aws.upbound.io", Name: "queue", Parent: "Shop/retail/books", Wave: 2,
			Dependencies: []string{"Shop/retail/books/feed"}, Provider: model.Provider{Name: "aws", Region: "eu-west-1"},
		},
		{
			Address: "XFeed/books.feed/topic", Type: "Topic.sns.aws.upbound.io", Name: "topic", Parent: "Shop/retail/books/feed", Wave: 1,
			Lifecycle: model.Lifecycle{Retain: true}, Provider: model.Provider{Name: "aws", Region: "us-east-1"},
		},
		{
			Address: "Bucket/audit", Type: "Bucket.storage.gcp.upbound.io", Name: "audit", Mode: model.Read,
			Lifecycle: model.Lifecycle{Retain: true, NoUpdate: true}, Provider: model.Provider{Name: "gcp", Account: "ledger", Region: "EU"},
		},
	}
	got := evaluate(t, platform, engine.Request{}).Resources
	if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(model.Resource{}, "Values", "Source", "Details")); diff != "" {
		t.Errorf("resources (-want +got):\n%s", diff)
	}
}

func TestObservedValuesAreUnknown(t *testing.T) {
	graph := evaluate(t, platform, engine.Request{})
	queue := resourceAt(t, graph, "Shop/retail/books/queue")
	settings, _ := model.ParsePath("spec.forProvider").In(queue.Inputs)
	if diff := cmp.Diff(map[string]any{"region": "eu-west-1", "topic": nil, "hash": nil, "zones": nil}, settings); diff != "" {
		t.Errorf("spec.forProvider (-want +got):\n%s", diff)
	}
	origins := map[string]string{}
	for _, unknown := range queue.Unknown {
		origins[unknown.Path.String()] = unknown.Origins[0].Address + " " + unknown.Origins[0].Attribute
	}
	for path, want := range map[string]string{
		"spec.forProvider.topic": "XFeed/books.feed/topic status.atProvider.arn",
		"metadata.name":          "Shop/retail/books/queue metadata.name",
	} {
		if origins[path] != want {
			t.Errorf("the origin of %s is %q, not %q", path, origins[path], want)
		}
	}
	for _, r := range graph.Resources {
		if text, _ := json.Marshal(r.Inputs); strings.Contains(string(text), "qz") {
			t.Errorf("%s holds a tracer: %s", r.Address, text)
		}
	}
}

func TestPathsOnlyFilter(t *testing.T) {
	for path, want := range map[string]int{"teams": 3, "apis/feed.yaml": 3, "plain": 1} {
		if got := evaluate(t, platform, engine.Request{Paths: []string{path}}).Resources; len(got) != want {
			t.Errorf("%s has %d resources, not %d", path, len(got), want)
		}
	}
}

func TestAgainstABase(t *testing.T) {
	tests := map[string]struct {
		from, to string
		want     []string
	}{
		"nothing changes":            {},
		"a generated name is chosen": {`annotations: { {{ setResourceNameAnnotation "feed" }} }`, "name: news\n            annotations: { {{ setResourceNameAnnotation \"feed\" }} }", nil},
		"an unknown name is changed": {"trunc 8", "trunc 9", nil},
		"an unknown value's formula": {"trunc 6", "trunc 7", []string{"update Shop/retail/books/queue spec.forProvider.hash"}},
		"another observed field":     {"status.atProvider.zones", "status.atProvider.subnets", []string{"update Shop/retail/books/queue spec.forProvider.zones"}},
	}
	base := evaluate(t, platform, engine.Request{})
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			head := evaluate(t, strings.Replace(platform, test.from, test.to, 1), engine.Request{Prior: map[string]*model.Graph{base.Environment: base}})
			var got []string
			for _, step := range engine.Diff(model.Crossplane, base, head).Steps {
				if step.Action != model.Same && len(step.Changes) == 0 {
					got = append(got, fmt.Sprint(step.Action, " ", step.Resource().Address))
				}
				for _, change := range step.Changes {
					got = append(got, fmt.Sprint(step.Action, " ", step.Resource().Address, " ", change.Path))
				}
			}
			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Errorf("steps (-want +got):\n%s", diff)
			}
		})
	}
}

func TestACopyKeepsItsAddress(t *testing.T) {
	const bucket = "apiVersion: s3.aws.upbound.io/v1beta1\nkind: Bucket\nmetadata: {name: logs}\nspec: {forProvider: {}}\n"
	copies := func(files ...string) string {
		return "-- " + strings.Join(files, " --\n"+bucket+"-- ") + " --\n" + bucket
	}
	base := evaluate(t, copies("live/prod.yaml", "live/stage.yaml"), engine.Request{Paths: []string{"live"}})
	request := engine.Request{Paths: []string{"live"}, Prior: map[string]*model.Graph{base.Environment: base}}
	head := evaluate(t, copies("live/dev.yaml", "live/prod.yaml", "moved/stage.yaml"), request)
	for address, want := range map[string]string{
		"Bucket/logs": "live/prod.yaml", "Bucket/logs@live/dev.yaml": "live/dev.yaml", "Bucket/logs@live/stage.yaml": "moved/stage.yaml",
	} {
		if got := resourceAt(t, head, address).Location.File; got != want {
			t.Errorf("%s is in %s, not in %s", address, got, want)
		}
	}
}
