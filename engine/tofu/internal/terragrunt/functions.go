package terragrunt

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/expr"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/funcs"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/secret"
	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/internal/suggest"
)

// A function is one of Terragrunt's own that takes strings. Its result is unknown if one of them is.
type function struct {
	least, most int
	run         func(f *file, args []string) (*value.Value, error)
}

func constant(v *value.Value) function {
	return function{0, 0, func(*file, []string) (*value.Value, error) { return v, nil }}
}

func givesPath(most int, run func(f *file, args []string) (string, error)) function {
	return function{0, most, func(f *file, args []string) (*value.Value, error) {
		name, err := run(f, args)
		return value.Text(name), err
	}}
}

func fromRealRun(name string) function {
	return function{0, 0, func(*file, []string) (*value.Value, error) { return outside(name+"()", "").NotEmpty(), nil }}
}

// outside is a string that only a real run has.
func outside(address, version string) *value.Value {
	return value.FromOrigin(model.Origin{Kind: model.FromVariable, Address: address, Version: version}).Typed(cty.String)
}

const anyNumber = 1 << 30

var functions = map[string]function{
	"find_in_parent_folders": givesPath(2, (*file).findInParentFolders),
	"get_terragrunt_dir":     givesPath(0, func(f *file, _ []string) (string, error) { return f.dir, nil }),
	"get_repo_root":          givesPath(0, func(f *file, _ []string) (string, error) { return f.top, nil }),
	"get_path_to_repo_root":  givesPath(0, func(f *file, _ []string) (string, error) { return relative(f.dir, f.top), nil }),

	"get_path_from_repo_root":     givesPath(0, func(f *file, _ []string) (string, error) { return relative(f.top, f.dir), nil }),
	"get_original_terragrunt_dir": givesPath(0, func(f *file, _ []string) (string, error) { return f.original, nil }),
	"get_parent_terragrunt_dir":   givesPath(anyNumber, (*file).includeDir),
	"path_relative_to_include": givesPath(anyNumber, func(f *file, args []string) (string, error) {
		dir, err := f.includeDir(args)
		return relative(dir, f.dir), err
	}),
	"path_relative_from_include": givesPath(anyNumber, func(f *file, args []string) (string, error) {
		dir, err := f.includeDir(args)
		return relative(f.dir, dir), err
	}),
	"get_working_dir": fromRealRun("get_working_dir"),

	"get_aws_account_alias":           fromRealRun("get_aws_account_alias"),
	"get_aws_account_id":              fromRealRun("get_aws_account_id"),
	"get_aws_caller_identity_arn":     fromRealRun("get_aws_caller_identity_arn"),
	"get_aws_caller_identity_user_id": fromRealRun("get_aws_caller_identity_user_id"),

	"get_platform":                   constant(value.Text("linux").Mark(value.Assumed)),
	"get_terraform_command":          constant(value.Text("plan").Mark(value.Assumed)),
	"get_terraform_cli_args":         constant(texts("plan").Mark(value.Assumed)),
	"get_terragrunt_source_cli_flag": constant(value.Text("").Mark(value.Assumed)),
	"get_default_retryable_errors": {0, 0, func(*file, []string) (*value.Value, error) {
		return placeholder("get_default_retryable_errors()").Typed(cty.List(cty.String)), nil
	}},

	"get_terraform_commands_that_need_input":       constant(texts("apply", "import", "init", "plan", "refresh")),
	"get_terraform_commands_that_need_locking":     constant(texts("apply", "destroy", "import", "plan", "refresh", "taint", "untaint")),
	"get_terraform_commands_that_need_parallelism": constant(texts("apply", "plan", "destroy")),
	"get_terraform_commands_that_need_vars":        constant(texts("apply", "console", "destroy", "import", "plan", "push", "refresh")),

	"run_cmd": {1, anyNumber, func(_ *file, args []string) (*value.Value, error) {
		return outside("run_cmd()", secret.Digest(args)), nil
	}},
	"sops_decrypt_file": {1, 1, (*file).sopsDecryptFile},
	"read_tfvars_file":  {1, 1, (*file).readTfvarsFile},
	"mark_as_read":      {1, 1, func(_ *file, args []string) (*value.Value, error) { return value.Text(args[0]), nil }},
	"mark_glob_as_read": {1, 1, func(*file, []string) (*value.Value, error) { return placeholder("mark_glob_as_read()"), nil }},
	"constraint_check":  {2, 2, constraintCheck},
}

// Call implements expr.Host.
func (f *file) Call(env expr.Env, call *hclsyntax.FunctionCallExpr, args []*value.Value) (*value.Value, error) {
	result, err := f.call(env, call, args)
	f.assumed = f.assumed || err == nil && result.Has(value.Assumed)
	return result, err
}

func (f *file) call(env expr.Env, call *hclsyntax.FunctionCallExpr, args []*value.Value) (*value.Value, error) {
	name := expr.FunctionName(call)
	if own, isOwn := functions[name]; isOwn {
		result, err := f.callOwn(name, own, args)
		return result, withoutSecrets(name, err, args)
	}
	switch name {
	case "read_terragrunt_config":
		result, err := f.readTerragruntConfig(args)
		return result, withoutSecrets(name, err, args[:min(len(args), 1)])
	case "get_env":
		return f.getEnv(args)
	case "merge", "deep_merge":
		if merged := mergeArguments(call, args); merged != nil {
			return merged, nil
		}
	case "jsondecode", "yamldecode":
		if decoded := f.decodeRead(env, name, args); decoded != nil {
			return decoded, nil
		}
	case "split", "regex", "regexall", "substr":
		// The parts of an absolute path depend on where the repository is checked out.
		if i := slices.IndexFunc(args, func(arg *value.Value) bool { return source.Within(arg.Str(), f.top) }); i >= 0 {
			f.assumed, args[i] = true, args[i].Mark(value.Assumed)
		}
	}
	result, err := f.library.Call(env, name, args)
	if undefined, is := errors.AsType[*funcs.Undefined](err); is {
		return nil, undefinedFunction(undefined)
	}
	return result, err
}

// withoutSecrets replaces the error of a function that may quote one of its arguments, if that is a secret.
func withoutSecrets(name string, err error, args []*value.Value) error {
	if err == nil || !slices.ContainsFunc(args, funcs.HoldsSecret) {
		return err
	}
	return notEvaluated("%s fails, and the cause is not shown since an argument is a secret", name)
}

func undefinedFunction(undefined *funcs.Undefined) error {
	choices := slices.AppendSeq([]string{"get_env", "read_terragrunt_config", undefined.Nearest()}, maps.Keys(functions))
	if suggest.Misspelt(undefined.Name, suggest.Nearest(undefined.Name, choices)) {
		return undeclared("function", undefined.Name, choices)
	}
	return notEvaluated("Terragrunt 1.0 has no function %s, so its result is unknown", undefined.Name)
}

func (f *file) callOwn(name string, own function, args []*value.Value) (*value.Value, error) {
	if len(args) < own.least || len(args) > own.most {
		return nil, fmt.Errorf("%s does not take %d arguments", name, len(args))
	}
	words := make([]string, len(args))
	for i, arg := range args {
		word, err := arg.Convert(cty.String)
		switch {
		case err != nil || isNull(word):
			return nil, fmt.Errorf("%s: argument %d must be a string, not %s", name, i+1, arg.Shape().Described())
		case !word.Known():
			return value.Pending(name, args...), nil
		}
		words[i] = word.Str()
	}
	result, err := own.run(f, words)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return result.DecidedBy(args...), nil
}

// mergeArguments is merge where the library's would lose what is known, and deep_merge. It returns nil otherwise.
func mergeArguments(call *hclsyntax.FunctionCallExpr, args []*value.Value) *value.Value {
	for i := range args {
		args[i] = placed(args[i], call.Args[min(i, len(call.Args)-1)])
	}
	deep := call.Name == "deep_merge"
	noMapping := func(arg *value.Value) bool { return !isNull(arg) && !arg.MayBe(value.Map, value.Object) }
	if slices.ContainsFunc(args, noMapping) || !deep && !slices.ContainsFunc(args, (*value.Value).Opaque) {
		return nil
	}
	merged := object(nil)
	for _, arg := range args {
		merged = merge(merged, arg, deep)
	}
	return merged
}

func relative(dir, target string) string {
	name, _ := filepath.Rel(filepath.FromSlash(dir), filepath.FromSlash(target))
	return filepath.ToSlash(name)
}

// includeDir returns the folder of the included file that a function means, or the configuration's own.
func (f *file) includeDir(labels []string) (string, error) {
	switch {
	case f.includedBy != nil:
		return path.Dir(f.name), nil
	case len(f.includes) == 0:
		return f.dir, nil
	case len(f.includes) > 1 && len(labels) != 1:
		return "", refuse("give it the name of an include block", "the file has several includes, and the call does not say which it means")
	}
	var choices []string
	for _, in := range f.includes {
		if len(f.includes) > 1 && in.name != labels[0] {
			choices = append(choices, in.name)
			continue
		}
		if in.path == "" {
			return "", notEvaluated("the path of %s is not known", in.subject)
		}
		return path.Dir(in.path), nil
	}
	return "", undeclared("include", labels[0], choices)
}

func (f *file) findInParentFolders(args []string) (string, error) {
	name := unitFile
	if len(args) > 0 && args[0] != "" {
		name = args[0]
	}
	var candidates []string
	for dir := path.Dir(f.dir); source.Within(dir, f.top); dir = path.Dir(dir) {
		candidate := path.Join(dir, name)
		if f.exists(candidate) {
			return candidate, nil
		}
		candidates = append(candidates, candidate)
		if dir == f.top {
			break
		}
	}
	if len(args) == 2 {
		return args[1], nil
	}
	return "", f.notInParentFolders(name, candidates)
}

func (f *file) notInParentFolders(name string, candidates []string) error {
	tree := f.loader.Tree
	var nearby []string
	for _, candidate := range candidates {
		f.assumed = f.assumed || source.Within(candidate, f.top) && tree.MayBeUntracked(f.rel(candidate))
		entries, _ := tree.ReadDir(path.Dir(f.rel(candidate)))
		for _, entry := range entries {
			nearby = append(nearby, entry.Name())
		}
	}
	nearest := suggest.Nearest(name, nearby)
	if !suggest.Misspelt(name, nearest) {
		nearest = ""
		// Outside git the tree may be only a part of the repository.
		if _, err := os.Lstat(tree.Installed.Abs(".git")); err != nil {
			f.assumed = true
		}
	}
	return &refusal{model.InvalidConfig{
		Message: fmt.Sprintf("no folder above %s has %s", f.rel(f.dir), name), Fix: "add the file, or correct its name", Name: name, Nearest: nearest,
	}}
}

const environmentPrefix = "the environment variable "

func (f *file) getEnv(args []*value.Value) (*value.Value, error) {
	if len(args) < 1 || len(args) > 2 {
		return nil, fmt.Errorf("get_env takes 1 or 2 arguments, not %d", len(args))
	}
	for i, arg := range args {
		text, err := arg.Convert(cty.String)
		if err != nil || isNull(text) {
			return nil, fmt.Errorf("get_env: argument %d must be a string, not %s", i+1, arg.Shape().Described())
		}
		args[i] = text
	}
	name := args[0].Str()
	text, isSet := os.LookupEnv(name)
	switch {
	case !args[0].Known():
		return value.Pending("get_env", args...).Typed(cty.String), nil
	case isSet && slices.Contains(f.estate.environment, name):
		return fromEnvironment(name, text), nil
	case len(args) == 2:
		return args[1].Mark(value.Assumed), nil
	}
	return outside(environmentPrefix+name, ""), nil
}

func fromEnvironment(name, text string) *value.Value {
	if text != "" && (secret.Named(strings.ToLower(name)) || secret.Formatted(text) || secret.Random(text)) {
		return value.Text(text).Taint(&value.Secret{Evidence: model.ByName, Source: environmentPrefix + name})
	}
	return value.Text(text)
}

func constraintCheck(_ *file, args []string) (*value.Value, error) {
	release, err := version.NewSemver(args[0])
	if err != nil {
		return nil, errors.New("the first argument is no version")
	}
	constraints, err := version.NewConstraint(args[1])
	if err != nil {
		return nil, errors.New("the second argument is no version constraint")
	}
	return value.Truth(constraints.Check(release)), nil
}
