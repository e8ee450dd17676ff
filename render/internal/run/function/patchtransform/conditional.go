package patchtransform

import (
	"context"
	"slices"

	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function/condition"
)

// Conditional is function-conditional-patch-and-transform, a fork in which the step and each
// resource may have a condition.
type Conditional struct {
	*Function
	// step is nil where there is no condition, and so is an item of resources.
	step      *condition.Condition
	resources []*condition.Condition
}

// NewConditional compiles a step. With a failure, the function serves only for its outline.
func NewConditional(config function.Config) (*Conditional, *function.Failure) {
	// The fork dates from the first releases, and ignores the fields that it does not know.
	config.Version, config.Lenient = "v0.1.0", true
	f, failure := New(config)
	var in struct {
		Condition *string `json:"condition"`
		Resources []struct {
			Condition *string `json:"condition"`
		} `json:"resources"`
	}
	if failure == nil {
		failure = config.Decode(&in)
	}
	c := &compiler{Config: config, failure: failure}
	conditional := &Conditional{Function: f, step: c.expression(in.Condition, "condition")}
	for i, resource := range in.Resources {
		conditional.resources = append(conditional.resources, c.expression(resource.Condition, "resources", i, "condition"))
	}
	// Conditions may choose between resources of one name.
	f.duplicates = nil
	return conditional, c.failure
}

func (c *compiler) expression(text *string, path ...any) *condition.Condition {
	if text == nil {
		return nil
	}
	compiled, err := condition.Compile(*text, c.Locate(path...))
	if err != nil {
		c.fail(path, "Condition error: %v", err)
		return nil
	}
	if compiled.Untyped {
		c.fail(path, "Condition error: it must return a boolean, got dyn instead")
	}
	return compiled
}

// Outline adds what the conditions read.
func (f *Conditional) Outline() function.Outline {
	outline := f.Function.Outline()
	for _, c := range append(slices.Clip(f.resources), f.step) {
		if c != nil {
			outline.Reads = append(outline.Reads, c.Reads...)
		}
	}
	return outline
}

// Run renders the resources whose conditions hold.
func (f *Conditional) Run(ctx context.Context, request *function.Request) (*function.Response, *function.Failure) {
	runs, failure := holds(ctx, f.step, request)
	if failure != nil {
		return nil, failure
	}
	if !runs {
		return request.Respond(), nil
	}
	chosen := *f.Function
	chosen.templates = nil
	var withheld []function.Withheld
	for i, t := range f.templates {
		renders, failure := holds(ctx, f.resources[i], request)
		switch {
		case failure != nil:
			return nil, failure
		case renders:
			chosen.templates = append(chosen.templates, t)
		case f.resources[i].ChangesOverTime():
			withheld = append(withheld, function.Withheld{Name: t.Name, Location: f.config.Locate("resources", i, "condition")})
		}
	}
	response, failure := chosen.Run(ctx, request)
	if failure == nil {
		response.Trace.Withheld = append(response.Trace.Withheld, withheld...)
	}
	return response, failure
}

func holds(ctx context.Context, c *condition.Condition, request *function.Request) (bool, *function.Failure) {
	if c == nil {
		return true, nil
	}
	return c.Holds(ctx, request, "Condition error")
}
