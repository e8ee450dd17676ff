package synthetic

import (
	"regexp/syntax"
	"strings"
)

// maxText bounds the strings that a pattern can demand.
const maxText = 256

// Matching returns a string for a pattern, in which what may repeat does so some number of times.
// Strings with neighbouring indexes differ wherever the pattern lets them. The string need not match a
// pattern with anchors in odd places.
func Matching(pattern string, repeats, index int) string {
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return ""
	}
	var text strings.Builder
	generate(&text, parsed, repeats, index)
	return text.String()
}

func generate(text *strings.Builder, re *syntax.Regexp, repeats, index int) {
	count := 1
	switch re.Op {
	case syntax.OpLiteral:
		text.WriteString(string(re.Rune))
	case syntax.OpCharClass:
		text.WriteRune(pick(re.Rune, index))
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		text.WriteRune('m' + rune(index%8))
	case syntax.OpAlternate:
		generate(text, re.Sub[0], repeats, index)
		return
	case syntax.OpQuest:
		count = 0
	case syntax.OpStar:
		count = repeats
	case syntax.OpPlus:
		count = max(repeats, 1)
	case syntax.OpRepeat:
		count = max(repeats, re.Min)
		if re.Max >= 0 {
			count = min(count, re.Max)
		}
	default:
	}
	for ; count > 0 && text.Len() < maxText; count-- {
		before := text.Len()
		for _, sub := range re.Sub {
			generate(text, sub, repeats, index)
		}
		// Nested repeats of nothing would take for ever.
		if text.Len() == before {
			return
		}
	}
}

// pick returns a letter or a digit among pairs of bounds, or else the first character.
func pick(ranges []rune, index int) rune {
	for _, wanted := range []rune{'m' + rune(index%8), 'a', '1' + rune(index%8), 'A'} {
		for i := 0; i+1 < len(ranges); i += 2 {
			if ranges[i] <= wanted && wanted <= ranges[i+1] {
				return wanted
			}
		}
	}
	if len(ranges) == 0 {
		return 'x'
	}
	return ranges[0]
}
