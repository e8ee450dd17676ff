package edit

import (
	"cmp"
	"slices"
	"strings"
)

// A Patch holds the splices of each file, in order and apart from each other.
type Patch map[string][]splice

// A splice replaces the bytes of a text from start up to end.
type splice struct {
	start, end int
	text       string
}

func insertion(offset int, text string) splice { return splice{offset, offset, text} }

func compareSplices(a, b splice) int {
	return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.end, b.end))
}

// Clone returns a patch that can be added to apart from this one.
func (p Patch) Clone() Patch {
	clone := Patch{}
	for name, splices := range p {
		clone[name] = slices.Clone(splices)
	}
	return clone
}

// Add takes in another patch, unless they change the same or adjacent text in different ways.
func (p Patch) Add(other Patch) bool {
	for name, splices := range other {
		if slices.ContainsFunc(splices, func(s splice) bool { return clashes(p[name], s) }) {
			return false
		}
	}
	for name, splices := range other {
		for _, s := range splices {
			if i, found := slices.BinarySearchFunc(p[name], s, compareSplices); !found {
				p[name] = slices.Insert(p[name], i, s)
			}
		}
	}
	return true
}

func clashes(splices []splice, s splice) bool {
	i, found := slices.BinarySearchFunc(splices, s, compareSplices)
	if found {
		return splices[i] != s
	}
	return i > 0 && s.start <= splices[i-1].end || i < len(splices) && splices[i].start <= s.end
}

// inOrder sorts the splices of one finding, and joins those that are adjacent. It fails if two overlap.
func inOrder(splices []splice) ([]splice, bool) {
	slices.SortStableFunc(splices, compareSplices)
	var joined []splice
	for _, s := range splices {
		last := len(joined) - 1
		switch {
		case last < 0 || s.start > joined[last].end:
			joined = append(joined, s)
		case s.start == joined[last].end:
			joined[last] = splice{joined[last].start, s.end, joined[last].text + s.text}
		default:
			return nil, false
		}
	}
	return joined, true
}

func apply(text string, splices []splice) string {
	var result strings.Builder
	done := 0
	for _, s := range splices {
		result.WriteString(text[done:s.start])
		result.WriteString(s.text)
		done = s.end
	}
	return result.String() + text[done:]
}

func shifted(splices []splice, by int) []splice {
	moved := make([]splice, len(splices))
	for i, s := range splices {
		moved[i] = splice{s.start + by, s.end + by, s.text}
	}
	return moved
}

// compose returns the splices that do to a text what first does, and second then does to the result.
func compose(text string, first, second []splice) []splice {
	const inserted = -1
	// origins has, for each byte of the result and for its end, the offset that it had in the text.
	origins := make([]int, len(text)+1)
	for i := range origins {
		origins[i] = i
	}
	for _, splices := range [][]splice{first, second} {
		for _, s := range slices.Backward(splices) {
			origins = slices.Replace(origins, s.start, s.end, slices.Repeat([]int{inserted}, len(s.text))...)
		}
	}
	result := apply(apply(text, first), second)
	var composed []splice
	inText, inResult := 0, 0
	for i, origin := range origins {
		if origin == inserted {
			continue
		}
		if origin > inText || i > inResult {
			composed = append(composed, splice{inText, origin, result[inResult:i]})
		}
		inText, inResult = origin+1, i+1
	}
	return composed
}
