package render

import (
	"context"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// Environments names no state, since nothing in a repository says which cluster an overlay is for.
func (f *frontend) Environments(_ context.Context, request engine.Request) []model.Environment {
	request.Reads.Include(f.reads)
	var environments []model.Environment
	for _, env := range f.repository().Environments {
		environments = append(environments, model.Environment{Name: env.Name, Files: env.ValuesFiles()})
	}
	return environments
}
