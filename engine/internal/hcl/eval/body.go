package eval

import (
	"errors"

	"github.com/hashicorp/hcl/v2"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/expr"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
)

// arguments evaluates a block to an object, without the arguments that are the language's own.
func (s *scope) arguments(env expr.Env, block *config.Block, subject string) *value.Value {
	fields := make(map[string]*value.Value, len(block.Attributes)+len(block.Blocks))
	for _, attribute := range block.Attributes {
		if !block.IsMetaArgument(attribute) {
			fields[attribute.Name] = s.Classify(attribute.Name, s.value(env, attribute.Expr, subject))
		}
	}
	expr.ClassifyPair(s, fields)
	nested := map[string][]*value.Value{}
	for _, child := range block.Blocks {
		switch {
		case child.Type == "dynamic" && len(child.Labels) == 1:
			nested[child.Labels[0]] = append(nested[child.Labels[0]], s.dynamicBlocks(env, child, subject)...)
		case !block.IsMetaBlock(child):
			nested[child.Type] = append(nested[child.Type], s.arguments(env, child, subject))
		}
	}
	for name, blocks := range nested {
		fields[name] = value.Blocks(blocks)
	}
	return value.Mapping(value.Object, fields).Made(value.Built, block)
}

var errIncomplete = errors.New("a dynamic block needs for_each and content")

// dynamicBlocks returns one unknown for blocks whose number is unknown.
func (s *scope) dynamicBlocks(env expr.Env, block *config.Block, subject string) []*value.Value {
	content, iterator := block.Nested("content"), block.Labels[0]
	if content == nil || block.Expr("for_each") == nil {
		return []*value.Value{s.failureAt(errIncomplete, block.Range(), sources{subject: subject})}
	}
	if named := block.Expr("iterator"); named != nil {
		iterator = hcl.ExprAsKeyword(named)
	}
	source := s.value(env, block.Expr("for_each"), subject)
	err := s.budget.Build(len(source.Items()) * (1 + len(content.Attributes)))
	if !source.Iterable() {
		err = &advisedError{"the for_each of a dynamic block must be a collection, not " + source.Shape().Described(), "give it a list, a set or a map, and [] for no block"}
	}
	if err != nil {
		return []*value.Value{s.failure(err, block.Expr("for_each"), subject)}
	}
	if source.Opaque() {
		s.doubt++
		defer func() { s.doubt-- }()
		each := s.arguments(env.With(iterator, entry(source.AnyKey(), source.Element())), content, subject)
		return []*value.Value{value.DynamicBlock(source, each)}
	}
	if len(source.Items()) > 0 && s.certain() {
		s.node.expanded[block] = true
	}
	var blocks []*value.Value
	for name, item := range source.All() {
		blocks = append(blocks, s.arguments(env.With(iterator, entry(name, item).DecidedBy(source)), content, subject))
	}
	return blocks
}
