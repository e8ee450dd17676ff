// Package config reads .iac-advisor.yaml.
package config

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/internal/yamldoc"
)

// FileName is the name of the configuration file.
const FileName = ".iac-advisor.yaml"

// Off is the severity of a rule that does not run.
const Off model.Severity = "off"

// Config is the configuration, with every path and glob from the repository's root.
type Config struct {
	// File is empty when there is no configuration.
	File     string
	Exclude  Globs
	Rules    map[string]Rule
	Projects map[string]Project
	Schemas  []string
	Policies []string
	Baseline string
	Accept   []Acceptance
	Links    []Link
	// Pairs maps a migration's source addresses to their counterparts' addresses or names.
	Pairs map[string]string

	doc *yamldoc.Doc
}

// Rule adjusts one rule.
type Rule struct {
	Severity model.Severity
	Exclude  Globs
}

// Project adds to what one project's own files say.
type Project struct {
	// Key is the project's path as the file spells it.
	Key          string
	Environments map[string]Environment
	Fixtures     map[string]any
}

// Environment defines an environment, or adds to one.
type Environment struct {
	VarFiles []string
	Values   map[string]any
}

// An Acceptance lets one intended change through.
type Acceptance struct {
	Rule, Address, Reason string
	// Project, if set, keeps the entry from matching the same address in another project.
	Project string
}

// A Link says which project some readers of a state or a stack read.
type Link struct {
	// From selects the readers' projects. Empty is all of them.
	From Globs
	// Reads is a reader's address, or the name of what it reads. A * in it is any text.
	Reads string
	// To is a project's path, or empty for a state outside the repository.
	To string
	// Environment is empty for the one that the reader names, or else the one with the name of its own.
	Environment string
}

// Globs are patterns in which ** crosses folders.
type Globs []string

// Match reports whether a pattern matches a name or one of the folders above it.
func (g Globs) Match(name string) bool {
	for ; len(g) > 0 && name != "." && name != "/" && name != ""; name = path.Dir(name) {
		if slices.ContainsFunc(g, func(glob string) bool { return doublestar.MatchUnvalidated(glob, name) }) {
			return true
		}
	}
	return false
}

// Find reads the configuration in a folder of the tree, or the nearest above it.
func Find(tree *source.Tree, dir string) (*Config, error) {
	for dir := range source.Upwards(dir) {
		file := path.Join(dir, FileName)
		text, err := tree.Text(file)
		switch {
		case err == nil:
			return Parse(file, text)
		case !errors.Is(err, fs.ErrNotExist):
			return nil, fmt.Errorf("%s: %w", file, err)
		}
	}
	return &Config{}, nil
}

// Errorf returns a fault at a key of the file.
func (c *Config) Errorf(key model.Path, format string, args ...any) error {
	return &yamldoc.Error{Location: c.doc.LocateKey(key), Message: fmt.Sprintf(format, args...)}
}
