package tofu

import (
	"errors"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/engine/tofu/internal/record"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

// ReadState implements engine.RecordReader.
func (f *frontend) ReadState(file string, content []byte) (*model.Graph, error) {
	return record.ReadState(file, content)
}

// ReadPlan implements engine.PlanReader.
func (f *frontend) ReadPlan(evaluated *model.Graph, content []byte) (*engine.Plan, error) {
	return record.ReadPlan(evaluated, content)
}

// searchStates declares each state file in the repository that holds a secret in clear.
func (f *frontend) searchStates(graph *model.Graph, files []string) {
	for _, name := range files {
		text, err := f.tree.Text(name)
		if errors.Is(err, source.ErrEncrypted) {
			continue
		}
		if err != nil {
			graph.Gaps = append(graph.Gaps, model.Gap{
				Code: model.GapUnreadableFile, Subject: name, Location: model.Location{File: name},
				Reason: "this state file was not searched for secrets: " + err.Error(), Remedy: "keep states out of the repository",
			})
		} else if declaration := record.Exposure(name, text); declaration != nil {
			graph.Declarations = append(graph.Declarations, declaration)
			graph.Hidden = append(graph.Hidden, declaration.Location)
		}
	}
}
