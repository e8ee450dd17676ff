package eval

import (
	"errors"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/expr"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
)

// isMeta reports whether an argument or a nested block is OpenTofu's own, in a top-level block.
func isMeta(block *config.Block, name string) bool {
	switch block.Type {
	case "resource", "data", "ephemeral":
		return slices.Contains([]string{"count", "for_each", "provider", "depends_on", "lifecycle", "provisioner", "connection"}, name)
	case "module":
		return slices.Contains([]string{"count", "for_each", "providers", "depends_on", "lifecycle", "source", "version"}, name)
	case "provider":
		return name == "alias" || name == "for_each" || name == "version"
	}
	return false
}

// arguments evaluates a top-level block to an object, without OpenTofu's own arguments.
func (s *scope) arguments(env expr.Env, block *config.Block, subject string) *value.Value {
	return s.body(env, block, subject, func(name string) bool { return isMeta(block, name) })
}

func skipNothing(string) bool { return false }

func (s *scope) body(env expr.Env, block *config.Block, subject string, skip func(name string) bool) *value.Value {
	fields := make(map[string]*value.Value, len(block.Attributes)+len(block.Blocks))
	for _, attribute := range block.Attributes {
		if !skip(attribute.Name) {
			fields[attribute.Name] = s.Classify(attribute.Name, s.value(env, attribute.Expr, subject))
		}
	}
	expr.ClassifyPair(s, fields)
	nested := map[string][]*value.Value{}
	for _, child := range block.Blocks {
		switch {
		case child.Type == "dynamic" && len(child.Labels) == 1:
			nested[child.Labels[0]] = append(nested[child.Labels[0]], s.dynamicBlocks(env, child, subject)...)
		case !skip(child.Type):
			nested[child.Type] = append(nested[child.Type], s.body(env, child, subject, skipNothing))
		}
	}
	for name, blocks := range nested {
		if slices.ContainsFunc(blocks, (*value.Value).Opaque) {
			fields[name] = value.Derive("blocks", blocks...)
		} else {
			fields[name] = value.Blocks(blocks)
		}
	}
	return value.Mapping(value.Object, fields).Made(value.Built, block)
}

// dynamicBlocks returns one unknown for blocks whose number is unknown.
func (s *scope) dynamicBlocks(env expr.Env, block *config.Block, subject string) []*value.Value {
	content, iterator := block.Nested("content"), block.Labels[0]
	if content == nil || block.Expr("for_each") == nil {
		return []*value.Value{s.failure(errors.New("a dynamic block needs for_each and content"), block.Range(), subject)}
	}
	if named := block.Expr("iterator"); named != nil {
		iterator = hcl.ExprAsKeyword(named)
	}
	source := s.value(env, block.Expr("for_each"), subject)
	if source.Opaque() {
		s.doubt++
		defer func() { s.doubt-- }()
		each := s.body(env.With(iterator, entry(value.Pending("key", source), source.Element())), content, subject, skipNothing)
		return []*value.Value{value.Derive("dynamic", source, each)}
	}
	err := s.budget.Build(len(source.Items()) * (1 + len(content.Attributes)))
	if !source.IsSequence() && !source.IsMapping() {
		err = errors.New("the for_each of a dynamic block must be a collection")
	}
	if err != nil {
		return []*value.Value{s.failure(err, block.Expr("for_each").Range(), subject)}
	}
	var blocks []*value.Value
	for name, item := range source.All() {
		blocks = append(blocks, s.body(env.With(iterator, entry(name, item).DecidedBy(source)), content, subject, skipNothing))
	}
	return blocks
}
