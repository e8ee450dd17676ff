package load

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// placeholder matches what envsubst, Flux, Kustomize's vars, Jinja, Argo CD's plugins, SOPS, Chainsaw
// and CI token replacers fill in, and the marks that people leave for sed or for a reader.
var placeholder = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\$\{[^}]+\}|\$\([\w.-]+\)|\$[A-Z][A-Z0-9_]+|\{\{.*\}\}|#\{.+\}|` +
		`<[\w][\w :/#.,-]*>|%[A-Z][A-Z0-9_]+%|__[A-Z][A-Z0-9_]*__|@@?[A-Z][A-Z0-9_]+@|^ENC\[|^\(.*\$\w.*\)$`)
})

// Placeholders returns the paths of the values and keys that another tool has yet to fill in.
func Placeholders(object map[string]any) []model.Path { return findPlaceholders(nil, nil, object) }

func findPlaceholders(found []model.Path, path model.Path, value any) []model.Path {
	switch value := value.(type) {
	case string:
		if holdsPlaceholder(value) {
			found = append(found, path.Child())
		}
	case []any:
		for i, item := range value {
			found = findPlaceholders(found, append(path, i), item)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if holdsPlaceholder(key) {
				found = append(found, path.Child())
			} else {
				found = findPlaceholders(found, append(path, key), value[key])
			}
		}
	}
	return found
}

// holdsPlaceholder is false for text of several lines, which is a string whatever is filled in.
func holdsPlaceholder(text string) bool {
	return strings.ContainsAny(text, "${<%_@[") && !strings.Contains(text, "\n") && placeholder().MatchString(text)
}
