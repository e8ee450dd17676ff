package code

import (
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// A Program is the code of one step. It is not changed after NewProgram.
type Program struct {
	// Language is kcl or python.
	Language string
	Files    []File
	// Trees has a block for each file.
	Trees []*Node
	// Location stands for the whole program.
	Location model.Location
	// Calls are the names of the random and time functions, where they are called.
	Calls []*Node

	manifests []*manifest
	// values holds all that each variable is assigned.
	values   map[string][]*Node
	refusals []*Node
	guards   map[*Node]bool
	// marksReady says that the program may mark some resource ready, and marksAny that it may be any.
	marksReady, marksAny bool
}

// A manifest is an object in the code that may be a resource.
type manifest struct {
	*Node
	// kind is the one that is written out, or else the name of its schema, or "".
	kind string
	// names are the strings that may be part of its composition resource name.
	names []*Node
	// guards are the ifs around it, outermost first.
	guards     []*Node
	marksReady bool
}

var volatile = []string{
	"crypto.uuid", "datetime.now", "datetime.today", "datetime.date", "datetime.ticks", "uuid.uuid4", "uuid4",
	"random.choice", "random.choices", "random.randint", "random.random", "random.sample",
	"secrets.choice", "secrets.token_hex", "secrets.token_urlsafe",
}

// NewProgram takes a tree for each file.
func NewProgram(language string, files []File, trees []*Node, at model.Location) *Program {
	p := &Program{Language: language, Trees: trees, Location: at, Files: files, values: map[string][]*Node{}, guards: map[*Node]bool{}}
	for i, tree := range trees {
		tree.Walk(func(n *Node) { n.File = &files[i] })
		p.add(tree, surroundings{})
	}
	for _, tree := range trees {
		tree.Walk(func(n *Node) { p.marksAny = p.marksAny || p.callsDependency(n) })
	}
	return p
}

var kclLibrary = []string{
	"base32", "base64", "collection", "crypto", "datetime", "file", "json", "manifests", "math", "net", "regex", "runtime", "template", "units", "yaml",
}

// callsDependency reports whether a node calls a KCL function whose code is not among the trees.
func (p *Program) callsDependency(n *Node) bool {
	if n.Op != Call || p.Language != "kcl" {
		return false
	}
	pkg, name, imported := strings.Cut(n.Args[0].Text, ".")
	return imported && p.values[name] == nil && !slices.Contains(kclLibrary, pkg)
}

// surroundings are what lies around a node.
type surroundings struct {
	parent   *Node
	guards   []*Node
	manifest *manifest
}

func (p *Program) add(n *Node, around surroundings) {
	switch {
	case n.Op == Assign:
		p.values[n.ShortName()] = append(p.values[n.ShortName()], n.Args[0])
	case n.Op == Refuse:
		p.refusals = append(p.refusals, n)
	case n.Op == Call && slices.Contains(volatile, n.Args[0].Text):
		p.Calls = append(p.Calls, n.Args[0])
	case n.Op == If && around.manifest == nil:
		around.guards = append(slices.Clip(around.guards), n)
	case n.Op == Object && around.manifest == nil:
		around.manifest = p.addManifest(n, around)
	case p.tellsReadiness(n):
		p.marksReady = true
		if around.manifest != nil && around.manifest.kind != "" {
			around.manifest.marksReady = true
		} else {
			p.marksAny = true
		}
	}
	around.parent = n
	for _, arg := range n.Args {
		p.add(arg, around)
	}
}

func (p *Program) tellsReadiness(n *Node) bool {
	if p.Language == "python" {
		return n.Value == "ready" || strings.Contains(n.Text, "READY_")
	}
	return n.Value == "krm.kcl.dev/ready"
}

// addManifest returns nil for an object that is no resource.
func (p *Program) addManifest(n *Node, around surroundings) *manifest {
	m := &manifest{Node: n, guards: around.guards}
	entries := map[string][]*Node{}
	for _, arg := range n.Args {
		if key := arg.Key(); key != "" {
			entries[key] = append(entries[key], arg.Args[1])
		}
	}
	if !slices.ContainsFunc([]string{"apiVersion", "spec", "metadata", "status"}, func(key string) bool { return entries[key] != nil }) {
		return nil
	}
	m.kind = n.Text
	for _, kind := range entries["kind"] {
		m.kind, _ = kind.Value.(string)
	}
	naming := entries["metadata"]
	if around.parent.Op == Call {
		naming = append(naming, slices.DeleteFunc(slices.Clone(around.parent.Args), func(arg *Node) bool { return arg.Op == Object })...)
	}
	for _, part := range naming {
		m.names = append(m.names, stringsIn(part)...)
	}
	p.manifests = append(p.manifests, m)
	if m.kind != "" && p.isComposed(m) {
		for _, guard := range m.guards {
			p.guards[guard] = true
		}
	}
	return m
}

// stringsIn lists the strings that are values under a node.
func stringsIn(n *Node) []*Node {
	if _, isText := n.Value.(string); isText {
		return []*Node{n}
	}
	var found []*Node
	for i, arg := range n.Args {
		if i > 0 || n.Op != Entry {
			found = append(found, stringsIn(arg)...)
		}
	}
	return found
}

// isComposed tells a resource from what only looks like one, such as the manifest that an Object wraps.
func (p *Program) isComposed(m *manifest) bool {
	if _, depth := p.find(m.Node, model.Path{"spec", "forProvider"}, 0); depth == 2 {
		return true
	}
	if p.Language == "python" {
		return slices.ContainsFunc(m.names, func(name *Node) bool { return name.Value == "desired" })
	}
	_, depth := p.find(m.Node, namePath, 0)
	return depth == len(namePath)
}

// namePath is where KCL gives a composition resource name.
var namePath = model.Path{"metadata", "annotations", "krm.kcl.dev/composition-resource-name"}

// Holds reports whether a place is in the program.
func (p *Program) Holds(at model.Location) bool {
	for _, file := range p.Files {
		for line := range strings.Count(strings.TrimSuffix(file.Text, "\n"), "\n") + 1 {
			if own := file.Locate(line+1, 0); own.File == at.File && own.Line == at.Line {
				return true
			}
		}
	}
	return at == p.Location
}

// IsGuard reports whether an if has a composed resource in it.
func (p *Program) IsGuard(n *Node) bool { return p.guards[n] }

// Refuses reports whether an error at some places is one that the program raised on purpose.
func (p *Program) Refuses(places []Place) bool {
	file, place := firstIn(p.Files, places)
	return slices.ContainsFunc(p.refusals, func(n *Node) bool { return n.File == file && n.Line <= place.Line && place.Line <= n.End })
}

// Refusal returns the place of the one refusal that may have a message, or else the program's.
func (p *Program) Refusal(message string) model.Location {
	for _, n := range p.refusals {
		says := func(text *Node) bool { return text.Value != "" && strings.HasPrefix(message, text.Value.(string)) }
		if len(p.refusals) == 1 || slices.ContainsFunc(stringsIn(n), says) {
			return n.Location()
		}
	}
	return p.Location
}

// MayMarkReady reports whether the program may mark the resource at a place ready.
func (p *Program) MayMarkReady(at model.Location) bool {
	own, marked := false, false
	for _, m := range p.manifests {
		if m.Location() == at {
			own = true
			marked = marked || m.marksReady
		}
	}
	return p.marksAny || marked || p.marksReady && !own
}
