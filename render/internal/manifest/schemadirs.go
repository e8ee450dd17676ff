package manifest

import (
	"bytes"
	"sync"

	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/internal/yamldoc"
	"github.com/iac-advisor/iac-advisor/schemas"
)

// schemaDirs finds definitions in folders that the user named. One provider has hundreds of
// megabytes of CRDs, so only the files that mention a wanted kind are parsed.
type schemaDirs struct {
	files func() []schemaFile
	mutex sync.Mutex
	found map[[2]string]*schemas.Type
}

type schemaFile struct {
	text        []byte
	definitions func() []*schemas.Definition
}

func newSchemaDirs(dirs []string) *schemaDirs {
	return &schemaDirs{
		files: sync.OnceValue(func() []schemaFile { return readSchemaDirs(dirs) }),
		found: map[[2]string]*schemas.Type{},
	}
}

func readSchemaDirs(dirs []string) []schemaFile {
	var files []schemaFile
	for _, dir := range dirs {
		tree, err := source.Open(dir)
		if err != nil {
			continue
		}
		for _, name := range tree.Files() {
			text, err := tree.Text(name)
			if err != nil {
				continue
			}
			files = append(files, schemaFile{text, sync.OnceValue(func() (definitions []*schemas.Definition) {
				docs, _ := yamldoc.Parse(name, text, yamldoc.Kubernetes)
				for _, doc := range docs {
					if o := newObject(doc); o != nil && o.Definition != nil {
						definitions = append(definitions, o.Definition)
					}
				}
				return definitions
			})})
		}
	}
	return files
}

func (s *schemaDirs) find(apiVersion, kind string) *schemas.Type {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	key := [2]string{apiVersion, kind}
	if _, searched := s.found[key]; !searched {
		s.found[key] = s.search(apiVersion, kind)
	}
	return s.found[key]
}

func (s *schemaDirs) search(apiVersion, kind string) *schemas.Type {
	group, version := schemas.SplitAPIVersion(apiVersion)
	for _, file := range s.files() {
		if group == "" || !bytes.Contains(file.text, []byte(group)) {
			continue
		}
		for _, definition := range file.definitions() {
			if t := definition.Type(version, kind); t != nil && definition.Group == group {
				return t
			}
		}
	}
	return nil
}
