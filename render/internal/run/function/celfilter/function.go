// Package celfilter is function-cel-filter.
package celfilter

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function/condition"
)

type input struct {
	function.Header
	Filters []struct {
		Name       string `json:"name"`
		Expression string `json:"expression"`
	} `json:"filters"`
}

type filter struct {
	*condition.Condition
	names    *regexp.Regexp
	location model.Location
	// evaluating starts the message of a failure.
	evaluating string
}

// A Function drops the desired resources whose filter does not hold.
type Function struct{ filters []filter }

// New compiles a step.
func New(config function.Config) (*Function, *function.Failure) {
	f := &Function{}
	var in input
	if failure := config.Decode(&in); failure != nil {
		return f, failure
	}
	for i, written := range in.Filters {
		anchored := "^" + written.Name + "$"
		names, err := regexp.Compile(anchored)
		if err != nil {
			return f, function.Failf(function.InvalidInput, config.Locate("filters", i, "name"), "cannot compile regular expression %q for filter %d: %v", anchored, i, err)
		}
		at := config.Locate("filters", i, "expression")
		evaluating := fmt.Sprintf("cannot evaluate CEL expression %q for filter %d", written.Expression, i)
		compiled, err := condition.Compile(written.Expression, at)
		if err == nil && compiled.Untyped {
			err = errors.New("it must return a boolean, but will return dyn instead")
		}
		if err != nil {
			return f, function.Failf(function.InvalidInput, at, "%s: %v", evaluating, err)
		}
		f.filters = append(f.filters, filter{Condition: compiled, names: names, location: at, evaluating: evaluating})
	}
	return f, nil
}

// Outline returns what the expressions read.
func (f *Function) Outline() function.Outline {
	var outline function.Outline
	for _, filter := range f.filters {
		outline.Reads = append(outline.Reads, filter.Reads...)
	}
	return outline
}

// Run evaluates every filter, even one that matches no resource.
func (f *Function) Run(ctx context.Context, request *function.Request) (*function.Response, *function.Failure) {
	response := request.Respond()
	for _, filter := range f.filters {
		holds, failure := filter.Holds(ctx, request, filter.evaluating)
		if failure != nil {
			return nil, failure
		}
		for _, name := range slices.Sorted(maps.Keys(response.Desired.Resources)) {
			if holds || !filter.names.MatchString(name) {
				continue
			}
			delete(response.Desired.Resources, name)
			if filter.ChangesOverTime() {
				response.Trace.Withheld = append(response.Trace.Withheld, function.Withheld{Name: name, Location: filter.location})
			}
		}
	}
	return response, nil
}
