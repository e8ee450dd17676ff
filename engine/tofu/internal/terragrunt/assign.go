package terragrunt

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/eval"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/expr"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/secret"
)

// assign gives the variables their values in OpenTofu's order: the environment, the tfvars files, the arguments.
func (r *Run) assign() {
	r.Workspace = "default"
	terraform := r.only("terraform")
	if len(terraform.within("before_hook")) > 0 {
		r.Workspace = ""
	}
	extras := slices.DeleteFunc(terraform.within("extra_arguments"), func(b *block) bool { return !mayList(b.get("commands"), "plan", "apply") })
	r.assignInputs()
	for _, b := range extras {
		r.assignEnvironment(b)
	}
	automatic := slices.DeleteFunc(slices.Sorted(maps.Keys(r.working)), func(name string) bool { return !isAutomatic(name) })
	for _, first := range []bool{true, false} {
		for _, name := range automatic {
			if strings.HasPrefix(name, "terraform.tfvars") == first {
				r.assignFile(r.working[name], r.Generates(name))
			}
		}
	}
	for _, b := range extras {
		r.assignArguments(b)
	}
	for _, name := range slices.Sorted(maps.Keys(r.unknowns)) {
		r.give(name, r.unknowns[name], false)
	}
	if r.moreValues || r.incomplete {
		r.leaveUnknown()
	}
	for _, f := range r.files {
		for _, local := range config.InOrder(f.locals()) {
			if v := f.results[local]; v != nil && v.HoldsSecrets() && config.Own(local.NameRange) {
				r.Unused = append(r.Unused, eval.Assignment{Name: "local." + local.Name, Value: v, Expr: span(local.Expr.Range())})
			}
		}
	}
}

func (r *Run) give(name string, v *value.Value, inEnvironment bool) {
	r.Assignments = append(r.Assignments, eval.Assignment{
		Name: name, Value: v, Expr: span(placeOf(v, r.unit.at)), InEnvironment: inEnvironment,
		Assumed: func() bool { return r.moreValues || v.Holds(value.Assumed) },
	})
}

// leaveUnknown keeps the variables that nothing known sets from taking their defaults.
func (r *Run) leaveUnknown() {
	var unknown []eval.Assignment
	for _, name := range r.Root.Module.Variables.Names {
		unknown = append(unknown, eval.Assignment{Name: name, Value: value.FromOrigin(model.Origin{Kind: model.FromVariable, Address: "var." + name})})
	}
	r.Assignments = append(unknown, r.Assignments...)
}

func (r *Run) assignInputs() {
	inputs := cmp.Or(mergeInputs(r.layers()), object(nil))
	names := slices.Clone(inputs.Keys())
	if inputs.Opaque() {
		names = append(names, r.Root.Module.Variables.Names...)
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if v, err := inputs.Attr(name); err == nil {
			r.give(name, v, true)
		}
	}
}

func (r *Run) assignEnvironment(b *block) {
	variables := cmp.Or(b.get("env_vars"), object(nil))
	r.moreValues = r.moreValues || variables.Opaque()
	for _, key := range variables.Keys() {
		if name, isVariable := strings.CutPrefix(key, "TF_VAR_"); isVariable {
			r.give(name, variables.Field(key).Under(variables), true)
		}
		if key == "TF_WORKSPACE" {
			r.Workspace = variables.Field(key).Str()
		}
	}
}

func (r *Run) assignArguments(b *block) {
	items := func(name string) []*value.Value {
		list := cmp.Or(b.get(name), value.Nil)
		r.moreValues = r.moreValues || list.Opaque()
		var all []*value.Value
		for _, item := range list.Items() {
			all = append(all, item.Under(list))
		}
		return all
	}
	// flag is -var or -var-file while its value is the next argument.
	flag := ""
	for _, argument := range items("arguments") {
		if flag == "" {
			flag, argument = r.cutText(argument)
			flag = "-" + strings.TrimLeft(flag, "-")
		}
		switch {
		case argument == nil && (flag == "-var" || flag == "-var-file"):
			continue
		case flag == "-var":
			if name, v := r.cutText(argument); v != nil {
				r.give(name, v, true)
			} else {
				r.moreValues = true
			}
		case flag == "-var-file":
			r.assignNamedFile(b, argument, true)
		case flag == "-":
			r.moreValues = true
		}
		flag = ""
	}
	for _, name := range items("required_var_files") {
		r.assignNamedFile(b, name, true)
	}
	for _, name := range items("optional_var_files") {
		r.assignNamedFile(b, name, false)
	}
}

// cutText splits NAME=VALUE. The value is nil if the known start of the text has no "=".
func (r *Run) cutText(text *value.Value) (string, *value.Value) {
	pieces := text.Pieces()
	name, rest, found := strings.Cut(pieces[0].Str(), "=")
	if !found {
		return name, nil
	}
	v := value.Text(rest)
	if len(pieces) > 1 {
		v = value.Concatenate(append([]*value.Value{v}, pieces[1:]...))
	}
	return name, v.Under(text).Pass(span(placeOf(text, r.unit.at)), "")
}

func (r *Run) assignNamedFile(b *block, written *value.Value, required bool) {
	at := placeOf(written, b.at)
	if !written.Known() {
		r.moreValues = true
		r.faults.add(at, b.subject, notKnown("a tfvars file of "+b.subject, written), false)
		return
	}
	name := path.Clean(written.Str())
	if r.Generates(name) && r.working[name].Name != "" {
		r.assignFile(r.working[name], true)
		return
	}
	// A relative name starts from the working folder, which has the files of both.
	candidates := []folder{r.locate(from(r.dir, name))}
	if module := r.Root.Module; !path.IsAbs(name) {
		candidates = append(candidates, folder{dir: path.Join(module.Dir, name)})
		if module.Foreign() {
			candidates[1].foreign = module.Loader
		}
	}
	for _, found := range candidates {
		if info, err := eval.Files(r.loaderOf(found).Tree).Stat(found.dir); err == nil && !info.IsDir() {
			r.assignFile(config.File{Loader: r.loaderOf(found), Name: found.dir}, false)
			return
		}
	}
	_, err := r.stat(from(r.dir, name))
	if required && err != nil {
		r.moreValues = true
		r.faults.add(at, b.subject, err, r.Open || r.template || written.Holds(value.Assumed))
	}
}

func (r *Run) assignFile(file config.File, generated bool) {
	body, problem := file.Loader.Body(file.Name)
	r.valueFiles = append(r.valueFiles, file.Name)
	switch {
	case problem != nil && problem.Encrypted:
		content, _ := file.Loader.Tree.Read(file.Name)
		for _, name := range r.Root.Module.Variables.Names {
			r.Assignments = append(r.Assignments, eval.Assignment{Name: name, Ciphertext: secret.Digest(content)})
		}
		r.report(startOf(file.Name), path.Base(file.Name), &expr.Limitation{
			Code: model.GapEncryptedFile, Reason: file.Name + " is encrypted, so every variable that it may set is unknown", Remedy: "decrypt it before the check",
		})
		return
	case problem != nil:
		r.report(problem.At, path.Base(file.Name), &unreadable{problem})
		return
	case !generated && config.Own(body.SrcRange):
		r.Values = append(r.Values, body)
	}
	env := expr.Env{Host: r.own, Budget: &r.budget}.With("var", object(r.unknowns))
	for _, attribute := range config.InOrder(body.Attributes) {
		if !generated {
			r.Assignments = append(r.Assignments, eval.Assignment{Name: attribute.Name, Expr: attribute.Expr})
			continue
		}
		v, err := env.Eval(attribute.Expr)
		if err != nil {
			r.report(attribute.Expr.Range(), "var."+attribute.Name, err)
			v = placeholder("var." + attribute.Name)
		}
		r.give(attribute.Name, v.Pass(attribute.Expr, ""), false)
	}
}
