package migration

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/shell"
)

// targetDir stands in the commands for the new project's folder.
const targetDir = "NEW"

// A Step is one stage of a move. Nothing may follow it until its check passes.
type Step struct {
	Title    string   `json:"title"`
	Commands []string `json:"commands"`
	// Check is the commands that prove the step a no-op, and Expect what they must show.
	Check  []string `json:"check"`
	Expect string   `json:"expect"`
}

func (p *Plan) steps() []Step {
	steps := []Step{{Title: "Start from a source with nothing pending, and stop others from changing it.", Check: p.sourceCheck(), Expect: "no changes"}}
	if environment := p.Source.Graph.Environment; p.Source.Project.Tool == model.OpenTofu && environment != model.DefaultEnvironment {
		steps[0].Title += " Give each plan and apply the -var-file of " + environment + "."
	}
	switch p.Route {
	case ToPulumiHCL:
		steps = append(steps, p.pulumiHCLSteps()...)
	case ToPulumi:
		steps = append(steps, p.pulumiSteps()...)
	case ToCrossplane:
		steps = append(steps, p.crossplaneSteps()...)
	case FromPulumi:
		steps = append(steps, p.openTofuSteps()...)
	case FromTerraform:
		steps = append(steps, p.terraformSteps()...)
	case ToNamespaced:
		steps = p.namespacedSteps()
	case ToRoot:
		steps = append(steps, p.rootSteps()...)
	}
	for i := range steps {
		steps[i].Commands = append([]string{}, steps[i].Commands...)
	}
	return steps
}

func (p *Plan) pulumiSteps() []Step {
	return append([]Step{{
		Title: "Convert the program into a new folder, " + targetDir + ". Restore what the conversion drops, and name each resource as the mapping does.",
		Commands: []string{
			shell.Command("pulumi", "-C", p.From, "convert", "--from", "terraform", "--language", "typescript", "--out") + " " + fromHere(targetDir),
		},
		Check: []string{p.migrateCheck()}, Expect: "no finding but migration-not-imported",
	}, {
		Title: "Import the objects. A resource inside a component needs its parent added to the file.",
		Commands: []string{
			shell.Command("pulumi", "-C", targetDir, "import", "--generate-code=false", "--protect=false", "--file") + " " + fromHere(p.file(PulumiImportFile)),
			shell.Command("pulumi", "-C", targetDir, "stack", "export") + " > new-state.json",
		},
		Check:  []string{p.migrateCheck("--state", targetDir+"=new-state.json"), shell.Command("pulumi", "-C", targetDir, "preview", "--refresh", "--expect-no-changes")},
		Expect: "no findings, and no changes",
	}}, p.forgetSteps("--state", targetDir+"=new-state.json")...)
}

func (p *Plan) pulumiHCLSteps() []Step {
	return slices.Concat([]Step{{
		Title: "Add a Pulumi.yaml with runtime: hcl beside the HCL, and import the state. The copy holds secrets in clear: delete it afterwards.",
		Commands: []string{
			p.tofu("state", "pull") + " > " + shell.Quote(filepath.ToSlash(filepath.Join(p.From, "pulled.tfstate"))),
			p.pulumi("stack", "init"),
			p.pulumi("import", "--from", "hcl", "pulled.tfstate"),
		},
		Check: []string{p.pulumi("preview", "--refresh", "--expect-no-changes")}, Expect: "no changes",
	}}, p.readersStep(), []Step{{
		Title: "Archive the old state, remove the backend block, and take " + p.tofuName() + " out of CI. Never run destroy with it.",
		Check: []string{p.pulumi("preview", "--expect-no-changes")}, Expect: "no changes",
	}})
}

func (p *Plan) crossplaneSteps() []Step {
	file := p.file(ObserveFile)
	return slices.Concat([]Step{{
		Title:    "Let Crossplane observe the objects. Keep the managed resources in a folder of their own, " + targetDir + ".",
		Commands: []string{shell.Command("kubectl", "apply", "-f", file)},
		Check:    []string{p.migrateCheck(), shell.Command("kubectl", "wait", "--for=condition=Synced", "-f", file)},
		Expect:   "no findings, and every resource synced",
	}, {
		Title: "Compare spec.forProvider with status.atProvider, and add each input that was left out.",
		Check: []string{p.migrateCheck()}, Expect: "no migration-differs",
	}}, p.forgetSteps(), []Step{{
		Title: "Let Crossplane manage them: widen managementPolicies, and leave Delete out for what holds data.",
		Check: []string{shell.Command("kubectl", "get", "-f", file)}, Expect: "every resource synced and ready, and no update in the cloud's audit log",
	}})
}

func (p *Plan) openTofuSteps() []Step {
	tofu := func(args ...string) string {
		return runIn(targetDir, nil, "tofu", args...)
	}
	return slices.Concat([]Step{{
		Title:    "Make a root, " + targetDir + ", with a backend, the providers and the import blocks. Have OpenTofu draft the resources, and tidy them.",
		Commands: []string{shell.Command("cp", "--", p.file(ImportBlocksFile), targetDir), tofu("init"), tofu("plan", "-generate-config-out=generated.tf")},
		Check:    []string{p.migrateCheck(), tofu("plan")}, Expect: "no findings, and imports with 0 to add, 0 to change and 0 to destroy",
	}, {
		Title: "Import the objects.", Commands: []string{tofu("apply")},
		Check: []string{tofu("plan", "-detailed-exitcode")}, Expect: "no changes",
	}}, p.readersStep(), []Step{{
		Title:    "In the program, give the moved resources retainOnDelete and take protect off. Commit that, and apply it.",
		Commands: []string{p.pulumi("up")}, Check: p.sourceCheck(), Expect: "no changes",
	}, {
		Title: "Delete them from the program, so that Pulumi forgets them.",
		Check: []string{p.migrateCheck("--base", "HEAD"), p.pulumi("preview")}, Expect: "every pair released, and every deletion marked [retain]",
	}, {
		Title: "Apply that.", Commands: []string{p.pulumi("up")}, Check: p.sourceCheck(), Expect: "no changes",
	}})
}

func (p *Plan) forgetSteps(checkFlags ...string) []Step {
	edit := Step{
		Title: "Take the moved resources out of the source, and have it forget them.",
		Check: []string{p.migrateCheck(append(checkFlags, "--base", "HEAD")...), p.tofu("plan")}, Expect: "every pair released, and 0 to destroy",
	}
	if len(p.Forget) > 0 {
		edit.Commands = append(edit.Commands, shell.Command("cp", "--", p.file(RemovedFile), p.From))
	}
	for _, address := range p.ForgetInstances {
		edit.Commands = append(edit.Commands, p.tofu("state", "rm", address))
		edit.Expect = "every pair released, but for those that state rm took out, and 0 to destroy"
	}
	return append(p.readersStep(), edit, Step{Title: "Apply that.", Commands: []string{p.tofu("apply")}, Check: p.sourceCheck(), Expect: "no changes"})
}

func (p *Plan) sourceCheck() []string {
	if p.Source.Project.Tool == model.Pulumi {
		return []string{p.pulumi("preview", "--refresh", "--expect-no-changes")}
	}
	return []string{p.tofu("plan", "-detailed-exitcode")}
}

func (p *Plan) migrateCheck(flags ...string) string {
	from := p.From
	if environment := p.Source.Graph.Environment; environment != model.DefaultEnvironment {
		from += ":" + environment
	}
	args := []string{"iac-advisor", "migrate", "check", from, cmp.Or(p.Root, targetDir)}
	switch {
	case p.Route == FromTerraform, p.Route == ToNamespaced:
		args = append(args[:len(args)-1], "--to", string(p.To))
	case p.Target != nil && p.Target.Graph.Environment != model.DefaultEnvironment:
		args[len(args)-1] += ":" + p.Target.Graph.Environment
	}
	for _, glob := range p.Only {
		args = append(args, "--only", glob)
	}
	return shell.Command(append(args, flags...)...)
}

func (p *Plan) tofuName() string {
	if p.Source.Project.Language == "terraform" || p.Route == FromTerraform {
		return "terraform"
	}
	return "tofu"
}

func (p *Plan) tofu(args ...string) string { return p.run(p.tofuName(), args...) }

func (p *Plan) run(program string, args ...string) string {
	return runIn(p.From, &p.Source, program, args...)
}

// runIn returns the command that runs tofu or terraform on a root, which is nil if it is yet to be written.
func runIn(dir string, root *Side, program string, args ...string) string {
	if root != nil && slices.Contains(root.Project.Files, path.Join(root.Project.Path, "terragrunt.hcl")) {
		return shell.Command(append([]string{"terragrunt", "run", "--working-dir", dir, "--tf-path", program, "--"}, args...)...)
	}
	return shell.Command(append([]string{program, "-chdir=" + dir}, args...)...)
}

func (p *Plan) pulumi(args ...string) string {
	if p.Source.Project.Tool == model.Pulumi {
		args = append(args, "--stack="+p.Source.Graph.Environment)
	}
	return shell.Command(append([]string{"pulumi", "-C", p.From}, args...)...)
}

func (p *Plan) file(name string) string { return filepath.ToSlash(filepath.Join(p.Out, name)) }

// fromHere names a path for a command that runs in another folder.
func fromHere(path string) string {
	if filepath.IsAbs(path) {
		return shell.Quote(path)
	}
	return `"$PWD"/` + shell.Quote(path)
}
