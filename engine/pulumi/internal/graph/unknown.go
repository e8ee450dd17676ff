package graph

import (
	"slices"
	"strconv"
	"strings"

	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/placeholder"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/property"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/secret"
)

// addUnknown lists an unknown value. Its origins are the placeholders in it. Where a program has sliced
// or hashed one beyond recognition, the dependencies that the SDK tracked stand in.
func (r *reader) addUnknown(path model.Path, value any, outline *model.Outline) {
	unknown := model.Unknown{Path: path, Outline: outline, NotNull: outline != nil}
	found := r.placeholdersIn(value)
	for _, t := range found {
		unknown.Origins = r.withOrigin(unknown.Origins, t.Origin())
	}
	if len(found) == 0 || found[0].Value != value {
		unknown.Expression = r.expression(value, found)
		for _, dependency := range r.fallbackDependencies(path[0].(string), len(found) == 0) {
			if other := r.instances[dependency]; other != nil {
				unknown.Origins = r.withOrigin(unknown.Origins, other.Result.Subject.Origin)
			}
		}
	}
	if len(unknown.Origins) == 0 {
		unknown.Origins = []model.Origin{{Kind: model.FromPlaceholder}}
	}
	r.values.Unknown = append(r.values.Unknown, unknown)
}

func (r *reader) withOrigin(origins []model.Origin, origin model.Origin) []model.Origin {
	if i := r.instances[origin.Address]; i != nil {
		origin.Address = i.address
	}
	origin.Attribute = r.placeholders.Scrub(origin.Attribute)
	if slices.Contains(origins, origin) {
		return origins
	}
	return append(origins, origin)
}

func (r *reader) placeholdersIn(value any) []*placeholder.Placeholder {
	var found []*placeholder.Placeholder
	for _, leaf := range property.Leaves(value) {
		switch v := leaf.Value.(type) {
		case string:
			found = append(found, r.placeholders.Find(v)...)
		case float64:
			for _, dependency := range r.dependencies() {
				if t := r.placeholders.FindNumber(dependency, v); t != nil {
					found = append(found, t)
				}
			}
		}
	}
	return found
}

func (r *reader) dependencies() []string {
	if r.owner == nil {
		return nil
	}
	return r.owner.Dependencies
}

// expression identifies a value with each placeholder's number in its place. What is left of a placeholder
// that the program has changed stays: placeholders are the same in the base, also under an alias.
func (r *reader) expression(value any, found []*placeholder.Placeholder) string {
	numbers := map[*placeholder.Placeholder]int{}
	for i, t := range slices.Backward(found) {
		numbers[t] = i
	}
	plain, _ := property.Reveal(value)
	return secret.Digest(r.placeholders.Replace(asText([]any{plain}), func(t *placeholder.Placeholder, core string) string {
		return "\x00" + strconv.Itoa(numbers[t]) + core[len(core)-1:]
	}))
}

// fallbackDependencies returns the dependencies of an input that nothing in it accounts for. If there are
// none and the value still needs an origin, it returns them all.
func (r *reader) fallbackDependencies(input string, needed bool) []string {
	if r.owner == nil {
		return nil
	}
	all := slices.Clone(r.owner.InputDependencies[input])
	// The seed is the address in the base, so the order survives a rename.
	slices.SortFunc(all, func(a, b string) int { return strings.Compare(r.seed(a), r.seed(b)) })
	if _, done := r.unexplained[input]; !done {
		r.unexplained[input] = r.unexplainedDependencies(r.inputs[input], all)
	}
	if len(r.unexplained[input]) == 0 && needed {
		return all
	}
	return r.unexplained[input]
}

func (r *reader) seed(address string) string {
	if i := r.instances[address]; i != nil {
		return i.Result.Subject.Seed
	}
	return address
}

// unexplainedDependencies leaves out the resources that show in a value, by a placeholder or by an
// input that came back as an output.
func (r *reader) unexplainedDependencies(value any, dependencies []string) []string {
	seen := map[string]bool{}
	text := asText(value)
	for _, t := range r.placeholdersIn(value) {
		seen[t.Subject.Origin.Address] = true
	}
	echoed := func(leaf property.Leaf) bool {
		input, _ := leaf.Value.(string)
		return len(input) >= minEcho && strings.Contains(text, input)
	}
	return slices.DeleteFunc(slices.Clone(dependencies), func(address string) bool {
		other := r.instances[address]
		return seen[address] || other == nil || slices.ContainsFunc(property.Leaves(other.Inputs), echoed)
	})
}

// minEcho is the length below which a string turns up in another by chance.
const minEcho = 4
