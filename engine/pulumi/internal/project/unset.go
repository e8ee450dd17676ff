package project

import (
	"maps"
	"regexp"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// An Unset is a key that the program requires and the stack does not set.
type Unset struct {
	Key string
	// SetIn are the other stacks that set it. It is empty unless the stack is known to fail for want of the key.
	SetIn []string
	// Nearest is the stack's key that seems to be meant, under the same condition.
	Nearest string
	// Location is where the program requires it, if that is known.
	Location model.Location
}

var sampleStack = regexp.MustCompile(`(?i)example|sample|template|readme`)

// HasAllConfig reports whether a key that a stack's file lacks is absent from a real run too.
func (p *Project) HasAllConfig(stack *Stack) bool {
	return p.StackFiles()[stack.Name] != "" && !stack.Imports && !sampleStack.MatchString(stack.Name)
}

// OtherStacks returns, for each key, the other stacks that set it. It is empty where a stack's file is not all its config.
func (p *Project) OtherStacks(stack *Stack) map[string][]string {
	files := p.StackFiles()
	setIn := map[string][]string{}
	if !p.HasAllConfig(stack) {
		return setIn
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		other, err := p.Stack(name, nil)
		if err != nil || name == stack.Name || sampleStack.MatchString(name) {
			continue
		}
		for key, setting := range other.Settings {
			if setting.Value != nil {
				setIn[key] = append(setIn[key], name)
			}
		}
	}
	return setIn
}
