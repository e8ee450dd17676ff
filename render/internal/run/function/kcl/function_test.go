package kcl_test

import (
	"strings"
	"testing"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source/sourcetest"
	"github.com/iac-advisor/iac-advisor/internal/tooltest"
	"github.com/iac-advisor/iac-advisor/internal/yamldoc"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function/kcl"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function/worker"
)

func newWorker(t *testing.T, options engine.Options) *worker.Worker {
	t.Helper()
	runner := worker.New(t.Context(), options, sourcetest.Tree(t, "-- a --\n"), "")
	t.Cleanup(func() { runner.Close() })
	return runner
}

func parse(t *testing.T, text string) *yamldoc.Doc {
	t.Helper()
	doc, fault := yamldoc.ParseOne("input.yaml", []byte(text), yamldoc.Kubernetes)
	if fault != nil {
		t.Fatal(fault)
	}
	return doc
}

// config puts the first line of the source on line 3.
func config(t *testing.T, source, spec string) function.Config {
	t.Helper()
	text := "spec:\n  source: |\n    " + strings.ReplaceAll(source, "\n", "\n    ") + "\n  " + spec
	return function.Config{Step: "kcl", Input: parse(t, text)}
}

func request(t *testing.T, tier string) *function.Request {
	t.Helper()
	object := func(text string) function.Object { return parse(t, text).Value.(function.Object) }
	return &function.Request{
		Observed: function.State{
			Composite: function.Resource{Object: object("{apiVersion: example.org/v1, kind: Site, spec: {tier: " + tier + "}}")},
			Resources: map[string]function.Resource{"db": {Object: object("{kind: DB}"), ConnectionDetails: map[string][]byte{"host": []byte("db.local")}}},
		},
		Desired:  function.State{Resources: map[string]function.Resource{"db": {Object: object("{kind: DB, spec: {zones: [a, b], size: 1}}")}}},
		Context:  object("{shared: {a: 1}}"),
		Required: map[string][]function.Object{"zone": {object("{data: {name: north}}")}},
	}
}

// summary lists what a response holds beyond the XR's type.
func summary(response *function.Response) function.Object {
	all := function.Object{"status": response.Desired.Composite.Object["status"], "context": response.Context}
	for name, resource := range response.Desired.Resources {
		all[name] = resource.Object
		all[name+" ready"] = resource.Ready == fnv1.Ready_READY_TRUE
	}
	for key, value := range response.Desired.Composite.ConnectionDetails {
		all["detail "+key] = string(value)
	}
	for _, condition := range response.Conditions {
		all["condition "+condition.GetType()] = condition.GetReason()
	}
	for _, result := range response.Results {
		all["warning "+result.Message] = result.Warning
	}
	for name, selector := range response.Requirements.GetResources() {
		all["requires "+name] = selector.GetNamespace() + "/" + selector.GetMatchName()
	}
	return all
}

func TestResponses(t *testing.T) {
	tooltest.NeedDir(t, worker.PythonVariable)
	runner := newWorker(t, engine.Options{})
	const meta = `apiVersion = "meta.krm.kcl.dev/v1alpha1", `
	for name, test := range map[string]struct{ source, spec, want string }{
		"a resource, and the XR's status": {
			source: `_p = option("params")
items = [
  {kind = "Page", metadata = {name = "x", annotations = {"krm.kcl.dev/composition-resource-name" = "home", "krm.kcl.dev/ready" = "True"}}, size = _p.size}
  {**_p.dxr, status.zone = _p.requiredResources.zone[0].Resource.data.name}
  None
]`,
			spec: "params: {size: 3}",
			want: `{home: {kind: Page, metadata: {name: x, annotations: {}}, size: 3}, home ready: true, status: {zone: north}}`,
		},
		"other variables are no items": {
			source: "other = {metadata.name = 'c'}\nitems = [{metadata.name = n, _hidden = 1} for n in ['a', 'b']]", want: `{a: {metadata: {name: a}}, b: {metadata: {name: b}}}`,
		},
		"a stream": {source: "import manifests\nmanifests.yaml_stream([{metadata.name = n} for n in ['a', 'b']])", want: `{a: {metadata: {name: a}}, b: {metadata: {name: b}}}`},
		"Resources replaces top-level fields": {
			source: `items = [{metadata.name = "db", spec.size = 2}]`, spec: "target: Resources", want: `{db: {kind: DB, metadata: {name: db}, spec: {size: 2}}}`,
		},
		"PatchDesired sets scalars": {
			source: `items = [{kind = "Other", metadata.name = "db", spec.zones = ["c"]}]`, spec: "target: PatchDesired", want: `{db: {kind: DB, spec: {zones: [c, b], size: 1}}}`,
		},
		"PatchResources starts from a base": {
			source: `items = [{metadata = {name = "cache", labels = {"a.b/c" = "d"}}}]`, spec: "target: PatchResources\n  resources: [{name: cache, base: {kind: Cache}}]",
			want: `{cache: {kind: Cache, metadata: {labels: {a.b/c: d}}}}`,
		},
		"XR": {source: `items = [{status.count = len(option("params").dcds)}]`, spec: "target: XR", want: `{status: {count: 1}}`},
		"instructions": {
			source: `items = [
  {` + meta + `kind = "CompositeConnectionDetails", data = option("params").ocds.db.ConnectionDetails}
  {` + meta + `kind = "Context", data.shared.b = 2}
  {` + meta + `kind = "RequiredResources", requirements.zone = {apiVersion = "v1", kind = "ConfigMap", name = "zone", namespace = "web"}}
  {` + meta + `kind = "Conditions", conditions = [{condition = {type = "Up", status = "True", reason = r}} for r in ["First", "Second"]]}
  {` + meta + `kind = "Events", events = [{event = {type = "Warning", message = "slow"}}]}
]`,
			want: `{detail host: db.local, context: {shared: {a: 1, b: 2}}, requires zone: web/zone, condition Up: First, warning slow: true}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			f, failure := kcl.New(config(t, test.source, test.spec), runner)
			if failure != nil {
				t.Fatal(failure.Message)
			}
			response, failure := f.Run(t.Context(), request(t, "small"))
			if failure != nil {
				t.Fatal(failure.Message)
			}
			got := summary(response)
			for key, want := range parse(t, test.want).Value.(function.Object) {
				if diff := cmp.Diff(want, got[key]); diff != "" {
					text, _ := yaml.Marshal(got)
					t.Errorf("%s:\n%s\nin:\n%s", key, diff, text)
				}
			}
		})
	}
}

func TestFailures(t *testing.T) {
	tooltest.NeedDir(t, worker.PythonVariable)
	runner := newWorker(t, engine.Options{})
	for _, test := range []struct {
		source, spec string
		kind         function.FailureKind
		line         int
		message      string
	}{
		{"a = 1\nb = [", "", function.InvalidInput, 4, "InvalidSyntax"},
		{"a = 1\nassert option('params').oxr.spec.tier == 'large', 'too small'", "", function.Refused, 4, "too small"},
		{"schema S:\n  n: int\n  check:\n    n > 1\ns = S {n = len(option('params').ocds)}", "", function.Refused, 7, "Check failed"},
		{"items = [\n  {kind = 'A', metadata.name = 'x'}\n  {kind = 'B', metadata.name = 'x'}\n]", "", function.Failed, 5, "A/x and B/x"},
		{"items = [{metadata.name = 'absent'}]", "target: PatchDesired", function.Failed, 3, "failed to match"},
		{"items = [{\n  metadata.annotations = {'krm.kcl.dev/ready' = 'yes'}\n}]", "", function.Failed, 4, "must be True, False"},
		{"import file\na = file.read('/etc/zone')", "", function.Unavailable, 4, "/etc/zone"},
		{"import k8s\na = k8s.b", "", function.Unavailable, 3, "k8s"},
		{"items = {kind = 'A'}", "", function.Failed, 2, "must be a list"},
		{"PROGRAM_TEXT", "", function.Unavailable, 3, "holds PROGRAM_TEXT"},
		{"a = '${CLUSTER}'", "", function.Unavailable, 3, "holds CLUSTER"},
		{"ZONE = 1\na = '${ZONE}' + b", "", function.InvalidInput, 4, "'b' is not defined"},
		{"a = 1", "dependencies: k8s = 1.31.2", function.InvalidInput, 4, "TOML"},
	} {
		f, failure := kcl.New(config(t, test.source, test.spec), runner)
		if failure == nil {
			_, failure = f.Run(t.Context(), request(t, "small"))
		}
		if failure == nil || failure.Kind != test.kind || failure.Location.Line != test.line || !strings.Contains(failure.Message, test.message) {
			t.Errorf("%q failed with %+v", test.source, failure)
		}
	}
}

func TestFieldsHaveTheirLines(t *testing.T) {
	tooltest.NeedDir(t, worker.PythonVariable)
	f, _ := kcl.New(config(t, `_common = {
  region = "north"
}
items = [{kind = "Page", metadata.name = "a-{}".format(1), spec.size = 1}, {
  kind = "Page"
  metadata.name = "b-{}".format(1)
  spec = _common | {
    size = 2
  }
}]`, ""), newWorker(t, engine.Options{}))
	response, _ := f.Run(t.Context(), request(t, "small"))
	source := response.Desired.Resources["b-1"].Origin.Source
	got := []int{source.Location.Line, source.Locate(model.Path{"spec", "region"}).Line, source.Locate(model.Path{"spec", "size"}).Line}
	if diff := cmp.Diff([]int{6, 4, 10}, got); diff != "" {
		t.Error(diff)
	}
}

func TestASchemaWritesAResource(t *testing.T) {
	tooltest.NeedDir(t, worker.PythonVariable)
	f, failure := kcl.New(config(t, `type Names = [str]
schema Home:
  _names: Names
  links?: {str:[str]}
  kind = "Page"
  metadata = {name = _names[0]}
items = [Home {_names = ["a"]}]`, ""), newWorker(t, engine.Options{}))
	if failure != nil {
		t.Fatal(failure.Message)
	}
	response, _ := f.Run(t.Context(), request(t, "small"))
	if at := response.Desired.Resources["a"].Origin.Source.Locate(model.Path{"metadata", "name"}); at.Line != 8 {
		t.Errorf("the name is at %s", at)
	}
}

func TestARunThatHangsOrCrashesLosesNoOther(t *testing.T) {
	tooltest.NeedDir(t, worker.PythonVariable)
	f, failure := kcl.New(config(t, `_tier = option("params").oxr.spec.tier
_again = lambda x { _again(x) }
_some = range(3000)
_crash = _again(1) if _tier == "crash" else 0
_hang = all a in _some { all b in _some { all c in _some { True } } } if _tier == "hang" else 0
items = []`, ""), newWorker(t, engine.Options{Timeout: 8 * time.Second}))
	if failure != nil {
		t.Fatal(failure.Message)
	}
	for _, tier := range []string{"crash", "hang"} {
		if _, failure := f.Run(t.Context(), request(t, tier)); failure == nil || failure.Kind != function.Limit {
			t.Errorf("%s failed with %+v", tier, failure)
		}
		if _, failure := f.Run(t.Context(), request(t, "after-"+tier)); failure != nil {
			t.Errorf("after %s: %s", tier, failure.Message)
		}
	}
}

func TestAllRunsShareALimit(t *testing.T) {
	tooltest.NeedDir(t, worker.PythonVariable)
	f, failure := kcl.New(config(t, `_some = range(3000)
_hang = all a in _some { all b in _some { all c in _some { True } } }
items = []`, ""), newWorker(t, engine.Options{Timeout: 2 * time.Second}))
	if failure != nil {
		t.Fatal(failure.Message)
	}
	// The first run uses up two seconds of the eight, and each later one a second.
	for range 9 {
		_, failure = f.Run(t.Context(), request(t, "any"))
	}
	if failure == nil || failure.Kind != function.Limit || !strings.Contains(failure.Remedy, "--timeout") {
		t.Errorf("the last run failed with %+v", failure)
	}
}

func TestWithoutTheRuntime(t *testing.T) {
	remedyUnder := func(options engine.Options) string {
		_, failure := kcl.New(config(t, "items = []", ""), newWorker(t, options))
		if failure == nil || failure.Kind != function.Unavailable {
			t.Fatalf("it failed with %+v", failure)
		}
		return failure.Remedy
	}
	if remedy := remedyUnder(engine.Options{NoExec: true}); !strings.Contains(remedy, "--no-exec") {
		t.Error(remedy)
	}
	t.Setenv(worker.PythonVariable, "no-such-python")
	if remedy := remedyUnder(engine.Options{}); !strings.Contains(remedy, "on PATH") {
		t.Error(remedy)
	}
	// The environment of Pulumi's SDKs has no KCL.
	t.Setenv(worker.PythonVariable, tooltest.NeedDir(t, "IAC_ADVISOR_TEST_SDKS")+"/venv/bin/python")
	if remedy := remedyUnder(engine.Options{}); !strings.Contains(remedy, "-m pip install 'kcl-lib") {
		t.Error(remedy)
	}
}
