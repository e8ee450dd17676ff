package analyze

import (
	"context"
	"fmt"
	"path"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

// An environmentPair is one environment in both revisions. One that is gone has no name.
type environmentPair struct {
	former model.Environment
	name   string
	// doubt says why the two may not be one, or why one that is gone may live on.
	doubt string
}

// An environmentPairing finds each environment's former self: by its state, then by its name, then by its values.
type environmentPairing struct {
	*checker
	// gone and added have no match yet.
	gone, added []model.Environment
	pairs       []environmentPair
}

// pairEnvironments returns a pair for each environment of the base.
func (c *checker) pairEnvironments(ctx context.Context, j *job) []environmentPair {
	formers := c.base.environmentsOf(ctx, j.former)
	var currents []model.Environment
	if !j.removed {
		currents = c.head.environmentsOf(ctx, j.project)
	}
	if len(formers) == 1 && formers[0].Implicit && len(currents) > 0 {
		return pairImplicit(formers[0], currents)
	}
	p := &environmentPairing{checker: c, gone: slices.Clone(formers), added: slices.Clone(currents)}
	p.pairBy(func(a, b model.Environment) bool { return a.State.Same(b.State) && a.Name == b.Name })
	p.pairBy(func(a, b model.Environment) bool {
		return a.State.Same(b.State) || a.State.SameAddress(b.State) && hasOwnAddress(a, formers) && hasOwnAddress(b, currents)
	})
	p.pairBy(func(a, b model.Environment) bool { return a.Name == b.Name })
	p.pairBy(func(a, b model.Environment) bool {
		return !statesDiffer(a.State, b.State) && slices.Equal(words(a.Name), words(b.Name))
	})
	if len(p.added) <= len(p.gone) {
		p.pairBy(func(a, b model.Environment) bool { return p.similarity(a, b) == 1 })
	}
	if len(p.gone) == 1 && len(p.added) == 1 {
		p.pairLast(j, len(formers) == 1 && len(currents) == 1)
	}
	for _, former := range p.gone {
		pair := environmentPair{former: former}
		if len(p.added) > 0 {
			pair.doubt = fmt.Sprintf("the environment %s is new", p.added[0].Name)
		} else if !j.removed {
			pair.doubt = c.leftover(j, former, currents)
		}
		p.pairs = append(p.pairs, pair)
	}
	return p.pairs
}

// pairImplicit compares each of a project's first environments with what was deployed before it had any.
func pairImplicit(former model.Environment, currents []model.Environment) []environmentPair {
	pairs := make([]environmentPair, len(currents))
	for i, current := range currents {
		pairs[i] = environmentPair{former: former, name: current.Name}
		if len(currents) > 1 && current.Name != former.Name {
			pairs[i].doubt = fmt.Sprintf("the base names no environment, so %s may be the one that it deployed, or a new one", current.Name)
		}
	}
	return pairs
}

func (p *environmentPairing) pairBy(matches func(former, current model.Environment) bool) {
	p.gone = slices.DeleteFunc(p.gone, func(former model.Environment) bool {
		index := slices.IndexFunc(p.added, func(current model.Environment) bool { return matches(former, current) })
		if index >= 0 {
			p.pairs = append(p.pairs, environmentPair{former: former, name: p.added[index].Name})
			p.added = slices.Delete(p.added, index, index+1)
		}
		return index >= 0
	})
}

// hasOwnAddress reports whether an environment's address sets it apart, as a key with a variable in it does.
func hasOwnAddress(environment model.Environment, all []model.Environment) bool {
	return len(all) > 1 && !slices.ContainsFunc(all, func(other model.Environment) bool {
		return other.Name != environment.Name && other.State.SameAddress(environment.State)
	})
}

func (p *environmentPairing) similarity(former, current model.Environment) float64 {
	if statesDiffer(former.State, current.State) {
		return 0
	}
	return contentOf(p.base.tree, former.Files).similarity(contentOf(p.tree, current.Files))
}

// pairLast pairs the one environment that is gone with the one that is new. only says that there are no others.
func (p *environmentPairing) pairLast(j *job, only bool) {
	former, current := p.gone[0], p.added[0]
	// A stack's name is part of every address, so two stacks cannot be compared.
	if statesDiffer(former.State, current.State) || j.project.Tool == model.Pulumi {
		return
	}
	pair := environmentPair{former: former, name: current.Name}
	unnamed := former.Name == model.DefaultEnvironment || current.Name == model.DefaultEnvironment
	switch {
	case only && unnamed && p.leftover(j, former, p.added) != "":
		return
	case !only || !unnamed:
		pair.doubt = fmt.Sprintf("the environment %s may be the base's %s, or a new one", current.Name, former.Name)
	}
	p.pairs = append(p.pairs, pair)
	p.gone, p.added = nil, nil
}

// leftover tells of a file that may hold the values of an environment that is gone, and that no other reads.
func (c *checker) leftover(j *job, former model.Environment, currents []model.Environment) string {
	candidates := slices.Concat(former.Files, slices.Concat(c.base.addedByFolder()...))
	for _, name := range candidates {
		isValues := slices.ContainsFunc(former.Files, func(file string) bool {
			return name == file || path.Ext(name) == path.Ext(file) && source.Within(name, j.project.Path)
		})
		isRead := slices.ContainsFunc(currents, func(current model.Environment) bool { return slices.Contains(current.Files, name) })
		if isValues && !isRead && c.tree.Has(name) {
			return fmt.Sprintf("no environment reads %s", name)
		}
	}
	return ""
}
