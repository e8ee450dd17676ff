package modules

import "github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"

// LocalCallees lists the folders of the local modules that a folder calls.
func LocalCallees(loader *config.Loader, dir string) []string {
	var callees []string
	for _, written := range loader.Module(dir).Sources() {
		if !IsLocal(written) {
			continue
		}
		if callee, err := loader.Tree.Resolve(LocalDir(dir, written)); err == nil {
			callees = append(callees, callee)
		}
	}
	return callees
}

// WithLocalCallees returns the modules in some folders, and then the local modules that they lead to.
func WithLocalCallees(loader *config.Loader, dirs ...string) []*config.Module {
	var found []*config.Module
	seen := map[string]bool{}
	for queue := dirs; len(queue) > 0; queue = queue[1:] {
		if dir := queue[0]; !seen[dir] {
			seen[dir] = true
			found = append(found, loader.Module(dir))
			queue = append(queue, LocalCallees(loader, dir)...)
		}
	}
	return found
}
