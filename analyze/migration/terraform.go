package migration

import (
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/shell"
)

// stateBackup is the copy of the state that a move from Terraform can go back to.
const stateBackup = "before-opentofu.tfstate"

// runsInHCP reports whether HCP Terraform or Terraform Enterprise keeps the source's state.
func (p *Plan) runsInHCP() bool {
	return len(p.Source.declared("backend", func(d *model.Declaration) bool { return d.Name == "cloud" || d.Name == "remote" })) > 0
}

func (p *Plan) fromTerraform() []behaviour {
	var behaviours []behaviour
	add := func(applies bool, topic, text string) {
		if applies {
			behaviours = append(behaviours, behaviour{topic: topic, text: text})
		}
	}
	add(p.Source.Project.Language != "terraform" && len(p.Obstacles) == 0, "dialect",
		"Nothing in the project says that Terraform runs it. If OpenTofu already does, there is nothing to move.")
	add(p.runsInHCP(), "HCP Terraform",
		"A remote run still executes Terraform. Set the workspace's execution mode to local, or move the state to another backend. "+
			"Either way the workspace's variables, credentials, policies and run triggers no longer apply, so give them to your CI.")
	add(slices.ContainsFunc(p.Source.Graph.Gaps, func(gap model.Gap) bool { return gap.Code == model.GapTerraformStack }), "stacks",
		"OpenTofu has no Stacks. Each deployment needs a root module and a state of its own.")
	add(true, "providers",
		"Providers and public modules come from OpenTofu's registry, and tofu init rewrites the lock file. From OpenTofu 1.10 it keeps the locked "+
			"versions of hashicorp's providers. Any other gets the newest that its constraint allows, so pin it first.")
	add(true, "state", "OpenTofu reads the state where it is, so nothing is imported. Terraform may not read a state that OpenTofu has written, "+
		"and cannot read an encrypted one.")
	return behaviours
}

func (p *Plan) terraformSteps() []Step {
	noChanges := []string{p.run("tofu", "plan", "-detailed-exitcode")}
	steps := []Step{{
		Title:    "Keep a copy of the state to go back to. It holds secrets in clear, so keep it out of git.",
		Commands: []string{p.run("terraform", "state", "pull") + " > " + stateBackup},
		Check:    []string{shell.Command("test", "-s", stateBackup)}, Expect: "a file that is not empty",
	}, {
		Title: "Change what OpenTofu refuses or reads in another way, while Terraform still runs the project.",
		Check: append([]string{p.migrateCheck()}, p.sourceCheck()...), Expect: "no findings, and no changes",
	}, {
		Title:    "Plan with OpenTofu, which writes nothing to the state. Commit the lock file.",
		Commands: []string{p.run("tofu", "init")}, Check: noChanges, Expect: "no changes",
	}, {
		Title:    "Apply once with OpenTofu, and put tofu in the place of terraform in CI.",
		Commands: []string{p.run("tofu", "apply")}, Check: noChanges, Expect: "no changes",
	}}
	if p.runsInHCP() {
		steps[2].Title += " If the state leaves HCP Terraform, write the new backend, delete .terraform, and after init run tofu state push with the copy."
	}
	steps = slices.Insert(steps, len(steps)-1, p.readersStep()...)
	if len(p.Source.declared("encryption", nil)) == 0 {
		steps = append(steps, Step{
			Title: "When you will not go back, encrypt the state: add an encryption block whose state has a fallback to an unencrypted method, " +
				"apply, and remove the fallback. Each project that reads this state needs the key first.",
			Commands: []string{p.run("tofu", "apply")}, Check: noChanges, Expect: "no changes without the fallback",
		})
	}
	return steps
}
