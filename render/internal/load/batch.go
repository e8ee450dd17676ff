package load

import (
	"cmp"
	"maps"
	"slices"

	"sigs.k8s.io/kustomize/api/types"
)

// Kustomize compares each object with all the others, several times over, so a large overlay is
// built in batches. Each has some of the objects, and all those that others may refer to.
const (
	minBatch = 40
	// kustomizationCost is how many objects take as long to load as one kustomization.
	kustomizationCost = 10
	// everyBatch is the batch number of what all of them need.
	everyBatch = -1
)

// referredKinds are those whose new names Kustomize writes into other objects.
var referredKinds = []string{
	"ClusterRole", "ConfigMap", "Deployment", "IngressClass", "PersistentVolume", "PersistentVolumeClaim", "PriorityClass", "ReplicaSet",
	"ReplicationController", "Role", "Secret", "Service", "ServiceAccount", "StatefulSet", "StorageClass", "ValidatingAdmissionPolicy",
}

// A batch is an overlay with only some of its objects and patches.
type batch struct {
	// objects are by file.
	objects   map[string][]*Object
	resources map[*kustomization][]string
	patches   map[*kustomization][]types.Patch
}

// A listing is an entry in the resources of a kustomization. That of a folder has no file.
type listing struct {
	in          *kustomization
	entry, file string
	objects     []*Object
}

// A division assigns the objects of an overlay to batches. It goes by name, so that objects which
// clash, or which one patch names, stay together.
type division struct {
	*build
	// listings are in the order in which Kustomize reads them.
	listings []listing
	batchOf  map[string]int
	batches  []*batch
}

// runInBatches returns false if the overlay is to be built whole. That includes any error, which is
// to be reported as Kustomize does.
func (b *build) runInBatches() ([]product, bool) {
	d := &division{build: b, batchOf: map[string]int{}}
	if !b.divisible() || !d.list(b.overlay.root) || !d.divide() {
		return nil, false
	}
	var products []product
	for number, part := range d.batches {
		built, err := b.kustomize(part)
		if err != nil || slices.ContainsFunc(built, func(p product) bool { return p.origin == nil }) {
			return nil, false
		}
		products = append(products, slices.DeleteFunc(built, func(p product) bool { return number > 0 && d.batchOf[p.origin.Name] == everyBatch })...)
	}
	rank := map[*Object]int{}
	for _, l := range d.listings {
		for _, o := range l.objects {
			rank[o] = len(rank)
		}
	}
	slices.SortFunc(products, func(a, b product) int { return cmp.Compare(rank[a.origin], rank[b.origin]) })
	return products, !clash(products)
}

func clash(products []product) bool {
	distinct := map[[4]string]bool{}
	for _, p := range products {
		distinct[[4]string{p.APIVersion, p.Kind, cmp.Or(p.Namespace, "default"), p.Name}] = true
	}
	return len(distinct) < len(products)
}

// divisible is false where any object may affect any other, or where something is included twice.
func (b *build) divisible() bool {
	files, distinct := 0, map[*kustomization]bool{}
	for _, k := range b.overlay.parts {
		distinct[k] = true
		files += len(k.resources)
		if len(k.spec.Replacements)+len(k.spec.Transformers)+len(k.spec.Configurations)+len(k.spec.Crds) > 0 {
			return false
		}
	}
	return files == len(b.listed) && len(distinct) == len(b.overlay.parts)
}

// list returns false if a file cannot be read.
func (d *division) list(k *kustomization) bool {
	for i, entry := range slices.Concat(k.spec.Resources, k.spec.Components) {
		name, _, isDir, err := k.find(entry)
		l := listing{in: k, entry: entry}
		if err == nil && !isDir {
			l.file = name
			l.objects, err = d.objectsOf(name)
		}
		if i < len(k.spec.Resources) {
			d.listings = append(d.listings, l)
		}
		if err != nil || isDir && !d.list(d.loader.kustomizations[name]) {
			return false
		}
	}
	return true
}

// divide returns false if there would be only one batch.
func (d *division) divide() bool {
	shared := d.shareObjects()
	size := max(minBatch, shared+kustomizationCost*len(d.overlay.parts))
	assigned := 0
	for _, l := range d.listings {
		for _, o := range l.objects {
			if _, found := d.batchOf[o.Name]; !found {
				d.batchOf[o.Name] = assigned / size
				assigned++
			}
		}
	}
	if assigned <= size {
		return false
	}
	for range (assigned-1)/size + 1 {
		d.batches = append(d.batches, &batch{
			objects: map[string][]*Object{}, resources: map[*kustomization][]string{}, patches: map[*kustomization][]types.Patch{},
		})
	}
	d.addListings()
	d.addPatches()
	return true
}

// shareObjects puts into every batch what others refer to, and what a patch of several documents needs.
func (d *division) shareObjects() (count int) {
	for _, l := range d.listings {
		for _, o := range l.objects {
			if slices.Contains(referredKinds, o.Kind) {
				d.batchOf[o.Name] = everyBatch
				count++
			}
		}
	}
	for _, k := range d.overlay.parts {
		for _, patch := range k.spec.Patches {
			if names := k.namesPatched(patch); len(names) > 1 {
				for _, name := range names {
					d.batchOf[name] = everyBatch
				}
				count += len(names)
			}
		}
	}
	return count
}

// namesPatched returns the names of the objects that a patch is for, or none if it may be for any.
func (k *kustomization) namesPatched(patch types.Patch) []string {
	if patch.Target != nil {
		if patch.Target.Name == "" || !isLiteral(patch.Target.Name) {
			return nil
		}
		return []string{patch.Target.Name}
	}
	var names []string
	docs, _ := k.readPatch(patch)
	for _, doc := range docs {
		if o := newObject(doc); o != nil {
			names = append(names, o.Name)
		}
	}
	return names
}

// batchesOf returns the batches that have the objects of a name, which is all if there are none.
func (d *division) batchesOf(name string) []*batch {
	if number, found := d.batchOf[name]; found && number != everyBatch {
		return d.batches[number : number+1]
	}
	return d.batches
}

func (d *division) addListings() {
	for _, l := range d.listings {
		users := map[*batch]bool{}
		for _, o := range l.objects {
			for _, part := range d.batchesOf(o.Name) {
				part.objects[l.file] = append(part.objects[l.file], o)
				users[part] = true
			}
		}
		parts := slices.Collect(maps.Keys(users))
		if l.file == "" {
			parts = d.batches
		}
		for _, part := range parts {
			part.resources[l.in] = append(part.resources[l.in], l.entry)
		}
	}
}

// addPatches gives a patch for one name only to the batch that has it. A patch without a target
// needs that, as it fails where it matches nothing.
func (d *division) addPatches() {
	renames := d.renamesEarly()
	for _, k := range d.overlay.parts {
		for _, patch := range k.spec.Patches {
			parts := d.batches
			if names := k.namesPatched(patch); len(names) == 1 && (patch.Target == nil || !renames) {
				parts = d.batchesOf(names[0])
			}
			for _, part := range parts {
				part.patches[k] = append(part.patches[k], patch)
			}
		}
	}
}

// renamesEarly reports whether a patch may meet an object under another name than that in its file.
func (b *build) renamesEarly() bool {
	renames := func(k *kustomization) bool {
		return k != b.overlay.root && k.spec.NamePrefix+k.spec.NameSuffix != "" ||
			slices.ContainsFunc(k.spec.Patches, func(patch types.Patch) bool { return patch.Options != nil })
	}
	return slices.ContainsFunc(b.overlay.parts, renames) || slices.ContainsFunc(b.edits, func(e edit) bool {
		return slices.Equal(e.at, []string{"metadata"}) || slices.Equal(e.at, []string{"metadata", "name"})
	})
}
