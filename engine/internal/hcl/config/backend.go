package config

import (
	"cmp"
	"strings"
)

// BackendType returns the type of the Backend, which must not be nil, or "cloud".
func (m *Module) BackendType() string {
	return cmp.Or(strings.Join(m.Backend.Labels, ""), m.Backend.Type)
}
