package config

import (
	"path"
	"path/filepath"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/yamldoc"
)

const version = 1

// Parse reads a configuration. file is its name from the repository's root.
func Parse(file string, text []byte) (*Config, error) {
	doc, fault := yamldoc.ParseOne(file, text, yamldoc.Core)
	if fault != nil {
		return nil, fault
	}
	top := newField(doc)
	// A later version's keys would be unknown here, so the version is the fault to name.
	if given := top.key("version"); given.value() != nil && given.value() != int64(version) {
		given.fail("this release reads version %d of the configuration; upgrade iac-advisor, or correct the number", version)
	}
	top.allow("version", "exclude", "rules", "projects", "schemas", "policies", "baseline", "accept", "links", "migration")
	dir := path.Dir(file)
	config := &Config{
		File: file, doc: doc,
		Exclude:  globs(top.key("exclude"), dir),
		Rules:    entries(top.key("rules"), func(rule field) Rule { return readRule(rule, dir) }),
		Projects: map[string]Project{},
		Schemas:  paths(top.key("schemas"), dir),
		Policies: paths(top.key("policies"), dir),
		Accept:   items(top.key("accept"), func(entry field) Acceptance { return readAcceptance(entry, dir) }),
		Links:    items(top.key("links"), func(entry field) Link { return readLink(entry, dir) }),
		Pairs:    entries(top.key("migration").allow("pairs").key("pairs"), field.text),
	}
	if baseline := top.key("baseline"); baseline.value() != nil {
		config.Baseline = local(baseline, dir, baseline.text())
	}
	for _, key := range top.key("projects").keys() {
		project := top.key("projects").key(key)
		root := local(project, dir, key)
		config.Projects[root] = readProject(project, key, root)
	}
	return config, top.err()
}

func readRule(rule field, dir string) Rule {
	severity := rule
	var exclude Globs
	if _, short := rule.value().(string); !short {
		rule.allow("severity", "exclude")
		severity = rule.key("severity")
		exclude = globs(rule.key("exclude"), dir)
	}
	return Rule{model.Severity(severity.choice("error", "warning", "info", string(Off))), exclude}
}

func readProject(project field, key, root string) Project {
	project.allow("environments", "fixtures")
	return Project{
		Key:      key,
		Fixtures: entries(project.key("fixtures"), field.value),
		Environments: entries(project.key("environments"), func(environment field) Environment {
			environment.allow("var_files", "values")
			return Environment{paths(environment.key("var_files"), root), entries(environment.key("values"), field.value)}
		}),
	}
}

func readAcceptance(entry field, dir string) Acceptance {
	entry.allow("rule", "address", "reason", "project")
	accepted := Acceptance{Rule: entry.required("rule"), Address: entry.required("address"), Reason: entry.required("reason")}
	if project := entry.key("project"); project.value() != nil {
		accepted.Project = local(project, dir, project.text())
	}
	return accepted
}

func readLink(entry field, dir string) Link {
	entry.allow("from", "reads", "to", "environment")
	link := Link{From: globs(entry.key("from"), dir), Reads: entry.required("reads"), Environment: entry.key("environment").text()}
	if to := entry.required("to"); to != "none" {
		link.To = local(entry.key("to"), dir, to)
	}
	return link
}

func paths(list field, dir string) []string {
	return items(list, func(item field) string { return local(item, dir, item.text()) })
}

func globs(list field, dir string) Globs {
	return items(list, func(item field) string {
		if !doublestar.ValidatePattern(item.text()) {
			item.fail("%q is not a valid glob", item.text())
		}
		return path.Join(dir, item.text())
	})
}

// local keeps a pull request from pointing the run at files outside the repository.
func local(at field, dir, name string) string {
	joined := path.Join(dir, name)
	if path.IsAbs(name) || !filepath.IsLocal(filepath.FromSlash(joined)) {
		at.fail("%q is outside the repository; only a flag can name such a path", name)
	}
	return joined
}
