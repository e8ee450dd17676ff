// Package patchtransform is function-patch-and-transform, and the Resources mode of Crossplane v1
// that it grew out of.
package patchtransform

import (
	"cmp"
	"fmt"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

// A Function is a compiled list of resources.
type Function struct {
	config      function.Config
	environment []*patch
	templates   []*template
	secret      secretRef
	duplicates  []function.Duplicate
	// usesEnvironment spares the others a copy of the environment.
	usesEnvironment bool
	// holdsReadiness and composesSecret came with later releases.
	holdsReadiness, composesSecret bool
}

type template struct {
	function.Template
	path    model.Path
	nameAt  model.Location
	patches []*patch
	checks  []check
	details []detail
}

// A compiler keeps the first fault of the input, and goes on so that the outline is whole.
type compiler struct {
	function.Config
	failure *function.Failure
	// defaults is set where the type of a transform or connection detail may be left out.
	defaults bool
}

// New compiles a step. With a failure, the function serves only for its outline.
func New(config function.Config) (*Function, *function.Failure) {
	var in input
	c := &compiler{Config: config, failure: config.Decode(&in), defaults: config.Legacy || config.Before("v0.2.0")}
	f := &Function{
		config:         config,
		holdsReadiness: !config.Before("v0.8.0"),
		composesSecret: !config.Legacy && !config.Before("v0.10.0"),
	}
	sets := c.patchSets(in)
	if len(in.Resources)+len(in.Environment.Patches) == 0 {
		c.required(model.Path{"resources"}, "resources or environment patches are required")
	}
	seen := map[string]*template{}
	for i, resource := range in.Resources {
		t := c.template(resource, i, sets)
		if first := seen[t.Name]; first != nil && t.Base != nil {
			f.duplicates = append(f.duplicates, function.Duplicate{Step: c.Step, Name: t.Name, First: first.nameAt, Second: t.nameAt})
		}
		seen[t.Name] = t
		f.templates = append(f.templates, t)
		for _, p := range t.patches {
			f.usesEnvironment = f.usesEnvironment || p.From == function.Environment || p.To == function.Environment
		}
	}
	for i, p := range in.Environment.Patches {
		f.environment = append(f.environment, c.patch(p, model.Path{"environment", "patches", i}, function.EnvironmentSides))
		f.usesEnvironment = true
	}
	f.secret = c.secretRef(in)
	return f, c.failure
}

// Outline returns the templates and patches.
func (f *Function) Outline() function.Outline {
	outline := function.Outline{EnvironmentPatches: outlines(f.environment)}
	for _, t := range f.templates {
		outline.Templates = append(outline.Templates, t.Template)
	}
	return outline
}

func outlines(patches []*patch) []function.Patch {
	outlined := make([]function.Patch, len(patches))
	for i, p := range patches {
		outlined[i] = p.Patch
	}
	return outlined
}

func (c *compiler) patchSets(in input) map[string][]*patch {
	sets := map[string][]*patch{}
	for i, set := range in.PatchSets {
		if set.Name == "" {
			c.required(model.Path{"patchSets", i, "name"}, "name is required")
		}
		patches := []*patch{}
		for j, p := range set.Patches {
			path := model.Path{"patchSets", i, "patches", j}
			if p.Type == "PatchSet" {
				c.invalid(path.Child("type"), p.Type, "a patch in a PatchSet cannot be of type PatchSet")
				continue
			}
			patches = append(patches, c.patch(p, path, function.ResourceSides))
		}
		sets[set.Name] = patches
	}
	return sets
}

func (c *compiler) template(in templateInput, index int, sets map[string][]*patch) *template {
	path := model.Path{"resources", index}
	t := &template{path: path, nameAt: c.Locate("resources", index, "name")}
	t.Name = in.Name
	t.Location = c.Locate(path...)
	t.Base = function.Copy(in.Base)
	switch {
	case c.Legacy:
		t.Name = cmp.Or(t.Name, fmt.Sprintf("resource %d", index+1))
		dropNulls(t.Base)
		// Crossplane v1 takes a name and a namespace from patches only.
		metadata := function.Get[function.Object](t.Base, "metadata")
		delete(metadata, "name")
		delete(metadata, "namespace")
	case t.Name == "" && c.failure == nil:
		c.required(path.Child("name"), "name is required")
		c.failure.Kind, c.failure.Subject = function.NameMissing, function.Text(t.Base, "kind")
	}
	for i, p := range in.Patches {
		t.patches = append(t.patches, c.expand(p, path.Child("patches", i), sets)...)
	}
	t.Patches = outlines(t.patches)
	for i, d := range in.ConnectionDetails {
		t.details = append(t.details, c.detail(d, path.Child("connectionDetails", i)))
		t.Details = append(t.Details, t.details[i].Detail)
	}
	for i, r := range in.ReadinessChecks {
		t.checks = append(t.checks, c.check(r, path.Child("readinessChecks", i)))
		t.Checks = append(t.Checks, t.checks[i].ReadinessCheck)
	}
	if t.Base != nil && function.Text(t.Base, "kind") == "" {
		c.fail(path.Child("base"), "cannot parse base template of composed resource %q: Object 'Kind' is missing", t.Name)
	}
	return t
}

// dropNulls does to a base what kubectl apply and the API server do.
func dropNulls(object function.Object) {
	for key, value := range object {
		if inner, isObject := value.(function.Object); isObject {
			dropNulls(inner)
		} else if value == nil {
			delete(object, key)
		}
	}
}

func (c *compiler) expand(in patchInput, path model.Path, sets map[string][]*patch) []*patch {
	if in.Type != "PatchSet" {
		return []*patch{c.patch(in, path, function.ResourceSides)}
	}
	set, found := sets[in.PatchSetName]
	if in.PatchSetName == "" {
		c.required(path.Child("patchSetName"), "patchSetName must be set for patch type PatchSet")
	} else if !found {
		c.fail(path.Child("patchSetName"), "cannot resolve PatchSets: cannot find PatchSet by name %s", in.PatchSetName)
	}
	return set
}

func (c *compiler) fail(path model.Path, format string, args ...any) {
	if c.failure == nil {
		c.failure = function.Failf(function.InvalidInput, c.Locate(path...), format, args...)
	}
}

func (c *compiler) required(path model.Path, detail string) {
	c.fail(path, "invalid Function input: %s: Required value: %s", path, detail)
}

func (c *compiler) invalid(path model.Path, value, detail string) {
	c.fail(path, "invalid Function input: %s: Invalid value: %q: %s", path, value, detail)
}

// need returns a field that must be set, or a blank one after noting the fault.
func need[T any](c *compiler, field *T, path model.Path, detail string) T {
	if field == nil {
		c.required(path, detail)
		field = new(T)
	}
	return *field
}

// orDefault returns a type, or its default where there are defaults.
func (c *compiler) orDefault(written, fallback string) string {
	if c.defaults {
		return cmp.Or(written, fallback)
	}
	return written
}
