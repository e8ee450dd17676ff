package helm

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"helm.sh/helm/v4/pkg/chart/common"
	"helm.sh/helm/v4/pkg/chart/common/util"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	"helm.sh/helm/v4/pkg/engine"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function/gotemplating"
)

// maxRequired is how many required values get a stand-in. Each takes another run.
const maxRequired = 32

// A Release is what the installer says about a chart. Its zero value is that of "helm template".
type Release struct {
	Name, Namespace, KubeVersion string
	APIVersions                  []string
	// Values override the chart's own, and each those before it.
	Values []*Values
	// Incomplete says that the chart is installed with further values, so any empty one may be among them.
	Incomplete bool
}

// An Output is a rendered chart.
type Output struct {
	Documents []*Document
	// Required are the values that the chart insists on and was not given. They are unknown in the documents.
	Required []Lack
	// Absent are the enabled dependencies that are neither in the tree nor in the cache.
	Absent []Lack
	// Failure is why there are no documents.
	Failure *Failure
}

// A Lack is something that a chart was rendered without, and the place that asks for it.
type Lack struct {
	Name string
	At   model.Location
}

// A rendering is the runs that one release takes.
type rendering struct {
	Output
	chart   *Chart
	release Release
	// required are the paths of Output.Required, from the top of the values.
	required [][]string
}

// Render takes a chart through Helm's engine, with no cluster and no network.
func (c *Chart) Render(release Release) *Output {
	if c.program == nil {
		c.unpack()
		c.program = c.compile()
	}
	r := &rendering{chart: c, release: release}
	r.Failure = cmp.Or(c.failure, r.checkValues())
	if r.Failure != nil {
		return &r.Output
	}
	x, files, err := r.run(false)
	for err != nil && r.require(x, err) {
		x, files, err = r.run(false)
	}
	if err != nil {
		r.Failure = r.explain(x, err)
		if r.Failure.PastLimit {
			// Another release would take as long to get as far.
			c.failure = r.Failure
		}
		return &r.Output
	}
	r.Documents = c.documents(files)
	if x.sandbox.Drew() || x.printedOpen || len(r.required) > 0 {
		_, variants, _ := r.run(true)
		pairVariants(r.Documents, c.documents(variants))
	}
	return &r.Output
}

// run renders the chart once. A variant has other random values and stand-ins, which shows what depends on those.
func (r *rendering) run(variant bool) (*execution, map[string]string, error) {
	var seed uint64
	if variant {
		seed = 1
	}
	x := &execution{program: r.chart.program, sandbox: gotemplating.NewSandbox(seed), leftOpen: r.leftOpen, fill: variant}
	built, err := r.chart.build(x.program)
	if err != nil {
		return x, nil, err
	}
	values := r.values(variant)
	if err := chartutil.ProcessDependencies(built, values); err != nil {
		return x, nil, err
	}
	r.Absent = absent(built, r.chart.locate)
	options := common.ReleaseOptions{
		Name: cmp.Or(r.release.Name, "release-name"), Namespace: cmp.Or(r.release.Namespace, "default"), Revision: 1, IsInstall: true,
	}
	top, err := util.ToRenderValuesWithSchemaValidation(built, values, options, r.capabilities(), true)
	if err != nil {
		return x, nil, err
	}
	if merged, _ := top["Values"].(common.Values); len(r.required) == 0 {
		if failure := r.validate(built, merged); failure != nil {
			return x, nil, failure
		}
	}
	files, err := engine.Engine{CustomTemplateFuncs: x.functions()}.Render(built, top) //nolint:staticcheck // A context would serve only lookup.
	return x, files, err
}

func (r *rendering) values(variant bool) map[string]any {
	merged := map[string]any{}
	for _, values := range r.release.Values {
		merged = loader.MergeMaps(merged, values.fields)
	}
	for _, path := range r.required {
		var value any = standIn(strings.Join(path, "."))
		if variant {
			// It differs from the stand-in also where the template makes a number of it.
			value = "1"
		}
		for _, key := range slices.Backward(path[1:]) {
			value = map[string]any{key: value}
		}
		merged = loader.MergeMaps(merged, map[string]any{path[0]: value})
	}
	return merged
}

// capabilities are those of "helm template", in a cluster that runs Crossplane.
func (r *rendering) capabilities() *common.Capabilities {
	capabilities := common.DefaultCapabilities.Copy()
	capabilities.APIVersions = slices.Concat(capabilities.APIVersions, r.release.APIVersions, r.chart.program.apiVersions)
	if version, err := common.ParseKubeVersion(r.release.KubeVersion); err == nil {
		capabilities.KubeVersion = *version
	}
	return capabilities
}

var subchartName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`/charts/([^/]+)`) })

// require gives a stand-in to the value whose lack ended a run, and reports whether another run may get further.
func (r *rendering) require(x *execution, err error) bool {
	template, _, refused := refusal(err)
	if !refused || x.at == nil || !x.at.required || x.at.value == nil || len(r.required) == maxRequired {
		return false
	}
	var path []string
	owner, _, _ := strings.Cut(template, "/templates/")
	for _, subchart := range subchartName().FindAllStringSubmatch(owner, -1) {
		path = append(path, subchart[1])
	}
	if x.at.value[0] == "global" {
		path = nil
	}
	path = append(path, x.at.value...)
	if slices.ContainsFunc(r.required, func(earlier []string) bool { return slices.Equal(earlier, path) }) {
		return false
	}
	r.required = append(r.required, path)
	r.Required = append(r.Required, Lack{strings.Join(path, "."), x.at.place()})
	return true
}

func (c *Chart) documents(files map[string]string) []*Document {
	var documents []*Document
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if !strings.HasSuffix(name, "NOTES.txt") {
			documents = append(documents, c.newOutput(name, files[name]).documents()...)
		}
	}
	return documents
}
