package load

import (
	"bytes"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/yamldoc"
)

// ChartPackages are those that values for Crossplane's own Helm chart install, by the key that they
// are under: function, provider or configuration.
type ChartPackages map[string][]string

var chartPackageKeys = []string{"function", "provider", "configuration"}

// ChartPackages returns those of the whole repository, in no order.
func (e *Environment) ChartPackages() ChartPackages { return e.index.chartPackages }

func mayListPackages(text []byte) bool {
	return bytes.Contains(text, []byte("packages")) && holdsAny(text, chartPackageKeys...)
}

// read finds the values at any depth, since a values file, a parent chart, a HelmRelease or an
// Application may hold them.
func (p ChartPackages) read(text []byte) {
	docs, _ := yamldoc.Parse("", text, yamldoc.Core)
	for _, doc := range docs {
		p.find(doc.Value)
	}
}

func (p ChartPackages) find(value any) {
	items, _ := value.([]any)
	for _, item := range items {
		p.find(item)
	}
	object, _ := value.(map[string]any)
	for key, field := range object {
		section, _ := field.(map[string]any)
		text, _ := field.(string)
		switch kind, _, isParameter := strings.Cut(text, ".packages"); {
		case slices.Contains(chartPackageKeys, key) && section["packages"] != nil:
			p.add(key, section["packages"])
		case key == "name" && isParameter:
			p.add(kind, object["value"])
		case strings.HasPrefix(key, "values") && mayListPackages([]byte(text)):
			p.read([]byte(text))
		default:
			p.find(field)
		}
	}
}

// add takes a list, or a parameter such as {a,b}.
func (p ChartPackages) add(kind string, value any) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			p.add(kind, item)
		}
	case string:
		p[kind] = append(p[kind], strings.FieldsFunc(value, func(c rune) bool { return strings.ContainsRune("{}, ", c) })...)
	}
}
