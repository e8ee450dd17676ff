package load

import (
	"fmt"
	"path"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/internal/yamldoc"
)

// A scan is a first look at a tree, which parses nothing: most repositories have no Crossplane.
type scan struct {
	mentionsCrossplane bool
	texts              map[string][]byte
	crds               []*definitionFile
	gaps               []model.Gap
	// values are the files that may list packages for Crossplane's chart.
	values [][]byte
}

func mentionsCrossplane(text []byte) bool {
	return holdsAny(text, ".crossplane.io", ".upbound.io", "forProvider", "compositionRef", "compositionSelector")
}

func scanTree(tree *source.Tree) *scan {
	s := &scan{texts: map[string][]byte{}}
	for _, name := range tree.ChartTemplates() {
		if text, _ := tree.Text(name); mentionsCrossplane(text) {
			s.mentionsCrossplane = true
			break
		}
	}
	for _, name := range tree.Files() {
		if isManifestName(name) {
			s.add(tree, name)
		}
	}
	return s
}

func (s *scan) add(tree *source.Tree, name string) {
	// A link to another manifest would make each of its objects appear twice.
	if target, err := tree.Resolve(name); err == nil && target != name && tree.Has(target) && isManifestName(target) {
		return
	}
	text, err := tree.Text(name)
	if mayListPackages(text) && path.Ext(name) != ".json" && !holdsOnlyCRDs(text) {
		s.values = append(s.values, text)
	}
	switch {
	case err != nil && path.Ext(name) != ".json":
		s.gaps = append(s.gaps, model.Gap{
			Code: model.GapUnreadableFile, Subject: path.Base(name), Location: model.Location{File: name},
			Reason: fmt.Sprintf("%s was not read, and may hold Crossplane objects: %v", name, err),
			Remedy: "make it a readable file inside the repository, split it if it is too large, or exclude it",
		})
	case !holdsAny(text, "apiVersion", "apiversion", "ApiVersion"), isKustomizationName(name) && !isFluxFile(text):
	case holdsOnlyCRDs(text):
		s.crds = append(s.crds, indexFile(tree, name, text))
	default:
		s.texts[name] = text
		s.mentionsCrossplane = s.mentionsCrossplane || mentionsCrossplane(text)
	}
}

func (s *scan) chartPackages() ChartPackages {
	found := ChartPackages{}
	for _, text := range s.values {
		found.read(text)
	}
	return found
}

// parse reads the scalars of each file as its reader does. To Kustomize an unquoted "no" is a
// string, and it quotes it on the way out.
func (s *scan) parse(kustomizations map[string]*kustomization) map[string]*file {
	dialects := map[string]yamldoc.Dialect{}
	for name := range s.texts {
		dialects[name] = yamldoc.Kubernetes
	}
	for _, k := range kustomizations {
		for _, name := range k.resources {
			dialects[name] = yamldoc.Core
		}
	}
	files := make(map[string]*file, len(s.texts))
	for name, text := range s.texts {
		files[name] = parseFile(name, text, dialects[name])
	}
	return files
}
