package terragrunt

import (
	"path"
	"regexp"
	"slices"

	"github.com/hashicorp/go-version"

	"github.com/iac-advisor/iac-advisor/internal/source"
)

// Before this release a unit's generate block replaced an included one of the same name.
var refusesRepeatedGenerate = version.Must(version.NewVersion("0.51.5"))

var (
	// A lower bound is no pin.
	pinnedRelease = regexp.MustCompile(`(?i)(?:terragrunt|\btg_version)[^\n\d>]{0,40}(\d+\.\d+\.\d+)`)
	pinEndings    = []string{"", ".terragrunt-version", ".tool-versions", ".toml", ".json", ".yml", ".yaml", ".sh", ".env"}
)

// pinsBefore reports whether the repository's version files, pipelines and images install only releases before one.
func pinsBefore(tree *source.Tree, release *version.Version) bool {
	pinned := false
	for _, name := range tree.Files() {
		if !slices.Contains(pinEndings, path.Ext(name)) {
			continue
		}
		text, _ := tree.Text(name)
		// A version file has the tool in its name alone.
		for _, match := range pinnedRelease.FindAllSubmatch(append([]byte(path.Base(name)), text...), -1) {
			found, err := version.NewVersion(string(match[1]))
			if err != nil || !found.LessThan(release) {
				return false
			}
			pinned = true
		}
	}
	return pinned
}
