package record

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/urn"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

type deployment struct{ Resources []*Resource }

// stateFile is the output of pulumi stack export, or a self-managed backend's checkpoint.
type stateFile struct {
	Deployment *deployment
	Checkpoint *struct{ Latest *deployment }
}

// ReadState returns what a state says exists, with a fact for each secret that it holds in clear.
func ReadState(file string, content []byte) (*model.Graph, error) {
	content = source.Decode(content)
	resources, err := parseState(content)
	if err != nil {
		return nil, fmt.Errorf("%s %w", file, err)
	}
	// No line of a state is fit to be shown.
	whole := model.Location{File: file, Line: 1, Column: 1, EndLine: bytes.Count(content, []byte("\n")) + 2, EndColumn: 1}
	g := &model.Graph{Recorded: true, Hidden: []model.Location{whole}}
	cursor := cursor{file: file, content: content, line: 1}
	for _, r := range resources {
		// A resource that waits to be deleted shares its URN with its replacement.
		if r == nil || r.Delete {
			continue
		}
		resource := r.Model()
		resource.Location = cursor.advanceTo(r.URN)
		g.Facts = append(g.Facts, r.clearSecrets(resource)...)
		if r.Listed() {
			g.Resources = append(g.Resources, resource)
		}
	}
	return g, nil
}

func parseState(content []byte) ([]*Resource, error) {
	var state stateFile
	err := json.Unmarshal(content, &state)
	switch syntax, isSyntax := errors.AsType[*json.SyntaxError](err); {
	case isSyntax:
		return nil, fmt.Errorf("is not JSON: line %d does not parse", source.LineAt(content, int(syntax.Offset)))
	case err == nil && state.Checkpoint != nil:
		return cmp.Or(state.Checkpoint.Latest, &deployment{}).Resources, nil
	case err == nil && state.Deployment != nil:
		return state.Deployment.Resources, nil
	}
	return nil, errors.New("is no Pulumi state: give the output of `pulumi stack export`, or a checkpoint")
}

// clearSecrets tells of each secret once, though an input mostly comes back as an output.
func (r *Resource) clearSecrets(resource *model.Resource) []*model.Fact {
	label := fmt.Sprintf("%s %q", urn.Member(r.Type), resource.Name)
	if r.Type == urn.StackType {
		label = "the stack's exports"
	}
	var facts []*model.Fact
	told := map[string]bool{}
	for _, found := range slices.Concat(r.values(decode(r.Inputs)).Secrets, r.values(decode(r.Outputs)).Secrets) {
		if !found.Marked && !told[found.Digest] {
			told[found.Digest] = true
			facts = append(facts, &model.Fact{
				Address: r.URN, Source: resource.Source,
				Data: &model.ClearInState{Path: found.Path.String(), Evidence: found.Evidence, Label: label},
			})
		}
	}
	return facts
}

// A cursor finds the resources' lines in one pass, since they come in the file's order.
type cursor struct {
	file         string
	content      []byte
	offset, line int
}

func (c *cursor) advanceTo(address string) model.Location {
	encoded, _ := json.Marshal(address)
	for from := c.offset; ; {
		found := bytes.Index(c.content[from:], []byte(`"urn":`))
		if found < 0 {
			break
		}
		from += found + len(`"urn":`)
		if bytes.HasPrefix(bytes.TrimLeft(c.content[from:], " "), encoded) {
			c.line += bytes.Count(c.content[c.offset:from], []byte("\n"))
			c.offset = from
			break
		}
	}
	return model.Location{File: c.file, Line: c.line, Column: 1}
}
