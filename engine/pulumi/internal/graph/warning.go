package graph

import (
	"strings"

	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/placeholder"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// outputWarnings are in the texts that the SDKs return for an Output that is made into a string.
var outputWarnings = []string{
	"[toString] on an [Output<T>]", "[toJSON] on an [Output<T>]", "__str__ on an Output[T]", "[ToString] on an [Output<T>]",
}

// outputWarning returns the method that an SDK's warning in a text names, and the text before the warning.
func outputWarning(text string) (method, before string) {
	for _, warning := range outputWarnings {
		if before, _, found := strings.Cut(text, "Calling "+warning); found {
			return strings.Trim(strings.Fields(warning)[0], "[]"), before
		}
	}
	return "", ""
}

// noteWarning leaves out the arguments of the program's own components, which do no harm until a resource gets them.
func (r *reader) noteWarning(path model.Path, text string) {
	if r.owner != nil && !r.owner.Custom && !r.owner.Remote && len(path) > 0 {
		return
	}
	for _, layer := range placeholder.Layers(text) {
		if method, _ := outputWarning(layer); method != "" {
			data := &model.OutputToString{Path: r.placeholders.Scrub(path.String()), Method: method, Name: r.name, Export: r.owner == nil}
			r.Graph.Facts = append(r.Graph.Facts, &model.Fact{Address: r.subject.address, Data: data, Source: r.subject.source})
			return
		}
	}
}
