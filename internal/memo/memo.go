// Package memo remembers values that are costly to compute.
package memo

import "sync"

// A Map computes the value of each key once. Its zero value is ready, and it is safe for concurrent use.
type Map[K comparable, V any] struct{ values sync.Map }

// Get returns a key's value. While one caller computes it, the others wait.
func (m *Map[K, V]) Get(key K, compute func() V) V {
	once, found := m.values.Load(key)
	if !found {
		once, _ = m.values.LoadOrStore(key, sync.OnceValue(compute))
	}
	return once.(func() V)()
}
