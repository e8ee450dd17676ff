package main

import (
	"cmp"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/rogpeppe/go-internal/txtar"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v4"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source/sourcetest"
	"github.com/iac-advisor/iac-advisor/internal/tooltest"
	"github.com/iac-advisor/iac-advisor/internal/yamldoc"
)

// TestIntegrations runs testdata/integrations/*.txtar, with $CLONE as the root of this repository.
// Beyond the commands of TestScripts, a script has:
//
//	conforms SCHEMA FILE [PATH]   validate a file, or the JSON text at a path in it, against schemas/json
//	action N INPUT=VALUE...       run the fetch and check steps of action.yml, and demand the exit status N
//	gitlab N                      run the script of the GitLab example, and demand the exit status N
func TestIntegrations(t *testing.T) {
	clone, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata/integrations",
		Setup: func(env *testscript.Env) error {
			env.Setenv("CLONE", clone)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": status, "commit": commit, "conforms": conforms, "action": runAction, "gitlab": runGitLabJob,
		},
	})
}

func conforms(ts *testscript.TestScript, negated bool, args []string) {
	schema, err := jsonschema.NewCompiler().Compile(filepath.Join(ts.Getenv("CLONE"), "schemas", "json", args[0]+".schema.json"))
	ts.Check(err)
	parse := func(text string) any {
		doc, fault := yamldoc.ParseOne(args[1], []byte(text), yamldoc.Core)
		if fault != nil {
			ts.Fatalf("%v", fault)
		}
		return doc.Value
	}
	value := parse(ts.ReadFile(args[1]))
	if len(args) > 2 {
		inner, _ := model.ParsePath(args[2]).In(value)
		value = parse(inner.(string))
	}
	if err := schema.Validate(value); (err != nil) != negated {
		ts.Fatalf("validating against %s: %v", args[0], err)
	}
}

type compositeAction struct {
	Inputs map[string]struct{ Default string }
	Runs   struct{ Steps []map[string]any }
}

func readYAML(name string, into any) error {
	content, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	return yaml.Unmarshal(content, into)
}

func runAction(ts *testscript.TestScript, _ bool, args []string) {
	var action compositeAction
	ts.Check(readYAML(filepath.Join(ts.Getenv("CLONE"), "action.yml"), &action))
	inputs := map[string]string{}
	for name, input := range action.Inputs {
		if !strings.HasPrefix(input.Default, "${{") {
			inputs[name] = input.Default
		}
	}
	for _, pair := range args[1:] {
		name, value, _ := strings.Cut(pair, "=")
		inputs[name] = strings.ReplaceAll(value, `\n`, "\n")
	}
	binary, err := exec.LookPath("iac-advisor")
	ts.Check(err)
	temp := ts.Getenv("TMPDIR")
	ts.Check(os.RemoveAll(filepath.Join(temp, "iac-advisor-bin")))
	ts.Check(os.Symlink(filepath.Dir(binary), filepath.Join(temp, "iac-advisor-bin")))
	ts.Setenv("RUNNER_TEMP", temp)
	run := func(name, want string) {
		step := action.Runs.Steps[slices.IndexFunc(action.Runs.Steps, func(step map[string]any) bool { return step["name"] == name })]
		for variable, expression := range step["env"].(map[string]any) {
			ts.Setenv(variable, inputs[strings.TrimSuffix(strings.TrimPrefix(expression.(string), "${{ inputs."), " }}")])
		}
		runShell(ts, step["run"].(string), want)
	}
	if inputs["fetch"] == "true" {
		run("Fetch", "0")
	}
	run("Check", args[0])
}

func runGitLabJob(ts *testscript.TestScript, _ bool, args []string) {
	var jobs map[string]struct{ Script []string }
	ts.Check(readYAML(filepath.Join(ts.Getenv("CLONE"), "examples", "ci", "gitlab-ci.yml"), &jobs))
	runShell(ts, strings.Join(jobs["iac-advisor"].Script, "\n"), args[0])
}

func runShell(ts *testscript.TestScript, script, want string) {
	got := 0
	err := ts.Exec("bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", script)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(got) != want {
		ts.Fatalf("exit status %d, want %s", got, want)
	}
}

func TestNoExpressionReachesTheActionsShell(t *testing.T) {
	var action compositeAction
	if err := readYAML("../../action.yml", &action); err != nil {
		t.Fatal(err)
	}
	for _, step := range action.Runs.Steps {
		if script, _ := step["run"].(string); strings.Contains(script, "${{") {
			t.Errorf("the step %q pastes an expression into its script", step["name"])
		}
	}
}

// Actionlint checks a workflow's use of a local action, but not that action's steps. So they are
// also given to it as a workflow of their own.
func TestActionlint(t *testing.T) {
	actionlint := tooltest.Need(t, "actionlint")
	definition, err := os.ReadFile("../../action.yml")
	example, exampleErr := os.ReadFile("../../examples/ci/github-workflow.yml")
	var action compositeAction
	matrix, matrixErr := os.ReadFile("../../examples/ci/github-matrix.yml")
	if err := cmp.Or(err, exampleErr, matrixErr, yaml.Unmarshal(definition, &action)); err != nil {
		t.Fatal(err)
	}
	inputs := map[string]any{}
	for name := range action.Inputs {
		inputs[name] = map[string]string{"type": "string"}
	}
	steps, err := yaml.Marshal(map[string]any{
		"on":   map[string]any{"workflow_call": map[string]any{"inputs": inputs}},
		"jobs": map[string]any{"steps": map[string]any{"runs-on": "ubuntu-latest", "steps": action.Runs.Steps}},
	})
	if err != nil {
		t.Fatal(err)
	}
	local := strings.Replace(string(example), "your-org/iac-advisor@main", "./", 1)
	for name, test := range map[string]struct {
		workflow string
		passes   bool
	}{
		"the example":        {local, true},
		"the job matrix":     {string(matrix), true},
		"the action's steps": {string(steps), true},
		"a misspelt input":   {strings.Replace(local, "fail-on:", "fails-on:", 1), false},
	} {
		dir := t.TempDir()
		sourcetest.Write(t, dir, txtar.File{Name: ".git/HEAD"}, txtar.File{Name: "action.yml", Data: definition},
			txtar.File{Name: ".github/workflows/check.yml", Data: []byte(test.workflow)})
		cmd := exec.CommandContext(t.Context(), actionlint)
		cmd.Dir = dir
		if output, err := cmd.CombinedOutput(); (err == nil) != test.passes {
			t.Errorf("%s: %v\n%s", name, err, output)
		}
	}
}
