package catalog

import (
	"cmp"
	"embed"
	"encoding/json"
	"fmt"
	"strings"
	"sync"

	"go.yaml.in/yaml/v4"

	"github.com/iac-advisor/iac-advisor/internal/memo"
	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/schemas/catalog/internal/record"
)

//go:embed curated imports published
var files embed.FS

// tables index one provider's files. They are decoded only as far as a type is asked for.
type tables struct {
	curated curations
	// upjet gives the kinds of some types that are not curated.
	upjet curations
	// lines are the published lines, by OpenTofu name and by Pulumi token.
	lines map[string]string
	found memo.Map[string, *resourceType]
}

func load(file string) *tables {
	published := source.Embedded(files, "published/"+file+".tsv")
	t := &tables{
		curated: readCurations(file+".yaml", ""),
		upjet:   readCurations("upjet.yaml", file+"_"),
		lines:   make(map[string]string, 2*strings.Count(published, "\n")),
	}
	for line := range strings.Lines(published) {
		name, token, _ := record.Split(line)
		t.lines[name] = line
		t.lines[token] = line
	}
	delete(t.lines, "")
	return t
}

// find returns nil for a type that is not published. Its result is shared.
func (t *tables) find(p provider, key string) *resourceType {
	return t.found.Get(key, func() *resourceType {
		line, published := t.lines[cmp.Or(t.upjet.aliased(key), t.curated.aliased(key), key)]
		if !published {
			return nil
		}
		name, token, facts := record.Split(line)
		found := &resourceType{provider: p, opentofu: name, pulumi: token}
		found.curated = t.curated.of(found.id())
		found.upjet = t.upjet.of(found.id())
		must(json.Unmarshal([]byte(facts), &found.Facts), key)
		if found.Wraps != "" {
			return t.find(p, found.Wraps)
		}
		return found
	})
}

// curatedFile returns a function that decodes a file under curated, once.
func curatedFile[T any](name string) func() T {
	return sync.OnceValue(func() T { return decode[T](curatedText(name)) })
}

// curatedByType returns a function that gives one type's entry in a file under curated. It decodes the
// whole file only for an entry that may use another's anchor.
func curatedByType[T any](name string) func(resourceType string) T {
	texts := sync.OnceValue(func() curations { return readCurations(name, "") })
	whole := curatedFile[map[string]T](name)
	var entries memo.Map[string, T]
	return func(resourceType string) T {
		return entries.Get(resourceType, func() (entry T) {
			switch text, has := texts()[resourceType]; {
			case strings.Contains(text, "*"):
				entry = whole()[resourceType]
			case has:
				entry = decode[T](text)
			}
			return entry
		})
	}
}

// curatedText is empty for a file that is not there.
func curatedText(name string) string { return source.Embedded(files, "curated/"+name) }

func decode[T any](text string) (content T) {
	must(yaml.Load([]byte(text), &content, yaml.WithKnownFields()), "curated data")
	return content
}

// must stops on a fault in the embedded data, all of which the tests read.
func must(err error, what string) {
	if err != nil {
		panic(fmt.Sprintf("catalog: %s: %v", what, err))
	}
}
