package migration

import (
	"cmp"
	"strconv"
	"strings"
	"unicode"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// maxObjectName keeps a managed resource's name usable as a label's value, with room for a number.
const maxObjectName = 58

// A namer gives each counterpart a logical name that its tool accepts, and that its type has once.
type namer struct {
	tool  model.Tool
	taken map[string]bool
}

func (n namer) name(m *member, resourceType string) string {
	words, _ := m.words()
	base, separator := strings.Join(words, "-"), "-"
	switch n.tool {
	case model.OpenTofu:
		base, separator = asciiWords(base, "_"), "_"
		if unicode.IsDigit(rune(base[0])) {
			base = "_" + base
		}
	case model.Crossplane:
		base = strings.ToLower(asciiWords(base, "-"))
		base = strings.TrimRight(base[:min(len(base), maxObjectName)], "-")
	case model.Pulumi:
		// A URN is divided at "::".
		base = strings.ReplaceAll(base, ":", "-")
	}
	name := base
	for i := 2; resourceType != "" && n.taken[resourceType+" "+name]; i++ {
		name = base + separator + strconv.Itoa(i)
	}
	n.taken[resourceType+" "+name] = true
	return name
}

func asciiWords(text, separator string) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return cmp.Or(strings.Join(words, separator), "resource")
}
