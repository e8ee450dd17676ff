package policies

import (
	"fmt"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// needs are what a built-in rule may list under custom.needs in its metadata. It can find nothing in an input
// that has none of them, so it is neither compiled nor run for that.
var needs = map[string]func(*Input) bool{
	"facts":        func(in *Input) bool { return len(in.Graph.Facts) > 0 },
	"backend":      hasBackend,
	"create_first": createsFirst,
	"renames":      hasRenames,
	"secrets":      hasSecrets,
}

func hasBackend(in *Input) bool {
	return slices.ContainsFunc(in.Graph.Declarations, func(d *model.Declaration) bool { return d.Kind == "backend" })
}

func createsFirst(in *Input) bool {
	return slices.ContainsFunc(in.Graph.Resources, func(r *model.Resource) bool { return r.Lifecycle.CreateFirst })
}

func hasRenames(in *Input) bool {
	return slices.ContainsFunc(in.Steps, func(step *model.Step) bool { return step.Successor != "" })
}

func hasSecrets(in *Input) bool {
	has := func(values model.Values, details map[string]any) bool {
		return len(values.Secrets) > 0 || details["generates_secret"] != nil
	}
	return slices.ContainsFunc(in.Graph.Resources, func(r *model.Resource) bool { return has(r.Values, r.Details) }) ||
		slices.ContainsFunc(in.Graph.Declarations, func(d *model.Declaration) bool { return has(d.Values, d.Details) })
}

func readNeeds(custom map[string]any) ([]string, error) {
	written, _ := custom["needs"].([]any)
	var words []string
	for _, item := range written {
		word := fmt.Sprint(item)
		if needs[word] == nil {
			return nil, fmt.Errorf("needs has no word %q", word)
		}
		words = append(words, word)
	}
	return words, nil
}

// mayFindIn reports whether a rule has to run on an input.
func (r Rule) mayFindIn(input *Input) bool {
	isMet := func(word string) bool { return needs[word](input) }
	return slices.Contains(r.Tools, input.Project.Tool) && (r.needs == nil || slices.ContainsFunc(r.needs, isMet))
}
