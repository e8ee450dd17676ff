package runner

import (
	"maps"
	"path"
	"regexp"
	"slices"

	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/language"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/placeholder"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// untracked holds the names that git leaves out and the program has failed without. Each is true if it is taken for a folder.
type untracked map[string]bool

var wrongFileType = regexp.MustCompile(`(?:EISDIR|ENOTDIR|(?:Is|Not) a directory)`)

// addFile adds a placeholder for a file that a build or a person supplies before a real run.
func (r *Runner) addFile(outcome *language.Outcome) bool {
	failure := outcome.Failure
	if wrongFileType.MatchString(failure.Message) && r.newestFile != "" {
		r.files[r.newestFile] = !r.files[r.newestFile]
		r.newestFile = ""
		return true
	}
	name := failure.UntrackedFile
	if _, added := r.files[name]; added || name == "" || failure.HoldsPlaceholder {
		return false
	}
	r.files[name] = path.Ext(name) == ""
	r.newestFile = name
	return true
}

// render returns the content of each file. A folder holds one.
func (u untracked) render(placeholders *placeholder.Set) map[string]string {
	contents := map[string]string{}
	for name, isFolder := range u {
		subject := &placeholder.Subject{Origin: model.Origin{Kind: model.FromVariable, Address: name}, Seed: name, Label: path.Base(name)}
		content := placeholders.Text(subject, nil)
		if isFolder {
			name = path.Join(name, placeholders.Text(subject, model.Path{"file"}))
		}
		contents[name] = content
	}
	return contents
}

// given leaves out the name that a failure still misses: only a confined program can get a placeholder file.
func (u untracked) given(failure *language.Failure) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(u)), func(name string) bool { return failure != nil && name == failure.UntrackedFile })
}
