package pulumi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/code"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/graph"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/project"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/record"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/process"
)

// A real preview downloads plugins and calls the cloud, and prints every resource twice.
const (
	previewTimeout   = 15 * time.Minute
	maxPreviewOutput = 512 << 20
)

// Plan runs pulumi preview with the user's own login and environment, so it is not isolated.
func (f *frontend) Plan(ctx context.Context, request engine.Request, evaluated *model.Graph) (*engine.Plan, error) {
	switch {
	case f.options.NoExec:
		return nil, nil // No plan leaves the evaluated graph, whose gap says that nothing ran.
	case f.options.RequireIsolation:
		return nil, errors.New("pulumi preview needs the network and your login, which --require-isolation forbids")
	}
	tree := f.tree.Recording(request.Reads)
	p, err := project.Load(tree, request.Project.Path)
	if err != nil {
		return nil, err
	}
	stack, err := p.Stack(request.Environment, nil)
	if err != nil {
		return nil, err
	}
	builder := graph.New(p, stack, code.New(tree, request.Project.Files), nil)
	preview, err := f.preview(ctx, p, stack.Name)
	if err != nil {
		return nil, errors.New("pulumi preview failed: " + builder.Quote(err.Error()))
	}
	return builder.Plan(evaluated, preview), nil
}

func (f *frontend) preview(ctx context.Context, p *project.Project, stack string) (*record.Preview, error) {
	result, err := process.Run(ctx, process.Command{
		Path: "pulumi", Dir: f.tree.Abs(p.Dir), InheritEnv: true,
		Args: []string{
			"preview", "--json", "--non-interactive", "--show-sames", "--show-reads", "--show-replacement-steps", "--stack=" + stack,
		},
		Env:     []string{"PYTHONDONTWRITEBYTECODE=1", "PULUMI_SKIP_UPDATE_CHECK=true", "PULUMI_ENABLE_STREAMING_JSON_PREVIEW=false"},
		Timeout: cmp.Or(f.options.Timeout, previewTimeout), MaxOutput: maxPreviewOutput,
	})
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return nil, errors.New("pulumi is not on PATH")
	case err != nil:
		return nil, err
	}
	preview, err := record.ParsePreview(result.Stdout)
	switch {
	case err != nil:
		return nil, errors.New(cmp.Or(firstError(string(result.Stderr)), err.Error()))
	case result.ExitCode != 0 && !preview.StoppedByProtection():
		return nil, errors.New(cmp.Or(firstError(strings.Join(preview.Errors(), "\n")+"\n"+string(result.Stderr)), fmt.Sprintf("exit status %d", result.ExitCode)))
	}
	return preview, nil
}

// firstError skips warnings, and goes on to the next line after one that only announces an error.
func firstError(output string) string {
	var message []string
	for line := range strings.Lines(output) {
		line = strings.TrimSpace(line)
		if line == "" || strings.HasPrefix(line, "warning:") {
			continue
		}
		message = append(message, strings.TrimPrefix(line, "error: "))
		if !strings.HasSuffix(line, ":") {
			break
		}
	}
	return strings.Join(message, " ")
}
