package helm

import (
	"bytes"
	"cmp"
	"fmt"
	"hash/crc32"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"text/template/parse"

	"github.com/iac-advisor/iac-advisor/render/internal/run/function/gotemplating"
)

// A program is a chart's templates, rewritten to report their progress to an execution. Helm's engine
// takes only text, and has no limits of its own.
type program struct {
	templates map[*file][]byte
	marks     []*mark
	// uses holds the first use of each function, and unparsed the faults of the files that were left as they are.
	uses     map[string]*mark
	unparsed map[*file]*Failure
	// apiVersions are those of Crossplane that the templates ask the cluster about.
	apiVersions []string
}

// A mark is a place in a template that execution passes.
type mark struct {
	file *file
	// start and end are offsets of a stretch of text, or of an action with its braces.
	start, end int
	literal    bool
	// key is the same for an action in any revision of its file.
	key int
	// value is the path in .Values that the action is about, if there is one. required says that it insists on it.
	value    []string
	required bool
}

var askedVersion = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`APIVersions\.Has\s+"([^"]*(?:crossplane|upbound)\.io/[^"]*)"`)
})

func (c *Chart) compile() *program {
	p := &program{templates: map[*file][]byte{}, uses: map[string]*mark{}, unparsed: map[*file]*Failure{}}
	for _, f := range c.allFiles() {
		if !f.isTemplate() {
			continue
		}
		text, err := (&rewriter{program: p, file: f, text: string(f.data)}).rewrite()
		if err != nil {
			p.unparsed[f] = syntaxFailure(f, err)
			continue
		}
		p.templates[f] = []byte(text)
		for _, asked := range askedVersion().FindAllSubmatch(f.data, -1) {
			p.apiVersions = append(p.apiVersions, string(asked[1]))
		}
	}
	return p
}

// A rewriter puts calls of an execution's functions into one template. The text that "tpl" is given has
// no file, and so gets no marks.
type rewriter struct {
	*program
	file *file
	text string
}

// rootName is no name that a chart would give to a template of its own.
const rootName = "(file)"

func (r *rewriter) rewrite() (string, error) {
	root, trees := parse.New(rootName), map[string]*parse.Tree{}
	root.Mode = parse.SkipFuncCheck
	if _, err := root.Parse(r.text, "", "", trees); err != nil {
		return "", err
	}
	var rewritten strings.Builder
	for _, name := range slices.Sorted(maps.Keys(trees)) {
		body := r.body(trees[name].Root)
		if name != rootName {
			body = fmt.Sprintf("{{define %q}}%s{{end}}", name, body)
		}
		rewritten.WriteString(body)
	}
	return rewritten.String(), nil
}

func (r *rewriter) body(list *parse.ListNode) string {
	// An empty definition must stay empty, since only then does it leave an earlier one in place.
	if parse.IsEmptyTree(list) {
		return list.String()
	}
	r.list(list)
	return "{{_enter}}" + list.String() + "{{_leave}}"
}

func (r *rewriter) list(list *parse.ListNode) {
	if list == nil {
		return
	}
	var nodes []parse.Node
	for _, node := range list.Nodes {
		nodes = append(nodes, r.node(node), node)
	}
	if len(nodes) == 0 {
		// A loop with an empty body takes steps too.
		nodes = append(nodes, r.step(nil, 0))
	}
	list.Nodes = nodes
}

// node rewrites a node, and returns the step that goes before it.
func (r *rewriter) node(node parse.Node) parse.Node {
	start := int(node.Position())
	switch node := node.(type) {
	case *parse.TextNode:
		size := len(node.Text)
		if bytes.HasSuffix(node.Text, []byte("{")) {
			// It would run into the braces of the next action.
			node.Text = append(node.Text, ` {{- ""}}`...)
		}
		return r.step(&mark{file: r.file, start: start, end: start + size, literal: true}, size)
	case *parse.ActionNode:
		m := r.action(start, node.Pipe)
		if len(node.Pipe.Decl) == 0 {
			node.Pipe.Cmds = append(node.Pipe.Cmds, r.print(start, m.value))
		}
		return r.step(m, 0)
	case *parse.TemplateNode:
		return r.step(r.action(start, node.Pipe), 0)
	case *parse.IfNode:
		return r.branch(&node.BranchNode)
	case *parse.WithNode:
		return r.branch(&node.BranchNode)
	case *parse.RangeNode:
		return r.branch(&node.BranchNode)
	}
	return r.step(nil, 0)
}

// print names the value that an action prints, unless it prints whole lines of YAML, in whose place no word can stand.
func (r *rewriter) print(inside int, value []string) *parse.CommandNode {
	before := r.text[:max(strings.LastIndex(r.text[:inside], "{{"), 0)]
	isWord := r.file == nil && !strings.Contains(r.text, "\n")
	if !isWord && strings.TrimSpace(before[strings.LastIndex(before, "\n")+1:]) == "" {
		value = nil
	}
	return command("_print", &parse.StringNode{NodeType: parse.NodeString, Quoted: strconv.Quote(strings.Join(value, "."))})
}

func (r *rewriter) branch(branch *parse.BranchNode) parse.Node {
	step := r.step(r.action(int(branch.Pos), branch.Pipe), 0)
	r.list(branch.List)
	r.list(branch.ElseList)
	return step
}

// step returns an action as a text node, which is as good since the tree is only written out.
func (r *rewriter) step(m *mark, size int) parse.Node {
	index := -1
	if m != nil && r.file != nil {
		index = len(r.marks)
		r.marks = append(r.marks, m)
	}
	return &parse.TextNode{NodeType: parse.NodeText, Text: fmt.Appendf(nil, "{{_step %d %d}}", index, size)}
}

func (r *rewriter) action(inside int, pipe *parse.PipeNode) *mark {
	pipe = cmp.Or(pipe, &parse.PipeNode{})
	m := &mark{file: r.file, value: valuePath(pipe)}
	if r.file != nil {
		m.start = max(bytes.LastIndex(r.file.data[:inside], []byte("{{")), 0)
		m.end = inside + bytes.Index(r.file.data[inside:], []byte("}}")) + len("}}")
		m.key = int(crc32.ChecksumIEEE([]byte(r.file.name+pipe.String())) >> 1)
	}
	r.pipe(pipe, m)
	return m
}

func (r *rewriter) pipe(pipe *parse.PipeNode, m *mark) {
	var renders []*parse.CommandNode
	gotemplating.EachCall(pipe, func(name string, call *parse.CommandNode) {
		m.required = m.required || name == "required"
		if r.file != nil {
			r.uses[name] = cmp.Or(r.uses[name], m)
		}
		if name == "tpl" && len(call.Args) > 1 && call.Args[0].String() == name {
			renders = append(renders, call)
		}
	})
	for _, call := range renders {
		call.Args[1] = &parse.PipeNode{NodeType: parse.NodePipe, Cmds: []*parse.CommandNode{command("_rewrite", call.Args[1])}}
	}
}

func command(function string, arguments ...parse.Node) *parse.CommandNode {
	return &parse.CommandNode{NodeType: parse.NodeCommand, Args: append([]parse.Node{parse.NewIdentifier(function)}, arguments...)}
}

// valuePath returns a and b for a pipeline that starts from .Values.a.b, alone or as a function's last argument.
func valuePath(pipe *parse.PipeNode) []string {
	if len(pipe.Cmds) == 0 {
		return nil
	}
	var fields []string
	arguments := pipe.Cmds[0].Args
	switch last := arguments[len(arguments)-1].(type) {
	case *parse.PipeNode:
		return valuePath(last)
	case *parse.FieldNode:
		fields = last.Ident
	case *parse.VariableNode:
		fields = last.Ident
	}
	if i := slices.Index(fields, "Values"); i >= 0 && i+1 < len(fields) {
		return fields[i+1:]
	}
	return nil
}
