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
	"github.com/iac-advisor/iac-advisor/schemas/provider"
)

// settings are the configuration and what it points at, from the revision that is trusted.
type settings struct {
	*config.Config
	policies  []policies.Folder
	schemas   []string
	providers *provider.Library
	baseline  *baseline
	reads     source.Reads
}

func (c *checker) loadSettings(ctx context.Context) (*settings, error) {
	trusted, err := c.trustedTree(ctx)
	if err != nil {
		return nil, err
	}
	s := &settings{}
	if trusted.IsWorkingTree() {
		trusted = trusted.Recording(&s.reads)
	}
	s.Config, err = config.Find(trusted, c.configDir())
	if err != nil {
		return nil, err
	}
	s.schemas, err = s.folders(trusted, "schemas", s.Schemas)
	if err != nil {
		return nil, err
	}
	s.providers, err = engine.ProviderSchemas(slices.Concat(c.options.Engine.SchemaDirs, s.schemas))
	if err != nil {
		return nil, err
	}
	s.providers.Ask(c.providers)
	dirs, err := s.folders(trusted, "policies", s.Policies)
	if err != nil {
		return nil, err
	}
	for i, dir := range dirs {
		s.policies = append(s.policies, policies.Folder{Name: s.Policies[i], Files: trusted.FS(dir)})
	}
	for _, dir := range c.options.Policies {
		abs, err := resolve(dir)
		if err != nil {
			return nil, fmt.Errorf("--policy %w", err)
		}
		if !slices.Contains(dirs, abs) {
			dirs = append(dirs, abs)
			s.policies = append(s.policies, policies.Folder{Name: dir, Files: os.DirFS(abs)})
		}
	}
	s.baseline, err = c.loadBaseline(trusted, s.Config)
	return s, err
}

func (c *checker) trustedTree(ctx context.Context) (*source.Tree, error) {
	if c.options.ConfigFrom == "" {
		return c.tree, nil
	}
	if err := c.needGit("--config-from"); err != nil {
		return nil, err
	}
	commit, err := c.repository.Commit(ctx, c.options.ConfigFrom)
	if err != nil {
		return nil, fmt.Errorf("--config-from: %w", err)
	}
	return c.export(ctx, commit)
}

// folders returns the places on disk of the folders that a key of the configuration lists.
func (s *settings) folders(tree *source.Tree, key string, names []string) ([]string, error) {
	dirs := make([]string, len(names))
	for i, name := range names {
		resolved, err := tree.Resolve(name)
		if err != nil {
			return nil, s.Errorf(model.Path{key, i}, "cannot open %s: %v", name, err)
		}
		tree.NoteRead(resolved)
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
