package yamlprogram

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/monitor"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/project"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/property"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/urn"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
)

// resolveToken expands a short token. One that the catalog lacks stays as it is written.
func resolveToken(token string) string {
	if full, known := catalog.ResolveToken(token); known {
		return full
	}
	if strings.Count(token, ":") == 1 {
		return strings.Replace(token, ":", ":index:", 1)
	}
	return token
}

func (e *evaluator) findDefaultProviders() {
	e.providers = map[string]string{}
	for _, name := range e.names("resources") {
		fields := e.mapping("resources", name)
		if token, _ := fields["type"].(string); fields["defaultProvider"] == true {
			e.providers[urn.Package(token)] = name
		}
	}
}

// packageOf returns a token's package. A version in the options of one resource holds for all of the package's.
func (e *evaluator) packageOf(token string) project.Package {
	name := urn.Package(token)
	found, known := e.packages[name]
	if known {
		return found
	}
	found = e.project.Package(name)
	for _, key := range e.names("resources") {
		other := e.mapping("resources", key)["type"]
		version := e.mapping("resources", key, "options")["version"]
		if version != nil && urn.Package(text(other)) == name {
			found.Version = text(version)
		}
	}
	e.packages[name] = found
	return found
}

func (e *evaluator) resource(key string) any {
	at := model.Path{"resources", key}
	fields := e.mapping(at...)
	token, typed := fields["type"].(string)
	if !typed {
		return e.fail(at, "the resource %s has no type", key)
	}
	name, _ := e.valueAt(at.Child("name")).(string)
	r := &monitor.Registration{Type: resolveToken(token), Name: cmp.Or(name, key)}
	use, declared := e.use(r.Type, false), e.packageOf(r.Type)
	r.Version, r.Parameterized = use.Version, declared.Parameterized
	r.Remote = urn.IsKnownComponent(r.Type)
	if (declared.Dir != "" || declared.IsGit()) && !urn.IsProvider(r.Type) && !r.Parameterized {
		r.Remote = e.isComponent(r)
	}
	r.Custom = !r.Remote
	e.noteUse(use, nil, at.Child("type"))
	e.checkKeys(at)
	inputsAt := at.Child("properties")
	if fields["get"] != nil {
		r.Read = true
		inputsAt = at.Child("get", "state")
		r.ID, r.Dependencies = e.tracked(func() any { return cmp.Or(e.valueAt(at.Child("get", "id")), any("")) })
	}
	r.Source = model.Source{Location: e.doc.LocateKey(at), Field: func(field model.Path) model.Location {
		return e.doc.Locate(inputsAt.Child(field...))
	}}
	e.readInputs(r, inputsAt)
	e.readOptions(r, at.Child("options"))
	if r.Type == urn.StackReferenceType {
		r.Inputs["name"] = cmp.Or(r.Inputs["name"], any(r.Name))
		r.Read = true
		r.ID = r.Inputs["name"]
	}
	e.adopt(r)
	register := e.monitor.Register
	if r.Remote {
		register = e.construct
	}
	if err := register(r); err != nil {
		return e.fail(at, "%v", err)
	}
	e.dependencies = []string{r.URN}
	return r
}

func (e *evaluator) readInputs(r *monitor.Registration, at model.Path) {
	r.Inputs = map[string]any{}
	r.InputDependencies = map[string][]string{}
	written, _ := at.In(e.doc.Value)
	// A package of the project's own has no schema. Under a misspelt key, the properties are not missing but misplaced.
	r.OpenInputs = e.use(r.Type, false).Token == "" || slices.ContainsFunc(e.names(at[:2]...), func(key string) bool { return !slices.Contains(resourceKeys, key) })
	if isExpression(written) {
		value, dependencies := e.tracked(func() any { return e.valueAt(at) })
		object, isObject := value.(map[string]any)
		maps.Copy(r.Inputs, model.Copy(object, nil))
		r.OpenInputs = r.OpenInputs || !isObject
		r.Dependencies = append(r.Dependencies, dependencies...)
		return
	}
	for _, name := range e.names(at...) {
		r.Inputs[name], r.InputDependencies[name] = e.tracked(func() any { return e.valueAt(at.Child(name)) })
		r.Dependencies = append(r.Dependencies, r.InputDependencies[name]...)
	}
	maps.DeleteFunc(r.Inputs, func(_ string, value any) bool { return value == nil })
	r.Inputs = model.Copy(r.Inputs, nil)
}

func isExpression(written any) bool {
	_, isReference := written.(string)
	object, _ := written.(map[string]any)
	return isReference || len(object) == 1 && isCall(slices.Collect(maps.Keys(object))[0])
}

func (e *evaluator) readOptions(r *monitor.Registration, at model.Path) {
	options, _ := e.valueAt(at).(map[string]any)
	r.Parent = first(urns(options["parent"]))
	r.ID = cmp.Or(r.ID, options["import"])
	r.Dependencies = append(r.Dependencies, urns(options["dependsOn"])...)
	r.Options = monitor.Options{
		Protect: flag(options["protect"]), Retain: flag(options["retainOnDelete"]), DeleteBeforeReplace: options["deleteBeforeReplace"] == true,
		DeletedWith: first(urns(options["deletedWith"])), ReplaceWith: urns(options["replaceWith"]), ReplacementTrigger: options["replacementTrigger"],
		IgnoreChanges: texts(options["ignoreChanges"]), ReplaceOnChanges: texts(options["replaceOnChanges"]),
		SecretOutputs: texts(options["additionalSecretOutputs"]), Aliases: aliases(options["aliases"]), Provider: first(urns(options["provider"])),
	}
	r.Providers = map[string]string{}
	for _, address := range urns([]any{options["provider"], options["providers"]}) {
		r.Providers[urn.Package(urn.Parse(address).Type())] = address
	}
	if name := e.providers[urn.Package(r.Type)]; name != "" && r.Provider == "" && !urn.IsProvider(r.Type) {
		r.Provider = first(urns(resolve(e.symbol(name, at))))
	}
}

func aliases(value any) []monitor.Alias {
	list, _ := value.([]any)
	var all []monitor.Alias
	for _, item := range list {
		fields, _ := item.(map[string]any)
		field := func(name string) string { return first(texts(fields[name])) }
		alias := monitor.Alias{
			URN: field("urn"), Name: field("name"), Type: field("type"), Stack: field("stack"), Project: field("project"),
			Parent: cmp.Or(field("parentUrn"), field("parent"), first(urns(fields["parent"]))), NoParent: fields["noParent"] == true,
		}
		if written, isText := item.(string); isText && strings.HasPrefix(written, "urn:") {
			alias.URN = written
		} else if isText {
			alias.Name = written
		}
		all = append(all, alias)
	}
	return all
}

func flag(value any) *bool {
	if set, isFlag := value.(bool); isFlag {
		return &set
	}
	return nil
}

func urns(value any) []string {
	var all []string
	for _, leaf := range property.Leaves(value) {
		if reference, ok := leaf.Value.(property.Reference); ok {
			all = append(all, reference.URN)
		}
	}
	return all
}

func texts(value any) []string {
	var all []string
	for _, leaf := range property.Leaves(value) {
		if written, ok := leaf.Value.(string); ok {
			all = append(all, written)
		}
	}
	return all
}

func first(list []string) string { return cmp.Or(list...) }
