package analyze

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/internal/config"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/policies"
)

// settings are the configuration and what it points at, from the revision that is trusted.
type settings struct {
	*config.Config
	policies []policies.Folder
	schemas  []string
	baseline *baseline
}

func (r *run) loadSettings(ctx context.Context) (*settings, error) {
	trusted, err := r.trustedTree(ctx)
	if err != nil {
		return nil, err
	}
	s := &settings{}
	if s.Config, err = config.Find(trusted, r.configDir()); err != nil {
		return nil, err
	}
	if s.schemas, err = s.folders(trusted, "schemas", s.Schemas); err != nil {
		return nil, err
	}
	dirs, err := s.folders(trusted, "policies", s.Policies)
	if err != nil {
		return nil, err
	}
	for i, dir := range dirs {
		s.policies = append(s.policies, policies.Folder{Name: s.Policies[i], Files: trusted.FS(dir)})
	}
	for _, dir := range r.options.Policies {
		abs, err := resolve(dir)
		if err != nil {
			return nil, fmt.Errorf("--policy %w", err)
		}
		if !slices.Contains(dirs, abs) {
			dirs = append(dirs, abs)
			s.policies = append(s.policies, policies.Folder{Name: dir, Files: os.DirFS(abs)})
		}
	}
	s.baseline, err = r.loadBaseline(trusted, s.Config)
	return s, err
}

func (r *run) trustedTree(ctx context.Context) (*source.Tree, error) {
	if r.options.ConfigFrom == "" {
		return r.tree, nil
	}
	if err := r.needGit("--config-from"); err != nil {
		return nil, err
	}
	commit, err := r.repository.Commit(ctx, r.options.ConfigFrom)
	if err != nil {
		return nil, fmt.Errorf("--config-from: %w", err)
	}
	return r.export(ctx, commit)
}

// folders returns the places on disk of the folders that a key of the configuration lists.
func (s *settings) folders(tree *source.Tree, key string, names []string) ([]string, error) {
	dirs := make([]string, len(names))
	for i, name := range names {
		resolved, err := tree.Resolve(name)
		if err != nil {
			return nil, s.Errorf(model.Path{key, i}, "cannot open %s: %v", name, err)
		}
		dirs[i] = tree.Abs(resolved)
	}
	return dirs, nil
}

func projectSettings(c *config.Config, project *model.Project) engine.Settings {
	configured := c.Projects[project.Path]
	result := engine.Settings{Fixtures: configured.Fixtures, Environments: map[string]engine.EnvironmentSettings{}}
	for name, environment := range configured.Environments {
		result.Environments[name] = engine.EnvironmentSettings(environment)
	}
	return result
}
