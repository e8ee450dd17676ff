package toolchoice

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/policies/decision"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
)

// A fit sorts resources by what would become of them in a move to one tool.
type fit struct {
	known, unknown []*instance
	// underCluster are those that a control plane cannot take over, because it would run on them.
	underCluster []*instance
	helpers      []*instance
}

// fitOf keeps the resources of the cluster's projects in place, but for their data and applications.
func fitOf(resources []*instance, to model.Tool, clusterProjects []*project) fit {
	var f fit
	for _, resource := range resources {
		switch {
		case resource.role == helper && !resource.hasCounterpart(to):
			f.helpers = append(f.helpers, resource)
		case slices.Contains(clusterProjects, resource.project) && resource.servesCluster():
			f.underCluster = append(f.underCluster, resource)
		case resource.hasCounterpart(to):
			f.known = append(f.known, resource)
		default:
			f.unknown = append(f.unknown, resource)
		}
	}
	return f
}

func (i *instance) servesCluster() bool {
	return i.role != data && i.role != application || slices.Contains(inClusterProviders, i.Provider.Name)
}

// hasCounterpart takes a provider of OpenTofu or Pulumi to be whole, since the others are generated
// from OpenTofu's. Crossplane's have only some of the types.
func (i *instance) hasCounterpart(to model.Tool) bool {
	return i.project.Tool == to ||
		i.entry() != nil && catalog.Counterpart(i.entry().ID, to) != "" ||
		to != model.Crossplane && catalog.HasProvider(to, i.Provider.Name)
}

// counterparts leaves out the helpers, which say nothing about whether a tool can do the job.
func (g *Group) counterparts(to model.Tool) decision.Counterparts {
	var clusterProjects []*project
	if to == model.Crossplane {
		clusterProjects = g.clusterProjects
	}
	resources := slices.DeleteFunc(slices.Clone(g.scope.owned), func(i *instance) bool { return i.role == helper })
	f := fitOf(resources, to, clusterProjects)
	known, unknown := len(f.known), len(f.unknown)
	covered := providersOf(f.known)
	lacking := commonest(f.unknown, func(i *instance) string {
		if covered[i.Provider.Name] {
			return "more of " + i.Provider.Name
		}
		return cmp.Or(i.Provider.Name, i.Type)
	})
	return decision.Counterparts{
		Known: known, Unknown: unknown, Providers: Series(lacking),
		Lack: fmt.Sprintf("%s lacks a known counterpart for %s that it would manage", g.Title(to), portion(unknown, known+unknown, "resource")),
	}
}

// clusterProjectsIn lists the group's projects that build a Kubernetes cluster or a network under one.
// A network is under a cluster if the same group holds both, or if the cluster's project reads it.
func (e *Estate) clusterProjectsIn(s scope) []*project {
	buildsCluster := func(p *project) bool { return p.Tool != model.Crossplane && p.cluster.File != "" }
	read := slices.DeleteFunc(slices.Clone(e.projects), func(p *project) bool { return !buildsCluster(p) })
	for i := 0; i < len(read); i++ {
		for _, upstream := range e.readBy(read[i]) {
			if !slices.Contains(read, upstream) {
				read = append(read, upstream)
			}
		}
	}
	withCluster := slices.ContainsFunc(s.projects, buildsCluster)
	return slices.DeleteFunc(slices.Clone(s.projects), func(p *project) bool {
		underCluster := p.Tool != model.Crossplane && p.network.File != "" && (withCluster || slices.Contains(read, p))
		return !buildsCluster(p) && !underCluster || !s.holdsFoundationOf(p)
	})
}

// holdsFoundationOf is false where the paths reach only a project's other files.
func (s scope) holdsFoundationOf(p *project) bool {
	held := slices.DeleteFunc(slices.Clone(s.owned), func(i *instance) bool { return i.project != p })
	return len(held) == len(p.owned) || slices.ContainsFunc(held, func(i *instance) bool { return i.role == foundation })
}

// readBy lists the projects whose outputs a project reads.
func (e *Estate) readBy(p *project) []*project {
	return slices.DeleteFunc(slices.Clone(e.projects), func(other *project) bool {
		return !slices.ContainsFunc(e.linksTo[other.ref()], func(link Link) bool { return link.From == p.ref() })
	})
}
