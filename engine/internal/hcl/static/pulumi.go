package static

import (
	"slices"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
)

// Pulumi HCL makes few of OpenTofu's checks, so there only the findings that are marked for it count.

func (f *finding) alsoByPulumi() *finding {
	f.pulumi = true
	return f
}

// pulumiShapes are those of the pulumi block in each type of block.
var pulumiShapes = map[string]shape{
	"resource": {
		{name: "name"}, {name: "parent"}, {name: "protect"}, {name: "retain_on_delete"}, {name: "deleted_with"}, {name: "replace_with"},
		{name: "aliases"}, {name: "import_id"}, {name: "additional_secret_outputs"}, {name: "hide_diffs"}, {name: "replace_on_changes"},
		{name: "version"}, {name: "plugin_download_url"}, {name: "env_var_mappings"},
	},
	"data":     {{name: "parent"}, {name: "version"}, {name: "plugin_download_url"}},
	"module":   {{name: "name"}, {name: "protect"}},
	"provider": {{name: "version"}, {name: "plugin_download_url"}, {name: "env_var_mappings"}, {name: "additional_secret_outputs"}},
}

// checkForPulumi checks what only Pulumi has in a top-level block, and what only it refuses.
func (a *analysis) checkForPulumi(block *config.Block) {
	if options := block.Pulumi; options != nil {
		a.checkShape(options, pulumiShapes[block.Type])
		for _, name := range []string{"name", "protect", "retain_on_delete", "aliases", "parent", "deleted_with", "replace_with"} {
			a.checkExpression(options.Expr(name), scope{repeated: block, ordering: true})
		}
	}
	switch block.Type {
	case "ephemeral", "action":
		a.report(block.Range(), block.Type, "Pulumi HCL has no %s blocks", block.Type).fix("remove the block").alsoByPulumi()
	case "removed":
		if !config.IsTrue(block.Lifecycle("destroy")) {
			a.report(block.Range(), "destroy", "Pulumi HCL cannot forget a resource with a removed block").
				fix("remove the block and run `pulumi state delete`, or set destroy = true in its lifecycle").alsoByPulumi()
		}
	case "terraform":
		for _, nested := range slices.Concat(nestedOf(block, "cloud", 0), nestedOf(block, "encryption", 0)) {
			a.report(nested.Range(), nested.Type, "Pulumi HCL takes no %s block", nested.Type).fix("remove it: Pulumi keeps the state").alsoByPulumi()
		}
	}
	for _, name := range []string{"enabled", "destroy"} {
		if x := block.Lifecycle(name); x != nil && block.Type != "removed" {
			a.report(x.Range(), name, "Pulumi HCL has no lifecycle option %s", name).fix("use count for enabled, and retain_on_delete for destroy").alsoByPulumi()
		}
	}
}

// checkPulumiUse checks a reference that only Pulumi HCL has, and returns whether it is one.
func (a *analysis) checkPulumiUse(u use, s *scope) bool {
	if !a.module.Loader.Pulumi() {
		return false
	}
	t := u.traversal
	if t.RootName() == "pulumi" && nameAt(t, 1) != "" {
		a.checkAttribute(t, s, "stack", "project", "organization", "module")
	}
	// Pulumi also takes a name as a key, as in var["a name"].
	return a.module.IsPulumiName(config.ReferenceOf(t)) || len(t) > 1 && nameAt(t, 1) == ""
}
