package helm

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"helm.sh/helm/v4/pkg/chart/common/util"
	chart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/internal/yamldoc"
)

// Values are one layer of a release's values.
type Values struct {
	fields map[string]any
	// locate returns the place of a value.
	locate  func(model.Path) model.Location
	failure *Failure
}

// ReadValues reads a values file. Any trouble with it is told when a chart is rendered with it.
func ReadValues(tree *source.Tree, name string) *Values {
	at := model.Location{File: name, Line: 1, Column: 1}
	text, err := tree.Text(name)
	if err != nil {
		return &Values{failure: &Failure{At: at, Message: fmt.Sprintf("%s cannot be read: %v", name, err)}}
	}
	return parseValues(at, text)
}

// InlineValues returns the values that are a part of another file.
func InlineValues(doc *yamldoc.Doc, fields map[string]any) *Values {
	return &Values{fields: fields, locate: doc.Locate}
}

func parseValues(at model.Location, text []byte) *Values {
	v := &Values{locate: func(path model.Path) model.Location {
		if docs, _ := yamldoc.Parse(at.File, text, yamldoc.Helm); len(docs) > 0 {
			return docs[0].Locate(path)
		}
		return at
	}}
	var err error
	v.fields, err = loader.LoadValues(bytes.NewReader(text))
	if err == nil {
		return v
	}
	v.failure = &Failure{At: at, Message: "the values are no YAML mapping", Certain: !isFilledInFirst(text)}
	if _, faults := yamldoc.Parse(at.File, text, yamldoc.Helm); len(faults) > 0 {
		v.failure.At, v.failure.Message = faults[0].Location, faults[0].Message
	}
	return v
}

// Defaults returns the chart's values.yaml, or nil.
func (c *Chart) Defaults() *Values {
	f := c.file("values.yaml")
	if f == nil || c.values != nil {
		return c.values
	}
	c.values = parseValues(f.start(), f.data)
	if f.source == "" {
		c.values.locate = func(model.Path) model.Location { return c.At }
	}
	return c.values
}

func (r *rendering) checkValues() *Failure {
	layers := slices.Clone(r.release.Values)
	for _, c := range r.chart.all() {
		layers = append(layers, c.Defaults())
	}
	for _, values := range layers {
		if values != nil && values.failure != nil {
			return values.failure
		}
	}
	return nil
}

// leftOpen reports whether a chart leaves a value to the installer, as it does by an empty default.
func (r *rendering) leftOpen(value []string) bool {
	if r.release.Incomplete || len(r.Absent) > 0 || value[0] == "global" || r.chart.Defaults() == nil {
		return true
	}
	return slices.ContainsFunc(r.chart.all(), func(c *Chart) bool {
		return c.Defaults() != nil && (c == r.chart || len(c.Defaults().fields) > 0) && isEmptyAt(c.Defaults().fields, value)
	})
}

// isEmptyAt reports whether values have an empty one at a path, or on the way there.
func isEmptyAt(value any, path []string) bool {
	fields, isMap := value.(map[string]any)
	if len(fields) == 0 || len(path) == 0 {
		return value == nil || value == "" || isMap && len(fields) == 0
	}
	next, found := fields[path[0]]
	return found && isEmptyAt(next, path[1:])
}

var schemaFault = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^(?:(\S+):|- at '([^']*)': (.*))$`) })

// validate holds values against values.schema.json. It passes over a schema that needs the network, and
// over values that are absent or empty, which the installer may give. No message quotes a value.
func (r *rendering) validate(built *chart.Chart, values map[string]any) *Failure {
	err := util.ValidateAgainstSchema(built, values)
	if err == nil {
		return nil
	}
	var scope model.Path
	for _, fault := range schemaFault().FindAllStringSubmatch(err.Error(), -1) {
		owner, pointer, problem := fault[1], fault[2], fault[3]
		if owner != "" {
			scope = model.Path{owner}
			if owner == built.Name() {
				scope = nil
			}
			continue
		}
		path := slices.Clone(scope)
		for _, key := range strings.Split(pointer, "/")[1:] {
			path = append(path, key)
		}
		if names, isExtra := strings.CutPrefix(problem, "additional properties '"); isExtra {
			name, _, _ := strings.Cut(names, "'")
			return r.misfit(path.Child(name), "values.schema.json allows no value %s")
		}
		value, _ := path.In(values)
		if _, isMap := value.(map[string]any); !isMap && !isEmptyAt(value, nil) {
			return r.misfit(path, "the value %s does not fit values.schema.json")
		}
	}
	return nil
}

// misfit is certain of a value that the release gives. A default may be there to be replaced.
func (r *rendering) misfit(path model.Path, format string) *Failure {
	failure := &Failure{At: r.chart.At, Message: fmt.Sprintf(format, path)}
	defaults := cmp.Or(r.chart.Defaults(), &Values{})
	for _, values := range slices.Concat([]*Values{defaults}, r.release.Values) {
		if _, found := path.In(values.fields); found {
			failure.At, failure.Certain = values.locate(path), values != defaults
		}
	}
	return failure
}

// isFilledInFirst reports whether another tool seems to fill a file in before Helm sees it.
func isFilledInFirst(text []byte) bool {
	return slices.ContainsFunc([]string{"{{", "{%", "${", "%{"}, func(mark string) bool { return bytes.Contains(text, []byte(mark)) })
}
