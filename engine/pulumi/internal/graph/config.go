package graph

import (
	"cmp"
	"slices"

	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/project"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// AddUnsetConfig adds a fact for each required key that the stack lacks.
func (b *Builder) AddUnsetConfig(keys []project.Unset) {
	file := model.Location{File: cmp.Or(b.project.StackFiles()[b.stack.Name], b.project.Doc.File()), Line: 1, Column: 1}
	for _, unset := range keys {
		data := &model.UnsetConfig{Key: unset.Key, Stack: b.stack.Name, SetIn: append([]string{}, unset.SetIn...), Nearest: unset.Nearest}
		if b.baseDidWithout(unset.Key) {
			data.SetIn = []string{}
		}
		// Node's SDK prints no stack for a missing key.
		at := unset.Location
		if at.File == "" {
			at = cmp.Or(b.code.CallNaming(project.KeyName(unset.Key)).Location, file)
		}
		b.Graph.Facts = append(b.Graph.Facts, &model.Fact{Address: unset.Key, Data: data, Source: model.Source{Location: at}})
	}
}

// baseDidWithout reports whether the base required a key that no stack set, which something else must then supply.
func (b *Builder) baseDidWithout(key string) bool {
	return b.base != nil && slices.ContainsFunc(b.base.Facts, func(fact *model.Fact) bool {
		unset, isUnset := fact.Data.(*model.UnsetConfig)
		return isUnset && unset.Key == key && len(unset.SetIn) == 0
	})
}
