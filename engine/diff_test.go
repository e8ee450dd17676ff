package engine

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

type (
	inputs = map[string]any
	option func(*model.Resource)
)

// resource makes one from its OpenTofu address. A value "ref:ADDRESS#ATTRIBUTE" is unknown.
func resource(address string, values inputs, options ...option) *model.Resource {
	parts := strings.Split(BlockOf(address), ".")
	r := &model.Resource{Address: address, Type: parts[len(parts)-2], Name: parts[len(parts)-1], Values: model.Values{Inputs: inputs{}}}
	for key, value := range values {
		r.Inputs[key] = value
		if reference, ok := strings.CutPrefix(fmt.Sprint(value), "ref:"); ok {
			origin, attribute, _ := strings.Cut(reference, "#")
			r.Inputs[key] = nil
			r.Unknown = append(r.Unknown, model.Unknown{Path: model.Path{key}, Origins: []model.Origin{{Kind: model.FromResource, Address: origin, Attribute: attribute}}})
		}
	}
	for _, apply := range options {
		apply(r)
	}
	return r
}

func lifecycle(l model.Lifecycle) option { return func(r *model.Resource) { r.Lifecycle = l } }

func sample(xr string) option { return func(r *model.Resource) { r.Sample = xr } }

func graph(resources ...*model.Resource) *model.Graph { return &model.Graph{Resources: resources} }

func with(g *model.Graph, change func(*model.Graph)) *model.Graph {
	change(g)
	return g
}

func summarize(plan *Plan) []string {
	var lines []string
	for _, step := range plan.Steps {
		line := fmt.Sprintf("%s %s", step.Action, step.Resource().Address)
		if !step.Certain {
			line += "?"
		}
		if step.Refused {
			line += " refused"
		}
		if step.Successor != "" {
			line += fmt.Sprintf(" => %s:%s>%s", step.Move.Module, step.Move.From, step.Move.To)
		}
		lines = append(lines, line)
	}
	for _, gap := range plan.Graph.Gaps {
		lines = append(lines, "gap "+gap.Code)
	}
	return lines
}

func TestDiff(t *testing.T) {
	suffix := func(length int, options ...option) *model.Resource {
		return resource("random_id.s", inputs{"byte_length": length}, options...)
	}
	queue := func(name any) *model.Resource { return resource("aws_sqs_queue.q", inputs{"name": name}) }
	bucket := func(address, name string) *model.Resource { return resource(address, inputs{"bucket": name}) }
	vpcs := func(used string) *model.Graph {
		return graph(resource("aws_vpc.a", nil), resource("aws_vpc.b", nil), resource("aws_subnet.s", inputs{"vpc_id": "ref:" + used}))
	}
	cases := map[string]struct {
		tool          model.Tool
		before, after *model.Graph
		want          []string
	}{
		"a replacement cascades, in order": {
			before: graph(queue("ref:random_id.s#hex"), suffix(4)), after: graph(queue("ref:random_id.s#hex"), suffix(6)),
			want: []string{"replace random_id.s", "replace aws_sqs_queue.q"},
		},
		"an ignored change does not": {
			before: graph(suffix(4), queue("ref:random_id.s#hex")),
			after:  graph(suffix(6, lifecycle(model.Lifecycle{IgnoreChanges: []model.Path{{"*"}}})), queue("ref:random_id.s#hex")),
			want:   []string{"same random_id.s", "same aws_sqs_queue.q"},
		},
		"a reference follows a move": {
			before: graph(suffix(4), queue("ref:random_id.s#hex")),
			after:  graph(resource("random_id.t", inputs{"byte_length": "4"}, lifecycle(model.Lifecycle{Aliases: []string{"random_id.s"}})), queue("ref:random_id.t#hex")),
			want:   []string{"move random_id.t", "same aws_sqs_queue.q"},
		},
		"another resource's id is a change": {
			before: vpcs("aws_vpc.a#id"), after: vpcs("aws_vpc.b#id"),
			want: []string{"same aws_vpc.a", "same aws_vpc.b", "replace aws_subnet.s"},
		},
		"another resource's other attribute may be equal": {
			before: vpcs("aws_vpc.a#owner_id"), after: vpcs("aws_vpc.b#owner_id"),
			want: []string{"same aws_vpc.a", "same aws_vpc.b", "replace aws_subnet.s?"},
		},
		"a literal that becomes a reference may be equal": {
			before: graph(suffix(4), queue("jobs")), after: graph(suffix(4), queue("ref:random_id.s#hex")),
			want: []string{"same random_id.s", "replace aws_sqs_queue.q?"},
		},
		"a type that the catalog lacks": {
			before: graph(resource("acme_thing.a", inputs{"size": 1}), queue("ref:acme_thing.a#id")),
			after:  graph(resource("acme_thing.a", inputs{"size": 2}), queue("ref:acme_thing.a#id")),
			want:   []string{"update acme_thing.a?", "same aws_sqs_queue.q?"},
		},
		"a tainted resource": {
			before: graph(suffix(4, func(r *model.Resource) { r.Tainted = true }), queue("ref:random_id.s#hex")), after: graph(suffix(4), queue("ref:random_id.s#hex")),
			want: []string{"replace random_id.s", "replace aws_sqs_queue.q"},
		},
		"a trigger": {
			before: graph(suffix(4), queue("jobs")),
			after:  graph(suffix(6), resource("aws_sqs_queue.q", inputs{"name": "jobs"}, lifecycle(model.Lifecycle{ReplaceTriggers: []model.Origin{{Kind: model.FromResource, Address: "random_id.s"}}}))),
			want:   []string{"replace random_id.s", "replace aws_sqs_queue.q"},
		},
		"dependents are deleted first": {
			before: graph(suffix(4), queue("ref:random_id.s#hex")), after: graph(),
			want: []string{"delete aws_sqs_queue.q", "delete random_id.s"},
		},
		"prevent_destroy goes with its block": {
			before: graph(suffix(4, lifecycle(model.Lifecycle{Protect: true})), resource("random_id.kept[0]", nil)),
			after:  &model.Graph{ProtectedBlocks: []string{"random_id.kept"}},
			want:   []string{"delete random_id.kept[0] refused", "delete random_id.s"},
		},
		"protect stays in Pulumi's state": {
			tool: model.Pulumi, before: graph(suffix(4, lifecycle(model.Lifecycle{Protect: true}))), after: graph(),
			want: []string{"delete random_id.s refused"},
		},
		"a removed module is forgotten": {
			before: graph(bucket(`module.m["a.b"].aws_s3_bucket.b`, "x"), bucket("module.m2.aws_s3_bucket.b", "y")),
			after:  &model.Graph{Removals: []model.Removal{{Address: "module.m"}}},
			want:   []string{"delete module.m2.aws_s3_bucket.b", `forget module.m["a.b"].aws_s3_bucket.b`},
		},
		"a renamed module call": {
			before: graph(bucket("module.p.module.a.aws_s3_bucket.b[0]", "x")), after: graph(bucket("module.p.module.b.aws_s3_bucket.b[0]", "x")),
			want: []string{"create module.p.module.b.aws_s3_bucket.b[0]", "delete module.p.module.a.aws_s3_bucket.b[0] => module.p:module.a>module.b"},
		},
		"a shifted index": {
			before: graph(bucket("aws_s3_bucket.b[0]", "x"), bucket("aws_s3_bucket.b[1]", "y")), after: graph(bucket("aws_s3_bucket.b[0]", "y")),
			want: []string{"replace aws_s3_bucket.b[0]", "delete aws_s3_bucket.b[1] => :aws_s3_bucket.b[1]>aws_s3_bucket.b[0]"},
		},
		"a rename into an unknown count": {
			before: graph(bucket("aws_s3_bucket.a", "x")),
			after:  graph(resource("aws_s3_bucket.b[*]", inputs{"bucket": "x"}, func(r *model.Resource) { r.Uncertain = true })),
			want:   []string{"create aws_s3_bucket.b[*]?", "delete aws_s3_bucket.a? => :aws_s3_bucket.a>aws_s3_bucket.b[*]"},
		},
		"a sample that goes deletes nothing": {
			tool:   model.Crossplane,
			before: graph(resource("a.gone", nil, sample("gone")), resource("b.dropped", nil, sample("kept")), resource("c.stays", nil, sample("kept"))),
			after:  graph(resource("c.stays", nil, sample("kept"))),
			want:   []string{"same c.stays", "delete b.dropped", "forget a.gone"},
		},
		"two names are two resources": {
			before: graph(bucket("aws_s3_bucket.a", "x")), after: graph(bucket("aws_s3_bucket.b", "y")),
			want: []string{"create aws_s3_bucket.b", "delete aws_s3_bucket.a"},
		},
		"a failed base is never all new": {
			before: &model.Graph{Failed: true}, after: graph(suffix(4)),
			want: []string{"same random_id.s?", "gap base-failed"},
		},
		"a failed working tree deletes nothing": {before: graph(suffix(4)), after: &model.Graph{Failed: true}},
		"a gap may hide what seems gone": {
			before: graph(bucket("module.m.aws_s3_bucket.b", "x")), after: &model.Graph{Gaps: []model.Gap{{Code: "module", Hides: []string{"module.m."}}}},
			want: []string{"delete module.m.aws_s3_bucket.b?", "gap module"},
		},
		"what the base could not evaluate may not be new": {
			before: with(graph(queue("jobs")), func(g *model.Graph) { g.Gaps = []model.Gap{{Hides: []string{"random_id."}}} }),
			after:  graph(suffix(4), queue("ref:random_id.s#hex")),
			want:   []string{"create random_id.s?", "replace aws_sqs_queue.q?", "gap base-partial"},
		},
		"a module that was never at hand goes": {
			before: &model.Graph{Gaps: []model.Gap{{Code: "module", Hides: []string{"module.m."}}}}, after: graph(),
			want: []string{"gap base-partial"},
		},
		"a new provider version": {
			before: with(graph(suffix(4)), func(g *model.Graph) { g.Pins = []model.Pin{{Name: "provider random", Version: "3"}} }),
			after:  with(graph(suffix(4)), func(g *model.Graph) { g.Pins = []model.Pin{{Name: "provider random", Version: "4"}} }),
			want:   []string{"same random_id.s?", "gap version-changed"},
		},
		"a record answers a plain reference": {
			before: with(graph(suffix(4, func(r *model.Resource) { r.Recorded = inputs{"hex": "ab"} }), queue("cd")), func(g *model.Graph) { g.Recorded = true }),
			after:  graph(suffix(4), queue("ref:random_id.s#hex")),
			want:   []string{"same random_id.s", "replace aws_sqs_queue.q"},
		},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			if c.tool == "" {
				c.tool = model.OpenTofu
			}
			if diff := cmp.Diff(c.want, summarize(Diff(c.tool, c.before, c.after))); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestValuesThatOnlyLookChanged(t *testing.T) {
	for name, c := range map[string]struct {
		before, after any
		want          string
	}{
		"empty and unset":      {inputs{}, nil, "same"},
		"a number as text":     {5, "5", "same"},
		"a block as an object": {[]any{inputs{"a": 1}}, inputs{"a": 1}, "same"},
		"another order":        {[]any{"a", "b"}, []any{"b", "a"}, "update?"},
		"JSON laid out anew":   {`{"a":1,"b":2}`, `{"b": 2, "a": 1}`, "same"},
		"really another item":  {[]any{"a", "b"}, []any{"a", "c"}, "update"},
	} {
		side := func(value any) *model.Graph { return graph(resource("aws_sqs_queue.q", inputs{"policy": value})) }
		got := strings.Replace(summarize(Diff(model.OpenTofu, side(c.before), side(c.after)))[0], " aws_sqs_queue.q", "", 1)
		if got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestSecretNameIsAFixedName(t *testing.T) {
	app := func(digest string) *model.Graph {
		return graph(&model.Resource{
			Address: "urn:pulumi:dev::shop::azure-native:app:ContainerApp::web", Type: "azure-native:app:ContainerApp", Name: "web",
			Lifecycle: model.Lifecycle{CreateFirst: true, ReplaceOnChanges: []model.Path{{"containerAppName"}}},
			Values: model.Values{
				Inputs:  inputs{"containerAppName": nil},
				Secrets: []model.Secret{{Path: model.Path{"containerAppName"}, Marked: true, Digest: digest}},
			},
		})
	}
	if step := Diff(model.Pulumi, app("a"), app("b")).Steps[0]; step.Action != model.Replace || step.CreateFirst {
		t.Errorf("got %+v", step)
	}
}
