package tofu

import (
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// An environment is one set of values for a root module's variables.
type environment struct {
	name string
	// files are tfvars files, of which a later one wins. values win over all of them.
	files  []string
	values map[string]any
}

var (
	environmentWords = []string{
		"dev", "devel", "develop", "development", "test", "testing", "tst", "qa", "uat", "sit", "int", "integration", "stage", "staging",
		"stg", "preprod", "nonprod", "prod", "production", "prd", "live", "sandbox", "demo", "preview", "perf", "dr",
	}
	environmentFolders = []string{"env", "envs", "environment", "environments", "stages", "workspaces", "vars", "tfvars", "regions", "accounts"}
	exampleWords       = []string{"example", "examples", "sample", "template", "tmpl", "dist"}
	// Beside environments, these name values that are shared, or settings for init.
	otherWords = []string{"backend", "common", "shared", "global", "globals", "defaults", "secret", "secrets"}
)

func hasWord(name string, choices []string) bool {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(choices, word) })
}

func stem(file string) string {
	return strings.TrimSuffix(strings.TrimSuffix(path.Base(file), ".json"), ".tfvars")
}

// environmentOf names the environment that a tfvars file belongs to, by its path from the root
// module, or returns "".
func environmentOf(file string) string {
	dir, name := path.Dir(file), stem(file)
	inFolder := func(dir string) bool { return slices.Contains(environmentFolders, strings.ToLower(path.Base(dir))) }
	switch {
	case hasWord(file, exampleWords), hasWord(file, []string{"backend", "backends", "tests", "fixtures"}):
		return ""
	case dir != "." && !inFolder(dir) && (hasWord(path.Base(dir), environmentWords) || inFolder(path.Dir(dir))):
		if name == "terraform" || strings.HasSuffix(name, ".auto") || name == path.Base(dir) || hasWord(name, slices.Concat(otherWords, []string{"main", "vars", "variables", "values", "inputs"})) {
			return path.Base(dir)
		}
		return path.Base(dir) + "-" + name
	case hasWord(name, otherWords):
		return ""
	case hasWord(name, environmentWords), inFolder(dir):
		return strings.TrimPrefix(name, "terraform.")
	}
	return ""
}

// automatic returns the files that the tool reads unasked, in its order.
func (d *folder) automatic() []string {
	var fixed, auto []string
	for _, file := range d.tfvars {
		switch {
		case path.Dir(file) != d.path:
		case stem(file) == "terraform":
			fixed = append(fixed, file)
		case strings.HasSuffix(stem(file), ".auto"):
			auto = append(auto, file)
		}
	}
	return append(fixed, auto...)
}

// environments returns the folder's environments in order, and the tfvars files that none reads.
func (d *folder) environments(settings engine.Settings) (environments []environment, unused []string) {
	automatic, files := d.automatic(), map[string][]string{}
	configured := map[string]bool{}
	for name, given := range settings.Environments {
		files[name] = nil
		for _, file := range given.VarFiles {
			configured[file] = true
		}
	}
	for name, project := range d.atlantis {
		files[name] = slices.Clone(project.files)
		for _, file := range project.files {
			configured[file] = true
		}
	}
	for name, others := range d.elsewhere {
		for _, file := range others {
			if !configured[file] {
				files[name] = append(files[name], file)
			}
		}
	}
	for _, file := range d.tfvars {
		switch name := environmentOf(strings.TrimPrefix(file, d.path+"/")); {
		case configured[file] || slices.Contains(automatic, file):
		case name == "":
			unused = append(unused, file)
		default:
			files[name] = append(files[name], file)
		}
	}
	if len(files) == 0 {
		files[model.DefaultEnvironment] = nil
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		given, values := settings.Environments[name], map[string]any{}
		maps.Copy(values, d.atlantis[name].values)
		maps.Copy(values, given.Values)
		environments = append(environments, environment{name, slices.Concat(automatic, files[name], given.VarFiles), values})
	}
	return environments, unused
}
