package static

import (
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function/code"
)

// maxCalls bounds the calls that are followed into their functions.
const maxCalls = 5000

// A scope holds the variables of a package, a call or a loop.
type scope struct {
	variables map[string]value
	outer     *scope
	// loop says that an assignment belongs to the outer scope.
	loop bool
}

func newScope(outer *scope) *scope { return &scope{variables: map[string]value{}, outer: outer} }

// A closure is a function with the scope that it was defined in.
type closure struct {
	*code.Node
	scope *scope
}

// A codeWalker follows the function's request through a program in KCL or Python.
type codeWalker struct {
	reads   *Reads
	program *code.Program
	// packages holds the outermost scopes, in the order of folders.
	packages []*scope
	folders  []string

	scope *scope
	// control is what the enclosing conditions depend on, and branched says that there are any.
	control  value
	branched bool
	// returned is what the function that is being walked returns.
	returned value
	active   []*code.Node
	called   map[*code.Node]bool
	calls    int
	// all is what any part of the program depends on.
	all dependence
}

func (s *Reads) addCode(program *code.Program) {
	s.layout.programs = append(s.layout.programs, program)
	s.layout.computedNames = true
	w := &codeWalker{program: program, called: map[*code.Node]bool{}}
	// A variable may be used above its definition, so a first walk only learns the variables.
	for _, reads := range []*Reads{{lines: map[line]dependence{}}, s} {
		w.reads = reads
		w.calls = 0
		for _, tree := range program.Trees {
			w.scope = w.packageOf(tree.File)
			w.eval(tree)
		}
	}
	// What was not followed may depend on anything. So may all of Python, whose values change in place.
	s.lines[lineOf(program.Location)] |= w.all
	for _, tree := range program.Trees {
		tree.Walk(func(n *code.Node) {
			if program.Language == "python" || n.Op == code.Function && !w.called[n] {
				w.mark(n, n.End, w.all)
			}
		})
	}
}

func (w *codeWalker) packageOf(file *code.File) *scope {
	if !slices.Contains(w.folders, file.Package()) {
		w.folders = append(w.folders, file.Package())
		w.packages = append(w.packages, newScope(nil))
	}
	return w.packages[slices.Index(w.folders, file.Package())]
}

func (w *codeWalker) mark(n *code.Node, last int, depends dependence) {
	if depends == 0 || n.Line == 0 {
		return
	}
	w.all |= depends
	for number := n.Line; number <= last; number++ {
		w.reads.lines[lineOf(n.File.Locate(number, 0))] |= depends
	}
}

// eval returns what is known of a node, and marks its line with what it depends on.
func (w *codeWalker) eval(n *code.Node) value {
	result := w.compute(n)
	if n.Op == code.Index && n.Line > 0 && isOfXR(result) {
		w.reads.lookups.add(n, n.Location(), result)
	} else if n.Op == code.Index {
		w.reads.lookups.add(n, model.Location{}, value{})
	}
	if n.Op != code.Block {
		w.mark(n, n.Line, derived(result).depends)
	}
	return result
}

func (w *codeWalker) evalAll(nodes []*code.Node) []value {
	values := make([]value, len(nodes))
	for i, n := range nodes {
		values[i] = w.eval(n)
	}
	return values
}

// at returns the walker of templates, for what both do with values at a node's place.
func (w *codeWalker) at(n *code.Node) *walker { return &walker{reads: w.reads, at: n.Location()} }

func (w *codeWalker) compute(n *code.Node) value {
	switch n.Op {
	case code.Literal:
		return literalValue(n.Value)
	case code.Name:
		return w.lookup(n)
	case code.Request:
		return value{places: []model.Path{{}}}
	case code.Function:
		return value{closure: &closure{n, w.scope}}
	case code.Call:
		return w.call(n)
	case code.Object:
		return w.object(n)
	case code.If:
		return w.branch(n)
	case code.For:
		return w.loop(n)
	default:
		return w.combine(n, w.evalAll(n.Args))
	}
}

// combine handles the nodes whose arguments are all evaluated, and once.
func (w *codeWalker) combine(n *code.Node, args []value) value {
	switch n.Op {
	case code.Index:
		return member(args[0], args[1])
	case code.Entry:
		return args[1]
	case code.List:
		return w.list(n, args)
	case code.Either:
		return w.either(n, args)
	case code.Equal:
		return w.at(n).comparison(args)
	case code.Order:
		return w.at(n).consume(Read{Type: "integer"}, args...)
	case code.In:
		return w.membership(n, args[0], args[1])
	case code.Assign:
		w.assign(n, args[0])
		return args[0]
	case code.Return:
		w.returned = merged(merged(w.returned, args[0]), w.control)
		return args[0]
	case code.Block:
		if len(args) == 0 {
			return value{}
		}
		return args[len(args)-1]
	default:
		return w.at(n).consume(Read{}, args...)
	}
}

func literalValue(literal any) value {
	switch literal := literal.(type) {
	case string:
		return value{literal: literal, kind: "string"}
	case bool:
		return value{literal: literal, kind: "boolean"}
	case float64:
		return value{literal: int(literal), kind: "integer"}
	}
	return value{}
}

func (w *codeWalker) lookup(n *code.Node) value {
	for s := w.scope; s != nil; s = s.outer {
		if found, defined := s.variables[n.Text]; defined {
			return found
		}
	}
	// An imported name is in another package, or in another file of this one.
	for _, s := range w.packages {
		if found, defined := s.variables[n.ShortName()]; defined && (found.closure == nil || !slices.Contains(w.active, found.closure.Node)) {
			return found
		}
	}
	return value{}
}

func (w *codeWalker) assign(n *code.Node, assigned value) {
	// An unused variable fails too if the fields on its way are missing.
	if !slices.ContainsFunc(assigned.places, func(path model.Path) bool { return classify(path).area == composite }) {
		w.reads.record(assigned, Read{Location: n.Location()})
	}
	owner := w.scope
	for owner.outer != nil && (owner.loop || strings.HasPrefix(n.Text, "self.")) {
		owner = owner.outer
	}
	if earlier, defined := owner.variables[n.Text]; defined && w.branched {
		assigned = merged(assigned, earlier)
	}
	assigned.depends |= w.control.depends
	assigned.awaits = union(assigned.awaits, w.control.awaits)
	owner.variables[n.Text] = assigned
}

func (w *codeWalker) branch(n *code.Node) value {
	subject := w.eval(n.Args[0])
	w.reads.record(subject, Read{Location: n.Location(), Defaulted: true})
	condition := derived(subject)
	if condition.depends != 0 && w.program.IsGuard(n) {
		w.reads.Guards = append(w.reads.Guards, Guard{Location: n.Location(), Awaits: condition.awaits})
	}
	outerControl, outerBranched := w.control, w.branched
	w.control = derived(outerControl, condition)
	w.branched = true
	result := merged(w.eval(n.Args[1]), w.eval(n.Args[2]))
	w.control, w.branched = outerControl, outerBranched
	return merged(result, condition)
}

func (w *codeWalker) loop(n *code.Node) value {
	subject := w.eval(n.Args[0])
	if len(n.Names) < 2 {
		w.reads.record(subject, Read{Type: "array", Location: n.Location()})
	}
	item := merged(subject.withoutFields().step(Any), subject.fields[Any])
	for _, field := range subject.fields {
		item = merged(item, derived(field))
	}
	outerScope, outerControl, outerBranched := w.scope, w.control, w.branched
	w.scope = newScope(outerScope)
	w.scope.loop = true
	w.control = derived(outerControl, subject)
	w.branched = true
	for i, name := range n.Names {
		w.scope.variables[name] = derived(subject)
		if i == len(n.Names)-1 {
			w.scope.variables[name] = item
		}
	}
	result := w.eval(n.Args[1])
	w.scope, w.control, w.branched = outerScope, outerControl, outerBranched
	return merged(result, derived(subject))
}

func (w *codeWalker) call(n *code.Node) value {
	callee, args := n.Args[0], w.evalAll(n.Args[1:])
	if found, isPath := dottedLookup(callee, args); isPath {
		return w.either(n, append([]value{found}, args[2:]...))
	}
	if callee.Op == code.Index {
		// A method's name is no field of its subject.
		return w.at(n).consume(Read{}, append(args, w.eval(callee.Args[0]))...)
	}
	called := w.eval(callee).closure
	w.calls++
	switch {
	case called != nil && !slices.Contains(w.active, called.Node) && w.calls <= maxCalls:
		return w.enter(called, n.Args[1:], args)
	case callee.ShortName() == "get_condition" && len(args) == 2:
		return w.at(n).condition(args[1], args[0])
	case callee.Text == "len":
		// It tells whether there is a value at all as often as how long a list is.
		return w.at(n).comparison(args)
	}
	return w.at(n).consume(Read{}, args...)
}

// enter walks a function's body with the arguments of one call.
func (w *codeWalker) enter(called *closure, written []*code.Node, args []value) value {
	outerScope, outerReturned, outerBranched := w.scope, w.returned, w.branched
	w.scope, w.returned, w.branched = newScope(called.scope), value{}, false
	for _, name := range called.Names {
		w.scope.variables[name] = value{}
	}
	w.evalAll(called.Args[1:])
	for i, arg := range args {
		if name := written[i].Key(); name != "" {
			w.scope.variables[name] = arg
		} else if i < len(called.Names) {
			w.scope.variables[called.Names[i]] = arg
		}
	}
	w.called[called.Node] = true
	w.active = append(w.active, called.Node)
	result := w.eval(called.Args[0])
	if w.program.Language == "python" {
		result = w.returned
	}
	w.active = w.active[:len(w.active)-1]
	w.scope, w.returned, w.branched = outerScope, outerReturned, outerBranched
	return result
}
