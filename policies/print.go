package policies

import (
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/open-policy-agent/opa/v1/topdown/print"
)

// maxPrinted bounds the lines that are kept of one evaluation of a rule.
const maxPrinted = 1000

// A printer collects what one evaluation prints.
type printer struct{ lines []string }

func (p *printer) Print(ctx print.Context, text string) error {
	switch {
	case len(p.lines) < maxPrinted:
		p.lines = append(p.lines, fmt.Sprintf("%s: %s", ctx.Location, text))
	case len(p.lines) == maxPrinted:
		p.lines = append(p.lines, fmt.Sprintf("%s: the rest is left out, after the limit of %d lines", ctx.Location, maxPrinted))
	}
	return nil
}

// A printLog holds the lines that rules printed, by what they were judging.
type printLog struct {
	mutex sync.Mutex
	lines map[string][]string
}

func (l *printLog) add(subject string, lines []string) {
	if len(lines) == 0 {
		return
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.lines == nil {
		l.lines = map[string][]string{}
	}
	l.lines[subject] = append(l.lines[subject], lines...)
}

// Messages returns the lines for the author of a team's rules: their type errors, and what they
// have printed since the last call.
func (s *Set) Messages() []string {
	var messages []string
	for _, err := range s.typeErrors {
		messages = append(messages, "warning: "+err.String())
	}
	s.printed.mutex.Lock()
	defer s.printed.mutex.Unlock()
	for _, subject := range slices.Sorted(maps.Keys(s.printed.lines)) {
		for _, line := range s.printed.lines[subject] {
			messages = append(messages, fmt.Sprintf("print [%s] %s", subject, line))
		}
	}
	clear(s.printed.lines)
	return messages
}
