package tofu

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/modules"
	"github.com/iac-advisor/iac-advisor/engine/tofu/internal/terragrunt"
	"github.com/iac-advisor/iac-advisor/internal/download"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/schemas/provider"
)

// Fetch implements engine.Fetcher. It evaluates the project, since a source may depend on variables,
// and only a module that is downloaded tells which others it calls.
func (f *frontend) Fetch(ctx context.Context, request engine.Request, session *download.Session) {
	view := *f
	view.resolver = f.resolver.Fetching(session)
	// The front end's own estate has noted which sources it could not read.
	estate, _ := f.fetchingEstates.LoadOrStore(session, terragrunt.New(f.loader, f.resolver.Fetching(session), f.options.PassEnv))
	view.estate = estate.(*terragrunt.Estate)
	// What stood for a remote stack gives way to that stack's units, which are projects from now on.
	if f.folders()[request.Project.Path].unit && !slices.Contains(view.estate.Units(), request.Project.Path) {
		return
	}
	var providers sync.WaitGroup
	defer providers.Wait()
	locked, err := f.lockedProviders(request.Project.Path)
	switch dir := f.options.ProvidersDir; {
	case dir == "":
	case err != nil:
		session.Report(download.Item{Name: "the providers of " + request.Project.Path, Err: err})
	default:
		view.resolver.OnProvider = func(project, source, constraints string) {
			// A Terragrunt unit has its dependencies evaluated too, and those have their own lock files.
			if project != request.Project.Path {
				return
			}
			wanted, isLocked := locked[source]
			if !isLocked {
				wanted = modules.Provider{Source: withRegistry(source, request.Project), Constraints: constraints}
			}
			providers.Go(func() { modules.FetchProvider(ctx, session, dir, wanted) })
		}
	}
	request.Schemas = nil
	view.estate = f.estate.Resolving(view.resolver)
	view.Evaluate(ctx, request)
	view.fetchStack(ctx, request.Project.Path)
}

func withRegistry(source string, project *model.Project) string {
	switch {
	case strings.Count(source, "/") > 1:
		return source
	case project.Language == terraform:
		return modules.TerraformRegistry + "/" + source
	}
	return modules.OpenTofuRegistry + "/" + source
}

// lockedProviders has the lock file's entries by their short source.
func (f *frontend) lockedProviders(dir string) (map[string]modules.Provider, error) {
	name := path.Join(dir, lockFile)
	if _, err := f.tree.Stat(name); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	body, problem := f.loader.Body(name)
	if problem != nil {
		return nil, fmt.Errorf("%s: %s", config.Position(problem.At), problem.Message)
	}
	locked := map[string]modules.Provider{}
	for _, block := range body.Blocks {
		version := block.Body.Attributes["version"]
		if block.Type != "provider" || len(block.Labels) != 1 || version == nil {
			continue
		}
		entry := modules.Provider{Source: block.Labels[0], Locked: config.Constant(version.Expr)}
		if hashes := block.Body.Attributes["hashes"]; hashes != nil {
			items, _ := hcl.ExprList(hashes.Expr)
			for _, item := range items {
				entry.Hashes = append(entry.Hashes, config.Constant(item))
			}
		}
		locked[provider.ShortSource(entry.Source)] = entry
	}
	return locked, nil
}
