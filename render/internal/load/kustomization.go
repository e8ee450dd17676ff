package load

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/internal/yamldoc"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

// A kustomization is one folder's, with everything taken out that would make Kustomize leave the
// tree. Its file names are from the tree's root.
type kustomization struct {
	dir, file string
	text      []byte
	lines     [][]byte
	doc       *yamldoc.Doc
	spec      types.Kustomization
	tree      *source.Tree

	// bases are the folders, and resources the files, that it takes objects from.
	bases, resources []string
	// inputs are the other files that it reads, such as patches. They hold no whole objects.
	inputs  []string
	patches []types.Patch
	// holders are the places of the patches that it holds itself, by their text.
	holders map[string]model.Path
	// releases are those of its helmCharts. inflates says that one of them concerns Crossplane.
	releases []*release
	inflates bool
	// omissions are the sources of objects that it is built without.
	omissions []model.Gap
	// buildErr is why it cannot be built at all.
	buildErr error
	fault    *yamldoc.Error
}

func isKustomizationName(name string) bool {
	return slices.Contains(konfig.RecognizedKustomizationFileNames(), path.Base(name))
}

// readKustomizations returns a tree's kustomizations by folder.
func readKustomizations(tree *source.Tree) map[string]*kustomization {
	all := map[string]*kustomization{}
	for _, name := range tree.Files() {
		if !isKustomizationName(name) {
			continue
		}
		text, err := tree.Text(name)
		if err != nil || isFluxFile(text) {
			continue
		}
		k := &kustomization{dir: path.Dir(name), file: name, text: text, lines: bytes.Split(text, []byte("\n")), tree: tree}
		k.read()
		all[k.dir] = k
	}
	return all
}

// isFluxFile finds Flux's kind of the same name, which people save under the same file name.
func isFluxFile(text []byte) bool {
	return slices.ContainsFunc(readHeaders(text), func(h header) bool {
		return len(h.apiVersions) > 0 && strings.HasPrefix(h.apiVersions[0], "kustomize.toolkit.fluxcd.io/")
	})
}

func (k *kustomization) read() {
	k.doc, k.fault = yamldoc.ParseOne(k.file, k.text, yamldoc.Kubernetes)
	if k.fault != nil {
		k.buildErr = fmt.Errorf("%s does not parse", k.file)
		return
	}
	k.holders = k.inlinePatches()
	encoded, _ := json.Marshal(k.doc.Value)
	// What a faulty kustomization lists must still not pass for whole objects.
	_ = json.Unmarshal(encoded, &k.spec)
	if err := new(types.Kustomization).Unmarshal(encoded); err != nil {
		k.buildErr = fmt.Errorf("%s: %w", k.file, err)
	}
	k.spec.FixKustomization()
	k.modernize()
	k.confineSources()
	k.confineEdits()
	k.confineGenerators()
}

// modernize rewrites the deprecated fields, about which Kustomize would print warnings. Vars stay
// in the objects as placeholders.
//
//nolint:staticcheck // Reading those fields is its job.
func (k *kustomization) modernize() {
	var merges []types.Patch
	for _, patch := range k.spec.PatchesStrategicMerge {
		if strings.ContainsAny(string(patch), "\n{") {
			merges = append(merges, types.Patch{Patch: string(patch)})
		} else {
			merges = append(merges, types.Patch{Path: string(patch)})
		}
	}
	k.spec.Patches = slices.Concat(merges, k.spec.Patches, k.spec.PatchesJson6902)
	if len(k.spec.CommonLabels) > 0 {
		k.spec.Labels = append(k.spec.Labels, types.Label{Pairs: k.spec.CommonLabels, IncludeSelectors: true})
	}
	k.spec.PatchesStrategicMerge, k.spec.PatchesJson6902, k.spec.CommonLabels, k.spec.Vars = nil, nil, nil, nil
	k.spec.BuildMetadata, k.spec.SortOptions, k.spec.Validators = nil, nil, nil
}

var errNotLocal = errors.New("it is not in the repository")

// find returns the tree's name for a reference, and a spelling of the reference that Kustomize
// cannot take for a URL or a git repository.
func (k *kustomization) find(reference string) (name, spelling string, isDir bool, err error) {
	name, err = k.tree.Resolve(path.Join(k.dir, reference))
	if err != nil || path.IsAbs(reference) {
		return "", "", false, errNotLocal
	}
	info, err := k.tree.Stat(name)
	if err != nil {
		return "", "", false, err
	}
	return name, "./" + reference, info.IsDir(), nil
}

// transforms reports whether the kustomization does more than list objects.
func (k *kustomization) transforms() bool {
	s := k.spec
	return k.inflates || s.Namespace+s.NamePrefix+s.NameSuffix != "" ||
		len(s.Patches)+len(s.Components)+len(s.Labels)+len(s.CommonAnnotations)+len(s.Replacements)+len(s.Transformers) > 0
}

// locate returns the place of a string in one of the kustomization's lists.
func (k *kustomization) locate(entry string, lists ...string) model.Location {
	for _, list := range lists {
		items := function.At[[]any](k.doc.Value, model.Path{list})
		if i := slices.Index(items, any(entry)); i >= 0 {
			return k.doc.Locate(model.Path{list, i})
		}
	}
	return k.doc.LocateKey(model.Path{lists[0]})
}
