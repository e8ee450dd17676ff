package toolchoice

import (
	"cmp"

	"github.com/iac-advisor/iac-advisor/analyze"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// A Link is a project that reads another's outputs.
type Link struct {
	Kind model.LinkKind `json:"kind"`
	From ProjectRef     `json:"from"`
	// To is nil unless exactly one scanned project is the Target.
	To *ProjectRef `json:"to"`
	// Target is the state, the unit or the Pulumi project, as the reader names it, with a * for
	// a part that only a real run would know. It is empty when that is all of it.
	Target   string         `json:"target"`
	Location model.Location `json:"location"`
}

// addLinks keeps one link for each pair of projects, whatever their environments.
func (e *Estate) addLinks(links []analyze.Link) {
	e.links = []Link{}
	e.linksTo = map[ProjectRef][]Link{}
	scanned := map[ProjectRef]bool{}
	for _, p := range e.projects {
		scanned[p.ref()] = true
	}
	type pair struct {
		from ProjectRef
		to   string
	}
	linked := map[pair]bool{}
	for _, found := range links {
		link := Link{Kind: found.Kind, From: ProjectRef{found.From.Path, found.From.Tool}, Target: found.Target.String(), Location: found.Location}
		key := pair{link.From, cmp.Or(link.Target, link.Location.String())}
		to := ProjectRef{found.To.Path, found.To.Tool}
		if scanned[to] {
			link.To = &to
			key.to = to.Path
		}
		if !linked[key] && to != link.From {
			linked[key] = true
			e.addLink(link)
		}
	}
}

func (e *Estate) addLink(link Link) {
	e.links = append(e.links, link)
	if link.To != nil {
		e.linksTo[*link.To] = append(e.linksTo[*link.To], link)
	}
}

// readers lists the paths of the projects that read a project's outputs.
func (e *Estate) readers(p *project) []string {
	var paths []string
	for _, link := range e.linksTo[p.ref()] {
		paths = append(paths, link.From.Path)
	}
	return paths
}
