package terragrunt

import (
	"context"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/expr"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/modules"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// A Source is a remote module or unit, as a module call would name it.
type Source struct{ Address, Version string }

func (s Source) String() string {
	return strings.TrimSpace(modules.Display(s.Address) + " " + s.Version)
}

// isRemote takes, as Terragrunt does, anything for a path that is no URL and names no well-known host.
func isRemote(written string) bool {
	first, _, _ := strings.Cut(written, "/")
	switch {
	case strings.HasPrefix(written, "file://") || strings.HasPrefix(written, "."):
		return false
	case strings.Contains(first, ":"):
		return true
	}
	return slices.Contains([]string{"github.com", "gitlab.com", "bitbucket.org"}, first) ||
		strings.HasSuffix(first, ".amazonaws.com") || strings.HasSuffix(first, ".googleapis.com")
}

// parseSource turns tfr://HOST/NAMESPACE/NAME/SYSTEM?version=V into a registry's address and a version.
func parseSource(written string) Source {
	location, isRegistry := strings.CutPrefix(written, "tfr://")
	if !isRegistry {
		return Source{Address: written}
	}
	location, query, _ := strings.Cut(location, "?")
	parameters, _ := url.ParseQuery(query)
	return Source{strings.TrimRight(strings.TrimPrefix(location, "/"), "/."), parameters.Get("version")}
}

// localSource returns the folder that a path names.
func (c *configuration) localSource(written string) (folder, error) {
	name, _, _ := strings.Cut(strings.TrimPrefix(written, "file://"), "?")
	name = strings.ReplaceAll(name, `\`, "/")
	abs := from(c.dir, name)
	info, err := c.stat(abs)
	found := c.locate(abs)
	// With update_source_with_cas, a generated file's path starts from the folder that it was copied from.
	if original := c.locate(c.dir); err != nil && !path.IsAbs(name) {
		other := folder{original.foreign, path.Join(original.dir, name)}
		if info, err := c.loaderOf(other).Tree.Stat(other.dir); err == nil && info.IsDir() {
			return other, nil
		}
	}
	if err != nil {
		return folder{}, err
	}
	if !info.IsDir() {
		return folder{}, notEvaluated("the source %s is a file, which is not unpacked", path.Base(name))
	}
	found.dir, err = c.loaderOf(found).Tree.Resolve(found.dir)
	return found, err
}

// resolve finds a remote source among what is downloaded. Its error is a gap.
func (e *Estate) resolve(ctx context.Context, remote Source, dir, subject string) (folder, error) {
	found, err := e.resolver.Resolve(ctx, modules.Call{Root: dir, Key: subject, Source: remote.Address, Version: remote.Version, Own: e.loader})
	if err != nil {
		return folder{}, &expr.Limitation{
			Code: model.GapModuleNotRead, Reason: fmt.Sprintf("the source %s was not read: %v", remote, err), Remedy: model.RemedyFetch,
		}
	}
	return folder{found.Module.Loader, found.Module.Dir}, nil
}
