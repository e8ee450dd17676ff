package language

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/shell"
)

var (
	goReplacement = regexp.MustCompile(`replacement directory (\S+) does not exist|\(replaced by (\S+)\): reading`)
	// editablePath matches a line of a .pth file, and a value in the table that setuptools writes.
	editablePath = regexp.MustCompile(`(?m)(?:^|: ')(/[^'\r\n]+)`)
)

// explainHidden corrects a failure for want of a package that is installed, but as a link to a part of the
// home folder that the sandbox hides. The repository may have made the link, so it is not followed unasked.
func (c *child) explainHidden(failure *Failure, missing string) {
	home, err := os.UserHomeDir()
	if err != nil {
		return
	}
	home, _ = filepath.EvalSymlinks(home)
	for _, candidate := range c.placesOf(missing, failure.Output) {
		target, err := filepath.EvalSymlinks(candidate)
		inHome, isInHome := strings.CutPrefix(target, home+string(filepath.Separator))
		if err != nil || !isInHome || c.shows(target) {
			continue
		}
		failure.Cause = NoPackages
		failure.Message = "a package is linked from a part of your home folder that programs cannot see"
		failure.Remedy = fmt.Sprintf("if you trust it, run with `--allow-read ~/%s`", shell.Quote(inHome))
		return
	}
}

// shows reports whether the sandbox has a path by name.
func (c *child) shows(path string) bool {
	sandbox := c.command("").Sandbox
	return slices.ContainsFunc(slices.Concat(sandbox.Shield, sandbox.Read), func(shown string) bool {
		shown, _ = filepath.Abs(shown)
		shown, _ = filepath.EvalSymlinks(shown)
		relative, err := filepath.Rel(shown, path)
		return err == nil && filepath.IsLocal(relative)
	})
}

// placesOf returns the folders from which the runtime would load a package that it did not find.
func (c *child) placesOf(name, output string) []string {
	dir := c.tree.Installed.Abs(c.dir)
	if match := goReplacement.FindStringSubmatch(output); match != nil {
		folder := match[1] + match[2]
		if !filepath.IsAbs(folder) {
			folder = filepath.Join(dir, folder)
		}
		return []string{folder}
	}
	if name == "" {
		return nil
	}
	if c.project.Runtime == "python" {
		module, _, _ := strings.Cut(name, ".")
		return editableFolders(filepath.Dir(filepath.Dir(c.path)), module)
	}
	parts := strings.Split(name, "/")
	if strings.HasPrefix(name, "@") && len(parts) > 1 {
		parts[0] += "/" + parts[1]
	}
	var places []string
	for _, above := range ancestors(dir) {
		places = append(places, filepath.Join(above, "node_modules", parts[0]))
	}
	return places
}

// editableFolders returns the folders that `pip install -e` has added to an environment for a module.
func editableFolders(environment, module string) (folders []string) {
	for _, pattern := range []string{"*.pth", "__editable__*.py"} {
		files, _ := filepath.Glob(filepath.Join(environment, "lib*", "python*", "site-packages", pattern))
		for _, file := range files {
			if info, err := os.Lstat(file); err != nil || !info.Mode().IsRegular() {
				continue
			}
			text, _ := os.ReadFile(file)
			for _, match := range editablePath.FindAllStringSubmatch(string(text), -1) {
				folder := match[1]
				if filepath.Base(folder) == module {
					folder = filepath.Dir(folder)
				}
				if exists(filepath.Join(folder, module)) || exists(filepath.Join(folder, module+".py")) {
					folders = append(folders, folder)
				}
			}
		}
	}
	return folders
}
