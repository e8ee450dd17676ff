package static

import (
	"slices"
	"text/template/parse"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function/gotemplating"
)

func (w *walker) pipeline(pipe *parse.PipeNode, dot value) value {
	var piped []value
	for _, command := range pipe.Cmds {
		piped = []value{w.command(command, dot, piped)}
	}
	result := piped[0]
	for _, declared := range pipe.Decl {
		if name := declared.Ident[0]; pipe.IsAssign {
			*w.variable(name) = joined(result, *w.variable(name), visited{}).or(w.control)
			w.variable(name).taint(w.control, visited{})
		} else {
			w.variables = append(w.variables, variable{name, result})
		}
	}
	return result
}

func (w *walker) command(command *parse.CommandNode, dot value, piped []value) value {
	args := make([]value, 0, len(command.Args))
	for _, arg := range command.Args[1:] {
		args = append(args, w.operand(arg, dot))
	}
	args = append(args, piped...)
	function, isCall := command.Args[0].(*parse.IdentifierNode)
	if !isCall {
		return w.operand(command.Args[0], dot)
	}
	if !gotemplating.Mutates(function.Ident) || len(command.Args) == 1 {
		result := w.call(function.Ident, args)
		w.note(command, result)
		return result
	}
	result, written := w.mutate(function.Ident, args[0], args[1:])
	if target, ok := command.Args[1].(*parse.VariableNode); ok {
		changed := w.variable(target.Ident[0])
		*changed = changed.or(written)
	}
	w.note(command, result)
	return result
}

func (w *walker) operand(node parse.Node, dot value) value {
	var result value
	switch node := node.(type) {
	case *parse.DotNode:
		result = dot
	case *parse.FieldNode:
		result = dot.steps(node.Ident...)
	case *parse.VariableNode:
		result = w.variable(node.Ident[0]).steps(node.Ident[1:]...)
	case *parse.ChainNode:
		result = w.operand(node.Node, dot).steps(node.Field...)
	case *parse.PipeNode:
		result = w.pipeline(node, dot)
	case *parse.IdentifierNode:
		result = w.call(node.Ident, nil)
	case *parse.StringNode:
		result = value{literal: node.Text, kind: "string"}
	case *parse.BoolNode:
		result = value{literal: node.True, kind: "boolean"}
	case *parse.NumberNode:
		result = value{literal: int(node.Int64), kind: "integer"}
	}
	w.note(node, result)
	return result
}

// note adds to what the action depends on. The request as a whole counts only once it is used.
func (w *walker) note(node parse.Node, v value) {
	w.reads.lookups.add(node, w.at, v)
	v.places = slices.DeleteFunc(slices.Clone(v.places), func(path model.Path) bool { return classify(path).area == whole })
	w.used |= derived(v).depends
}

// consume records that values are used as they are, and returns what is computed from them.
func (w *walker) consume(read Read, values ...value) value {
	read.Location = w.at
	result := derived(values...)
	for _, v := range values {
		read.Defaulted = slices.ContainsFunc(w.tested, func(tested model.Path) bool { return len(v.places) > 0 && slices.Equal(tested, v.places[0]) })
		w.reads.record(v, read)
		w.reads.escape(v)
		for _, field := range v.fields {
			result = derived(result, w.consume(Read{}, field.withoutFields()))
		}
		result = derived(result, flattened(v, visited{}))
	}
	w.used |= result.depends
	result.computed = true
	return result
}
