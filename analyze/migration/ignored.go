package migration

import (
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// ignores reports whether a member ignores changes to one of its own paths.
func ignores(m *member, path model.Path) bool {
	return slices.ContainsFunc(m.Lifecycle.IgnoreChanges, func(ignored model.Path) bool { return covers(ignored, path) })
}

// covers leaves out indexes, which a block that occurs once has in only some tools.
func covers(pattern, path model.Path) bool {
	pattern, path = pattern.Keys(), path.Keys()
	if star := slices.Index(pattern, any("*")); star >= 0 {
		pattern = pattern[:star]
	}
	return path.HasPrefix(pattern)
}

// unignored returns the paths that the source ignores and its counterpart does not, as that spells them.
func unignored(from, to *member) []string {
	var lost []string
	for _, ignored := range from.Lifecycle.IgnoreChanges {
		path, mapped := translate(ignored, from, to)
		// Crossplane leaves alone what forProvider does not set.
		enforced := to.tool != model.Crossplane || to.sets(path.String())
		if mapped && enforced && !ignores(to, path) {
			lost = append(lost, path.String())
		}
	}
	return lost
}

// translate spells a path of one member for the other. Below the first key it may lead into a map,
// whose keys stay as they are, so those are translated only where the source has a block there.
func translate(path model.Path, from, to *member) (model.Path, bool) {
	if slices.Equal(path, model.Path{"*"}) || len(path) == 0 {
		return model.Path{"*"}, true
	}
	var common model.Path
	own := to.root()
	inBlock := true
	for _, step := range path[min(len(from.root()), len(path)):] {
		key, isKey := step.(string)
		if isKey && inBlock {
			shared := from.entry.CommonKey(common, key)
			translated, found := to.entry.OwnKey(common, shared)
			if !found || shared == "" {
				return nil, false
			}
			common = common.Child(shared)
			key = translated
		}
		if isKey {
			own = own.Child(key)
		}
		inBlock = !isKey
	}
	return own, true
}
