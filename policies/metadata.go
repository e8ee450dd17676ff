package policies

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// readMetadata returns the rule that a module's package annotation declares, or nil.
func readMetadata(module *ast.Module, custom bool) (*Rule, error) {
	index := slices.IndexFunc(module.Annotations, func(a *ast.Annotations) bool {
		return a.Scope == "package" && a.Custom["severity"] != nil
	})
	if index < 0 {
		return nil, nil
	}
	annotation := module.Annotations[index]
	path := module.Package.Path
	rule := &Rule{Tools: slices.Clone(allTools), Scope: ProjectScope, Supersedes: []string{}}
	err := decodeCustom(annotation.Custom, rule)
	if err == nil {
		err = rule.validate()
	}
	if err == nil && !custom {
		rule.needs, err = readNeeds(annotation.Custom)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: in the rule's metadata: %w", annotation.Location, err)
	}
	rule.ID = strings.ReplaceAll(segment(path, len(path)-1), "_", "-")
	rule.Category = segment(path, len(path)-2)
	rule.Title = cmp.Or(annotation.Title, rule.ID)
	rule.Help = annotation.Description
	rule.findings = path.Append(ast.StringTerm("findings"))
	return rule, nil
}

func decodeCustom(custom map[string]any, rule *Rule) error {
	text, err := json.Marshal(custom)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, rule)
}

func (r *Rule) validate() error {
	switch {
	case r.Severity.Rank() == 0:
		return errors.New("severity must be error, warning or info")
	case !slices.Contains([]Scope{ProjectScope, RepositoryScope, MigrationScope, CommentScope}, r.Scope):
		return errors.New("scope must be project, repository or migration")
	case len(r.Tools) == 0 || slices.ContainsFunc(r.Tools, func(t model.Tool) bool { return !slices.Contains(allTools, t) }):
		return errors.New("tools must list some of opentofu, pulumi and crossplane")
	}
	return nil
}

func segment(ref ast.Ref, index int) string {
	name, _ := ref[index].Value.(ast.String)
	return string(name)
}
