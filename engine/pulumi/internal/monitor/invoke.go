package monitor

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/placeholder"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/property"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/shape"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/urn"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/secret"
	"github.com/iac-advisor/iac-advisor/internal/yamldoc"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
)

// Invoke answers a provider's function. The same arguments get the same placeholders.
func (m *Monitor) Invoke(token string, args map[string]any) *Result {
	entry := catalog.LookupData(model.Pulumi, token)
	subject := &placeholder.Subject{
		Origin: model.Origin{Kind: model.FromData, Address: token, Version: secret.Digest(args)},
		Seed:   token + fingerprint(args), Label: urn.Member(token), Secret: evidence(token, entry, nil),
	}
	if key, isStore := parameterStores[token]; isStore {
		subject.Secret = parameterEvidence(subject.Secret, args, key)
	}
	result := &Result{Subject: subject, placeholders: m.Placeholders, known: m.compute(token, args, subject), withheld: property.HasUnknown(args)}
	if entry != nil {
		result.marked = entry.Secrets
	}
	maps.Copy(result.known, m.fixture(token))
	m.update(func(record *Record) { record.GavePlaceholder = true })
	return result
}

// parameterStores are the functions that read settings and secrets alike, each with the argument that says which.
var parameterStores = map[string]string{
	"aws:ssm/getParameter:getParameter":                                            "name",
	"aws:ssm/getParametersByPath:getParametersByPath":                              "path",
	"gcp:parametermanager/getParameterVersion:getParameterVersion":                 "parameter",
	"gcp:parametermanager/getRegionalParameterVersion:getRegionalParameterVersion": "parameter",
}

// parameterEvidence keeps a schema's evidence for a parameter that is named as a secret. That the program asks for
// decryption is weaker, since plain parameters allow it too.
func parameterEvidence(bySchema func(model.Path) model.Evidence, args map[string]any, key string) func(model.Path) model.Evidence {
	name, _ := args[key].(string)
	parts := strings.FieldsFunc(name, func(r rune) bool { return r == '/' })
	if len(parts) > 0 && secret.Named(parts[len(parts)-1]) {
		return bySchema
	}
	likely := args["withDecryption"] == true || slices.Contains(parts, "secrets")
	return func(path model.Path) model.Evidence {
		if likely && bySchema(path) != "" {
			return model.ByName
		}
		return ""
	}
}

// compute returns what is known of a function's result without its provider.
func (m *Monitor) compute(token string, args map[string]any, subject *placeholder.Subject) map[string]any {
	switch token {
	case "kubernetes:yaml:decode":
		if objects, ok := decodeManifests(args); ok {
			return map[string]any{"result": objects}
		}
		fallthrough
	case "kubernetes:helm:template", "kubernetes:kustomize:directory":
		if m.fixture(token) == nil {
			m.leaveUnanswered(token)
		}
		return map[string]any{"result": property.Unknown{}}
	case "aws:iam/getPolicyDocument:getPolicyDocument":
		if property.HasUnknown(args) {
			break
		}
		// The document is made of the arguments, so whatever is in them lands where it does.
		plain, _ := property.Reveal(args)
		document, _ := json.Marshal(map[string]any{"Id": m.Placeholders.Text(subject, model.Path{"id"}), "Statement": []any{plain}})
		return map[string]any{"json": string(document), "minifiedJson": string(document)}
	}
	return map[string]any{}
}

func decodeManifests(args map[string]any) ([]any, bool) {
	text, _ := args["text"].(string)
	docs, faults := yamldoc.Parse("", []byte(text), yamldoc.Kubernetes)
	objects := []any{}
	for _, doc := range docs {
		if object, ok := doc.Value.(map[string]any); ok {
			objects = append(objects, object)
		}
	}
	return objects, len(faults) == 0
}

// fixture returns what the configuration gives for a token, which it may write in short.
func (m *Monitor) fixture(token string) map[string]any {
	if values, found := m.Fixtures[token].(map[string]any); found {
		return values
	}
	for short, fixture := range m.Fixtures {
		if full, _ := catalog.ResolveToken(short); full == token {
			values, _ := fixture.(map[string]any)
			return values
		}
	}
	return nil
}

// addStackOutputs gives a stack reference the outputs that the code asks for. Nothing declares
// their types, so a name in the plural gets a list.
func (m *Monitor) addStackOutputs(result *Result) {
	name, _ := result.known["name"].(string)
	outputs := map[string]any{}
	for _, output := range slices.AppendSeq(slices.Clone(m.StackOutputs), maps.Keys(m.Stacks[name])) {
		guess := shape.Type{Kind: shape.String}
		if placeholder.IsPlural(output) {
			guess = shape.Type{Kind: shape.List, Element: new(guess)}
		}
		outputs[output] = m.Placeholders.Value(result.Subject, model.Path{"outputs", output}, guess)
		if known := m.Stacks[name][output]; known != nil {
			outputs[output] = model.Copy(known, nil)
		}
	}
	maps.Copy(outputs, m.fixture(name))
	if len(outputs) > 0 && !result.withheld {
		result.known["outputs"] = outputs
		result.known["secretOutputNames"] = []any{}
	}
}

func fingerprint(value any) string {
	encoded, _ := json.Marshal(value)
	return fmt.Sprintf("%x", sha256.Sum256(encoded))
}
