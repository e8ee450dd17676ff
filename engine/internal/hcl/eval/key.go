package eval

import (
	"strconv"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
)

// A key tells the instances of a block apart.
type key struct {
	kind  keyKind
	index int
	name  string
}

type keyKind uint8

const (
	noKey keyKind = iota
	indexKey
	nameKey
	unknownKey
)

func (k key) String() string {
	switch k.kind {
	case indexKey:
		return "[" + strconv.Itoa(k.index) + "]"
	case nameKey:
		return "[" + config.QuoteKey(k.name) + "]"
	case unknownKey:
		return "[*]"
	}
	return ""
}

func keyOf(v *value.Value) key {
	if index, err := v.AsInt(); v.Kind() == value.Number && err == nil {
		return key{kind: indexKey, index: index}
	}
	if v.Kind() == value.String {
		return key{kind: nameKey, name: v.Str()}
	}
	return key{kind: unknownKey}
}

// step returns the key as an element of a model.Path.
func (k key) step() any {
	if k.kind == indexKey {
		return k.index
	}
	return k.name
}
