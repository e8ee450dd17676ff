package migration

import (
	"slices"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/shell"
)

// placeInRoot gives each resource its address in the other root: that of its counterpart, or else its own.
func (p *Plan) placeInRoot() {
	var targets []*member
	if p.Target != nil {
		targets = p.Target.members()
	}
	var sources []*member
	for _, mapping := range p.Resources {
		sources = append(sources, mapping.member)
	}
	matched := matchAll(sources, targets, p.Configured)
	for i, mapping := range p.Resources {
		found := matched.matches[i]
		forces := func(d model.Difference) bool { return d.Forces }
		switch {
		case found.to != nil && found.to.Uncertain:
			if engine.BlockOf(found.to.Address) != engine.BlockOf(mapping.From) {
				mapping.ID, mapping.Missing = "", "the instances of its counterpart are not known"
			}
		case found.to != nil && (found.by != "logical_name" || !slices.ContainsFunc(compare(found.from, found.to, counterparts{}).differences, forces)):
			mapping.Name = found.to.Address
		case slices.ContainsFunc(targets, func(target *member) bool { return target.Address == mapping.From }):
			mapping.ID, mapping.Missing = "", "another resource has its address there; add its block under a new name"
		}
	}
}

func (p *Plan) toRoot() []behaviour {
	moves := map[string]bool{}
	for _, mapping := range p.Resources {
		moves[mapping.From] = true
	}
	var readers []string
	stays := map[string]bool{}
	for _, m := range p.Source.members() {
		stays[m.Address] = !moves[m.Address]
		if !moves[m.Address] && dependsOn(m, moves) {
			readers = append(readers, m.Address)
		}
	}
	outputs := p.Source.declared("output", func(d *model.Declaration) bool {
		return slices.ContainsFunc(d.Unknown, func(u model.Unknown) bool {
			return slices.ContainsFunc(u.Origins, func(origin model.Origin) bool { return moves[origin.Address] })
		})
	})
	readsBack := func(m *member) bool { return dependsOn(m, stays) }
	behaviours := []behaviour{
		{topic: "references", concerns: readsBack,
			text: "These refer to what stays. Read that through an output of " + p.From + " and terraform_remote_state, or through a data source."},
		{topic: "references", subjects: readers, concerns: none,
			text: "These stay, and refer to what moves. Read that through an output of " + p.Root + ", or through a data source."},
		{topic: "outputs", subjects: outputs, concerns: none,
			text: "These outputs come from what moves. Add them to " + p.Root + ", and keep them here until no project reads them."},
		{topic: "secrets", concerns: secretive,
			text: "An import reads only what the cloud gives back, so the first plan may set a password again, and a generated secret may be lost."},
		{topic: "protection", concerns: protected, text: "Copy prevent_destroy with the block. It does not stop the source from forgetting the resource."},
		{topic: "provider configuration", text: "The other root needs the same provider versions, account, region and default tags."},
		{topic: "versions", text: "The removed blocks need OpenTofu 1.10 or Terraform 1.7."},
	}
	if len(readers) > 0 && slices.ContainsFunc(p.Resources, func(m *Mapping) bool { return readsBack(m.member) }) {
		behaviours = append(behaviours, behaviour{topic: "cycle",
			text: "Each root would read the other, so neither could be built first. Move more, or less, until the references go one way."})
	}
	if p.Source.HasState && slices.ContainsFunc(p.Resources, func(m *Mapping) bool { return !m.Importable() }) {
		behaviours = append(behaviours, behaviour{topic: "no id",
			text: "What has no id is in neither file. To move it all the same, pull both states, use state mv with -state and -state-out, and push both."})
	}
	return behaviours
}

func none(*member) bool { return false }

func dependsOn(m *member, addresses map[string]bool) bool {
	return slices.ContainsFunc(m.AllDependencies(), func(address string) bool { return addresses[address] })
}

func (p *Plan) rootSteps() []Step {
	inRoot := func(args ...string) string { return runIn(p.Root, p.Target, p.tofuName(), args...) }
	write := Step{
		Title:    "Copy the blocks to " + p.Root + ", with the variables, locals and data sources that they use, and add the import blocks.",
		Commands: []string{inRoot("init")},
		Check:    []string{p.migrateCheck(), inRoot("plan")}, Expect: "no findings, and imports with 0 to add, 0 to change and 0 to destroy",
	}
	if p.Target == nil {
		write.Title = "Make the root " + p.Root + ", with the providers and a backend of its own. " + write.Title
	}
	if slices.ContainsFunc(p.Resources, (*Mapping).Importable) {
		write.Commands = slices.Insert(write.Commands, 0, shell.Command("cp", "--", p.file(ImportBlocksFile), p.Root))
	}
	return slices.Concat([]Step{write, {
		Title:    "Import the objects. Both roots now hold them, so change them in neither until the last step.",
		Commands: []string{inRoot("apply")}, Check: []string{inRoot("plan", "-detailed-exitcode")}, Expect: "no changes",
	}}, p.forgetSteps())
}
