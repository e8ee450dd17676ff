package policies

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/storage"
	"github.com/open-policy-agent/opa/v1/storage/inmem"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/internal/yamldoc"
)

func isData(name string) bool {
	return slices.Contains([]string{"data.json", "data.yaml", "data.yml"}, path.Base(name))
}

// addData puts a file's content where OPA would: that of regions/data.yaml is data.regions.
func (l *Library) addData(folder Folder, name string) error {
	content, err := fs.ReadFile(folder.Files, name)
	if err != nil {
		return folder.unreadable(err)
	}
	doc, fault := yamldoc.ParseOne(path.Join(folder.Name, name), source.Decode(content), yamldoc.Core)
	if fault != nil {
		return fault
	}
	if doc.Value == nil {
		return nil
	}
	value := doc.Value
	folders := strings.Split(name, "/")
	folders = folders[:len(folders)-1]
	for _, key := range slices.Backward(folders) {
		value = object{key: value}
	}
	entries, isObject := value.(object)
	if !isObject {
		return doc.Errorf(nil, "the data file at the top of a policy folder must hold keys and their values")
	}
	if clash := merge(l.data, entries); clash != nil {
		return doc.Errorf(clash[min(len(folders), len(clash)):], "another data file sets data.%s too", clash)
	}
	return nil
}

// merge returns the path of a value that both objects set, if there is one.
func merge(into, from object) model.Path {
	for key, value := range from {
		existing, isSet := into[key]
		if !isSet {
			into[key] = value
			continue
		}
		inner, isObject := existing.(object)
		other, bothAre := value.(object)
		if !isObject || !bothAre {
			return model.Path{key}
		}
		if clash := merge(inner, other); clash != nil {
			return model.Path{key}.Child(clash...)
		}
	}
	return nil
}

func (l *Library) store() storage.Store {
	return inmem.NewFromObjectWithOpts(l.data, inmem.OptReturnASTValuesOnRead(true))
}

// newCompiler returns a compiler that refuses data in the place of a rule.
func (l *Library) newCompiler() *ast.Compiler {
	isSet := func(keys []string) (bool, error) {
		var value any = l.data
		for _, key := range keys {
			entries, isObject := value.(object)
			if !isObject {
				return true, nil
			}
			inner, found := entries[key]
			if !found {
				return false, nil
			}
			value = inner
		}
		return true, nil
	}
	return ast.NewCompiler().WithCapabilities(Capabilities()).WithEnablePrintStatements(true).WithPathConflictsCheck(isSet)
}
