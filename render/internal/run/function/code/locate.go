package code

import (
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// maxHops bounds the variables and calls that a field is followed through.
const maxHops = 4

// Written says where a resource was written.
type Written struct {
	Source model.Source
	// Name is where its composition resource name was written.
	Name model.Location
	// Guards are the ifs around it, outermost first.
	Guards []model.Location
}

// Locate returns the object in the code that is most like a resource. The runtimes do not say which
// one made it. With none that fits, every place is the program's.
func (p *Program) Locate(name string, resource map[string]any) Written {
	var best *manifest
	bestScore := 0
	for _, m := range p.manifests {
		if m.kind != m.Text && m.kind != "" && m.kind != resource["kind"] {
			continue
		}
		if score := m.score(name, resource); score > bestScore {
			best, bestScore = m, score
		}
	}
	if best == nil {
		return Written{Source: model.Source{Location: p.Location}, Name: p.Location}
	}
	written := Written{Name: best.Location(), Source: model.Source{Location: best.Location(), Field: func(path model.Path) model.Location {
		found, _ := p.find(best.Node, path, 0)
		return found.Location()
	}}}
	if text, _ := best.naming(name); text != nil {
		written.Name = text.Location()
	}
	for _, guard := range best.guards {
		written.Guards = append(written.Guards, guard.Location())
	}
	return written
}

func (m *manifest) score(name string, resource map[string]any) int {
	const sameKind = 1000
	_, score := m.naming(name)
	if m.kind == resource["kind"] {
		score += sameKind
	}
	return score + likeness(m.Node, resource)
}

// naming returns the string that spells most of a name, and how much that tells.
func (m *manifest) naming(name string) (best *Node, score int) {
	const wholeName = 100
	for _, n := range m.names {
		text, _ := n.Value.(string)
		if text == name {
			return n, wholeName
		}
		for part := range strings.SplitSeq(text, "{}") {
			if len(part) > score && strings.Contains(name, part) {
				best, score = n, len(part)
			}
		}
	}
	return best, score
}

// likeness counts what a node and a value agree on, less what they cannot.
func likeness(n *Node, value any) int {
	score := 0
	switch n.Op {
	case Literal:
		return literalLikeness(n.Value, value)
	case Entry:
		object, _ := value.(map[string]any)
		if field, found := object[n.Key()]; found {
			return 1 + likeness(n.Args[1], field)
		}
		return -1
	case Object:
		for _, arg := range n.Args {
			score += likeness(arg, value)
		}
	case Either, If:
		for _, arg := range n.Args {
			score = max(score, likeness(arg, value))
		}
	default:
	}
	return score
}

func literalLikeness(literal, value any) int {
	const contradiction = -10
	_, isText := literal.(string)
	switch {
	case !isText:
		return 0
	case literal == value:
		return 1
	}
	return contradiction
}

// find returns the node that writes most of a path, and how many of its steps that is.
func (p *Program) find(n *Node, path model.Path, hops int) (*Node, int) {
	if len(path) == 0 || hops > maxHops {
		return n, 0
	}
	index, isIndex := path[0].(int)
	var alternatives []*Node
	switch n.Op {
	case Entry:
		if n.Key() == path[0] {
			return p.under(n, n.Args[1], path, hops)
		}
	case List:
		if isIndex && len(n.Args) > 0 {
			item := n.Args[min(index, len(n.Args)-1)]
			return p.under(item, item, path, hops)
		}
	case Object, Either, Block, Return, Function:
		alternatives = n.Args
	case If, For:
		alternatives = n.Args[1:]
	case Name:
		alternatives = p.values[n.ShortName()]
		hops++
	case Call:
		alternatives = n.Args[:1]
	default:
	}
	best, bestDepth := n, 0
	for _, alternative := range alternatives {
		// Of two that write a field, the later one wins.
		if found, depth := p.find(alternative, path, hops); depth > 0 && depth >= bestDepth {
			best, bestDepth = found, depth
		}
	}
	return best, bestDepth
}

// under goes on in the value of an entry or an item that is the path's first step.
func (p *Program) under(step, value *Node, path model.Path, hops int) (*Node, int) {
	found, depth := p.find(value, path[1:], hops)
	if depth == 0 {
		return step, 1
	}
	return found, depth + 1
}
