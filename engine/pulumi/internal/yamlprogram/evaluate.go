package yamlprogram

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/monitor"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/project"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/property"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/secret"
	"github.com/iac-advisor/iac-advisor/internal/suggest"
)

// maxValues bounds what references may expand to. A string costs one for each 64 bytes.
const maxValues = 1_000_000

// An evaluator holds one run. An expression that is refused, or that fails, is unknown.
type evaluator struct {
	*program
	monitor *monitor.Monitor
	symbols map[string]*symbol
	// construct and isComponent ask a plugin.
	construct   func(*monitor.Registration) error
	isComponent func(*monitor.Registration) bool
	// component is the one whose definition is evaluated, or nil for a program.
	component *monitor.Registration
	// providers name the default provider of each package.
	providers map[string]string
	// packages caches packageOf.
	packages map[string]project.Package
	// dependencies gathers the URNs of the resources that the current expression has used.
	dependencies []string

	budget int
	// fault is the first failure.
	fault error
	// untrackedFile is the file that it misses, if git leaves that out.
	untrackedFile string
}

// A symbol is an evaluated variable or resource.
type symbol struct {
	// value is a property value, a *monitor.Registration or a pending.
	value        any
	dependencies []string
	done         bool
}

// A pending is a place in a function's result. It gets its placeholder once the access is complete.
type pending struct {
	result *monitor.Result
	path   model.Path
	// of is the resource's type, or the function.
	of monitor.Use
}

// refuse reports a mistake in the program. The rest of it is still checked.
func (e *evaluator) refuse(at model.Path, format string, args ...any) any {
	e.monitor.Refuse(subjectAt(at), &model.InvalidConfig{Message: fmt.Sprintf(format, args...)}, e.doc.Locate(at))
	return property.Unknown{}
}

// refuseName is refuse for a name that is none of some choices.
func (e *evaluator) refuseName(at model.Path, name string, choices []string, message string) any {
	fault := &model.InvalidConfig{Message: message}
	e.monitor.Refuse(subjectAt(at), fault.Suggest(name, choices), e.doc.Locate(at))
	return property.Unknown{}
}

// use returns a use of a token. A package that the project defines by itself has no schema, whatever it is called.
func (e *evaluator) use(token string, function bool) monitor.Use {
	declared := e.packageOf(token)
	if declared.Parameterized || declared.Dir != "" || declared.IsGit() {
		return monitor.Use{}
	}
	return monitor.Use{Token: token, Version: declared.Version, Function: function}
}

func (e *evaluator) noteUse(use monitor.Use, path, at model.Path) {
	if use.Token != "" {
		use.Path, use.Subject, use.Location = path, subjectAt(at), e.doc.Locate(at)
		e.monitor.NoteUse(use)
	}
}

// fail stops the program for what is no mistake in its text, or leaves a resource out.
func (e *evaluator) fail(at model.Path, format string, args ...any) any {
	if e.fault == nil {
		e.fault = e.doc.Errorf(at, format, args...)
	}
	return property.Unknown{}
}

// tracked evaluates something and returns the resources that it used.
func (e *evaluator) tracked(evaluate func() any) (value any, dependencies []string) {
	outer := e.dependencies
	e.dependencies = nil
	value = evaluate()
	slices.Sort(e.dependencies)
	dependencies = slices.Compact(e.dependencies)
	e.dependencies = outer
	return value, dependencies
}

func (e *evaluator) symbol(name string, usedAt model.Path) any {
	s := e.symbols[name]
	if s == nil {
		s = &symbol{}
		e.symbols[name] = s
		s.value, s.dependencies = e.tracked(func() any { return e.define(name, usedAt) })
		s.done = true
	}
	if !s.done {
		return e.refuse(usedAt, "%s depends on itself", name)
	}
	e.dependencies = append(e.dependencies, s.dependencies...)
	return s.value
}

func (e *evaluator) define(name string, usedAt model.Path) any {
	if written, found := (model.Path{"variables", name}).In(e.doc.Value); found {
		return e.expression(written, model.Path{"variables", name})
	}
	if _, found := (model.Path{"resources", name}).In(e.doc.Value); found {
		return e.resource(name)
	}
	if name == "pulumi" {
		return map[string]any{
			"stack": e.monitor.Stack.Name, "project": e.monitor.Project.Name, "organization": monitor.Organization,
			"cwd": e.project.Tree.Abs(e.project.Main), "rootDirectory": e.project.Tree.Abs(e.project.Dir),
		}
	}
	key := e.project.FullKey(name)
	if _, isSet := e.monitor.Config[key]; isSet {
		return e.config(key)
	}
	declared := slices.Concat(e.names("variables"), e.names("resources"), e.names("config"), e.names("inputs"))
	// A stack may set keys that the program does not declare, and without its file any may be set.
	unseen := suggest.Nearest(name, declared) == "" && e.project.StackFiles()[e.monitor.Stack.Name] == ""
	if e.component == nil && (unseen || e.monitor.Stack.Imports || strings.Contains(name, ":")) {
		return e.fail(usedAt, "missing required configuration variable '%s'", key)
	}
	// Another use of the name is another finding.
	delete(e.symbols, name)
	return e.refuseName(usedAt, name, declared, fmt.Sprintf("no resource, variable or config key is called %q", name))
}

func (e *evaluator) config(key string) any {
	text := e.monitor.Config[key]
	setting := e.monitor.Stack.Settings[key]
	var value any
	if setting != nil && setting.Type == "string" || json.Unmarshal([]byte(text), &value) != nil {
		value = text
	}
	// A key that only an unseen stack sets may be secure there, which marks it in the program too.
	if slices.Contains(e.monitor.SecretKeys, key) || setting == nil && secret.Named(key) {
		return property.Secret{Value: value}
	}
	return value
}

// valueAt evaluates the expression at a path of the program.
func (e *evaluator) valueAt(at model.Path) any {
	written, _ := at.In(e.doc.Value)
	return e.value(written, at)
}

func (e *evaluator) value(written any, at model.Path) any { return resolve(e.expression(written, at)) }

// resolve turns what can only be accessed into a property value.
func resolve(value any) any {
	switch v := value.(type) {
	case pending:
		return v.result.At(v.path)
	case property.Secret:
		return property.Secret{Value: resolve(v.Value)}
	case *monitor.Registration:
		if !v.Custom {
			return property.Reference{URN: v.URN}
		}
		return property.Reference{URN: v.URN, ID: v.Result.ID()}
	}
	return value
}

func (e *evaluator) expression(written any, at model.Path) any {
	switch w := written.(type) {
	case string:
		return e.interpolate(w, at)
	case int64:
		return float64(w)
	case []any:
		list := make([]any, len(w))
		for i, item := range w {
			list[i] = e.value(item, at.Child(i))
		}
		return list
	case map[string]any:
		return e.object(w, at)
	}
	return written
}

func (e *evaluator) object(written map[string]any, at model.Path) any {
	object := make(map[string]any, len(written))
	for _, key := range slices.Sorted(maps.Keys(written)) {
		if len(written) == 1 && isCall(key) {
			return e.call(key[len("fn::"):], written[key], at.Child(key))
		}
		name, known := e.value(key, at.Child(key)).(string)
		if !known {
			return property.Unknown{}
		}
		object[name] = e.value(written[key], at.Child(key))
	}
	return object
}

// interpolate keeps the type of a reference that is the whole string. "$$" is a dollar sign.
func (e *evaluator) interpolate(text string, at model.Path) any {
	var parts []any
	for rest := text; rest != ""; {
		before, after, found := strings.Cut(rest, "$")
		reference, following, closed := strings.Cut(after, "}")
		switch {
		case !found:
			parts = append(parts, before)
			rest = ""
		case !strings.HasPrefix(after, "{"):
			parts = append(parts, before+"$")
			rest = strings.TrimPrefix(after, "$")
		case !closed:
			return e.refuse(at, "a reference has no closing brace")
		case len(reference)+len("$}") == len(text):
			return e.access(reference[1:], at)
		default:
			parts = append(parts, before, resolve(e.access(reference[1:], at)))
			rest = following
		}
	}
	return lift(parts, func(known any) any { return join(known.([]any), "") })
}

func (e *evaluator) access(reference string, at model.Path) any {
	path := model.ParsePath(strings.TrimSpace(reference))
	if len(path) == 0 {
		return e.refuse(at, "a reference is empty")
	}
	root, _ := path[0].(string)
	value := e.descend(e.symbol(cmp.Or(root, reference), at), path[1:], at)
	for _, leaf := range property.Leaves(value) {
		text, _ := leaf.Value.(string)
		e.budget -= 1 + len(text)/64
	}
	if e.budget < 0 {
		return e.fail(at, "references expand past the limit of %d values", maxValues)
	}
	return value
}

func (e *evaluator) descend(value any, path model.Path, at model.Path) any {
	if len(path) == 0 {
		return value
	}
	switch v := value.(type) {
	case pending:
		v.path = v.path.Child(path...)
		e.noteUse(v.of, v.path, at)
		return v
	case *monitor.Registration:
		if path[0] == "urn" {
			return v.URN
		}
		// What a plugin has built is known in full. Unlike the SDKs, Pulumi YAML depends on the component alone.
		if output, found := path[:1].In(v.Result.Known()); found && v.OutputDependencies != nil {
			return e.descend(output, path[1:], at)
		}
		return e.descend(pending{result: v.Result, of: e.use(v.Type, false)}, path, at)
	case property.Reference:
		return e.descend(e.registered(v.URN), path, at)
	case property.Secret:
		return property.Secret{Value: e.descend(v.Value, path, at)}
	case property.Unknown:
		return v
	}
	if inner, found := path[:1].In(value); found {
		return e.descend(inner, path[1:], at)
	}
	if e.holdsPlaceholder(value) {
		return derived(value, path)
	}
	return e.refuse(at, "the value has nothing at %s", path)
}

func (e *evaluator) registered(address string) any {
	for _, s := range e.symbols {
		if r, ok := s.value.(*monitor.Registration); ok && r.URN == address {
			return r
		}
	}
	if r := e.monitor.Lookup(address); r != nil {
		return r
	}
	return property.Unknown{}
}
