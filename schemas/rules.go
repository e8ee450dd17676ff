package schemas

import (
	"context"
	"slices"
	"strings"

	celconfig "k8s.io/apiserver/pkg/apis/cel"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/secret"
)

// checkRules runs the CEL rules on an object. Those that compare with oldSelf need an old one.
func (c *compiled) checkRules(object map[string]any, old any, unknown []model.Path) []Violation {
	validator := c.rules()
	if validator == nil {
		return nil
	}
	errs, _ := validator.Validate(context.Background(), nil, c.structural, object, old, celconfig.RuntimeCELCostBudget)
	var violations []Violation
	for _, err := range errs {
		path := resolvePath(err.Field, object)
		// A rule that does not compile is the definition's fault, not the object's.
		if strings.HasPrefix(err.Detail, "rule compile error") || c.readsUnknown(path, err.Detail, unknown) {
			continue
		}
		message := strings.Join(strings.Fields(withoutSecrets(err.Detail, []any{object, old}, false)), " ")
		violations = append(violations, Violation{Path: path, Reason: BreaksRule, Problem: "breaks a rule: " + message})
	}
	return violations
}

// readsUnknown reports whether the rule that failed with a message may have read an unknown
// value. The rule's fieldPath can have moved the failure down, so it may be on any ancestor.
func (c *compiled) readsUnknown(failed model.Path, message string, unknown []model.Path) bool {
	for depth := range len(failed) + 1 {
		schema, _ := c.schema.At(failed[:depth])
		if schema == nil {
			break
		}
		for _, rule := range schema.Rules {
			if rule.Message != "" && rule.Message != message && slices.ContainsFunc(schema.Rules, saying(message)) {
				continue
			}
			if slices.ContainsFunc(unknown, func(path model.Path) bool { return c.mayRead(rule, failed[:depth], path) }) {
				return true
			}
		}
	}
	return false
}

func saying(message string) func(Rule) bool {
	return func(rule Rule) bool { return rule.Message == message }
}

// mayRead reports whether a rule on self names each property on the way to a path.
func (c *compiled) mayRead(rule Rule, self, path model.Path) bool {
	if !path.HasPrefix(self) {
		return false
	}
	for depth := len(self); depth < len(path); depth++ {
		parent, _ := c.schema.At(path[:depth])
		name, _ := path[depth].(string)
		// CEL escapes a name with any of these characters.
		plain := !strings.ContainsAny(name, ".-/_")
		if parent != nil && parent.Properties[name] != nil && plain && !strings.Contains(rule.Expression, name) {
			return false
		}
	}
	return true
}

// withoutSecrets masks the secrets of an object in a message, which a rule can compute from them.
func withoutSecrets(message string, value any, named bool) string {
	switch value := value.(type) {
	case string:
		if len(value) >= 4 && (named || secret.Formatted(value)) {
			return strings.ReplaceAll(message, value, "***")
		}
	case []any:
		for _, item := range value {
			message = withoutSecrets(message, item, named)
		}
	case map[string]any:
		// The name and value of an environment variable are two fields.
		variable := secret.Named(textAt(value, "name"))
		for _, key := range sortedKeys(value) {
			message = withoutSecrets(message, value[key], named || secret.Named(key) || variable && key == "value")
		}
	}
	return message
}
