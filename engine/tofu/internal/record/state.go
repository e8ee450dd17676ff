// Package record reads what the real tool has written: state files, and the JSON of states and plans.
package record

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

// A stored is one instance, or one output, in a state of either form.
type stored struct {
	address, module, kind, name string
	managed, deposed, tainted   bool
	attributes                  map[string]any
	sensitive                   []model.Path
	dependencies                []string
}

type stateFile struct {
	Version       int
	EncryptedData string `json:"encrypted_data"`
	Outputs       map[string]stateOutput
	Resources     []stateResource

	// These are of `show -json`.
	FormatVersion string          `json:"format_version"`
	PlannedValues json.RawMessage `json:"planned_values"`
	Values        struct {
		Outputs    map[string]stateOutput
		RootModule shownModule `json:"root_module"`
	}
}

type stateOutput struct {
	Value     any
	Sensitive bool
}

type stateResource struct {
	Module, Mode, Type, Name string
	Instances                []struct {
		IndexKey        any `json:"index_key"`
		Deposed, Status string
		Attributes      map[string]any
		Dependencies    []string
		Sensitive       [][]struct{ Value any } `json:"sensitive_attributes"`
	}
}

type shownModule struct {
	Address      string
	ChildModules []shownModule `json:"child_modules"`
	Resources    []struct {
		Address, Mode, Type, Name string
		DeposedKey                string `json:"deposed_key"`
		Tainted                   bool
		Values                    map[string]any
		SensitiveValues           any      `json:"sensitive_values"`
		DependsOn                 []string `json:"depends_on"`
	}
}

// decode keeps numbers exact, and its error quotes nothing of the content.
func decode(content []byte, into any) error {
	if bytes.HasPrefix(content, []byte("PK")) {
		return errors.New("it is a binary plan; give the output of `tofu show -json FILE`")
	}
	decoder := json.NewDecoder(bytes.NewReader(content))
	decoder.UseNumber()
	err := decoder.Decode(into)
	if syntax, is := errors.AsType[*json.SyntaxError](err); is {
		return fmt.Errorf("it is not JSON, from line %d", source.LineAt(content, int(syntax.Offset)))
	}
	if err != nil {
		return errors.New("it is not the JSON of a state or a plan")
	}
	return nil
}

var errEncrypted = errors.New("it is encrypted; give the output of `tofu show -json`, which decrypts it")

func parseState(content []byte) ([]stored, error) {
	var file stateFile
	switch err := decode(content, &file); {
	case err != nil:
		return nil, err
	case file.EncryptedData != "":
		return nil, errEncrypted
	case file.PlannedValues != nil:
		return nil, errors.New("it is a plan; give it with --plan")
	case file.FormatVersion != "":
		return append(file.Values.RootModule.instances(), outputs(file.Values.Outputs)...), nil
	case file.Version != 4:
		return nil, errors.New("it is neither a state of format version 4 nor the output of `tofu show -json`")
	}
	var all []stored
	for _, resource := range file.Resources {
		all = append(all, resource.instances()...)
	}
	return append(all, outputs(file.Outputs)...), nil
}

func outputs(recorded map[string]stateOutput) []stored {
	all := stored{address: "the outputs", attributes: map[string]any{}}
	for name, output := range recorded {
		all.attributes[name] = output.Value
		if output.Sensitive {
			all.sensitive = append(all.sensitive, model.Path{name})
		}
	}
	return []stored{all}
}

func (r stateResource) instances() []stored {
	block := r.Type + "." + r.Name
	if r.Mode != "managed" {
		block = r.Mode + "." + block
	}
	var all []stored
	for _, instance := range r.Instances {
		s := stored{
			address: strings.TrimPrefix(r.Module+"."+block, ".") + keyText(instance.IndexKey), module: r.Module, kind: r.Type, name: r.Name,
			managed: r.Mode == "managed", deposed: instance.Deposed != "", attributes: unwrapped(instance.Attributes), dependencies: instance.Dependencies,
			tainted: instance.Status == "tainted",
		}
		for _, steps := range instance.Sensitive {
			var path model.Path
			for _, step := range steps {
				path = append(path, pathStep(step.Value))
			}
			s.sensitive = append(s.sensitive, path)
		}
		all = append(all, s)
	}
	return all
}

// unwrapped returns attributes as a plan shows them. A state file wraps those of no fixed type.
func unwrapped(attributes map[string]any) map[string]any {
	for name, attribute := range attributes {
		if wrapper, _ := attribute.(map[string]any); len(wrapper) == 2 && wrapper["type"] != nil && wrapper["value"] != nil {
			attributes[name] = wrapper["value"]
		}
	}
	return attributes
}

func keyText(key any) string {
	switch key := key.(type) {
	case string:
		return "[" + config.QuoteKey(key) + "]"
	case json.Number:
		return "[" + key.String() + "]"
	}
	return ""
}

// pathStep reads a name, an index, or either of them wrapped with its type.
func pathStep(step any) any {
	switch step := step.(type) {
	case map[string]any:
		return pathStep(step["value"])
	case json.Number:
		index, _ := step.Int64()
		return int(index)
	}
	return fmt.Sprint(step)
}

func (m shownModule) instances() []stored {
	var all []stored
	for _, r := range m.Resources {
		all = append(all, stored{
			address: r.Address, module: m.Address, kind: r.Type, name: r.Name, managed: r.Mode == "managed", deposed: r.DeposedKey != "",
			attributes: r.Values, sensitive: flagged(r.SensitiveValues, nil), dependencies: r.DependsOn, tainted: r.Tainted,
		})
	}
	for _, child := range m.ChildModules {
		all = append(all, child.instances()...)
	}
	return all
}

// ReadState returns what a state says exists.
func ReadState(file string, content []byte) (*model.Graph, error) {
	instances, err := parseState(content)
	if err != nil {
		return nil, err
	}
	graph := &model.Graph{Recorded: true}
	at := model.Source{Location: model.Location{File: file}}
	for _, instance := range instances {
		if instance.managed && !instance.deposed {
			graph.Resources = append(graph.Resources, instance.resource(at))
		}
		if path, _ := instance.exposed(); path != nil {
			graph.Facts = append(graph.Facts, &model.Fact{
				Address: instance.address, Data: &model.StoredSecret{Path: path.String()}, Source: at,
			})
		}
	}
	return graph, nil
}

func (s stored) resource(source model.Source) *model.Resource {
	values := s.values()
	provider, _, _ := strings.Cut(s.kind, "_")
	return &model.Resource{
		Address: s.address, Type: s.kind, Name: s.name, Parent: s.module, Values: values, Recorded: values.Inputs,
		Source: source, Dependencies: s.dependencies, Provider: model.Provider{Name: provider}, Tainted: s.tainted,
	}
}
