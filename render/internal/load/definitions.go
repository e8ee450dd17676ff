package load

import (
	"bytes"
	"sync"

	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/internal/yamldoc"
)

// lazyDefinitions holds files of definitions unparsed. One provider has a hundred megabytes of CRDs, of
// which a repository uses a few.
type lazyDefinitions struct {
	byGroup func() map[string][]*definitionFile
}

type definitionFile struct {
	groups, kinds map[string]bool
	objects       func() []*Object
}

func newLazyDefinitions(files func() []*definitionFile) *lazyDefinitions {
	return &lazyDefinitions{sync.OnceValue(func() map[string][]*definitionFile {
		byGroup := map[string][]*definitionFile{}
		for _, file := range files() {
			for group := range file.groups {
				byGroup[group] = append(byGroup[group], file)
			}
		}
		return byGroup
	})}
}

// indexFile notes what a file may define, and lets go of its text.
func indexFile(tree *source.Tree, name string, text []byte) *definitionFile {
	return &definitionFile{
		groups: wordsAfter(text, "group"), kinds: wordsAfter(text, "kind"),
		objects: sync.OnceValue(func() (objects []*Object) {
			text, _ := tree.Text(name)
			docs, _ := yamldoc.Parse(name, text, yamldoc.Kubernetes)
			for _, doc := range docs {
				for _, o := range objectsIn(doc) {
					// No finding points into these, and their places and prose are most of their size.
					o.Doc = yamldoc.Unplaced(name, withoutDescriptions(o.Fields))
					objects = append(objects, o)
				}
			}
			return objects
		}),
	}
}

func withoutDescriptions(value any) any {
	switch value := value.(type) {
	case map[string]any:
		if _, isProse := value["description"].(string); isProse && value["type"] != nil {
			delete(value, "description")
		}
		for key, item := range value {
			if key != "default" && key != "enum" || value["type"] == nil {
				withoutDescriptions(item)
			}
		}
	case []any:
		for _, item := range value {
			withoutDescriptions(item)
		}
	}
	return value
}

// indexDirs passes over what it cannot read: a kind that is then missing is a gap of its own.
func indexDirs(dirs []string) []*definitionFile {
	var files []*definitionFile
	for _, dir := range dirs {
		tree, err := source.Open(dir)
		if err != nil {
			continue
		}
		for _, name := range tree.Files() {
			if !isManifestName(name) {
				continue
			}
			if text, err := tree.Text(name); err == nil {
				files = append(files, indexFile(tree, name, text))
			}
		}
	}
	return files
}

func (s *lazyDefinitions) definers(group, kind string) []*Object {
	var definers []*Object
	for _, file := range s.byGroup()[group] {
		if !file.kinds[kind] {
			continue
		}
		for _, o := range file.objects() {
			if d := o.Definition; d != nil && d.Group == group && (d.Kind == kind || d.ClaimKind == kind) {
				definers = append(definers, o)
			}
		}
	}
	return definers
}

// wordsAfter returns every word that follows a key, in YAML or JSON, at any depth.
func wordsAfter(text []byte, key string) map[string]bool {
	words := map[string]bool{}
	for {
		_, rest, found := bytes.Cut(text, []byte(key))
		if !found {
			return words
		}
		text = rest
		if value, isKey := bytes.CutPrefix(bytes.TrimLeft(rest, `"' `), []byte(":")); isKey {
			words[firstWord(value)] = true
		}
	}
}

func firstWord(text []byte) string {
	text = bytes.TrimLeft(text, " \t\"'")
	if end := bytes.IndexAny(text, " \t\r\n\"',}"); end >= 0 {
		text = text[:end]
	}
	return string(text)
}

// holdsOnlyCRDs reads no more than the lines that say a document's kind.
func holdsOnlyCRDs(text []byte) bool {
	found := false
	for line := range bytes.Lines(text) {
		if rest, isKind := bytes.CutPrefix(line, []byte("kind:")); isKind {
			if firstWord(rest) != "CustomResourceDefinition" {
				return false
			}
			found = true
		}
	}
	return found
}
