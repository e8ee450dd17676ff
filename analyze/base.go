package analyze

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/config"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

// openBase waits for the working tree's projects to be found, so that no file is parsed twice.
func (c *checker) openBase(ctx context.Context, awaitHead func() *revision) error {
	if c.base != nil {
		awaitHead()
		c.base = c.updatedBase()
		return nil
	}
	if err := c.needGit("--base"); err != nil {
		return err
	}
	listing, err := c.listBase(ctx, c.options.Base)
	if err != nil {
		return fmt.Errorf("--base: %w", err)
	}
	base, changes, err := c.copyBase(ctx, listing, c.options.lasting || c.options.fetching)
	if err != nil {
		return fmt.Errorf("--base: %w", err)
	}
	// The base was applied with its own values, but a change may be the one that first supplies them.
	own, err := config.Find(base.tree, c.configDir())
	if err != nil {
		own = &config.Config{}
	}
	effective := *own
	effective.Projects = maps.Clone(c.settings.Projects)
	if c.options.ConfigFrom == "" && effective.Projects != nil {
		maps.Copy(effective.Projects, own.Projects)
	}
	effective.Links = c.settings.Links
	if c.options.ConfigFrom == "" {
		effective.Links = slices.Concat(own.Links, effective.Links)
	}
	awaitHead()
	c.base = c.openRevision(base.tree.Borrowing(base.ignored), &effective, changes)
	c.base.commit = listing.commit
	if slices.ContainsFunc(c.base.projects, func(project *model.Project) bool { return project.Tool == model.Pulumi && project.Language != "yaml" }) {
		base.lendToPrograms(c.tree)
	}
	return nil
}

// changedFiles compares content, because git diff may rewrite the index. Some files are known to be the same.
func changedFiles(base, head *source.Tree, same map[string]bool) []source.Change {
	names := slices.Concat(base.Files(), head.Files(), base.ChartTemplates(), head.ChartTemplates())
	slices.Sort(names)
	var changes []source.Change
	for _, name := range slices.Compact(names) {
		// A link may be the same, and lead to a file that is not.
		target, _ := head.Resolve(name)
		isKnown := same[name] && same[target]
		if !isKnown && !sameFile(base, name, head, name) {
			changes = append(changes, source.Change{Name: name, AddedOrRemoved: !base.Has(name) || !head.Has(name)})
		}
	}
	return changes
}

func sameFile(base *source.Tree, baseName string, head *source.Tree, headName string) bool {
	before, err := base.Read(baseName)
	if err != nil {
		return false
	}
	after, err := head.Read(headName)
	return err == nil && bytes.Equal(before, after)
}

// touches reports whether the change is in any of the files or folders.
func (v *revision) touches(names []string) bool {
	search := func(name string) (int, bool) {
		return slices.BinarySearchFunc(v.changes, name, func(change source.Change, name string) int { return strings.Compare(change.Name, name) })
	}
	return slices.ContainsFunc(names, func(name string) bool {
		_, found := search(name)
		next, _ := search(name + "/")
		return found || name == "." && len(v.changes) > 0 || next < len(v.changes) && source.Within(v.changes[next].Name, name)
	})
}

// addedByFolder lists the files that only the working tree has, folder by folder.
func (v *revision) addedByFolder() [][]string {
	byFolder := map[string][]string{}
	for _, change := range v.changes {
		if change.AddedOrRemoved && !v.tree.Has(change.Name) {
			dir := path.Dir(change.Name)
			byFolder[dir] = append(byFolder[dir], change.Name)
		}
	}
	var added [][]string
	for _, dir := range slices.Sorted(maps.Keys(byFolder)) {
		added = append(added, byFolder[dir])
	}
	return added
}
