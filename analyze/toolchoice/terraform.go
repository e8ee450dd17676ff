package toolchoice

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

// tooling are the files and folders that say which programs a team installs and runs.
var tooling = strings.Fields(`.github/workflows .circleci .buildkite .gitlab-ci.yml azure-pipelines.yml atlantis.yaml Jenkinsfile
	Makefile .tool-versions mise.toml .mise.toml .terraform.lock.hcl .opentofu-version`)

var (
	runsTerraform = regexp.MustCompile(`hashicorp/(setup-)?terraform\b|(?i:terraform_version)|\bterraform +(-chdir\S+ +)?(init|plan|apply|=? *"?\d)`)
	runsOpenTofu  = regexp.MustCompile(`(?i)\b(open)?tofu`)
)

// nameTerraform decides which HCL projects the report calls Terraform. Those with no sign of their
// own are judged as OpenTofu, but are Terraform's in a repository that shows signs of it alone.
func (e *Estate) nameTerraform() error {
	projects := ofTool(e.projects, model.OpenTofu)
	files, err := source.OpenListed(e.tree.Root, toolingAround(projects))
	if err != nil {
		return err
	}
	anyTerraform := slices.ContainsFunc(projects, (*project).showsTerraform)
	anyOpenTofu := slices.ContainsFunc(projects, (*project).showsOpenTofu)
	for _, name := range files.Files() {
		text, _ := files.Text(name)
		anyTerraform = anyTerraform || runsTerraform.Match(text)
		anyOpenTofu = anyOpenTofu || runsOpenTofu.Match(text) || path.Base(name) == ".opentofu-version"
	}
	for _, p := range projects {
		p.onTerraform = p.Language == string(terraform) || anyTerraform && !anyOpenTofu
	}
	return nil
}

// toolingAround lists where tooling may be: in the projects' folders, and in those above them.
func toolingAround(projects []*project) []string {
	folders := map[string]bool{}
	for _, p := range projects {
		for folder := p.Path; !folders[folder]; folder = path.Dir(folder) {
			folders[folder] = true
		}
	}
	var names []string
	for folder := range folders {
		for _, name := range tooling {
			names = append(names, path.Join(folder, name))
		}
	}
	return names
}

func (p *project) showsTerraform() bool {
	for _, environment := range p.Environments {
		kind, settings := backendOf(environment.Graph)
		if kind == "remote" && slices.Contains([]string{"", "app.terraform.io"}, textAt(settings, "hostname")) {
			return true
		}
	}
	return p.Language == string(terraform)
}

func (p *project) showsOpenTofu() bool {
	for _, environment := range p.Environments {
		if len(declared(environment.Graph, "encryption")) > 0 {
			return true
		}
	}
	return slices.ContainsFunc(p.Files, func(file string) bool { return path.Ext(file) == ".tofu" })
}
