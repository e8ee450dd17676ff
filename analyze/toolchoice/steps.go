package toolchoice

import (
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/shell"
	"github.com/iac-advisor/iac-advisor/policies/decision"
)

// newFolder stands in the commands for the folder that the move creates.
const newFolder = "NEW"

func steps(from *project, to model.Tool) []Step {
	old := noOp(from.Tool, from.onTerraform, shell.Path(from.Path))
	if to == decision.Ansible {
		return []Step{
			{"Leave the servers themselves where they are, and write what happens inside them as a playbook.", []string{},
				Check{"ansible-playbook --check --diff site.yml", "changed=0 on every host"}},
			{"Remove the provisioners and scripts that the playbook has taken over.", []string{}, old},
		}
	}
	adopted := noOp(to, false, newFolder)
	steps := []Step{
		{coexist(from, to), []string{}, old},
		describe(from, to),
		{adopt(to), []string{}, adopted},
		forget(from),
	}
	if to == model.Crossplane {
		steps = append(steps, Step{"Widen managementPolicies, one resource at a time, so that Crossplane starts to write.", []string{}, adopted})
	}
	return steps
}

// noOp asks the real tool, with credentials: no offline check can prove that nothing would change.
func noOp(tool model.Tool, onTerraform bool, dir string) Check {
	switch tool {
	case model.OpenTofu:
		return Check{hclCommand(onTerraform) + " -chdir=" + dir + " plan -detailed-exitcode", "exit status 0, in each environment"}
	case model.Pulumi:
		return Check{"pulumi preview --cwd " + dir + " --refresh --expect-no-changes", "exit status 0, in each stack"}
	}
	return Check{
		"kubectl get managed --all-namespaces -o yaml",
		"every resource is Synced and Ready, and its status.atProvider agrees with its spec.forProvider",
	}
}

func hclCommand(onTerraform bool) string {
	if onTerraform {
		return "terraform"
	}
	return "tofu"
}

func coexist(from *project, to model.Tool) string {
	reading := "with a data source"
	switch {
	case to == model.Crossplane:
		reading = "with Observe-only resources, or from an EnvironmentConfig"
	case to == model.Pulumi && from.Tool == model.OpenTofu:
		reading = "from its state, with Pulumi's terraform package"
	case to == model.Pulumi:
		reading = "with get functions"
	}
	return "Coexist first: build the next new thing in " + Title(to) + ", and read what " + from.title() + " owns " + reading +
		". If that is enough, stop here."
}

func describe(from *project, to model.Tool) Step {
	dir := shell.Path(from.Path)
	if len(from.Environments) > 1 {
		dir = shell.Path(from.Path + ":" + from.Environments[0].Name)
	}
	step := Step{
		Action:   "Describe the same resources in " + Title(to) + ", in a new folder, with their present names, one environment at a time.",
		Commands: []string{},
		Check:    Check{"iac-advisor migrate check " + dir + " " + newFolder, "no finding"},
	}
	if from.Tool == model.OpenTofu || from.Tool == model.Pulumi && to == model.OpenTofu {
		step.Commands = append(step.Commands, "iac-advisor migrate plan "+dir+" --to "+string(to)+" --out "+newFolder)
	}
	if from.Tool == model.OpenTofu && to == model.Pulumi {
		step.Action += " pulumi convert --from terraform drafts the program. The route with no rewrite is to let Pulumi run" +
			" the HCL; it then replaces delete-first and ignores backend blocks."
	}
	return step
}

func adopt(to model.Tool) string {
	switch to {
	case model.OpenTofu:
		return "Freeze changes in the old tool, and apply an import block for each resource."
	case model.Pulumi:
		return "Freeze changes in the old tool, and import each resource into the stack."
	}
	return "Freeze changes in the old tool. Apply each managed resource with its crossplane.io/external-name" +
		" and with managementPolicies: [Observe]."
}

func forget(from *project) Step {
	step := Step{Commands: []string{}, Check: noOp(from.Tool, from.onTerraform, shell.Path(from.Path))}
	switch from.Tool {
	case model.OpenTofu:
		step.Action = "Let the old state forget: replace each resource with a removed block that sets destroy = false," +
			" and apply a plan that destroys nothing."
	case model.Pulumi:
		step.Action = "Let the old state forget: unprotect each resource and set retainOnDelete, update, then remove it" +
			" from the program and update again."
	default:
		step.Action = "Let the control plane forget: set managementPolicies: [Observe] on each managed resource, then delete it." +
			" Do the first half before the import, since a controller cannot be frozen."
	}
	return step
}
