package cluster

import "sync"

// A memo computes each of its values once, and is safe for concurrent use.
type memo[K comparable, V any] struct{ values sync.Map }

func (m *memo[K, V]) get(key K, compute func() V) V {
	stored, found := m.values.Load(key)
	if !found {
		stored, _ = m.values.LoadOrStore(key, sync.OnceValue(compute))
	}
	once, _ := stored.(func() V)
	return once()
}
