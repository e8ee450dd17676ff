package gotemplating

import (
	"fmt"
	"maps"
	"sync"
	"text/template"
	"time"

	"github.com/Masterminds/sprig/v3"
	"go.yaml.in/yaml/v3"
)

// A refusalError is a template's own call of fail.
type refusalError string

func (e refusalError) Error() string { return string(e) }

// stateless holds the functions that need no machine.
var stateless = sync.OnceValue(func() template.FuncMap {
	functions := sprig.TxtFuncMap()
	delete(functions, "env")
	delete(functions, "expandenv")
	dateInZone, _ := functions["dateInZone"].(func(string, any, string) string)
	maps.Copy(functions, template.FuncMap{
		"toYaml":                    toYAML,
		"fromYaml":                  fromYAML,
		"getResourceCondition":      resourceCondition,
		"getCredentialData":         credentialData,
		"setResourceNameAnnotation": func(name string) string { return nameAnnotation + ": " + name },

		"fail":          func(message string) (string, error) { return "", refusalError(message) },
		"getHostByName": func(string) (string, error) { return "", errNoLookUp },

		// These depend on the machine's time zone.
		"date":       func(layout string, date any) string { return dateInZone(layout, date, "UTC") },
		"htmlDate":   func(date any) string { return dateInZone(time.DateOnly, date, "UTC") },
		"mustToDate": time.Parse,
		"toDate":     func(layout, text string) time.Time { date, _ := time.Parse(layout, text); return date },

		// text/template has these built in, where they could not be guarded.
		"print": fmt.Sprint, "printf": fmt.Sprintf, "println": fmt.Sprintln,
		"html": template.HTMLEscaper, "js": template.JSEscaper, "urlquery": template.URLQueryEscaper,
	})
	return functions
})

// functionNames is all that the parser needs to know.
var functionNames = sync.OnceValue(func() template.FuncMap {
	functions := maps.Clone(stateless())
	m := &machine{program: &program{}}
	maps.Copy(functions, m.accessors())
	maps.Copy(functions, m.volatile())
	functions["include"] = m.include
	return functions
})

// functions returns those that the program uses, bound to the machine.
func (m *machine) functions() template.FuncMap {
	bound := m.accessors()
	bound["include"] = m.include
	bound[measuredName] = m.measured
	maps.Copy(bound, m.volatile())
	functions := template.FuncMap{}
	for name := range m.uses {
		implementation, found := bound[name]
		if !found {
			implementation, found = stateless()[name]
		}
		switch {
		case found && cheap(name):
			functions[name] = implementation
		case found:
			functions[name] = m.guarded(name, implementation)
		}
	}
	return functions
}

func toYAML(value any) (string, error) {
	encoded, err := yaml.Marshal(value)
	return string(encoded), err
}

func fromYAML(text string) (any, error) {
	var value any
	err := yaml.Unmarshal([]byte(text), &value)
	return value, err
}
