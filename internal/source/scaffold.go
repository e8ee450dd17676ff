package source

import (
	"regexp"
	"sync"
)

var (
	anyBlank      = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$?\{\{.*?\}\}|\{%.*?%\}|\{#.*?#\}`) })
	scaffoldBlank = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\{\{[^{}\n]*\b(?:values|parameters|cookiecutter)[.\[]|\{%-?\s*(?:if|for|raw)\b`)
	})
)

// IsScaffold reports whether a file's syntax error, at a byte offset, comes from a blank for Backstage,
// Cookiecutter or Copier to fill in. Blanks elsewhere prove nothing: a project may write such a template.
func IsScaffold(name string, text []byte, offset int) bool {
	if scaffoldBlank().MatchString(name) {
		return true
	}
	for _, span := range anyBlank().FindAllIndex(text, -1) {
		if span[0] <= offset && offset < span[1] {
			// GitHub Actions writes ${{ }} too.
			blank := text[span[0]:span[1]]
			return scaffoldBlank().Match(blank) || blank[0] != '$' && scaffoldBlank().Match(text)
		}
	}
	return false
}
