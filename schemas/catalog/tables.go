package catalog

import (
	"embed"
	"encoding/json"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

//go:embed curated published
var files embed.FS

// tables index one provider's files. A published line is decoded only when its type is asked for.
type tables struct {
	curated map[string]*curation
	// lines are the published lines, by OpenTofu name and by Pulumi token.
	lines map[string]string
	// kinds gives the OpenTofu name of each Kind.service of Crossplane.
	kinds map[string]string
}

// A curation is what no provider publishes about a type. docs/catalog.md describes the keys.
type curation struct {
	Name         string   `yaml:"name"`
	Prefix       string   `yaml:"prefix"`
	Scope        Scope    `yaml:"scope"`
	Within       []string `yaml:"within"`
	IDIsName     bool     `yaml:"id_is_name"`
	HoldsData    bool     `yaml:"holds_data"`
	DeletesFirst bool     `yaml:"deletes_first"`
	ForceNew     []string `yaml:"force_new"`
	MayForceNew  []string `yaml:"may_force_new"`
	Volatile     []string `yaml:"volatile"`
	Containers   []string `yaml:"containers"`
	Generates    []string `yaml:"generates"`
	Crossplane   string   `yaml:"crossplane"`
	ExternalName string   `yaml:"external_name"`
}

func load(file string) *tables {
	t := &tables{lines: map[string]string{}, kinds: map[string]string{}}
	readYAML("curated/"+file+".yaml", &t.curated)
	for name, curated := range t.curated {
		if curated.Crossplane != "" {
			t.kinds[curated.Crossplane] = name
		}
	}
	published, _ := files.ReadFile("published/" + file + ".tsv")
	for line := range strings.Lines(string(published)) {
		name, token, _ := splitLine(line)
		t.lines[name], t.lines[token] = line, line
	}
	delete(t.lines, "")
	return t
}

func splitLine(line string) (name, token, facts string) {
	name, rest, _ := strings.Cut(line, "\t")
	token, facts, _ = strings.Cut(rest, "\t")
	return name, token, facts
}

func (t *tables) find(p provider, tool model.Tool, key string) *resourceType {
	if tool == model.Crossplane {
		key = t.kinds[key]
	}
	line, published := t.lines[key]
	if !published {
		return nil
	}
	name, token, facts := splitLine(line)
	found := &resourceType{provider: p, opentofu: name, pulumi: token}
	found.curated = t.curated[found.id()]
	must(json.Unmarshal([]byte(facts), &found.Facts), key)
	return found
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
