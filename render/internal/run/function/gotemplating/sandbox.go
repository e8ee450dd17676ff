package gotemplating

import (
	"maps"
	"reflect"
	"slices"
	"text/template"
	"time"

	"github.com/Masterminds/sprig/v3"

	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

// A Sandbox lends our limits, and our repeatable random and time functions, to one execution by
// another engine of Go templates.
type Sandbox struct {
	machine *machine
	marks   map[int]*mark
}

// NewSandbox returns a sandbox whose random functions follow from a seed.
func NewSandbox(seed uint64) *Sandbox {
	return &Sandbox{marks: map[int]*mark{}, machine: &machine{
		program: &program{text: join([]part{{}}, "")}, request: &function.Request{Seed: seed},
		budget: budget{deadline: time.Now().Add(maxTime)}, at: &mark{}, draws: map[*mark]uint64{},
	}}
}

// Functions returns those of sprig, and those of text/template that can make much of little.
func (s *Sandbox) Functions() template.FuncMap {
	all := maps.Clone(stateless())
	maps.Copy(all, s.machine.volatile())
	names := slices.AppendSeq([]string{"print", "printf", "println", "html", "js", "urlquery"}, maps.Keys(sprig.TxtFuncMap()))
	functions := template.FuncMap{}
	for _, name := range names {
		if implementation, found := all[name]; found && !cheap(name) {
			functions[name] = s.machine.guarded(name, implementation)
		}
	}
	return functions
}

// Step counts a step that prints size bytes. Random values depend on its key, and on how many were
// drawn under that key before.
func (s *Sandbox) Step(key, size int) error {
	if s.marks[key] == nil {
		s.marks[key] = &mark{offset: key}
	}
	s.machine.at = s.marks[key]
	if err := s.machine.budget.spend(size); err != nil {
		return err
	}
	return s.machine.budget.step(0)
}

// Descend counts calls of templates that begin, or that end if it is negative.
func (s *Sandbox) Descend(calls int) error {
	const depthOfCall = 10
	return s.machine.budget.descend(calls * depthOfCall)
}

// Measure counts a value that is to be printed. It is for use inside a template function.
func (s *Sandbox) Measure(value reflect.Value) { s.machine.measured(value) }

// Drew reports whether a random or time function was called.
func (s *Sandbox) Drew() bool { return len(s.machine.draws) > 0 }
