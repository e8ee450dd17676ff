package gotemplating

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"sync"
	"text/template"
	"text/template/parse"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

// rootName shows in the real function's errors.
const rootName = "manifests"

// A program is a parsed template that reports its progress. text/template hands a text node's own
// bytes to the writer, so their address tells which node is running. Every other node gets an
// empty text node before it.
type program struct {
	*text
	trees   map[string]*parse.Tree
	options []string
	marks   map[*byte]*mark
	// uses holds the names of the functions that are called. mutates says that one of them changes
	// its argument, so that the template must be given a copy of the request.
	uses    map[string]bool
	mutates bool
	// idle holds machines.
	idle sync.Pool
}

// A mark is a place that execution passes.
type mark struct {
	offset int
	// literal says that the output from here on is the template's own text.
	literal bool
	// level is how deep the node is nested, and descent is what passing it adds to the depth of calls.
	level, descent int
	// guards holds the offsets of the if and with actions around the node.
	guards []int
}

func (f *Function) parse(text *text) (*program, *function.Failure) {
	if len(text.content) > maxTemplate {
		return nil, function.Failf(function.Limit, text.locate(0), "%v", errTemplateTooLong)
	}
	parsed, err := template.New(rootName).Delims(f.delimiters()).Funcs(functionNames()).Parse(text.content)
	if err != nil {
		failure := function.Failf(function.InvalidInput, text.locateError(err), "invalid function input: cannot parse the provided templates: %v", err)
		if name := undefinedFunction().FindStringSubmatch(err.Error()); name != nil {
			failure.Subject = name[1]
		}
		return nil, failure
	}
	for i, option := range f.input.Options {
		if !slices.Contains([]string{"missingkey=default", "missingkey=invalid", "missingkey=zero", "missingkey=error"}, option) {
			return nil, function.Failf(function.InvalidInput, f.config.Locate("options", i),
				"cannot apply template options: panic occurred while applying template options: unrecognized option: %s", option)
		}
	}
	p := &program{text: text, trees: map[string]*parse.Tree{}, options: f.input.Options, marks: map[*byte]*mark{}, uses: map[string]bool{}}
	marker := &marker{program: p}
	for _, t := range parsed.Templates() {
		p.trees[t.Name()] = t.Tree
		marker.list(t.Root, mark{})
	}
	marker.guardPrinting()
	return p, nil
}

var (
	errorPlace        = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`template: ` + rootName + `:(\d+)(?::(\d+))?:`) })
	undefinedFunction = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`function "(\w+)" not defined$`) })
)

// locateError returns the innermost place that an error of text/template names.
func (t *text) locateError(err error) model.Location {
	places := errorPlace().FindAllStringSubmatch(err.Error(), -1)
	if len(places) == 0 {
		return t.locate(0)
	}
	line, _ := strconv.Atoi(places[len(places)-1][1])
	column, _ := strconv.Atoi(places[len(places)-1][2])
	return t.locate(t.offset(line, column))
}

// A marker puts the marks into parse trees.
type marker struct {
	*program
	printing []*parse.PipeNode
}

func (m *marker) list(list *parse.ListNode, outer mark) {
	if list == nil {
		return
	}
	here := mark{offset: int(list.Pos), level: outer.level + 1, guards: outer.guards}
	// The first mark counts the turns of a loop with an empty body.
	nodes := []parse.Node{m.empty(here)}
	for _, node := range list.Nodes {
		here.offset = int(node.Position())
		nodes = append(nodes, m.node(node, here)...)
	}
	list.Nodes = nodes
}

func (m *marker) node(node parse.Node, here mark) []parse.Node {
	switch node := node.(type) {
	case *parse.TextNode:
		here.literal = true
		if len(node.Text) > 0 {
			m.marks[&node.Text[0]] = &here
		}
		return []parse.Node{node}
	case *parse.ActionNode:
		m.pipe(node.Pipe)
		if len(node.Pipe.Decl) == 0 {
			m.printing = append(m.printing, node.Pipe)
		}
	case *parse.IfNode:
		m.branch(&node.BranchNode, here)
	case *parse.WithNode:
		m.branch(&node.BranchNode, here)
	case *parse.RangeNode:
		m.branch(&node.BranchNode, here)
	case *parse.TemplateNode:
		m.pipe(node.Pipe)
		enter, leave := here, here
		enter.descent, leave.descent = here.level, -here.level
		return []parse.Node{m.empty(enter), node, m.empty(leave)}
	}
	return []parse.Node{m.empty(here), node}
}

func (m *marker) branch(branch *parse.BranchNode, here mark) {
	m.pipe(branch.Pipe)
	if branch.NodeType != parse.NodeRange && len(here.guards) < maxGuards {
		here.guards = append(slices.Clip(here.guards), here.offset)
	}
	m.list(branch.List, here)
	m.list(branch.ElseList, here)
}

func (m *marker) pipe(pipe *parse.PipeNode) {
	EachCall(pipe, func(name string, _ *parse.CommandNode) {
		m.uses[name] = true
		m.mutates = m.mutates || Mutates(name)
	})
}

// EachCall visits each function that a pipeline names, with the command that it stands in. The pipeline may be nil.
func EachCall(pipe *parse.PipeNode, visit func(name string, command *parse.CommandNode)) {
	if pipe == nil {
		return
	}
	for _, command := range pipe.Cmds {
		for _, argument := range command.Args {
			if chain, ok := argument.(*parse.ChainNode); ok {
				argument = chain.Node
			}
			switch argument := argument.(type) {
			case *parse.PipeNode:
				EachCall(argument, visit)
			case *parse.IdentifierNode:
				visit(argument.Ident, command)
			}
		}
	}
}

func (m *marker) empty(at mark) parse.Node {
	address := make([]byte, 1)
	m.marks[&address[0]] = &at
	return &parse.TextNode{NodeType: parse.NodeText, Pos: parse.Pos(at.offset), Text: address[:0]}
}

// guardPrinting has each printed value measured first. That is needed only where a value can grow
// after it was built.
func (m *marker) guardPrinting() {
	if !m.mutates {
		return
	}
	m.uses[measuredName] = true
	for _, pipe := range m.printing {
		name := parse.NewIdentifier(measuredName).SetPos(pipe.Pos)
		pipe.Cmds = append(pipe.Cmds, &parse.CommandNode{NodeType: parse.NodeCommand, Pos: pipe.Pos, Args: []parse.Node{name}})
	}
}

var errTemplateTooLong = fmt.Errorf("%w: templates longer than %d MiB", function.ErrLimit, maxTemplate>>20)
