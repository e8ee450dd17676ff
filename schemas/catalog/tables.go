package catalog

import (
	"cmp"
	"embed"
	"encoding/json"
	"fmt"
	"strings"
	"sync"

	"go.yaml.in/yaml/v4"

	"github.com/iac-advisor/iac-advisor/schemas/catalog/internal/record"
)

//go:embed curated imports published
var files embed.FS

// tables index one provider's files. A published line is decoded only when its type is asked for.
type tables struct {
	curated map[string]*curation
	// upjet gives the kinds of some types that are not curated.
	upjet map[string]*curation
	// lines are the published lines, by OpenTofu name and by Pulumi token.
	lines map[string]string
	// aliases give the type that another name stands for: an older one, or Crossplane's Kind.service.
	aliases map[string]string
}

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

func load(file string) *tables {
	t := &tables{lines: map[string]string{}, aliases: map[string]string{}}
	readYAML("curated/"+file+".yaml", &t.curated)
	for name, curated := range t.curated {
		if curated.Crossplane != "" {
			t.aliases[curated.Crossplane] = name
		}
		for _, alias := range curated.Aliases {
			t.aliases[alias] = name
		}
	}
	var upjet map[string]map[string]*curation
	readYAML("curated/upjet.yaml", &upjet)
	t.upjet = upjet[file]
	for name, kind := range t.upjet {
		t.aliases[kind.Crossplane] = name
	}
	published, _ := files.ReadFile("published/" + file + ".tsv")
	for line := range strings.Lines(string(published)) {
		name, token, _ := record.Split(line)
		t.lines[name], t.lines[token] = line, line
	}
	delete(t.lines, "")
	return t
}

func (t *tables) find(p provider, key string) *resourceType {
	line, published := t.lines[cmp.Or(t.aliases[key], key)]
	if !published {
		return nil
	}
	name, token, facts := record.Split(line)
	found := &resourceType{provider: p, opentofu: name, pulumi: token}
	found.curated = t.curated[found.id()]
	found.upjet = t.upjet[found.id()]
	must(json.Unmarshal([]byte(facts), &found.Facts), key)
	if found.Wraps != "" {
		return t.find(p, found.Wraps)
	}
	return found
}

// curatedFile returns a function that decodes a file under curated, once.
func curatedFile[T any](name string) func() T {
	return sync.OnceValue(func() (content T) {
		readYAML("curated/"+name, &content)
		return content
	})
}

// readYAML decodes an embedded file, if there is one.
func readYAML(name string, into any) {
	if text, err := files.ReadFile(name); err == nil {
		must(yaml.Load(text, into, yaml.WithKnownFields()), name)
	}
}

// must stops on a fault in the embedded data, all of which the tests read.
func must(err error, what string) {
	if err != nil {
		panic(fmt.Sprintf("catalog: %s: %v", what, err))
	}
}
