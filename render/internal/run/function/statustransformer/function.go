// Package statustransformer is function-status-transformer.
package statustransformer

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"text/template"

	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

// successCondition is how the function tells of its own faults. It never fails a pipeline.
const successCondition = "StatusTransformationSuccess"

type input struct {
	function.Header
	Hooks []hook `json:"statusConditionHooks"`
}

type hook struct {
	Matchers []matcher                  `json:"matchers"`
	Setters  []function.ConditionSetter `json:"setConditions"`
	Events   []struct {
		Target string `json:"target"`
		Event  event  `json:"event"`
	} `json:"createEvents"`
}

type event struct {
	Type    string `json:"type"`
	Reason  string `json:"reason"`
	Message string `json:"message"`
}

// A Function sets conditions on the XR, and creates events, from the conditions that it observes.
type Function struct {
	config function.Config
	input  input
	// invalid is the fault of the input, or nil.
	invalid *function.Failure
}

// New compiles a step.
func New(config function.Config) *Function {
	f := &Function{config: config}
	f.invalid = config.Decode(&f.input)
	return f
}

type run struct {
	*Function
	response *function.Response
	set      map[string]bool
	faulted  bool
}

// Run applies each hook whose matchers all match.
func (f *Function) Run(_ context.Context, request *function.Request) (*function.Response, *function.Failure) {
	r := &run{Function: f, response: request.Respond(), set: map[string]bool{}}
	if f.invalid != nil {
		r.fault("InputFailure", "%s", f.invalid.Message)
		return r.response, nil
	}
	for i, h := range f.input.Hooks {
		groups := map[string]string{}
		matched := false
		for j, m := range h.Matchers {
			var err error
			matched, err = m.matches(request, groups)
			if err != nil {
				r.fault("MatchFailure", "cannot match resources, statusConditionHookIndex: %d, matchConditionIndex: %d: %v", i, j, err)
			}
			if !matched {
				break
			}
		}
		if matched {
			r.setConditions(i, groups)
			r.createEvents(i, groups)
		}
	}
	if !r.faulted {
		r.response.AddCondition(function.WrittenCondition{Type: successCondition, Status: "True", Reason: "Available"}, "")
	}
	return r.response, nil
}

func (r *run) setConditions(index int, groups map[string]string) {
	for i, s := range r.input.Hooks[index].Setters {
		if r.set[s.Condition.Type] && !s.Force {
			continue
		}
		message, err := expand(s.Condition.Message, groups)
		if err != nil {
			r.fault("SetConditionFailure", "cannot set condition, statusConditionHookIndex: %d, setConditionIndex: %d: %v", index, i, err)
			continue
		}
		s.Condition.Message = message
		r.response.AddCondition(s.Condition, s.Target)
		r.set[s.Condition.Type] = true
	}
}

func (r *run) createEvents(index int, groups map[string]string) {
	for i, created := range r.input.Hooks[index].Events {
		e := created.Event
		message, err := expand(e.Message, groups)
		if e.Type != "" && e.Type != "Normal" && e.Type != "Warning" {
			err = fmt.Errorf("invalid type %s, must be one of [Normal, Warning]", e.Type)
		}
		if err != nil {
			r.fault("SetConditionFailure", "cannot create event, statusConditionHookIndex: %d, createEventIndex: %d: %v", index, i, err)
			continue
		}
		r.response.Results = append(r.response.Results, function.Result{
			Step: r.config.Step, Warning: e.Type == "Warning", Reason: e.Reason, Message: message,
			Location: r.config.Locate("statusConditionHooks", index, "createEvents", i),
		})
	}
}

func (r *run) fault(reason, format string, args ...any) {
	r.faulted = true
	r.response.AddCondition(function.WrittenCondition{Type: successCondition, Status: "False", Reason: reason, Message: fmt.Sprintf(format, args...)}, "")
}

// unbounded matches what would let a message loop, or grow far past the text that it is made of.
var unbounded = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b(range|template|block|print|printf|println|html|js|urlquery)\b`)
})

// expand fills a message with the groups that the matchers' regular expressions captured.
func expand(message string, groups map[string]string) (string, error) {
	if len(groups) == 0 {
		return message, nil
	}
	parsed, err := template.New("").Parse(message)
	if err != nil {
		return "", fmt.Errorf("cannot parse template: %w", err)
	}
	for _, node := range parsed.Root.Nodes {
		if text := node.String(); strings.HasPrefix(text, "{{") && unbounded().MatchString(text) {
			return "", errors.New("iac-advisor runs no loop, template or formatting function in a message")
		}
	}
	var expanded strings.Builder
	if err := parsed.Execute(&expanded, groups); err != nil {
		return "", fmt.Errorf("cannot execute template: %w", err)
	}
	return expanded.String(), nil
}
