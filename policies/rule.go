// Package policies holds the rules, and runs them on embedded OPA.
package policies

import (
	"cmp"
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/parallel"
	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/internal/suggest"
)

//go:embed rules lib
var embedded embed.FS

// A Scope says what a rule sees at once.
type Scope string

// The scopes.
const (
	// ProjectScope is one environment of one project.
	ProjectScope Scope = "project"
	// RepositoryScope is a slim index of all projects.
	RepositoryScope Scope = "repository"
	// MigrationScope is the two sides of a migration.
	MigrationScope Scope = "migration"
	// CommentScope is a project's ignore comments, once the other rules have run.
	CommentScope Scope = "comments"
)

var allTools = []model.Tool{model.OpenTofu, model.Pulumi, model.Crossplane}

// A Rule is what a rule's folder says about it.
type Rule struct {
	ID         string         `json:"id"`
	Title      string         `json:"title"`
	Category   string         `json:"category"`
	Severity   model.Severity `json:"severity"`
	Tools      []model.Tool   `json:"tools"`
	Scope      Scope          `json:"scope"`
	Supersedes []string       `json:"supersedes"`
	// NeedsBase marks a rule that judges a change, and so is silent without a base, state or plan.
	NeedsBase bool `json:"needs_base"`
	// Help is the rule's page, in Markdown.
	Help string `json:"help"`

	findings ast.Ref
	custom   bool
	needs    []string
	// unit is nil outside a Set.
	unit *unit
}

// A Library is Rego: the built-in rules and any that a team adds.
type Library struct {
	// Rules are in order of category and id.
	Rules   []Rule
	files   map[string]*file
	folders []Folder
	// data is the content of the team's data files.
	data object
}

var builtin = sync.OnceValues(func() (*Library, error) {
	library := &Library{files: map[string]*file{}}
	return library, library.add(Folder{Name: "built-in", Files: embedded}, false)
})

// Load parses the built-in rules and those in the folders.
func Load(folders ...Folder) (*Library, error) {
	base, err := builtin()
	if err != nil {
		return nil, err
	}
	library := &Library{Rules: slices.Clone(base.Rules), files: maps.Clone(base.files), folders: folders, data: object{}}
	for _, folder := range folders {
		known := len(library.files)
		if err := library.add(folder, true); err != nil {
			return nil, err
		}
		hasData := false
		err := eachFile(folder, isData, func(name string) error {
			hasData = true
			return library.addData(folder, name)
		})
		if err != nil {
			return nil, err
		}
		if len(library.files) == known && !hasData {
			return nil, fmt.Errorf("%s: this policy folder holds no .rego file", folder.Name)
		}
	}
	slices.SortFunc(library.Rules, func(a, b Rule) int {
		return cmp.Or(cmp.Compare(a.Category, b.Category), cmp.Compare(a.ID, b.ID))
	})
	return library, nil
}

// Rule returns the rule with an id.
func (l *Library) Rule(id string) (Rule, bool) {
	index := slices.IndexFunc(l.Rules, func(rule Rule) bool { return rule.ID == id })
	if index < 0 {
		return Rule{}, false
	}
	return l.Rules[index], true
}

// Find is Rule for an id that a user wrote.
func (l *Library) Find(id string) (Rule, error) {
	rule, known := l.Rule(id)
	if !known {
		return Rule{}, fmt.Errorf("unknown rule %q; %s", id, suggest.Hint(id, l.IDs()))
	}
	return rule, nil
}

// IDs lists the rules' ids.
func (l *Library) IDs() []string {
	ids := make([]string, len(l.Rules))
	for i, rule := range l.Rules {
		ids[i] = rule.ID
	}
	return ids
}

func (l *Library) add(folder Folder, custom bool) error {
	var names []string
	err := eachFile(folder, isRule, func(name string) error {
		names = append(names, name)
		return nil
	})
	if err != nil {
		return err
	}
	added, faults := make([]*file, len(names)), make([]error, len(names))
	parallel.Times(len(names), func(i int) { added[i], faults[i] = readFile(folder, names[i], custom) })
	for i, name := range names {
		if faults[i] != nil {
			return faults[i]
		}
		if err := l.addFile(folder, name, added[i]); err != nil {
			return err
		}
	}
	// A rule with no metadata would never run, and so would pass everything.
	for _, f := range added {
		if module := f.head; slices.ContainsFunc(module.Rules, isFindings) && l.owner(module) == nil {
			return fmt.Errorf("%s: this package has findings, but no METADATA block with custom.severity", module.Package.Location)
		}
	}
	return nil
}

func (l *Library) addFile(folder Folder, name string, f *file) error {
	module, custom := f.head, f.custom
	if custom && (l.owner(module) != nil && !l.owner(module).custom || isLibrary(module)) {
		return fmt.Errorf("%s: %s is built in; choose another name", module.Package.Location, module.Package)
	}
	l.files[path.Join(folder.Name, name)] = f
	rule, err := readMetadata(module, custom)
	if err != nil || rule == nil {
		return err
	}
	if _, taken := l.Rule(rule.ID); taken {
		return fmt.Errorf("%s: there is already a rule %q", module.Package.Location, rule.ID)
	}
	if page, err := fs.ReadFile(folder.Files, path.Join(path.Dir(name), "README.md")); err == nil && (!custom || rule.Help == "") {
		rule.Help = string(source.Decode(page))
	}
	rule.custom = custom
	if custom {
		rule.Category = "custom"
	}
	l.Rules = append(l.Rules, *rule)
	return nil
}

// owner returns the rule whose package a module is in.
func (l *Library) owner(module *ast.Module) *Rule {
	for i, rule := range l.Rules {
		if rule.findings[:len(rule.findings)-1].Equal(module.Package.Path) {
			return &l.Rules[i]
		}
	}
	return nil
}

func isFindings(rule *ast.Rule) bool { return rule.Head.Ref().String() == "findings" }

func isLibrary(module *ast.Module) bool {
	return slices.Contains([]string{"data.lib.iac", "data.lib.change"}, module.Package.Path.String())
}
