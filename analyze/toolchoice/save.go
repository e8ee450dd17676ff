package toolchoice

import (
	"bytes"
	"fmt"

	"go.yaml.in/yaml/v4"

	"github.com/iac-advisor/iac-advisor/internal/source"
)

// UpdateAnswers returns an answers file with what the groups say and it lacks. The content is the
// file that ParseAnswers accepted, or empty. Its comments and order are kept.
func UpdateAnswers(content []byte, groups []*Answers) ([]byte, error) {
	var document yaml.Node
	if err := yaml.Unmarshal(source.Decode(content), &document); err != nil {
		return nil, fmt.Errorf("reading the answers: %w", err)
	}
	var out bytes.Buffer
	if len(document.Content) == 0 {
		// The parser drops the comments of a file that holds nothing else.
		if comments := bytes.TrimSpace(source.Decode(content)); len(comments) > 0 {
			out.Write(append(comments, '\n'))
		}
		document = yaml.Node{Kind: yaml.DocumentNode, Content: []*yaml.Node{{}}}
	}
	list := as(memberOf(as(document.Content[0], yaml.MappingNode), "groups"), yaml.SequenceNode)
	for i, group := range groups {
		if i == len(list.Content) {
			list.Content = append(list.Content, &yaml.Node{Kind: yaml.MappingNode})
		}
		if err := group.fill(list.Content[i]); err != nil {
			return nil, err
		}
	}
	untagMerges(&document)
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if err := encoder.Encode(&document); err != nil {
		return nil, fmt.Errorf("writing the answers: %w", err)
	}
	err := encoder.Close()
	return out.Bytes(), err
}

func (a *Answers) fill(mapping *yaml.Node) error {
	type pair struct {
		key   string
		value any
		given bool
	}
	pairs := []pair{{keyName, a.Name, true}, {keyTool, a.Tool, a.Tool != ""}, {keyPaths, a.Paths, len(a.Paths) > 0}}
	for _, question := range questions() {
		value, given := a.Values[question.Key]
		pairs = append(pairs, pair{question.Key, value, given})
	}
	pairs = append(pairs, pair{keyLanguages, a.Languages, len(a.Languages) > 0})
	for _, pair := range pairs {
		if !pair.given || a.inFile(pair.key) {
			continue
		}
		node := memberOf(mapping, pair.key)
		comment := node.LineComment
		if err := node.Encode(pair.value); err != nil {
			return fmt.Errorf("writing %s: %w", pair.key, err)
		}
		node.LineComment = comment
		if node.Kind == yaml.SequenceNode {
			node.Style = yaml.FlowStyle
		}
	}
	return nil
}

func (a *Answers) inFile(key string) bool {
	if a.doc == nil || a.doc.Sub(key) == nil {
		return false
	}
	value := a.doc.Sub(key).Value
	list, isList := value.([]any)
	return value != nil && (!isList || len(list) > 0)
}

// memberOf returns the value of a key, which it adds if the mapping lacks it.
func memberOf(mapping *yaml.Node, key string) *yaml.Node {
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return mapping.Content[i+1]
		}
	}
	value := &yaml.Node{}
	mapping.Content = append(mapping.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: key}, value)
	return value
}

// as turns a node that has no value yet into an empty collection.
func as(node *yaml.Node, kind yaml.Kind) *yaml.Node {
	if len(node.Content) == 0 {
		*node = yaml.Node{Kind: kind, HeadComment: node.HeadComment, FootComment: node.FootComment}
	}
	return node
}

// untagMerges keeps the encoder from writing "<<" as "!!merge <<".
func untagMerges(node *yaml.Node) {
	if node.Tag == "!!merge" {
		node.Tag = ""
	}
	for _, child := range node.Content {
		untagMerges(child)
	}
}
