package probe

import (
	"context"
	"maps"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
)

// A value is what a field is set to on one side of a change.
type value int

const (
	first value = iota
	second
	unset
	unknown
)

// A change takes fields from one value to another.
type change struct{ from, to value }

// An outcome is what a change to a field does. The zero value means that the provider refused to plan it.
type outcome int

const (
	updates outcome = iota + 1
	replaces
)

// A subject is the resource type that is being probed.
type subject struct {
	provider   *Provider
	name       string
	block      *tfjson.SchemaBlock
	attributes map[string]*tfjson.SchemaAttribute
	// base holds what every configuration needs for the provider to plan it.
	base pairs
}

func (s *subject) config(fields []string, v value) cty.Value {
	set := s.base.settings()
	for _, field := range fields {
		switch of := s.attributes[field].AttributeType; v {
		case first, second:
			set[field] = sample(field, of, int(v))
			if pair, ok := s.base[field]; ok {
				set[field] = pair[v]
			}
		case unknown:
			set[field] = cty.UnknownVal(of)
		case unset:
		}
	}
	return configure(s.block, "", set)
}

func (s *subject) create(ctx context.Context, config cty.Value) (plan, error) {
	return s.provider.plan(ctx, s.name, cty.NullVal(config.Type()), config, config)
}

// forcing returns the paths that force a replacement when all the fields change at once.
func (s *subject) forcing(ctx context.Context, fields []string, c change) ([]string, error) {
	created, err := s.create(ctx, s.config(fields, c.from))
	if err != nil {
		return nil, err
	}
	prior, config := applied(created.state), s.config(fields, c.to)
	changed, err := s.provider.plan(ctx, s.name, prior, propose(s.block, prior, config), config)
	return changed.replaces, err
}

// try finds what a change does to each field. One plan answers for all of them, since it names each
// path that forces a replacement; the fields are split only where it is refused, or names a whole block.
func (s *subject) try(ctx context.Context, fields []string, c change) map[string]outcome {
	outcomes := map[string]outcome{}
	if len(fields) == 0 || ctx.Err() != nil {
		return outcomes
	}
	paths, err := s.forcing(ctx, fields, c)
	if err != nil {
		if half := len(fields) / 2; half > 0 {
			outcomes = s.try(ctx, fields[:half], c)
			maps.Copy(outcomes, s.try(ctx, fields[half:], c))
		}
		return outcomes
	}
	for _, field := range fields {
		named := slices.ContainsFunc(paths, func(path string) bool { return path == field || under(path, field) })
		blockNamed := slices.ContainsFunc(paths, func(path string) bool { return under(field, path) })
		switch {
		case !named && !blockNamed:
			outcomes[field] = updates
		case named || len(fields) == 1 || c != change{first, second}:
			outcomes[field] = replaces
		default:
			maps.Copy(outcomes, s.try(ctx, []string{field}, c))
		}
	}
	return outcomes
}

func under(path, ancestor string) bool { return strings.HasPrefix(path, ancestor+".") }
