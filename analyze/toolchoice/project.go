package toolchoice

import (
	"path"
	"slices"

	"github.com/iac-advisor/iac-advisor/analyze"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
)

// A project is an analyzed project, with what it owns.
type project struct {
	*analyze.Project
	// owned are the managed resources of all the environments. A reusable module owns none.
	owned       []*instance
	secrets     SecretCount
	onTerraform bool
	// cluster and network are where the project builds a Kubernetes cluster and a network, if it does.
	cluster, network model.Location
}

// An instance is a resource in one environment.
type instance struct {
	*model.Resource
	project *project
	// requestedIn is the file of the XR that a composed resource belongs to.
	requestedIn string
	role        role
}

// SecretCount counts the resources that hold a secret, by how their tool stores it.
type SecretCount struct {
	Clear     int `json:"clear"`
	Encrypted int `json:"encrypted"`
	// First is the first resource with a secret in clear.
	First model.Location `json:"first"`
}

// newProject takes the addresses at which a rule found a secret without its mark. Some of those, such
// as a random string that is used as a password, show in no resource's inputs.
func newProject(analyzed *analyze.Project, unmarked map[string]bool) *project {
	p := &project{Project: analyzed}
	if p.Reusable {
		return p
	}
	roles := map[string]role{}
	for _, environment := range p.Environments {
		graph := environment.Graph
		p.findFoundations(graph)
		requests := requestFiles(graph)
		encrypted := encryptsState(graph)
		for _, resource := range graph.Resources {
			if resource.Mode == model.Managed {
				owned := &instance{Resource: resource, project: p, requestedIn: requests[resource.Parent]}
				if roles[resource.Type] == "" {
					roles[resource.Type] = roleOf(owned)
				}
				owned.role = roles[resource.Type]
				p.owned = append(p.owned, owned)
				p.secrets.add(owned.secrets(encrypted, unmarked[resource.Address]))
			}
		}
	}
	return p
}

func (p *project) ref() ProjectRef { return ProjectRef{p.Path, p.Tool} }

func (p *project) title() string {
	if p.onTerraform {
		return Title(terraform)
	}
	return Title(p.Tool)
}

// writtenIn is the project's language, as people call it.
func (p *project) writtenIn() string {
	switch {
	case p.Tool == model.OpenTofu:
		return "hcl"
	case p.Language != "nodejs":
		return p.Language
	case slices.ContainsFunc(p.Files, func(file string) bool { return path.Ext(file) == ".ts" }):
		return "typescript"
	}
	return "javascript"
}

func (i *instance) entry() *catalog.Entry { return catalog.Lookup(i.project.Tool, i.Type) }

func (i *instance) holdsData() bool { return i.entry() != nil && i.entry().HoldsData }

// exposed reports whether a change to the code alone could delete the resource's data.
func (i *instance) exposed() bool {
	if !i.holdsData() || i.Lifecycle.Protect || i.Lifecycle.Retain {
		return false
	}
	guards := []string{"deletion_protection", "deletion_protection_enabled", "deletionProtection", "deletionProtectionEnabled", "spec.forProvider.deletionProtection"}
	return !slices.ContainsFunc(guards, func(field string) bool {
		value, _ := model.ParsePath(field).In(i.Inputs)
		return value == true
	})
}

func (i *instance) secrets(stateEncrypted, unmarked bool) SecretCount {
	entry := i.entry()
	held := unmarked || entry != nil && len(entry.SecretOutputs) > 0
	for _, secret := range i.Secrets {
		if entry == nil || !catalog.Covers(entry.WriteOnly, secret.Path) {
			held = true
			unmarked = unmarked || !secret.Marked
		}
	}
	// OpenTofu's mark only hides a value from the terminal.
	if i.project.Tool == model.OpenTofu {
		unmarked = !stateEncrypted
	}
	switch {
	case !held:
		return SecretCount{}
	case unmarked:
		return SecretCount{Clear: 1, First: i.Location}
	}
	return SecretCount{Encrypted: 1}
}

func (c *SecretCount) add(other SecretCount) {
	if c.Clear == 0 {
		c.First = other.First
	}
	c.Clear += other.Clear
	c.Encrypted += other.Encrypted
}

func secretsOf(projects []*project) SecretCount {
	var total SecretCount
	for _, p := range projects {
		total.add(p.secrets)
	}
	return total
}

func ofTool(projects []*project, tool model.Tool) []*project {
	return slices.DeleteFunc(slices.Clone(projects), func(p *project) bool { return p.Tool != tool })
}

func toolsOf(projects []*project) []model.Tool {
	return slices.DeleteFunc(tools(), func(tool model.Tool) bool { return len(ofTool(projects, tool)) == 0 })
}

// roots leaves out the modules, which deploy nothing.
func roots(projects []*project) []*project {
	return slices.DeleteFunc(slices.Clone(projects), func(p *project) bool { return p.Reusable })
}

func ownedBy(projects []*project) []*instance {
	var owned []*instance
	for _, p := range projects {
		owned = append(owned, p.owned...)
	}
	return owned
}

// filesOf lists, in order and once each, the files of one tool's projects.
func filesOf(projects []*project, tool model.Tool) []string {
	var files []string
	for _, p := range ofTool(projects, tool) {
		files = append(files, p.Files...)
	}
	slices.Sort(files)
	return slices.Compact(files)
}

func providersOf(instances []*instance) map[string]bool {
	providers := map[string]bool{}
	for _, resource := range instances {
		if name := resource.Provider.Name; name != "" {
			providers[name] = true
		}
	}
	return providers
}
