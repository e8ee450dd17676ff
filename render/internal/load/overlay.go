package load

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

// maxInclusions bounds how often one overlay includes a kustomization, counting each repeat.
const maxInclusions = 2000

// An overlay is a kustomization that no other includes, with all that it does.
type overlay struct {
	root *kustomization
	// parts are in the order in which Kustomize applies them, so the root is last.
	parts    []*kustomization
	buildErr error
}

// buildOverlays adds an environment for each overlay, and returns the files that none takes.
func (l *loader) buildOverlays() []*file {
	included, taken, listed := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, k := range l.kustomizations {
		for _, base := range k.bases {
			included[base] = true
		}
	}
	var overlays []*overlay
	for _, dir := range slices.Sorted(maps.Keys(l.kustomizations)) {
		if included[dir] && !l.inCycle(dir) {
			continue
		}
		o := &overlay{root: l.kustomizations[dir]}
		o.include(l, o.root, nil)
		if l.isEnvironment(o) {
			overlays = append(overlays, o)
			continue
		}
		for _, name := range o.resources() {
			listed[name] = true
		}
	}
	for i, name := range environmentNames(overlays) {
		l.environments = append(l.environments, l.environment(overlays[i], name))
	}
	for _, k := range l.kustomizations {
		for _, name := range slices.Concat(k.inputs, k.resources) {
			taken[name] = true
		}
	}
	var plain []*file
	for _, name := range slices.Sorted(maps.Keys(l.files)) {
		if !taken[name] || listed[name] {
			plain = append(plain, l.files[name])
		}
	}
	return plain
}

// inCycle reports whether a kustomization includes itself, and so would otherwise be no one's.
func (l *loader) inCycle(dir string) bool {
	seen := map[string]bool{}
	for queue := []string{dir}; len(queue) > 0; queue = queue[1:] {
		if k := l.kustomizations[queue[0]]; k != nil && !seen[k.dir] {
			seen[k.dir] = true
			queue = append(queue, k.bases...)
			if slices.Contains(k.bases, dir) {
				return true
			}
		}
	}
	return false
}

func (o *overlay) include(l *loader, k *kustomization, above []string) {
	for _, dir := range k.bases {
		switch base := l.kustomizations[dir]; {
		case base == nil:
			o.buildErr = cmp.Or(o.buildErr, fmt.Errorf("%s includes %s, which has no kustomization", k.file, dir))
		case dir == k.dir || slices.Contains(above, dir):
			o.buildErr = cmp.Or(o.buildErr, fmt.Errorf("%s includes itself", base.file))
		case len(o.parts) > maxInclusions:
			o.buildErr = fmt.Errorf("it includes more than the limit of %d kustomizations", maxInclusions)
		default:
			o.include(l, base, append(above, k.dir))
		}
	}
	o.parts = append(o.parts, k)
	o.buildErr = cmp.Or(o.buildErr, k.buildErr)
}

func (o *overlay) resources() []string {
	var names []string
	for _, k := range o.parts {
		names = append(names, k.resources...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// isEnvironment is false for an overlay with nothing of Crossplane's, and for a kustomization that
// only lists the files under it, which are then as good as plain ones.
func (l *loader) isEnvironment(o *overlay) bool {
	changes := slices.ContainsFunc(o.parts, func(k *kustomization) bool {
		return k.transforms() || !source.Within(k.dir, o.root.dir)
	})
	files := o.resources()
	for _, k := range o.parts {
		files = append(files, k.inputs...)
	}
	return changes && slices.ContainsFunc(files, func(name string) bool { return l.files[name] != nil && l.files[name].concerns(l.ours) })
}

// environmentNames names each overlay after its folder, or after its whole path if that is ambiguous.
func environmentNames(overlays []*overlay) []string {
	uses := map[string]int{model.DefaultEnvironment: 1}
	for _, o := range overlays {
		uses[path.Base(o.root.dir)]++
	}
	names := make([]string, len(overlays))
	for i, o := range overlays {
		names[i] = path.Base(o.root.dir)
		switch {
		case o.root.dir == "." || o.root.dir == model.DefaultEnvironment:
			names[i] = o.root.file
		case uses[names[i]] > 1:
			names[i] = o.root.dir
		}
	}
	return names
}

func (l *loader) environment(o *overlay, name string) *Environment {
	env := &Environment{Name: name, kustomization: o.root.file, sources: map[string]bool{}}
	for _, k := range o.parts {
		env.buildFiles = append(append(env.buildFiles, k.file), k.inputs...)
		env.releases = append(env.releases, k.releases...)
		l.inflate(k)
	}
	for _, name := range o.resources() {
		if f := l.files[name]; f != nil {
			env.sources[name] = true
			env.addProblems(f, l.ours)
		}
	}
	if o.root.dir == l.pipedDir && len(l.piped) > 0 {
		for _, f := range l.piped {
			env.addFile(f, l.ours)
		}
		l.piped = nil
		return env
	}
	b := &build{loader: l, overlay: o}
	err := cmp.Or(o.buildErr, b.readPatches(env))
	if err == nil && o.root.spec.Kind == types.ComponentKind {
		err = errors.New("it is a component that no kustomization uses")
	}
	if err == nil {
		env.Objects, err = b.run()
	}
	if err != nil {
		env.Gaps = append(env.Gaps, model.Gap{
			Code: model.GapKustomizeBuild, Subject: name, Hides: []string{""}, Location: model.Location{File: o.root.file, Line: 1, Column: 1},
			Reason: fmt.Sprintf("the overlay %s was not built, so its objects were not checked: %s", o.root.dir, strings.TrimSpace(err.Error())),
			Remedy: kustomizeRemedy(o.root.dir),
		})
		return env
	}
	for i, k := range o.parts {
		if !slices.Contains(o.parts[:i], k) {
			env.Gaps = append(env.Gaps, k.omissions...)
		}
	}
	return env
}
