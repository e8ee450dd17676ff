package main

import (
	"cmp"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"go.yaml.in/yaml/v4"

	"github.com/iac-advisor/iac-advisor/internal/source/sourcetest"
	"github.com/iac-advisor/iac-advisor/internal/tooltest"
)

const linkedRoots = `
-- names/main.tf --
output "images" { value = "images" }
-- registry/main.tf --
data "terraform_remote_state" "names" {
  backend = "local"
  config  = { path = "../names/terraform.tfstate" }
}
resource "aws_ecr_repository" "main" { name = data.terraform_remote_state.names.outputs.images }
-- old app/main.tf --
resource "terraform_data" "app" {}
-- untouched/main.tf --
resource "terraform_data" "other" {}
`

// A matrixRun stands in for GitHub: it runs the example's steps that have an id, and hands their results on.
type matrixRun struct {
	*testing.T
	repository string
	scripts    map[string]string
}

func (m matrixRun) step(id, temp string, environment ...string) (output, result string) {
	cmd := exec.CommandContext(m.Context(), tooltest.Need(m, "bash"), "-eo", "pipefail", "-c", m.scripts[id])
	cmd.Dir = m.repository
	cmd.Env = append(append(os.Environ(), environment...), "RUNNER_TEMP="+temp, "BASE=HEAD", "SHARDS=2", "GITHUB_OUTPUT="+temp+"/output", "GITHUB_STEP_SUMMARY=")
	out, err := cmd.CombinedOutput()
	if err != nil {
		return string(out), "failure"
	}
	return string(out), "success"
}

func (m matrixRun) run() (shards int, output, verdict string) {
	temp := m.TempDir()
	sourcetest.Write(m, temp, txtar.File{Name: "iac-advisor", Data: []byte("#!/bin/sh\nexec iac-advisor \"$@\"\n")})
	if err := os.Chmod(filepath.Join(temp, "iac-advisor"), 0o700); err != nil {
		m.Fatal(err)
	}
	output, listed := m.step("list", temp)
	written, _ := os.ReadFile(filepath.Join(temp, "output"))
	var matrix []json.RawMessage
	if err := json.Unmarshal([]byte(strings.TrimPrefix(string(written), "shards=")), &matrix); err != nil {
		m.Fatalf("%v\n%s", err, output)
	}
	checked := "skipped"
	for i, shard := range matrix {
		_, result := m.step("check", temp, "SHARD="+string(shard), "INDEX="+strconv.Itoa(i))
		if checked != "failure" {
			checked = result
		}
	}
	output, verdict = m.step("verdict", temp, "LIST="+listed, "CHECK="+checked)
	return len(matrix), output, verdict
}

func TestJobMatrix(t *testing.T) {
	tooltest.Need(t, "jq")
	text, err := os.ReadFile(repository + "/examples/ci/github-matrix.yml")
	var workflow struct {
		Jobs map[string]struct{ Steps []struct{ ID, Run string } }
	}
	if err := cmp.Or(err, yaml.Unmarshal(text, &workflow)); err != nil {
		t.Fatal(err)
	}
	m := matrixRun{t, t.TempDir(), map[string]string{}}
	for _, job := range workflow.Jobs {
		for _, step := range job.Steps {
			m.scripts[step.ID] = step.Run
		}
	}
	sourcetest.Write(t, m.repository, txtar.Parse([]byte(linkedRoots)).Files...)
	shell := (&reader{T: t, dir: m.repository}).shell
	shell("git init -q && git add -A && git -c user.name=test -c user.email=test@example.org commit -qm base")
	for _, test := range []struct {
		change          string
		shards          int
		output, verdict string
	}{
		{"true", 0, "", "success"},
		{"rm -r 'old app'", 1, "", "success"},
		{`echo 'output "images" { value = "pictures" }' > names/main.tf`, 2, "error[destroys-data] registry/main.tf:5\n", "failure"},
	} {
		shell(test.change)
		if shards, output, verdict := m.run(); shards != test.shards || output != test.output || verdict != test.verdict {
			t.Errorf("after %s: %d shards gave %s, want %d and %s\n%s", test.change, shards, verdict, test.shards, test.verdict, output)
		}
	}
}
