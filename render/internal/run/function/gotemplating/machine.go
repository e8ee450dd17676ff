package gotemplating

import (
	"context"
	"errors"
	"slices"
	"text/template"
	"time"

	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

// A machine executes a program, one request at a time. Template functions take no context, so the
// state of an execution has to live in what they are bound to.
type machine struct {
	*program
	template *template.Template
	decoder  decoder
	root     sink

	request *function.Request
	budget  budget
	// at is the last mark that was passed.
	at    *mark
	calls []function.Call
	// draws counts the calls of random functions at each mark.
	draws map[*mark]uint64
}

func (p *program) acquire() *machine {
	if idle, ok := p.idle.Get().(*machine); ok {
		return idle
	}
	m := &machine{program: p, draws: map[*mark]uint64{}}
	m.template = template.New(rootName).Option(p.options...).Funcs(m.functions())
	for name, tree := range p.trees {
		// It returns no error but for html/template's sake.
		_, _ = m.template.AddParseTree(name, tree)
	}
	return m
}

func (p *program) release(m *machine) {
	m.request = nil
	m.budget = budget{}
	p.idle.Put(m)
}

func (m *machine) execute(ctx context.Context, request *function.Request, data function.Object) (*output, *function.Failure) {
	m.request = request
	m.at = &mark{}
	m.calls = nil
	m.budget = budget{done: ctx.Done(), deadline: time.Now().Add(maxTime)}
	clear(m.draws)
	m.root = sink{machine: m, traced: true, text: m.root.text[:0], spans: m.root.spans[:0]}
	err := m.template.Execute(&m.root, data)
	if err == nil {
		return &output{text: m.text, printed: string(m.root.text), spans: slices.Clone(m.root.spans)}, nil
	}
	if limit, ok := errors.AsType[limitError](err); ok {
		// The whole error would repeat each level of a recursion.
		return nil, function.Failf(function.Limit, m.locate(m.at.offset), "cannot execute template: %v", limit)
	}
	failure := function.Failf(function.Failed, m.locateError(err), "cannot execute template: %v", err)
	if _, ok := errors.AsType[refusalError](err); ok {
		failure.Kind = function.Refused
	}
	return nil, failure
}

// include returns what a named template prints.
func (m *machine) include(name string, data any) (string, error) {
	caller := m.at
	included := &sink{machine: m}
	if err := m.budget.descend(caller.level + includeDepth); err != nil {
		return "", err
	}
	if err := m.template.ExecuteTemplate(included, name, data); err != nil {
		if limit, ok := errors.AsType[limitError](err); ok {
			return "", limit
		}
		return "", err
	}
	m.at = caller
	m.budget.depth -= caller.level + includeDepth
	return string(included.text), nil
}

// A sink collects what a template prints, and follows its marks.
type sink struct {
	*machine
	text   []byte
	traced bool
	spans  []span
}

func (s *sink) Write(printed []byte) (int, error) {
	if cap(printed) > 0 {
		if mark := s.marks[&printed[:1][0]]; mark != nil {
			s.at = mark
			if err := s.budget.step(mark.descent); err != nil {
				return 0, err
			}
		}
	}
	if len(printed) == 0 {
		return 0, nil
	}
	if len(s.text)+len(printed) > function.MaxText {
		return 0, errTooLong
	}
	if s.traced {
		s.spans = append(s.spans, span{len(s.text), s.at})
	} else if err := s.budget.spend(len(printed)); err != nil {
		return 0, err
	}
	s.text = append(s.text, printed...)
	return len(printed), nil
}
