package run

import (
	"cmp"
	"encoding/base64"
	"maps"
	"slices"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/yamldoc"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

// A credential is a Secret that a step is given.
type credential struct {
	name, secretNamespace, secretName string
	location                          model.Location
}

func compileCredentials(step *yamldoc.Doc) []credential {
	object, _ := step.Value.(function.Object)
	var credentials []credential
	for i, entry := range function.Objects(object, "credentials") {
		if entry["source"] == "Secret" && entry["secretRef"] != nil {
			credentials = append(credentials, credential{
				function.Text(entry, "name"), function.Text(entry, "secretRef", "namespace"), function.Text(entry, "secretRef", "name"), step.Locate(model.Path{"credentials", i}),
			})
		}
	}
	return credentials
}

// compileRequirements reads what a step is given before it asks.
func compileRequirements(step function.Object) *fnv1.Requirements {
	if step["requirements"] == nil {
		return nil
	}
	requirements := &fnv1.Requirements{Resources: map[string]*fnv1.ResourceSelector{}, Schemas: map[string]*fnv1.SchemaSelector{}}
	for _, entry := range function.Objects(step, "requirements", "requiredResources") {
		selector := &fnv1.ResourceSelector{ApiVersion: function.Text(entry, "apiVersion"), Kind: function.Text(entry, "kind"), Namespace: new(function.Text(entry, "namespace"))}
		if name, named := entry["name"].(string); named {
			selector.Match = &fnv1.ResourceSelector_MatchName{MatchName: name}
		} else {
			labels := map[string]string{}
			for key := range function.Get[function.Object](entry, "matchLabels") {
				labels[key] = function.Text(entry, "matchLabels", key)
			}
			selector.Match = &fnv1.ResourceSelector_MatchLabels{MatchLabels: &fnv1.MatchLabels{Labels: labels}}
		}
		requirements.Resources[function.Text(entry, "requirementName")] = selector
	}
	for _, entry := range function.Objects(step, "requirements", "requiredSchemas") {
		requirements.Schemas[function.Text(entry, "requirementName")] = &fnv1.SchemaSelector{ApiVersion: function.Text(entry, "apiVersion"), Kind: function.Text(entry, "kind")}
	}
	return requirements
}

// answer gives a request what the step declares and what the function asked for, and returns what
// matched nothing.
func (in *Input) answer(request *function.Request, step *Step, asked *fnv1.Requirements) []Requirement {
	if step.requirements == nil && asked == nil {
		request.Required, request.Extra, request.Schemas = nil, nil, nil
		return nil
	}
	request.Required = map[string][]function.Object{}
	request.Extra = map[string][]function.Object{}
	request.Schemas = map[string]function.Object{}
	missing := map[string]Requirement{}
	fetch := func(answers map[string][]function.Object, selectors map[string]*fnv1.ResourceSelector) {
		for name, selector := range selectors {
			answers[name] = in.selected(selector)
			if answers[name] == nil {
				missing[name] = Requirement{name, step.Location, selector}
			}
		}
	}
	for _, requirements := range []*fnv1.Requirements{step.requirements, asked} {
		fetch(request.Required, requirements.GetResources())
		fetch(request.Extra, requirements.GetExtraResources()) //nolint:staticcheck // Functions built for Crossplane v1 use it.
		for name, selector := range requirements.GetSchemas() {
			request.Schemas[name] = nil
			if in.Schema != nil {
				request.Schemas[name] = in.Schema(selector.GetApiVersion(), selector.GetKind())
			}
		}
	}
	return slices.SortedFunc(maps.Values(missing), func(a, b Requirement) int { return cmp.Compare(a.Name, b.Name) })
}

func (in *Input) selected(selector *fnv1.ResourceSelector) []function.Object {
	if in.Objects == nil {
		return nil
	}
	var objects []function.Object
	for _, object := range in.Objects(selector.GetApiVersion(), selector.GetKind()) {
		if selects(selector, function.Get[function.Object](object, "metadata")) {
			objects = append(objects, object)
		}
	}
	key := func(object function.Object) string {
		return function.Text(object, "metadata", "namespace") + "/" + function.Text(object, "metadata", "name")
	}
	slices.SortStableFunc(objects, func(a, b function.Object) int { return cmp.Compare(key(a), key(b)) })
	// A cluster holds one object of a name, however many files define it.
	return slices.CompactFunc(objects, func(a, b function.Object) bool { return key(a) == key(b) })
}

func selects(selector *fnv1.ResourceSelector, metadata function.Object) bool {
	inNamespace := function.Text(metadata, "namespace") == selector.GetNamespace()
	if _, byName := selector.GetMatch().(*fnv1.ResourceSelector_MatchName); byName {
		return inNamespace && metadata["name"] == selector.GetMatchName()
	}
	labels := function.Get[function.Object](metadata, "labels")
	for key, value := range selector.GetMatchLabels().GetLabels() {
		if labels[key] != value {
			return false
		}
	}
	return inNamespace || selector.GetNamespace() == ""
}

func (in *Input) credentialsOf(step *Step) (map[string]map[string][]byte, *function.Failure) {
	if len(step.credentials) == 0 {
		return nil, nil
	}
	given := map[string]map[string][]byte{}
	for _, c := range step.credentials {
		data := in.Secret(c.secretNamespace, c.secretName)
		if data == nil {
			return nil, function.Failf(function.Absent, c.location, "cannot get Composition pipeline step %q credential %q from Secret: Secret %q not found",
				step.Name, c.name, c.secretName).About("Secret " + c.secretName)
		}
		given[c.name] = data
	}
	return given, nil
}

// Secret returns the data of a Secret among Objects, or nil.
func (in *Input) Secret(namespace, name string) map[string][]byte {
	found := in.selected(&fnv1.ResourceSelector{
		ApiVersion: "v1", Kind: "Secret", Namespace: &namespace, Match: &fnv1.ResourceSelector_MatchName{MatchName: name},
	})
	if len(found) == 0 {
		return nil
	}
	data := map[string][]byte{}
	for key := range function.Get[function.Object](found[0], "data") {
		data[key], _ = base64.StdEncoding.DecodeString(function.Text(found[0], "data", key))
	}
	for key := range function.Get[function.Object](found[0], "stringData") {
		data[key] = []byte(function.Text(found[0], "stringData", key))
	}
	return data
}
