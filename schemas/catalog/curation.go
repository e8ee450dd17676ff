package catalog

import (
	"slices"
	"strings"
)

// A curation is what no provider publishes about a type. docs/catalog.md describes the keys.
type curation struct {
	Name         string   `yaml:"name"`
	Prefix       string   `yaml:"prefix"`
	Scope        Scope    `yaml:"scope"`
	Within       []string `yaml:"within"`
	IDIsName     bool     `yaml:"id_is_name"`
	DeletesFirst bool     `yaml:"deletes_first"`
	ForceNew     []string `yaml:"force_new"`
	MayForceNew  []string `yaml:"may_force_new"`
	Volatile     []string `yaml:"volatile"`
	Containers   []string `yaml:"containers"`
	Aliases      []string `yaml:"aliases"`
	Crossplane   string   `yaml:"crossplane"`
	ExternalName string   `yaml:"external_name"`
}

// curations hold each type's YAML, without its key. A run needs few of them, so each is decoded alone,
// and none may use another's anchor.
type curations map[string]string

// readCurations returns those types of a file under curated whose names have a prefix.
func readCurations(file, prefix string) curations {
	c := curations{}
	var name string
	for line := range strings.Lines(curatedText(file)) {
		if !strings.ContainsAny(line[:1], " #\r\n") {
			key := strings.Fields(line)[0]
			name = strings.TrimSuffix(key, ":")
			line = line[len(key):]
		}
		if name != "" && strings.HasPrefix(name, prefix) {
			c[name] += line
		}
	}
	return c
}

// of returns nil for a type that has no entry.
func (c curations) of(name string) *curation {
	text, has := c[name]
	if !has {
		return nil
	}
	return decode[*curation](text)
}

// aliased returns the type that an older name, or Crossplane's Kind.service, stands for, or "".
func (c curations) aliased(alias string) string {
	for name, text := range c {
		if alias == "" || !strings.Contains(text, alias) {
			continue
		}
		if curated := c.of(name); curated.Crossplane == alias || slices.Contains(curated.Aliases, alias) {
			return name
		}
	}
	return ""
}
