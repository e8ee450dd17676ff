// Package sequencer is function-sequencer.
package sequencer

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function/condition"
)

type input struct {
	function.Header
	CacheTTL       string      `json:"cacheTTL"`
	Usages         bool        `json:"enableDeletionSequencing"`
	ReplayDeletion bool        `json:"replayDeletion"`
	UsageVersion   string      `json:"usageVersion"`
	ResetReadiness bool        `json:"resetCompositeReadiness"`
	Rules          []ruleInput `json:"rules"`
}

type ruleInput struct {
	Condition  string   `json:"condition"`
	CreateOnly bool     `json:"createOnly"`
	DeleteOnly bool     `json:"deleteOnly"`
	Sequence   []string `json:"sequence"`
}

type rule struct {
	ruleInput
	location  model.Location
	patterns  []*regexp.Regexp
	condition *condition.Condition
}

// A Function holds new resources back until those before them are ready.
type Function struct {
	step  string
	input input
	rules []rule
}

// New compiles a step.
func New(config function.Config) (*Function, *function.Failure) {
	f := &Function{step: config.Step}
	if failure := config.Decode(&f.input); failure != nil {
		return f, failure
	}
	if _, err := time.ParseDuration(f.input.CacheTTL); f.input.CacheTTL != "" && err != nil {
		return f, function.Failf(function.InvalidInput, config.Locate("cacheTTL"), "cannot set cacheTTL: %v", err)
	}
	for i, in := range f.input.Rules {
		r := rule{ruleInput: in, location: config.Locate("rules", i)}
		if err := r.compile(); err != nil {
			return f, function.Failf(function.InvalidInput, r.location, "%v", err)
		}
		f.rules = append(f.rules, r)
	}
	return f, nil
}

func (r *rule) compile() error {
	if r.CreateOnly && r.DeleteOnly {
		return fmt.Errorf("rule for sequence %v cannot have both deleteOnly and createOnly set to true", r.Sequence)
	}
	for _, written := range r.Sequence {
		anchored := written
		if !strings.HasPrefix(written, "^") && !strings.HasSuffix(written, "$") {
			anchored = "^" + written + "$"
		}
		pattern, err := regexp.Compile(anchored)
		if err != nil {
			return fmt.Errorf("cannot compile regex %s: %w", written, err)
		}
		r.patterns = append(r.patterns, pattern)
	}
	if r.Condition == "" {
		return nil
	}
	compiled, err := condition.Compile(r.Condition, r.location)
	if err != nil {
		return fmt.Errorf("%s: %w", r.evaluating(), err)
	}
	r.condition = compiled
	return nil
}

func (r *rule) evaluating() string {
	return fmt.Sprintf("cannot evaluate condition %q for sequence %v", r.Condition, r.Sequence)
}

func (r *rule) applies(ctx context.Context, request *function.Request) (bool, *function.Failure) {
	if r.condition == nil {
		return true, nil
	}
	return r.condition.Holds(ctx, request, r.evaluating())
}

// Run applies the rules in order, each to what the earlier ones left.
func (f *Function) Run(ctx context.Context, request *function.Request) (*function.Response, *function.Failure) {
	response := request.Respond()
	usages := map[string]function.Resource{}
	for _, r := range f.rules {
		applies, failure := r.applies(ctx, request)
		if failure != nil {
			return nil, failure
		}
		if f.input.Usages && !r.CreateOnly {
			f.addUsages(usages, r, request.Observed, response.Desired)
		}
		if !applies {
			f.tell(response, r, "Skipping sequence %v: condition %q evaluated to false", r.Sequence, r.Condition)
			continue
		}
		for i := 1; i < len(r.patterns) && !r.DeleteOnly; i++ {
			if _, exists := request.Observed.Resources[r.Sequence[i]]; !exists {
				f.delay(response, r, i, request.Observed)
			}
		}
	}
	maps.Copy(response.Desired.Resources, usages)
	return response, nil
}

// delay withholds what one pattern matches, unless all that the earlier ones match is ready.
func (f *Function) delay(response *function.Response, r rule, index int, observed function.State) {
	const delaying = "Delaying creation of resource(s) matching %q because %q "
	for i, earlier := range r.patterns[:index] {
		before := matching(earlier, response.Desired)
		unready := slices.DeleteFunc(slices.Clone(before), func(name string) bool {
			return response.Desired.Resources[name].Ready == fnv1.Ready_READY_TRUE
		})
		unmatched := ""
		switch {
		case len(before) == 0:
			unmatched = r.Sequence[i]
			f.tell(response, r, delaying+"does not exist yet", r.Sequence[index], r.Sequence[i])
		case len(unready) > 0:
			f.tell(response, r, delaying+"is not fully ready (%d of %d)", r.Sequence[index], r.Sequence[i], len(before)-len(unready), len(before))
		default:
			continue
		}
		for _, name := range matching(r.patterns[index], response.Desired) {
			if _, exists := observed.Resources[name]; !exists {
				f.withhold(response, function.Withheld{Name: name, Location: r.location, After: unready, Unmatched: unmatched})
			}
		}
		return
	}
}

func (f *Function) withhold(response *function.Response, withheld function.Withheld) {
	delete(response.Desired.Resources, withheld.Name)
	response.Trace.Withheld = append(response.Trace.Withheld, withheld)
	if f.input.ResetReadiness {
		response.Desired.Composite.Ready = fnv1.Ready_READY_FALSE
	}
}

func (f *Function) tell(response *function.Response, r rule, format string, args ...any) {
	response.Results = append(response.Results, function.Result{Step: f.step, Message: fmt.Sprintf(format, args...), Location: r.location})
}

func matching(pattern *regexp.Regexp, state function.State) []string {
	var names []string
	for name := range state.Resources {
		if pattern.MatchString(name) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}
