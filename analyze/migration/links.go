package migration

import (
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

func describeEnd(end model.LinkEnd) string {
	if end.Environment == "" || end.Environment == model.DefaultEnvironment {
		return end.Path
	}
	return end.Path + ":" + end.Environment
}

// links returns what the move means for the projects that read the source, and for those that it reads.
func (p *Plan) links() []behaviour {
	readers := behaviour{topic: "readers", concerns: none, text: "These projects read the source's outputs, so the order of the steps matters to them."}
	for _, reader := range p.Readers {
		readers.subjects = append(readers.subjects, describeEnd(reader))
	}
	if p.Route == FromTerraform {
		return []behaviour{readers}
	}
	upstreams := behaviour{topic: "links", concerns: none, text: "The source reads the outputs of these projects. What moves may need them in its new place."}
	for _, link := range p.Source.Graph.Links {
		if name := describeEnd(link.To); name != "" && !slices.Contains(upstreams.subjects, name) {
			upstreams.subjects = append(upstreams.subjects, name)
		}
	}
	return []behaviour{readers, upstreams}
}

// readersStep comes before the source stops serving its readers. There is none without readers.
func (p *Plan) readersStep() []Step {
	switch {
	case len(p.Readers) == 0:
		return nil
	case p.Route == FromTerraform:
		return []Step{{
			Title: "Move each reader to OpenTofu first, since Terraform may not read this state once OpenTofu has written it.",
			Check: []string{"tofu -chdir=READER plan -detailed-exitcode"}, Expect: "no changes in each",
		}}
	}
	return []Step{{
		Title: "Point each reader at the new owner for the outputs that come from what moves, and apply that.",
		Check: []string{"iac-advisor check --base HEAD"}, Expect: "no output-missing, and no changes in each reader's own plan",
	}}
}
