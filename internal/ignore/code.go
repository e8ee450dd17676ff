package ignore

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// syntax is as much of a language as it takes to match its brackets.
type syntax struct {
	comments []string
	// quotes has the longer delimiters first.
	quotes   []string
	heredocs bool
}

// A scanner follows brackets through the lines of a statement.
type scanner struct {
	syntax
	depth int
	// closer ends the string or comment that is open, and heredoc the heredoc.
	closer, heredoc string
}

var heredocStart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^<<-?([\w-]+)\s*$`) })

// codeEnd ends a statement where its brackets are closed and the next line is not indented under it.
func codeEnd(lines []string, first int, language syntax) int {
	s := scanner{syntax: language}
	last := first
	for i := first; i < len(lines); i++ {
		open := s.depth > 0 || s.closer != "" || s.heredoc != ""
		if !open && i > first {
			if strings.TrimSpace(lines[i]) == "" {
				continue
			}
			if indent(lines[i]) <= indent(lines[first]) {
				break
			}
		}
		s.scan(lines[i])
		last = i
	}
	return last
}

func (s *scanner) scan(line string) {
	if s.heredoc != "" {
		if strings.TrimSpace(line) == s.heredoc {
			s.heredoc = ""
		}
		return
	}
	for line != "" {
		line = line[s.step(line):]
	}
	if s.closer == `"` || s.closer == `'` {
		s.closer = ""
	}
}

// step reads one token and returns its length.
func (s *scanner) step(rest string) int {
	starts := func(token string) bool { return strings.HasPrefix(rest, token) }
	if s.closer != "" {
		switch closer := s.closer; {
		case starts(closer):
			s.closer = ""
			return len(closer)
		case rest[0] == '\\':
			return min(2, len(rest))
		}
		return 1
	}
	if index := slices.IndexFunc(s.quotes, starts); index >= 0 {
		s.closer = s.quotes[index]
		return len(s.closer)
	}
	switch {
	case slices.ContainsFunc(s.comments, starts):
		return len(rest)
	case starts("/*") && slices.Contains(s.comments, "//"):
		s.closer = "*/"
		return len("/*")
	case s.heredocs && starts("<<"):
		if match := heredocStart().FindStringSubmatch(rest); match != nil {
			s.heredoc = match[1]
			return len(rest)
		}
	case strings.IndexByte("([{", rest[0]) >= 0:
		s.depth++
	case strings.IndexByte(")]}", rest[0]) >= 0:
		s.depth--
	}
	return 1
}
