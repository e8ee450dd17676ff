package source

import (
	"regexp"
	"sync"
)

var scaffoldBlank = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\{\{-?\s*(?:values|parameters|cookiecutter)[.\[]|\{%-?\s*(?:if|for|raw)\b`)
})

// IsScaffold reports whether a text has blanks for Backstage, Cookiecutter or Copier to fill in.
// A project's own file may write such a template, so ask only about one that cannot be used as it is.
func IsScaffold(text []byte) bool { return scaffoldBlank().Match(text) }
