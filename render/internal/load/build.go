package load

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	kjson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/kustomize/kyaml/openapi"

	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/internal/yamldoc"
)

// originAnnotation goes through Kustomize with each object, and holds its index in build.origins.
const originAnnotation = "iac-advisor/origin"

// kustomizeMutex guards the schema and the limit that Kustomize and its patch library keep in globals.
var kustomizeMutex sync.Mutex

// A build runs Kustomize on one overlay. It is the file system that Kustomize sees: read-only,
// confined to the tree, with the confined kustomizations in place of the written ones.
type build struct {
	filesys.FileSystem
	loader  *loader
	overlay *overlay
	// listed are the files that hold resources, and origins the objects that were read from them.
	listed  []string
	origins []*Object
	edits   []edit
	// batch is the part of the overlay that Kustomize is shown, or nil for all of it.
	batch *batch
}

// A product is an object that Kustomize built.
type product struct {
	*Object
	// origin is the object that it was built from. It is nil where that had to be guessed.
	origin *Object
}

func (b *build) run() ([]*Object, error) {
	b.listed = b.overlay.resources()
	products, ok := b.runInBatches()
	var err error
	if !ok {
		products, err = b.kustomize(nil)
	}
	var objects []*Object
	for _, p := range products {
		objects = append(objects, p.Object)
	}
	return objects, err
}

func (b *build) kustomize(only *batch) (products []product, err error) {
	kustomizeMutex.Lock()
	defer kustomizeMutex.Unlock()
	defer func() {
		if recover() != nil {
			products, err = nil, errors.New("Kustomize crashed on it") //nolint:staticcheck // A proper noun.
		}
	}()
	if slices.ContainsFunc(b.overlay.parts, func(k *kustomization) bool { return len(k.spec.OpenAPI) > 0 }) {
		defer openapi.ResetOpenAPI()
	}
	jsonpatch.AccumulatedCopySizeLimit = source.MaxFileSize
	b.FileSystem = filesys.MakeEmptyDirInMemory()
	b.batch, b.origins = only, nil
	options := krusty.MakeDefaultOptions()
	// Flux and many Argo CD installations lift this restriction, and the tree is a limit anyway.
	options.LoadRestrictions = types.LoadRestrictionsNone
	built, err := krusty.MakeKustomizer(options).Run(b, b.loader.tree.Abs(b.overlay.root.dir))
	if err != nil {
		return nil, b.explain(err)
	}
	for _, resource := range built.Resources() {
		var fields map[string]any
		encoded, err := resource.MarshalJSON()
		if err != nil || kjson.Unmarshal(encoded, &fields) != nil {
			return nil, fmt.Errorf("its %s cannot be written as JSON", resource.GetKind())
		}
		if p := b.product(fields); p.Object != nil {
			products = append(products, p)
		}
	}
	return products, nil
}

// explain keeps the innermost cause, less the machine's paths and the objects that it may quote.
func (b *build) explain(err error) error {
	const nesting = "recursed accumulation of path '"
	text := filepath.ToSlash(err.Error())
	if start := strings.LastIndex(text, nesting); start >= 0 {
		_, text, _ = strings.Cut(text[start+len(nesting):], "': ")
	}
	root := filepath.ToSlash(b.loader.tree.Root)
	text = strings.NewReplacer(root+"/", "", root, ".").Replace(text)
	subject := resourceID().FindString(text)
	for _, quotation := range []string{"\n", "{", `"`, "`", "map[", "[patch"} {
		text, _, _ = strings.Cut(text, quotation)
	}
	text = strings.TrimRight(text, " :&=")
	if !strings.Contains(text, subject) {
		text += " " + subject
	}
	return errors.New(text)
}

// resourceID matches how Kustomize names an object: Kind.version.group/name.namespace.
var resourceID = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b[A-Z]\w*\.v\d\w*\.[\w.\[\]-]+/[\w.\[\]-]+`) })

// product has no object for what has no origin, as a generated ConfigMap has none, and for a CRD.
func (b *build) product(fields map[string]any) product {
	metadata, _ := fields["metadata"].(map[string]any)
	annotations, _ := metadata["annotations"].(map[string]any)
	mark, _ := annotations[originAnnotation].(string)
	delete(annotations, originAnnotation)
	if len(annotations) == 0 {
		delete(metadata, "annotations")
	}
	name, _ := metadata["name"].(string)
	index, err := strconv.Atoi(mark)
	var origin *Object
	if err == nil && index >= 0 && index < len(b.origins) {
		origin = b.origins[index]
	} else {
		// A patch has replaced all the annotations.
		index = slices.IndexFunc(b.origins, func(o *Object) bool { return o.Kind == fields["kind"] && strings.Contains(name, o.Name) })
	}
	if index < 0 || b.origins[index].Role == CRD && b.loader.files[b.origins[index].File()] == nil {
		return product{}
	}
	return product{Object: newObject(b.assemble(fields, b.origins[index], name)), origin: origin}
}

// CleanedAbs splits a path into its folder and, unless it is a folder, its file.
func (b *build) CleanedAbs(abs string) (filesys.ConfirmedDir, string, error) {
	name, err := b.resolve(abs)
	if err != nil {
		return "", "", err
	}
	if info, err := b.loader.tree.Stat(name); err == nil && info.IsDir() {
		return filesys.ConfirmedDir(b.loader.tree.Abs(name)), "", nil
	}
	return filesys.ConfirmedDir(b.loader.tree.Abs(path.Dir(name))), path.Base(name), nil
}

func (b *build) resolve(abs string) (string, error) {
	name, inside := b.loader.tree.Rel(abs)
	if !inside {
		return "", source.ErrOutside
	}
	return b.loader.tree.Resolve(name)
}

// ReadFile serves any file that the confined kustomizations name.
func (b *build) ReadFile(abs string) ([]byte, error) {
	if name, _ := b.loader.tree.Rel(abs); isKustomizationName(name) {
		if k := b.loader.kustomizations[path.Dir(name)]; k != nil && k.file == name {
			spec := k.spec
			if b.batch != nil {
				spec.Resources, spec.Patches = b.batch.resources[k], b.batch.patches[k]
			}
			// Kustomize refuses a kustomization that confining has left empty.
			spec.MetaData = &types.ObjectMeta{Name: "confined"}
			return json.Marshal(spec)
		}
		return nil, errNotLocal
	}
	name, err := b.resolve(abs)
	if err != nil {
		return nil, err
	}
	if _, isResource := slices.BinarySearch(b.listed, name); !isResource {
		return b.loader.tree.Text(name)
	}
	if b.batch != nil {
		return b.marked(b.batch.objects[name])
	}
	objects, err := b.objectsOf(name)
	if err != nil {
		return nil, err
	}
	return b.marked(objects)
}

func (b *build) objectsOf(name string) ([]*Object, error) {
	text, err := b.loader.tree.Text(name)
	if err != nil {
		return nil, err
	}
	if f := b.loader.files[name]; f != nil {
		return f.objects, nil
	}
	return parseFile(name, text, yamldoc.Core).objects, nil
}

// marked writes objects out again, so that Kustomize reads what was parsed within our limits.
func (b *build) marked(objects []*Object) ([]byte, error) {
	var stream bytes.Buffer
	for _, o := range objects {
		fields := maps.Clone(o.Fields)
		child(child(fields, "metadata"), "annotations")[originAnnotation] = strconv.Itoa(len(b.origins))
		b.origins = append(b.origins, o)
		stream.WriteString("---\n")
		if err := json.NewEncoder(&stream).Encode(fields); err != nil {
			return nil, err
		}
	}
	return stream.Bytes(), nil
}

// child replaces an object's member by a copy, or by an empty object, and returns it.
func child(parent map[string]any, key string) map[string]any {
	copied := map[string]any{}
	original, _ := parent[key].(map[string]any)
	maps.Copy(copied, original)
	parent[key] = copied
	return copied
}
