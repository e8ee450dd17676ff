package tofu

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/tofu/internal/record"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/process"
)

const (
	defaultTimeout = 5 * time.Minute
	maxPlanSize    = 256 << 20
	planFile       = "iac-advisor.tfplan"
)

// A session runs the installed tool in a copy of a root module.
type session struct {
	*frontend
	root    *config.Module
	program string
	// top is the temporary folder, and dir the root module's copy in it.
	top, dir  string
	env       []string
	isolation process.Isolation
}

// Plan implements engine.Planner. It plans against the local state, if there is one: a remote one
// takes credentials, which the repository's own code would then run with.
func (f *frontend) Plan(ctx context.Context, request engine.Request, evaluated *model.Graph) (*engine.Plan, error) {
	dir := f.folders()[request.Project.Path]
	root := f.loader.Module(dir.path)
	if f.options.NoExec || dir.unit || request.Project.Reusable || len(root.Files) == 0 {
		return unplanned(evaluated, f.options.NoExec), nil
	}
	program, err := findProgram(request.Project.Language)
	if err != nil {
		return nil, err
	}
	top, err := os.MkdirTemp("", "iac-advisor-")
	if err != nil {
		return nil, errors.New("no temporary folder can be made")
	}
	defer func() { _ = os.RemoveAll(top) }()
	s := &session{frontend: f, root: root, program: program, top: top}
	if err := s.prepare(request, evaluated); err != nil {
		return nil, errors.New(s.scrub("copying the root module failed: " + err.Error()))
	}
	environments, _ := f.environments(dir, request.Settings)
	environment := environments[slices.IndexFunc(environments, func(e environment) bool { return e.name == evaluated.Environment })]
	shown, err := s.plan(ctx, request.Project, environment)
	if err != nil {
		return nil, err
	}
	plan, err := record.ReadPlan(evaluated, shown)
	if err != nil {
		return nil, fmt.Errorf("reading the output of `%s show`: %w", program, err)
	}
	plan.Graph.Notes = append(slices.Clip(plan.Graph.Notes), fmt.Sprintf("%s planned in a copy, with no remote state, %s", program, s.isolation))
	return plan, nil
}

// unplanned is the embedded evaluation, for what the tool may not or cannot plan.
func unplanned(evaluated *model.Graph, forbidden bool) *engine.Plan {
	plan := engine.Diff(model.OpenTofu, &model.Graph{}, evaluated)
	if forbidden {
		plan.Graph.Gaps = append(slices.Clip(plan.Graph.Gaps), model.Gap{
			Code: model.GapNotRun, Reason: "the installed tool was not run, so this is the embedded evaluation", Remedy: "leave out --no-exec or --engine cli",
		})
	}
	return plan
}

func findProgram(dialect string) (string, error) {
	programs := []string{"tofu", "terraform"}
	if dialect == terraform {
		slices.Reverse(programs)
	}
	for _, program := range programs {
		if _, err := exec.LookPath(program); err == nil {
			return program, nil
		}
	}
	return "", errors.New("neither tofu nor terraform is on PATH")
}

func (s *session) plan(ctx context.Context, project *model.Project, environment environment) ([]byte, error) {
	variables, err := s.variableFlags(environment)
	if err != nil {
		return nil, err
	}
	if name, given := environment.values[workspaceKey].(string); given {
		s.env = append(s.env, "TF_WORKSPACE="+name)
	}
	initFlags := append([]string{"init", "-input=false"}, variables...)
	if plugins := s.tree.Installed.Abs(path.Join(project.Path, ".terraform", "providers")); isDir(plugins) {
		initFlags = append(initFlags, "-plugin-dir="+plugins)
	}
	if _, err := s.run(ctx, initFlags...); err != nil {
		return nil, fmt.Errorf("%w (it needs the providers and modules: run `%s init -backend=false` first, or use --allow-network)", err, s.program)
	}
	_, err = s.run(ctx, append([]string{"plan", "-input=false", "-refresh=false", "-lock=false", "-out=" + planFile}, variables...)...)
	// A plan that prevent_destroy stops is saved all the same, and is the answer that was asked for.
	if err != nil && !strings.Contains(err.Error(), "Instance cannot be destroyed") {
		return nil, err
	}
	// Encryption and module sources may need variables. Terraform's show has taken them since const came.
	if s.program != "tofu" && !hasConstVariable(s.root) {
		variables = nil
	}
	return s.run(ctx, slices.Concat([]string{"show", "-json"}, variables, []string{planFile})...)
}

func hasConstVariable(root *config.Module) bool {
	return slices.ContainsFunc(root.Variables.Names, func(name string) bool { return root.Variables.Get(name).Expr("const") != nil })
}

func (s *session) variableFlags(environment environment) ([]string, error) {
	var flags []string
	for _, name := range environment.files {
		flags = append(flags, "-var-file="+s.copyOf(name))
	}
	values := maps.Clone(environment.values)
	delete(values, workspaceKey)
	if len(values) > 0 {
		file := filepath.Join(s.top, "values.tfvars.json")
		content, err := json.Marshal(values)
		if err != nil || os.WriteFile(file, content, 0o600) != nil {
			return nil, errors.New("the environment's values cannot be written")
		}
		flags = append(flags, "-var-file="+file)
	}
	for _, file := range s.options.VarFiles {
		abs, _ := filepath.Abs(file)
		flags = append(flags, "-var-file="+abs)
	}
	for _, pair := range s.options.Vars {
		// The tool refuses a -var for a variable that this root lacks.
		if name, _, _ := strings.Cut(pair, "="); s.root.Variables.Get(name) != nil {
			flags = append(flags, "-var="+pair)
		}
	}
	return flags, nil
}

// run gives init the user's environment, which says where providers come from. It runs none of the
// repository's code, as the other commands do.
func (s *session) run(ctx context.Context, args ...string) ([]byte, error) {
	command := process.Command{
		Path: s.program, Args: slices.Concat(args[:1], []string{"-no-color"}, args[1:]), Dir: s.dir, Timeout: cmp.Or(s.options.Timeout, defaultTimeout), MaxOutput: maxPlanSize,
		Env:     append([]string{"TF_IN_AUTOMATION=1", "TF_DATA_DIR=.terraform", "CHECKPOINT_DISABLE=1", "TF_WORKSPACE="}, s.env...),
		PassEnv: s.options.PassEnv, InheritEnv: args[0] == "init",
		Sandbox: s.sandbox(),
	}
	if !command.InheritEnv {
		command.Env = append(command.Env, s.standInCredentials()...)
		command.Env = append(command.Env, s.offlineProxy()...)
	}
	result, err := process.Run(ctx, command)
	switch {
	case err != nil:
		return nil, fmt.Errorf("`%s %s` failed: %s", s.program, args[0], s.scrub(err.Error()))
	case result.ExitCode != 0:
		return nil, fmt.Errorf("`%s %s` failed: %s", s.program, args[0], s.scrub(firstError(result.Stderr)))
	}
	s.isolation = result.Isolation
	return result.Stdout, nil
}

// firstError keeps a diagnostic's summary and place. The rest quotes source, which may hold a secret.
func firstError(stderr []byte) string {
	_, diagnostic, found := bytes.Cut(stderr, []byte("Error: "))
	if !found {
		return "it gave no reason"
	}
	diagnostic, _, _ = bytes.Cut(diagnostic, []byte("\nError: "))
	summary, rest, _ := strings.Cut(string(diagnostic), "\n")
	if place := regexp.MustCompile(`(?m)^\s+(on \S+ line \d+)`).FindStringSubmatch(rest); place != nil {
		return strings.TrimSpace(summary) + ", " + place[1]
	}
	return strings.TrimSpace(summary)
}

func (s *session) scrub(message string) string {
	return strings.NewReplacer(s.copyOf("."), ".", s.top, ".", s.tree.Installed.Root, ".").Replace(message)
}

func isDir(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}
