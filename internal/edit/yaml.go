package edit

import (
	"bytes"
	"slices"
	"sort"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/yamldoc"
)

// A yamlDocument is one document of a file. Its nodes count lines from its own start.
type yamlDocument struct {
	*file
	firstLine int
	// root gives nil for a document that does not parse.
	root func() *yaml.Node
	// compact reports whether its lists are written with no indentation.
	compact func() bool
}

func (f *file) splitYAML() []yamlDocument {
	var documents []yamlDocument
	for _, part := range yamldoc.Split([]byte(f.text)) {
		root := sync.OnceValue(func() *yaml.Node {
			var node yaml.Node
			if yaml.Unmarshal(part.Text, &node) != nil {
				return nil
			}
			return &node
		})
		compact := sync.OnceValue(func() bool { return hasCompactList(root()) })
		documents = append(documents, yamlDocument{f, part.Line, root, compact})
	}
	return documents
}

// inYAML inserts text, since writing the nodes out again would lose the file's layout.
func (f *file) inYAML(edit model.Edit) []splice {
	documents := f.documents()
	next := sort.Search(len(documents), func(i int) bool { return documents[i].firstLine > edit.At.Line })
	isField := edit.Operation == model.Set || edit.Operation == model.Append
	if !isField || len(edit.Path) == 0 || next == 0 || documents[next-1].root() == nil {
		return nil
	}
	d := documents[next-1]
	node := d.mappingAt(d.root(), f.start(edit.At))
	for names := edit.Path.Names(); node != nil && !isShared(node); names = names[1:] {
		switch {
		case len(names) == 0 && node.Kind == yaml.SequenceNode && edit.Operation == model.Append:
			return d.add(node, edit.Value)
		case len(names) == 0 && node.Kind == yaml.ScalarNode && node.Style == 0 && node.Value != "" && edit.Operation == model.Set:
			return []splice{{d.startOf(node), d.startOf(node) + len(node.Value), d.flow(edit.Value)}}
		case len(names) == 0 || node.Kind != yaml.MappingNode:
			return nil
		case valueOf(node, names[0]) == nil:
			return d.add(node, nestedIn(names, edit.Value))
		}
		node = valueOf(node, names[0])
	}
	return nil
}

func (d yamlDocument) startOf(node *yaml.Node) int {
	return d.offset(d.firstLine-1+node.Line, node.Column)
}

// mappingAt returns the item or document that starts at an offset, or the value of the key there.
func (d yamlDocument) mappingAt(parent *yaml.Node, offset int) *yaml.Node {
	from := sort.Search(len(parent.Content), func(i int) bool { return d.startOf(parent.Content[i]) >= offset })
	for i := max(from-1, 0); i < len(parent.Content) && d.startOf(parent.Content[i]) <= offset; i++ {
		node := parent.Content[i]
		isKey := parent.Kind == yaml.MappingNode && i%2 == 0
		switch {
		case d.startOf(node) != offset:
		case isKey:
			return parent.Content[i+1]
		case node.Kind == yaml.MappingNode && parent.Kind != yaml.MappingNode:
			return node
		}
		if found := d.mappingAt(node, offset); found != nil {
			return found
		}
	}
	return nil
}

// isShared is true where an edit would also change another place, or hide what a merge key brings.
func isShared(node *yaml.Node) bool {
	return node.Anchor != "" || node.Kind == yaml.AliasNode || node.Kind == yaml.MappingNode && valueOf(node, "<<") != nil
}

func valueOf(mapping *yaml.Node, key string) *yaml.Node {
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return mapping.Content[i+1]
		}
	}
	return nil
}

func nestedIn(names []string, value any) any {
	for _, name := range slices.Backward(names) {
		value = map[string]any{name: value}
	}
	return value
}

// add gives a mapping the entries of a map, or a sequence the items of a list.
func (d yamlDocument) add(node *yaml.Node, value any) []splice {
	start := d.startOf(node)
	if node.Style&yaml.FlowStyle == 0 {
		indent := strings.Repeat(" ", node.Column-1)
		return []splice{d.linesAfter(d.lastLine(node), indent, strings.Split(d.encode(value, 0), "\n")...)}
	}
	entries := d.flow(value)
	entries = entries[1 : len(entries)-1]
	if len(node.Content) == 0 {
		return []splice{insertion(start+1, entries)}
	}
	return []splice{insertion(d.startOf(node.Content[0]), entries+", ")}
}

// lastLine returns an offset in the last line of a block mapping or sequence. Nodes do not know their ends.
func (d yamlDocument) lastLine(node *yaml.Node) int {
	last := d.startOf(node)
	depth := node.Column - 1
	for _, start := range d.lineStarts[d.firstLine-1+node.Line:] {
		line := d.text[start:d.lineEnd(start)]
		content, indent := strings.TrimSpace(line), len(leadingSpace(line))
		isItem := content == "-" || strings.HasPrefix(content, "- ")
		isMarker := strings.HasPrefix(line, "---") || strings.HasPrefix(line, "...")
		switch {
		case content == "" || content[0] == '#' && indent <= depth:
		case isMarker || indent < depth || indent == depth && node.Kind == yaml.SequenceNode && !isItem:
			return last
		default:
			last = start
		}
	}
	return last
}

func (d yamlDocument) flow(value any) string { return d.encode(value, yaml.FlowStyle) }

func (d yamlDocument) encode(value any, style yaml.Style) string {
	var node yaml.Node
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if d.compact() {
		encoder.CompactSeqIndent()
	}
	// Neither fails on a value that came from JSON.
	_ = node.Encode(value)
	node.Style |= style
	putTypeFirst(&node)
	_ = encoder.Encode(&node)
	return strings.TrimSpace(text.String())
}

// hasCompactList reports whether some list's dashes stand directly under its key.
func hasCompactList(node *yaml.Node) bool {
	return slices.ContainsFunc(node.Content, func(child *yaml.Node) bool {
		isCompact := node.Kind == yaml.MappingNode && child.Kind == yaml.SequenceNode && child.Column == node.Column
		return isCompact || hasCompactList(child)
	})
}

// putTypeFirst orders keys as people write them. The encoder sorts them.
func putTypeFirst(node *yaml.Node) {
	for i, child := range node.Content {
		putTypeFirst(child)
		if node.Kind == yaml.MappingNode && i%2 == 0 && child.Value == "type" {
			node.Content = slices.Concat(node.Content[i:i+2], node.Content[:i], node.Content[i+2:])
		}
	}
}
