package yamlprogram

import (
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

var (
	resourceKeys = []string{"type", "name", "defaultProvider", "properties", "options", "get", "condition", "metadata"}
	optionKeys   = []string{
		"additionalSecretOutputs", "aliases", "customTimeouts", "deleteBeforeReplace", "deletedWith", "dependsOn", "envVarMappings",
		"hideDiffs", "ignoreChanges", "import", "parent", "pluginDownloadURL", "protect", "provider", "providers",
		"replaceOnChanges", "replaceWith", "replacementTrigger", "retainOnDelete", "version",
	}
)

// checkKeys refuses the keys of a resource, and of its options, that the language lacks.
func (e *evaluator) checkKeys(at model.Path) {
	for _, key := range e.names(at...) {
		switch {
		case isAmong(key, resourceKeys):
		case isAmong(key, optionKeys):
			e.refuseKey(at.Child(key), &model.InvalidConfig{Message: `"` + key + `" is an option of a resource`, Fix: "move it under options"})
		default:
			fault := &model.InvalidConfig{Message: `a resource has no key "` + key + `"`, Fix: "if it is an input, move it under properties"}
			e.refuseKey(at.Child(key), fault.Suggest(key, resourceKeys))
		}
	}
	for _, key := range e.names(at.Child("options")...) {
		if !isAmong(key, optionKeys) {
			fault := &model.InvalidConfig{Message: `a resource has no option "` + key + `"`, Fix: "remove it"}
			e.refuseKey(at.Child("options", key), fault.Suggest(key, optionKeys))
		}
	}
	if e.doc.Sub(at.Child("get")...) != nil && len(e.mapping(at.Child("properties")...)) > 0 {
		e.refuseKey(at.Child("get"), &model.InvalidConfig{Message: "a resource cannot have both get and properties", Fix: "move the properties under get.state"})
	}
}

// isAmong ignores case, as Pulumi YAML does with a warning.
func isAmong(key string, keys []string) bool {
	return slices.ContainsFunc(keys, func(known string) bool { return strings.EqualFold(key, known) })
}

func (e *evaluator) refuseKey(at model.Path, fault *model.InvalidConfig) {
	fault.Name, _ = at[len(at)-1].(string)
	e.monitor.Refuse(subjectAt(at), fault, e.doc.LocateKey(at))
}

// subjectAt names the variable, resource or output that a path lies in.
func subjectAt(at model.Path) string { return at[:min(len(at), 2)].String() }
