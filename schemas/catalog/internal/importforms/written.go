package main

import (
	"context"
	_ "embed"
	"slices"

	"github.com/iac-advisor/iac-advisor/schemas/catalog/internal/record"
)

//go:embed written.yaml
var writtenFile []byte

// written is what was read from the documentation's prose, by type.
type written struct {
	Examples map[string]string   `yaml:"examples"`
	Forms    map[string][]string `yaml:"forms"`
}

// confirm gives the parser an id of each written form: a documented example, or else one with made-up parts.
func (p *parser) confirm(ctx context.Context, resourceType string, forms []string) record.Import {
	documented := p.examples.of(resourceType)
	for _, form := range forms {
		ids := slices.DeleteFunc(slices.Clone(documented), func(id string) bool { return !record.Fits(form, id) })
		ids = append(ids, form)
		if !slices.ContainsFunc(ids, func(id string) bool { return p.ask(ctx, resourceType, p.fillIn(resourceType, id)).taken() }) {
			return record.Import{Evidence: record.Documented, Forms: forms}
		}
	}
	return record.Import{Evidence: record.Accepted, Forms: forms}
}
