package tofu

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/eval"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/secret"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

// workspaceKey is the key among an environment's values that sets terraform.workspace.
const workspaceKey = "terraform.workspace"

// assignments returns an environment's values, the strongest last, the files that they are from, and a graph of what could not be read.
func (f *frontend) assignments(root *config.Module, environment environment) ([]eval.Assignment, []*hclsyntax.Body, *model.Graph) {
	var assignments []eval.Assignment
	var bodies []*hclsyntax.Body
	unread := &model.Graph{Environment: environment.name}
	read := func(name string) {
		body, problem := f.loader.Body(name)
		switch {
		case problem == nil:
			bodies = append(bodies, body)
		case problem.Encrypted:
			assignments = append(assignments, f.unknownAssignments(root, name)...)
			unread.Gaps = append(unread.Gaps, model.Gap{
				Code: model.GapEncryptedFile, Subject: path.Base(name), Location: model.Location{File: name},
				Reason: name + " is encrypted, so every variable that it may set is unknown", Remedy: "decrypt it before the check",
			})
		default:
			eval.Refuse(unread, f.loader, problem)
		}
		for _, assignment := range assignmentsIn(body) {
			assignment.Assumed = func() bool { return source.IsSample(name) && hasPlaceholder(body) }
			assignments = append(assignments, assignment)
		}
	}
	for _, name := range environment.files {
		read(name)
	}
	for _, name := range slices.Sorted(maps.Keys(environment.values)) {
		assignments = append(assignments, eval.Assignment{Name: name, Plain: environment.values[name]})
	}
	for _, file := range f.options.VarFiles {
		if name, inside := f.inRepository(file); inside {
			read(name)
			continue
		}
		body, err := readOutside(file)
		assignments = append(assignments, assignmentsIn(body)...)
		if err != nil {
			unread.Failed = true
			unread.Gaps = append(unread.Gaps, model.Gap{
				Code: model.GapUnreadableFile, Remedy: "fix the file, or the path given to --var-file", Hides: []string{""},
				Reason: fmt.Sprintf("%s cannot be read: %v", filepath.Base(file), err),
			})
		}
	}
	for _, pair := range f.options.Vars {
		name, text, _ := strings.Cut(pair, "=")
		assignments = append(assignments, eval.Assignment{Name: name, Plain: text})
	}
	return assignments, bodies, unread
}

var placeholder = regexp.MustCompile(`<[\w -]+>|(?i:(?:change|replace).?me|\byour[_-])|EXAMPLE`)

func hasPlaceholder(body *hclsyntax.Body) bool {
	return slices.ContainsFunc(assignmentsIn(body), func(assignment eval.Assignment) bool {
		return placeholder.MatchString(config.Constant(assignment.Expr))
	})
}

// unknownAssignments stands in for an encrypted file. Its values change only when its content does.
func (f *frontend) unknownAssignments(root *config.Module, file string) []eval.Assignment {
	content, _ := f.tree.Read(file)
	digest := secret.Digest(content)
	var assignments []eval.Assignment
	for _, name := range root.Variables.Names {
		assignments = append(assignments, eval.Assignment{Name: name, Ciphertext: digest})
	}
	return assignments
}

// inRepository returns the name of a file on disk if it is one of the repository's, so that a base
// reads its own revision of it.
func (f *frontend) inRepository(file string) (string, bool) {
	abs, err := filepath.Abs(file)
	if err == nil {
		abs, err = filepath.EvalSymlinks(abs)
	}
	name, inside := f.tree.Installed.Rel(abs)
	return name, err == nil && inside && f.tree.Has(name)
}

func readOutside(file string) (*hclsyntax.Body, error) {
	content, err := os.ReadFile(file)
	if pathErr, is := errors.AsType[*fs.PathError](err); is {
		return nil, pathErr.Err
	}
	return config.ParseOutside(filepath.Base(file), content)
}

func assignmentsIn(body *hclsyntax.Body) []eval.Assignment {
	if body == nil {
		return nil
	}
	var assignments []eval.Assignment
	for _, attribute := range config.InOrder(body.Attributes) {
		assignments = append(assignments, eval.Assignment{Name: attribute.Name, Expr: attribute.Expr})
	}
	return assignments
}

// unusedAssignments leaves out examples, whose values are not real, and files that do not parse.
func (f *frontend) unusedAssignments(files []string) []eval.Assignment {
	var assignments []eval.Assignment
	for _, name := range files {
		if body, problem := f.loader.Body(name); problem == nil && !hasWord(stem(name), exampleWords) {
			assignments = append(assignments, assignmentsIn(body)...)
		}
	}
	return assignments
}

// workspace is "default" only where nothing hints at others. A wrong guess would give every
// environment the same names.
func (f *frontend) workspace(project *model.Project, environment environment) string {
	if name, given := environment.values[workspaceKey].(string); given {
		return name
	}
	if environment.name == model.DefaultEnvironment && !project.Reusable && f.loader.Module(project.Path).Backend == nil {
		return "default"
	}
	return ""
}
