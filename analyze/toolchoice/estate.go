package toolchoice

import (
	"bytes"
	"path"
	"slices"

	"github.com/iac-advisor/iac-advisor/analyze"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

// The rules whose findings are also risks.
const (
	unmarkedSecretRule  = "unmarked-secret"
	secretInRepoRule    = "secret-in-repo"
	doubleOwnershipRule = "double-ownership"
)

// An Estate is what the scan says about a repository.
type Estate struct {
	tree *source.Tree
	// paths are what was scanned.
	paths []string
	// notes tell what the scan left out on purpose.
	notes    []string
	projects []*project
	// providers are those that each tool is seen to use.
	providers map[model.Tool]map[string]bool
	lines     map[string]int
	links     []Link
	linksTo   map[ProjectRef][]Link
	facts     Facts
}

// Scan gathers the facts of an analysis.
func Scan(result *analyze.Result) (*Estate, error) {
	tree, err := source.OpenListed(result.Root, nil)
	if err != nil {
		return nil, err
	}
	e := &Estate{tree: tree, paths: result.Paths, notes: result.Notes, providers: map[model.Tool]map[string]bool{}, lines: map[string]int{}}
	unmarked := unmarkedSecrets(result.Findings)
	for _, analyzed := range result.Projects {
		if !analyzed.Removed {
			e.projects = append(e.projects, newProject(analyzed, unmarked[ProjectRef{analyzed.Path, analyzed.Tool}]))
		}
	}
	for _, tool := range tools() {
		e.providers[tool] = providersOf(ownedBy(ofTool(e.projects, tool)))
	}
	if err := e.nameTerraform(); err != nil {
		return nil, err
	}
	e.addLinks(result.Links)
	e.facts = Facts{
		Folder: commonFolder(roots(e.projects)), Projects: []ProjectFacts{}, Shapes: findShapes(e.projects), Workarounds: findWorkarounds(tree, e.projects),
		Findings: append([]model.Finding{}, result.Findings...), Suppressed: len(result.Suppressed),
	}
	for _, p := range e.projects {
		e.facts.Projects = append(e.facts.Projects, e.describe(p))
	}
	e.facts.Highlights = e.highlights()
	return e, nil
}

func unmarkedSecrets(findings []model.Finding) map[ProjectRef]map[string]bool {
	addresses := map[ProjectRef]map[string]bool{}
	for _, finding := range findings {
		if finding.Rule != unmarkedSecretRule {
			continue
		}
		ref := ProjectRef{finding.Project, finding.Tool}
		if addresses[ref] == nil {
			addresses[ref] = map[string]bool{}
		}
		for _, address := range append([]string{finding.Address}, finding.Others...) {
			addresses[ref][address] = true
		}
	}
	return addresses
}

// countLines counts the lines that are not blank, in the files that people write.
func (e *Estate) countLines(files []string) int {
	total := 0
	for _, name := range files {
		if _, known := e.lines[name]; !known {
			e.lines[name] = e.linesIn(name)
		}
		total += e.lines[name]
	}
	return total
}

func (e *Estate) linesIn(name string) int {
	extensions := []string{
		".tf", ".tofu", ".tfvars", ".hcl", ".yaml", ".yml", ".tmpl", ".gotmpl",
		".ts", ".mts", ".cts", ".js", ".mjs", ".cjs", ".py", ".go", ".cs", ".fs", ".vb", ".java",
	}
	lockFiles := []string{"pnpm-lock.yaml", ".terraform.lock.hcl"}
	if !slices.Contains(extensions, path.Ext(name)) || slices.Contains(lockFiles, path.Base(name)) {
		return 0
	}
	text, err := e.tree.Text(name)
	// A CRD in a repository is a copy of a provider's, and would outweigh all the rest.
	if err != nil || bytes.Contains(text, []byte("\nkind: CustomResourceDefinition")) {
		return 0
	}
	lines := 0
	for line := range bytes.Lines(text) {
		if len(bytes.TrimSpace(line)) > 0 {
			lines++
		}
	}
	return lines
}
