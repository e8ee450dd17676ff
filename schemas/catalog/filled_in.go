package catalog

import (
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// filledIn gives the values that a cloud gives to the fields of an OpenTofu type that are not set.
var filledIn = curatedByType[map[string]string]("filled-in.yaml")

func (r *resourceType) spellFilledIn(tool model.Tool) map[string]string {
	spelt := map[string]string{}
	for field, value := range filledIn(r.opentofu) {
		spelt[r.spell(tool, field)] = value
	}
	return spelt
}

// FillsInOtherThan reports whether the cloud is known to give a field that is not set another value than this.
func (e *Entry) FillsInOtherThan(path model.Path, value string) bool {
	filled, known := e.filledIn[path.Keys().String()]
	return known && value != "" && value != filled
}
