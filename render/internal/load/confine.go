package load

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/shell"
	"github.com/iac-advisor/iac-advisor/internal/yamldoc"
)

// confineSources drops the sources of objects that are not in the tree.
func (k *kustomization) confineSources() {
	var local []string
	for _, reference := range k.spec.Resources {
		name, spelling, isDir, err := k.find(reference)
		switch {
		case err != nil:
			k.omit(model.GapKustomizeResource, k.locate(reference, "resources", "bases"), "the resource "+withoutCredentials(reference))
			continue
		case isDir:
			k.bases = append(k.bases, name)
		default:
			k.resources = append(k.resources, name)
		}
		local = append(local, spelling)
	}
	k.spec.Resources = local
	for i, reference := range k.spec.Components {
		name, spelling, _, err := k.find(reference)
		k.spec.Components[i] = spelling
		if err != nil {
			k.block(reference, err)
		} else {
			k.bases = append(k.bases, name)
		}
	}
}

func (k *kustomization) omit(code string, at model.Location, what string) {
	k.omissions = append(k.omissions, model.Gap{
		Code: code, Subject: what, Location: at,
		Reason: fmt.Sprintf("%s was built without %s, since only files in the repository are read", k.file, what),
		Remedy: kustomizeRemedy(k.dir),
	})
}

func kustomizeRemedy(dir string) string {
	return fmt.Sprintf("run: kustomize build --enable-helm %s | iac-advisor check - %[1]s", shell.Path(dir))
}

// withoutCredentials keeps a URL's user and query, which may hold a token, out of messages.
func withoutCredentials(reference string) string {
	reference, _, _ = strings.Cut(reference, "?")
	if scheme, rest, isURL := strings.Cut(reference, "://"); isURL {
		return scheme + "://" + rest[strings.LastIndex(rest, "@")+1:]
	}
	return reference
}

func (k *kustomization) block(reference string, err error) {
	k.buildErr = cmp.Or(k.buildErr, fmt.Errorf("%s needs %s, but %w", k.file, withoutCredentials(reference), err))
}

// input respells a reference to a file that changes objects. Without it they would not be whole.
func (k *kustomization) input(reference *string) {
	if *reference == "" {
		return
	}
	name, spelling, _, err := k.find(*reference)
	if err != nil {
		k.block(*reference, err)
		return
	}
	k.inputs = append(k.inputs, name)
	*reference = spelling
}

func (k *kustomization) confineEdits() {
	for i := range k.spec.Patches {
		k.input(&k.spec.Patches[i].Path)
	}
	k.patches = slices.Clone(k.spec.Patches)
	for i := range k.spec.Replacements {
		k.input(&k.spec.Replacements[i].Path)
	}
	for _, list := range [][]string{k.spec.Configurations, k.spec.Crds} {
		for i := range list {
			k.input(&list[i])
		}
	}
	if schema, found := k.spec.OpenAPI["path"]; found {
		k.input(&schema)
		k.spec.OpenAPI["path"] = schema
	}
	for i := range k.spec.Transformers {
		k.confineTransformer(&k.spec.Transformers[i])
	}
}

// confineTransformer accepts Kustomize's own transformers, in a file or in place, if they name no URL.
func (k *kustomization) confineTransformer(entry *string) {
	text := []byte(*entry)
	if !strings.Contains(*entry, "\n") {
		k.input(entry)
		text, _ = k.tree.Text(path.Join(k.dir, *entry))
	}
	docs, faults := yamldoc.Parse(k.file, text, yamldoc.Core)
	builtin := len(docs) > 0 && len(faults) == 0
	for _, doc := range docs {
		o := newObject(doc)
		builtin = builtin && o != nil && o.APIVersion == "builtin" && !strings.Contains(o.Kind, "Helm") && !holdsURL(o.Fields)
		if builtin {
			k.noteTransformerPatches(o)
		}
	}
	if !builtin {
		k.buildErr = cmp.Or(k.buildErr, fmt.Errorf("%s has a transformer that is a plugin, a folder or remote, and none of those is run", k.file))
	}
}

func (k *kustomization) noteTransformerPatches(transformer *Object) {
	references, _ := transformer.Fields["paths"].([]any)
	for _, item := range append(references, transformer.Fields["path"]) {
		if reference, isText := item.(string); isText && !strings.Contains(reference, "\n") {
			k.input(&reference)
			k.patches = append(k.patches, types.Patch{Path: reference})
		}
	}
}

func holdsURL(value any) bool {
	switch value := value.(type) {
	case string:
		parsed, err := url.Parse(value)
		return err == nil && strings.HasPrefix(parsed.Scheme, "http")
	case []any:
		return slices.ContainsFunc(value, holdsURL)
	case map[string]any:
		return slices.ContainsFunc(slices.Collect(maps.Values(value)), holdsURL)
	}
	return false
}

// confineGenerators lets ConfigMaps and Secrets do without the files that are not in the tree,
// as files of secrets seldom are. Generator plugins are not run.
func (k *kustomization) confineGenerators() {
	for i := range k.spec.ConfigMapGenerator {
		k.confineData(&k.spec.ConfigMapGenerator[i].KvPairSources)
	}
	for i := range k.spec.SecretGenerator {
		k.confineData(&k.spec.SecretGenerator[i].KvPairSources)
	}
	if len(k.spec.Generators) > 0 {
		k.omit(model.GapKustomizePlugin, k.locate("", "generators"), "its generators")
	}
	k.spec.Generators = nil
}

func (k *kustomization) confineData(sources *types.KvPairSources) {
	for _, list := range []*[]string{&sources.FileSources, &sources.EnvSources} {
		var local []string
		for _, entry := range *list {
			key := ""
			if before, _, keyed := strings.Cut(entry, "="); keyed && list == &sources.FileSources {
				key = before + "="
			}
			if name, spelling, _, err := k.find(strings.TrimPrefix(entry, key)); err == nil {
				k.inputs = append(k.inputs, name)
				local = append(local, key+spelling)
			}
		}
		*list = local
	}
}
