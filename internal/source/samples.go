package source

import (
	"path"
	"regexp"
	"strings"
)

var (
	sampleName = regexp.MustCompile(`(?i)^(?:example|sample|fixture|docs?|demos)$|(?:^|[^a-z])(?:examples|samples|fixtures|tests|testdata|e2e)(?:$|[^a-z])`)
	// stageOrSample names a real environment where it stands among environments.
	stageOrSample   = regexp.MustCompile(`(?i)^(?:test|demo)$`)
	environmentList = regexp.MustCompile(`(?i)^(?:envs?|environments?|stages|stacks|live|overlays|clusters|accounts|workspaces)$`)
)

// SampleFolders lists the folders of examples, fixtures or tests that hold a file, the outermost first.
func SampleFolders(file string) []string {
	var folders []string
	parent := ""
	for name := range strings.SplitSeq(path.Dir(file), "/") {
		folder := path.Join(parent, name)
		if sampleName.MatchString(name) || stageOrSample.MatchString(name) && !environmentList.MatchString(path.Base(parent)) {
			folders = append(folders, folder)
		}
		parent = folder
	}
	return folders
}

// IsSample reports whether a file is under a folder of examples, fixtures or tests.
func IsSample(file string) bool { return len(SampleFolders(file)) > 0 }
