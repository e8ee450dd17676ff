package patchtransform

import (
	"fmt"
	"reflect"
	"slices"

	"dario.cat/mergo"

	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

// A merge is a patch's policy for a field that already has a value.
type merge struct{ keep, appendLists bool }

// apply may change both values.
func (m merge) apply(existing, value any) (any, error) {
	if existing == nil || value == nil {
		return value, nil
	}
	var options []func(*mergo.Config)
	if !m.keep {
		options = append(options, mergo.WithOverride)
	}
	if m.appendLists {
		options = append(options, mergo.WithAppendSlice)
		value = withoutItemsOf(existing, value)
	}
	// mergo merges objects only.
	holder := function.Object{"": existing}
	if err := mergo.Merge(&holder, function.Object{"": value}, options...); err != nil {
		return nil, fmt.Errorf("failed to merge values: %w", err)
	}
	return holder[""], nil
}

// withoutItemsOf keeps a list that is appended from repeating what is there. That holds for the
// patched field alone, and not for lists inside it.
func withoutItemsOf(existing, value any) any {
	present, wasList := existing.([]any)
	added, isList := value.([]any)
	if !wasList || !isList {
		return value
	}
	return slices.DeleteFunc(added, func(item any) bool {
		return slices.ContainsFunc(present, func(other any) bool { return reflect.DeepEqual(item, other) })
	})
}
