// Package inputs checks a resource's inputs as its provider would: names and types against what the
// Pulumi package declares, and values against the OpenTofu provider that the package wraps.
package inputs

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/urn"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
	"github.com/iac-advisor/iac-advisor/schemas/provider"
)

// A Checker checks the resources of programs in one runtime.
type Checker struct {
	Library *provider.Library
	Runtime string
}

// A Type is a resource or a function in one version of its package.
type Type struct {
	Token string
	// Version is nil for the newest.
	Version  *version.Version
	Function bool
}

// typeChecked reports whether the runtime compares a program with the package's schema before it
// runs. In the others only the provider refuses an input, and it is more lenient.
func (c Checker) typeChecked() bool { return c.Runtime == "yaml" }

// packageOf returns nil for a package, or a version, that is not recorded.
func (c Checker) packageOf(t Type) *provider.Provider {
	requirement := provider.Requirement{Source: "pulumi/" + urn.Package(t.Token)}
	if t.Version != nil {
		// Unlike a locked version, this says that one past the newest recorded is much like that one.
		requirement.Constraints = fmt.Sprintf(">= %d.0.0, <= %s", t.Version.Segments()[0], t.Version.Core())
	}
	return c.Library.Select(requirement)
}

// Knows reports whether a type's package has a schema here, or needs none, as that of dynamic resources.
func (c Checker) Knows(t Type) bool {
	name := urn.Package(t.Token)
	return name == "kubernetes" || strings.HasPrefix(name, "pulumi-") || c.packageOf(t) != nil
}

// Lookup returns the schema of a type, or the fault that its package has no such type. Both may be nil.
func (c Checker) Lookup(t Type) (*provider.Schema, *provider.Fault) {
	name, short := urn.Package(t.Token), provider.ShortToken(t.Token)
	// Older packages of azure-native have a module for each version of an API.
	if urn.IsProvider(t.Token) || strings.Contains(short, "/v") {
		return nil, nil
	}
	kind := provider.Resource
	if t.Function {
		kind = provider.Data
	}
	declared := c.packageOf(t)
	schema, fault := declared.Type(kind, short)
	switch {
	case fault == nil || !c.typeChecked():
		return schema, nil
	case strings.EqualFold(fault.Nearest, short):
		return declared.Type(kind, fault.Nearest)
	}
	fault.Message = strings.NewReplacer("pulumi-"+name, name, "data source", "function").Replace(fault.Message)
	return nil, fault
}

// Check returns the faults in a resource's inputs. Their messages spell names as the program does.
func (c Checker) Check(t Type, values model.Values) []provider.Fault {
	if urn.Package(t.Token) == "kubernetes" {
		return c.checkObject(t, values)
	}
	schema, _ := c.Lookup(t)
	if schema == nil {
		return nil
	}
	body := withUnknowns(values)
	bridged := c.bridge(t, body)
	var faults []provider.Fault
	for _, fault := range withoutEchoes(c.declaredFaults(schema, body)) {
		if c.typeChecked() || bridged.judge(&fault, schema, body) {
			faults = append(faults, fault)
		}
	}
	faults = append(faults, bridged.valueFaults(faults)...)
	for i := range faults {
		c.respell(&faults[i])
	}
	return faults
}

// declaredFaults returns the faults against the package's types.
func (c Checker) declaredFaults(schema *provider.Schema, body map[string]any) []provider.Fault {
	faults := schema.CheckPlain(body)
	for i, fault := range faults {
		if c.Runtime != "python" || fault.Problem != provider.UnknownArgument {
			continue
		}
		// Python's SDKs pass a key that they do not know on in snake case, which hides how near it is to a name.
		var respelt any = map[string]any{catalog.Camel(fault.Name): true}
		for _, key := range slices.Backward(fault.Path[:len(fault.Path)-1].Names()) {
			respelt = map[string]any{key: respelt}
		}
		for _, other := range schema.CheckPlain(respelt.(map[string]any)) {
			if other.Problem == provider.UnknownArgument {
				faults[i].Nearest, faults[i].Certain = other.Nearest, other.Certain
			}
		}
	}
	return faults
}

// Access returns the fault in a path into a resource's outputs or a function's result, or nil.
func (c Checker) Access(t Type, path model.Path) *provider.Fault {
	schema, _ := c.Lookup(t)
	if len(path) == 0 || !t.Function && (path[0] == "id" || path[0] == "urn") {
		return nil
	}
	fault := schema.Reference(path)
	if fault != nil {
		fault.Message = strings.NewReplacer("data."+urn.Package(t.Token)+":", urn.Package(t.Token)+":", "attribute", "output").Replace(fault.Message)
	}
	return fault
}

// withUnknowns returns a copy of some inputs with Unknown for the values that the graph leaves out.
func withUnknowns(values model.Values) map[string]any {
	body := model.Copy(values.Inputs, nil)
	for _, path := range values.HiddenPaths() {
		container, _ := path[:len(path)-1].In(body)
		switch step := path[len(path)-1].(type) {
		case string:
			if object, isObject := container.(map[string]any); isObject {
				object[step] = provider.Unknown{Set: isConfiguredSecret(values, path)}
			}
		case int:
			if list, _ := container.([]any); step < len(list) {
				list[step] = provider.Unknown{}
			}
		}
	}
	return body
}

// isConfiguredSecret reports whether a value is a secret from the config, which a real preview knows.
func isConfiguredSecret(values model.Values, path model.Path) bool {
	isSecret := slices.ContainsFunc(values.Secrets, func(s model.Secret) bool { return slices.Equal(s.Path, path) })
	index := slices.IndexFunc(values.Unknown, func(u model.Unknown) bool { return slices.Equal(u.Path, path) })
	if !isSecret || index < 0 {
		return false
	}
	origins := values.Unknown[index].Origins
	return len(origins) == 1 && origins[0].Kind == model.FromVariable
}

// withoutEchoes leaves out that a field is missing where a misspelling of it is reported.
func withoutEchoes(faults []provider.Fault) []provider.Fault {
	var kept []provider.Fault
	for _, fault := range faults {
		misspelt := slices.ContainsFunc(faults, func(other provider.Fault) bool {
			return other.Problem == provider.UnknownArgument && other.Certain && other.Nearest == fault.Name &&
				slices.Equal(other.Path[:len(other.Path)-1], fault.Path)
		})
		if fault.Problem != provider.Missing || !misspelt {
			kept = append(kept, fault)
		}
	}
	return kept
}

// judge reports whether a fault against the package's types matters to the provider, and lowers its
// certainty where the provider lets the value pass.
func (b *bridge) judge(fault *provider.Fault, schema *provider.Schema, body map[string]any) bool {
	switch fault.Problem {
	case provider.ReadOnly:
		// Programs pass one resource's output on as another's input.
		return false
	case provider.UnknownArgument:
		// An SDK sends only the top-level inputs that its own version has.
		if b.accepted[fault.Path.String()] || len(fault.Path) == 1 && !fault.Certain {
			return false
		}
		fault.Certain = fault.Certain && b.refusesUnknownKeys()
	case provider.WrongType:
		// The bridge makes a list of a single value, and takes a list of one for a single object.
		value, _ := fault.Path.In(body)
		_, isText := value.(string)
		field, _ := schema.Field(fault.Path.Names()...)
		fault.Certain = fault.Certain && isText && value != "" && field.Type == cty.Number && b.schema != nil
	case provider.Missing:
		// An SDK insists on its top-level inputs itself.
		if len(fault.Path) == 0 || b.bridgedKeys[fault.Path.String()] {
			return false
		}
		fault.Certain = fault.Certain && b.required[fault.Path.Child(fault.Name).String()]
	}
	return true
}
