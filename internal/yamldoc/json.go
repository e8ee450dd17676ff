package yamldoc

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"sync"
)

var (
	jsonString = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"(?:[^"\\\n]|\\.)*"`) })
	jsonEscape = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\\u[dD][89abAB][[:xdigit:]]{2}\\u[[:xdigit:]]{4}|\\.`)
	})
)

// jsonAsYAML rewrites the two things that JSON allows and the YAML parser does not, and keeps every
// column: tabs, which JSON has only between tokens, and escapes in surrogate pairs.
func jsonAsYAML(text []byte) []byte {
	if trimmed := bytes.TrimSpace(text); len(trimmed) == 0 || trimmed[0] != '{' && trimmed[0] != '[' {
		return text
	}
	text = bytes.ReplaceAll(text, []byte("\t"), []byte(" "))
	if !bytes.Contains(text, []byte(`\ud`)) && !bytes.Contains(text, []byte(`\uD`)) {
		return text
	}
	return jsonString().ReplaceAllFunc(text, func(quoted []byte) []byte {
		joined := jsonEscape().ReplaceAllFunc(quoted, joinSurrogates)
		return append(joined, strings.Repeat(" ", len(quoted)-len(joined))...)
	})
}

func joinSurrogates(escape []byte) []byte {
	var character string
	if len(escape) != len(`\ud83d\ude00`) || json.Unmarshal([]byte(`"`+string(escape)+`"`), &character) != nil {
		return escape
	}
	return fmt.Appendf(nil, `\U%08X`, []rune(character)[0])
}
