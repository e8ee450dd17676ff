package check

import (
	"hash/maphash"

	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

// A deduplicator makes equal objects share their memory. The graph keeps the resources of all XRs,
// and those of one Composition have most of their parts in common.
type deduplicator struct {
	seed  maphash.Seed
	known map[uint64]function.Object
}

func newDeduplicator() *deduplicator {
	return &deduplicator{seed: maphash.MakeSeed(), known: map[uint64]function.Object{}}
}

// object returns an equal object. It replaces parts of the one given, which nothing may be reading.
func (d *deduplicator) object(object function.Object) (shared function.Object, hash uint64) {
	for key, item := range object {
		value, itemHash := d.value(item)
		object[key] = value
		hash += maphash.Comparable(d.seed, [2]uint64{maphash.String(d.seed, key), itemHash})
	}
	if earlier, found := d.known[hash]; found && function.Equal(earlier, object) {
		return earlier, hash
	}
	d.known[hash] = object
	return object, hash
}

func (d *deduplicator) value(value any) (shared any, hash uint64) {
	switch value := value.(type) {
	case function.Object:
		return d.object(value)
	case []any:
		for i, item := range value {
			shared, itemHash := d.value(item)
			value[i] = shared
			hash = 31*hash + itemHash
		}
	case string, int64, bool:
		hash = maphash.Comparable(d.seed, value)
	}
	return value, hash
}
