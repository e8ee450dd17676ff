package tofu

import (
	"path"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/modules"
	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/internal/yamldoc"
)

var pulumiFiles = []string{"Pulumi.yaml", "Pulumi.yml", "Pulumi.json", "PulumiPlugin.yaml"}

// pulumiFolders has the folders whose HCL is Pulumi's: its programs, and the modules that they call.
// One of those with a backend is a root as well, and OpenTofu's roots still lead to the others.
func (f *frontend) pulumiFolders() map[string]bool {
	folders := map[string]bool{}
	for _, name := range f.tree.Files() {
		if !slices.Contains(pulumiFiles, path.Base(name)) {
			continue
		}
		dir, isHCL := f.pulumiProgram(name)
		if !isHCL {
			continue
		}
		for _, module := range modules.WithLocalCallees(f.loader, dir) {
			folders[module.Dir] = folders[module.Dir] || module.Dir == dir || module.Backend == nil
		}
		for other := range f.folders() {
			if source.Within(other, dir) && usesPulumiProvider(f.loader.Module(other)) {
				folders[other] = true
			}
		}
	}
	return folders
}

// usesPulumiProvider is true of a module that OpenTofu cannot run, whether or not a program calls it.
func usesPulumiProvider(module *config.Module) bool {
	for _, required := range module.RequiredProviders {
		if strings.HasPrefix(required.Source, "pulumi/") {
			return true
		}
	}
	return false
}

// pulumiProgram returns the folder of a project file's program, and whether that is in HCL.
func (f *frontend) pulumiProgram(name string) (string, bool) {
	text, _ := f.tree.Text(name)
	doc, fault := yamldoc.ParseOne(name, text, yamldoc.Core)
	if fault != nil {
		return "", false
	}
	dir := modules.LocalDir(path.Dir(name), textAt(doc.Value, "main"))
	if f.tree.Has(dir) {
		dir = path.Dir(dir)
	}
	return dir, textAt(doc.Value, "runtime") == "hcl" || textAt(doc.Value, "runtime", "name") == "hcl"
}
