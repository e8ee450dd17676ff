package pulumi

import (
	"errors"
	"path"
	"slices"

	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/project"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/record"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

// ReadState reads the output of pulumi stack export, or a checkpoint.
func (*frontend) ReadState(file string, content []byte) (*model.Graph, error) {
	return record.ReadState(file, content)
}

// addCommittedState declares the secrets in a stack's checkpoint, if a file backend keeps that in the repository.
func addCommittedState(g *model.Graph, p *project.Project) {
	for _, dir := range slices.Compact([]string{p.Dir, "."}) {
		file := path.Join(dir, ".pulumi", "stacks", p.Name, g.Environment+".json")
		if !p.Tree.Has(file) {
			continue
		}
		state, err := readCheckpoint(p.Tree, file)
		if errors.Is(err, source.ErrEncrypted) {
			continue
		}
		if err != nil {
			g.Gaps = append(g.Gaps, model.Gap{
				Code: model.GapUnreadableFile, Subject: "checkpoint", Reason: err.Error(), Location: model.Location{File: file},
				Remedy: "keep the state out of the repository",
			})
			continue
		}
		g.Hidden = append(g.Hidden, state.Hidden...)
		for _, fact := range state.Facts {
			stored := fact.Data.(*model.ClearInState)
			name := stored.Path + " of " + stored.Label
			found := model.Secret{Path: model.Path{"value"}, Evidence: stored.Evidence, Source: name, Literal: fact.Location}
			g.Declarations = append(g.Declarations, &model.Declaration{
				Kind: "state", Name: fact.Address + " " + name, Source: fact.Source,
				Values: model.Values{Inputs: map[string]any{"value": nil}, Secrets: []model.Secret{found}},
			})
		}
	}
}

func readCheckpoint(tree *source.Tree, file string) (*model.Graph, error) {
	content, err := tree.Text(file)
	if err != nil {
		return nil, &project.UnreadableError{File: file, Err: err}
	}
	return record.ReadState(file, content)
}
