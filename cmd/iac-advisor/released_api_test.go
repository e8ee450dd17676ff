package main

import (
	"reflect"
	"strings"
	"testing"

	"github.com/iac-advisor/iac-advisor/analyze"
	"github.com/iac-advisor/iac-advisor/render"
)

const module = "github.com/iac-advisor/iac-advisor/"

// aliases give internal types their public names, which stay when a type moves.
var aliases = map[reflect.Type]string{
	reflect.TypeFor[analyze.Finding]():  "analyze.Finding",
	reflect.TypeFor[analyze.Related]():  "analyze.Related",
	reflect.TypeFor[analyze.Gap]():      "analyze.Gap",
	reflect.TypeFor[analyze.Location](): "analyze.Location",
	reflect.TypeFor[analyze.Severity](): "analyze.Severity",
	reflect.TypeFor[analyze.Status]():   "analyze.Status",
	reflect.TypeFor[analyze.Tool]():     "analyze.Tool",
	reflect.TypeFor[render.Request]():   "render.Request",
	reflect.TypeFor[render.Result]():    "render.Result",
	reflect.TypeFor[render.Failure]():   "render.Failure",
}

// internalType stands for a type that other programs cannot name. What mentions one is not API.
const internalType = "<internal>"

// describeGoAPI lists the two public functions, and every type, field and method that they lead to.
func describeGoAPI(_ *testing.T, s surface) {
	api := goAPI{surface: s, seen: map[reflect.Type]bool{}}
	api.addMember("analyze.Run", reflect.TypeOf(analyze.Run))
	api.addMember("render.Render", reflect.TypeOf(render.Render))
	for alias := range aliases {
		api.spell(alias)
	}
}

type goAPI struct {
	surface surface
	seen    map[reflect.Type]bool
}

func (a goAPI) addMember(name string, t reflect.Type) {
	spelling := a.spell(t)
	if !strings.Contains(spelling, internalType) {
		a.surface.add("%s %s", name, spelling)
	}
}

// spell returns a type as another program writes it, and adds the members of the module's own types.
func (a goAPI) spell(t reflect.Type) string {
	path, isOurs := strings.CutPrefix(t.PkgPath(), module)
	switch {
	case aliases[t] != "":
		a.addType(aliases[t], t)
		return aliases[t]
	case isOurs && strings.Contains(path, "internal/"):
		return internalType
	case isOurs:
		a.addType(t.String(), t)
		return t.String()
	case t.Name() != "":
		return t.String()
	}
	switch t.Kind() {
	case reflect.Pointer:
		return "*" + a.spell(t.Elem())
	case reflect.Slice:
		return "[]" + a.spell(t.Elem())
	case reflect.Map:
		return "map[" + a.spell(t.Key()) + "]" + a.spell(t.Elem())
	case reflect.Func:
		return a.spellFunc(t)
	default:
		return t.String()
	}
}

func (a goAPI) spellFunc(t reflect.Type) string {
	var parameters, results []string
	for parameter := range t.Ins() {
		parameters = append(parameters, a.spell(parameter))
	}
	for result := range t.Outs() {
		results = append(results, a.spell(result))
	}
	return "func(" + strings.Join(parameters, ", ") + ") (" + strings.Join(results, ", ") + ")"
}

func (a goAPI) addType(name string, t reflect.Type) {
	if a.seen[t] {
		return
	}
	a.seen[t] = true
	a.surface.add("%s is a %s", name, t.Kind())
	for method := range reflect.PointerTo(t).Methods() {
		a.addMember(name+"."+method.Name, method.Type)
	}
	if t.Kind() != reflect.Struct {
		return
	}
	for _, field := range reflect.VisibleFields(t) {
		if field.IsExported() {
			a.addMember(name+"."+field.Name, field.Type)
		}
	}
}
