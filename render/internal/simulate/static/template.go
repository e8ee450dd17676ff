package static

import (
	"slices"
	"text/template/parse"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

// maxInclusions bounds the walk, since templates that include each other multiply.
const maxInclusions = 500

// A walker follows the function's request through one program.
type walker struct {
	reads   *Reads
	program *function.Program
	trees   map[string]*parse.Tree
	// active names the templates that are being walked.
	active     []string
	inclusions int

	variables []variable
	// control is what the enclosing conditions depend on.
	control value
	// tested are the places that the enclosing conditions found to be there.
	tested []model.Path
	// at is the place of the action that is being walked, and used is what it has depended on.
	at   model.Location
	used dependence
	// output is what all that was printed depends on.
	output value
}

type variable struct {
	name  string
	value value
}

func (s *Reads) addProgram(program *function.Program) {
	const main = "\x00main"
	w := &walker{reads: s, program: program, trees: map[string]*parse.Tree{}}
	tree := parse.New(main)
	tree.Mode = parse.SkipFuncCheck
	if _, err := tree.Parse(program.Text, program.Left, program.Right, w.trees); err != nil {
		return
	}
	s.layout.add(program)
	w.include(main, value{places: []model.Path{{}}})
}

// include walks a template with its own variables, and returns what its output depends on.
func (w *walker) include(name string, dot value) value {
	tree := w.trees[name]
	w.inclusions++
	if tree == nil || slices.Contains(w.active, name) || w.inclusions > maxInclusions {
		return w.consume(Read{}, dot)
	}
	inner := *w
	inner.active = append(slices.Clip(w.active), name)
	inner.variables = []variable{{"$", dot}}
	inner.output = value{}
	inner.list(tree.Root, dot)
	w.inclusions = inner.inclusions
	w.used |= inner.output.depends
	return inner.output
}

func (w *walker) list(list *parse.ListNode, dot value) {
	if list == nil {
		return
	}
	for _, node := range list.Nodes {
		switch node := node.(type) {
		case *parse.ActionNode:
			if result := w.action(node.Pipe, dot); len(node.Pipe.Decl) == 0 {
				w.print(w.consume(Read{}, result))
			}
		case *parse.TemplateNode:
			w.print(w.include(node.Name, w.action(node.Pipe, dot)))
			w.mark(node.Pos, node.Pos)
		case *parse.IfNode:
			w.branch(&node.BranchNode, dot)
		case *parse.WithNode:
			w.branch(&node.BranchNode, dot)
		case *parse.RangeNode:
			w.branch(&node.BranchNode, dot)
		}
	}
}

func (w *walker) print(printed value) { w.output = derived(w.output, printed, w.control) }

// action evaluates the pipeline of one action, and marks its lines with what it depends on.
func (w *walker) action(pipe *parse.PipeNode, dot value) value {
	w.used = 0
	if pipe == nil {
		return value{}
	}
	w.at = w.program.Locate(int(pipe.Pos))
	result := w.pipeline(pipe, dot)
	last := pipe.Cmds[len(pipe.Cmds)-1]
	w.mark(pipe.Pos, last.Args[len(last.Args)-1].Position())
	return result
}

func (w *walker) mark(from, to parse.Pos) {
	if w.used == 0 {
		return
	}
	first, last := w.program.Locate(int(from)), w.program.Locate(int(to))
	for number := first.Line; number <= max(first.Line, last.Line); number++ {
		w.reads.lines[line{first.File, number}] |= w.used
	}
}

func (w *walker) branch(node *parse.BranchNode, dot value) {
	outerVariables, outerControl := len(w.variables), w.control
	subject := w.action(node.Pipe, dot)
	w.reads.record(subject, Read{Location: w.at, Defaulted: true})
	condition := derived(subject)
	inner := dot
	switch node.NodeType {
	case parse.NodeRange:
		inner = w.enterRange(node.Pipe, subject)
	case parse.NodeWith:
		inner = subject
	default:
	}
	if node.NodeType != parse.NodeRange && condition.depends != 0 && composes(node.List) {
		w.reads.Guards = append(w.reads.Guards, Guard{Location: w.at, Awaits: condition.awaits})
	}
	w.control = derived(outerControl, condition)
	outerTested := w.tested
	w.tested = slices.Concat(outerTested, subject.places)
	w.list(node.List, inner)
	w.tested = outerTested
	w.list(node.ElseList, dot)
	w.print(value{})
	w.variables, w.control = w.variables[:outerVariables], outerControl
}

// enterRange binds a loop's variables, and returns its item.
func (w *walker) enterRange(pipe *parse.PipeNode, subject value) value {
	item := subject.step(Any)
	item = item.or(flattened(value{fields: subject.fields}, visited{}))
	if len(pipe.Decl) < 2 {
		w.reads.record(subject, Read{Type: "array", Location: w.at})
	}
	for i, declared := range pipe.Decl {
		bound := item
		if i < len(pipe.Decl)-1 {
			bound = derived(subject)
		}
		w.variables = append(w.variables, variable{declared.Ident[0], bound})
	}
	return item
}

func (w *walker) variable(name string) *value {
	for i := range slices.Backward(w.variables) {
		if w.variables[i].name == name {
			return &w.variables[i].value
		}
	}
	return &value{}
}
