package tofu

import (
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/iac-advisor/iac-advisor/internal/source"
)

// A looseIndex finds the roots that a tfvars file in no root's folder may be for.
type looseIndex struct {
	// byName has the roots by the name of their folder, and byParent by the folder above that.
	byName, byParent map[string][]*folder
	// shared has, by folder, the files that hold values for every environment.
	shared map[string][]string
}

func indexLoose(roots []*folder, loose []string) *looseIndex {
	x := &looseIndex{byName: map[string][]*folder{}, byParent: map[string][]*folder{}, shared: map[string][]string{}}
	for _, root := range roots {
		parent, name := path.Dir(root.path), path.Base(root.path)
		x.byName[name] = append(x.byName[name], root)
		x.byParent[parent] = append(x.byParent[parent], root)
	}
	for _, file := range loose {
		if slices.Contains([]string{"common", "shared", "global", "globals", "defaults"}, stem(file)) {
			x.shared[path.Dir(file)] = append(x.shared[path.Dir(file)], file)
		}
	}
	return x
}

// A looseFit is how a tfvars file stands to one root.
type looseFit struct {
	root        *folder
	environment string
	// named says that the file's path names the root, and beside that their trees lie side by side.
	named, beside bool
	// declared counts the file's values for which the root has a variable.
	declared int
}

func (f *frontend) looseFit(file string, values hclsyntax.Attributes, root *folder) looseFit {
	fit, variables := looseFit{root: root}, &f.loader.Module(root.path).Variables
	for name := range values {
		if variables.Get(name) != nil {
			fit.declared++
		}
	}
	if 2*fit.declared < len(values) {
		return fit
	}
	shared := source.CommonDir([]string{file, path.Join(root.path, "main.tf")})
	steps := stepsOf(strings.TrimPrefix(file, shared+"/"))
	others := slices.DeleteFunc(slices.Clone(steps), func(step string) bool { return step == path.Base(root.path) })
	fit.environment = looseEnvironment(others)
	fit.named = fit.environment != "" && len(others) < len(steps)
	fit.beside = fit.environment != "" && path.Dir(root.path) == shared
	return fit
}

func stepsOf(file string) []string { return strings.Split(path.Join(path.Dir(file), stem(file)), "/") }

// addLooseValues gives a file to the root that its path names, or else to the one root beside its tree
// that declares all that it sets. It reports whether there is such a root.
func (f *frontend) addLooseValues(file string, index *looseIndex) bool {
	body, problem := f.loader.Body(file)
	if problem != nil {
		return false
	}
	// A second one shows that the first is not the only one.
	firstTwo := func(roots map[string][]*folder, keys []string, fits func(looseFit) bool) (found []looseFit) {
		for _, key := range keys {
			for _, root := range roots[key] {
				if fit := f.looseFit(file, body.Attributes, root); fits(fit) {
					found = append(found, fit)
				}
				if len(found) == 2 {
					return found
				}
			}
		}
		return found
	}
	names := slices.Compact(slices.Sorted(slices.Values(stepsOf(file))))
	found := firstTwo(index.byName, names, func(fit looseFit) bool { return fit.named })
	if len(found) == 0 {
		found = firstTwo(index.byParent, slices.Collect(source.Upwards(path.Dir(file))), func(fit looseFit) bool {
			return fit.beside && fit.declared > 0 && fit.declared == len(body.Attributes) && !hasWord(fit.root.path, []string{"module", "modules"})
		})
	}
	if len(found) != 1 {
		return false
	}
	if found[0].named {
		found[0].root.addTo(found[0].environment, index.shared[path.Dir(file)]...)
	}
	found[0].root.addTo(found[0].environment, file)
	return true
}

// looseEnvironment is environmentOf for the steps of a path, which may have none.
func looseEnvironment(steps []string) string {
	if len(steps) == 0 {
		return ""
	}
	return environmentOf(path.Join(steps...) + ".tfvars")
}
