package graph

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/property"
	"github.com/iac-advisor/iac-advisor/schemas/provider"
)

var (
	// builtName matches what a build may make, even where git does not leave it out.
	builtName = regexp.MustCompile(`\.(?:zip|jar|war|tar|tgz|gz)$|(?:^|/)(?:bin|bootstrap|build|dist|out|publish|target|\.\w+)(?:/|$)`)
	// fileMakers are the words of a program that may make a file itself, which then exists only in its sandbox.
	fileMakers = []string{
		"child_process", "subprocess", "os.system", "os/exec", "local.Command", "local.run", "esbuild",
		"mkdir", "Mkdir", "makedirs", "writeFile", "WriteFile", ".write", "copyFile", "cpSync", "shutil",
	}
)

// addAbsentAssets reports the assets whose path does not exist, which the engine refuses in a preview too.
// Something may create the path first, so it is never certain.
func (b *Builder) addAbsentAssets(i *instance) {
	for _, key := range slices.Sorted(maps.Keys(i.Inputs)) {
		property.Map(i.Inputs[key], func(part any) any {
			asset, _ := part.(property.Asset)
			if written, _ := asset.Fields["path"].(string); written != "" && b.isAbsent(written) {
				b.addFault(i.address, provider.Fault{
					Problem: "absent asset", Path: []any{key}, Name: key,
					Message: fmt.Sprintf("%q is read from %s, which does not exist, and which git does not leave out", key, b.assetName(written)),
				}, i.source.Locate([]any{key}))
			}
			return part
		})
	}
}

func (b *Builder) isAbsent(written string) bool {
	tree, name := b.project.Tree, b.assetName(written)
	if !filepath.IsLocal(name) || tree.Has(name) || len(tree.Under(name)) > 0 || builtName.MatchString(name) || tree.MayBeUntracked(name) {
		return false
	}
	_, err := os.Lstat(tree.Installed.Abs(name))
	// A name that the code does not write out may come of a placeholder.
	return errors.Is(err, fs.ErrNotExist) && len(b.placeholders.Find(written)) == 0 && b.code.Mentions(path.Base(name)) &&
		!slices.ContainsFunc(fileMakers, b.code.Mentions)
}
