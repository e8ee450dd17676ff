package gotemplating

import (
	"io"
	"regexp"
	"regexp/syntax"
	"strings"
	"time"
	"unicode/utf8"
)

// quickSearch is the steps, a fraction of a second's worth, up to which a search needs no rehearsal.
const quickSearch = 50_000_000

// rehearseSearch refuses a call of a regular expression that would not end in time. Go cannot
// interrupt a search of a string, but a search of a reader ends with the reader. So a search that
// could be slow is first made that way, in half of the time that is left.
func (b *budget) rehearseSearch(function string, arguments []any) error {
	matches := matchesSought(function, arguments)
	if matches == 0 {
		return nil
	}
	pattern, _ := arguments[0].(string)
	text, _ := arguments[1].(string)
	if matches < 0 || matches > len(text) {
		matches = len(text) + 1
	}
	// At worst, each match runs the whole expression on each byte.
	steps := float64(len(pattern)) * float64(len(text)) * float64(matches)
	if strings.Contains(pattern, "{") {
		const mostRepeats = 1000
		steps *= mostRepeats
	}
	if steps <= quickSearch {
		return nil
	}
	reader := &timedReader{budget: budget{done: b.done, deadline: time.Now().Add(time.Until(b.deadline) / 2)}}
	reader.search(pattern, text, matches)
	if reader.expired {
		return errTime
	}
	return nil
}

// matchesSought is negative for all, and 0 for a function that does not search.
func matchesSought(function string, arguments []any) int {
	switch function {
	case "regexMatch", "mustRegexMatch", "regexFind", "mustRegexFind":
		return 1
	case "regexFindAll", "mustRegexFindAll", "regexSplit", "mustRegexSplit":
		limit, _ := arguments[2].(int)
		return limit
	case "regexReplaceAll", "mustRegexReplaceAll", "regexReplaceAllLiteral", "mustRegexReplaceAllLiteral":
		return -1
	}
	return 0
}

// A timedReader ends early when its budget has no time left.
type timedReader struct {
	strings.Reader
	budget  budget
	expired bool
}

func (r *timedReader) ReadRune() (char rune, size int, err error) {
	const runesPerLook = 16
	r.budget.steps++
	r.expired = r.expired || r.budget.steps%runesPerLook == 0 && r.budget.late()
	if r.expired {
		return 0, 0, io.EOF
	}
	return r.Reader.ReadRune()
}

// search finds some matches, one after the other. It leaves an invalid pattern to the real call.
func (r *timedReader) search(pattern, text string, matches int) {
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return
	}
	expression, err := regexp.Compile(pattern)
	if err != nil {
		return
	}
	// Each later search starts one character early, since ^ and \b look back at it.
	later, err := regexp.Compile("(?s:.)(?:" + parsed.String() + ")")
	if err != nil {
		return
	}
	for at := 0; matches > 0 && !r.expired; matches-- {
		_, early := utf8.DecodeLastRuneInString(text[:at])
		r.Reset(text[at-early:])
		match := expression.FindReaderSubmatchIndex(r)
		if match == nil || at == len(text) {
			return
		}
		// An empty match moves the search on by one character.
		_, next := utf8.DecodeRuneInString(text[at:])
		at = max(at-early+match[1], at+next)
		expression = later
	}
}
