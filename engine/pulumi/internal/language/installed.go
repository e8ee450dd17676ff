package language

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/hashicorp/go-version"
)

// An Installed is a plugin on this machine. Both fields are empty if there is none.
type Installed struct {
	// Binary is empty for a plugin that is run from the source in Dir.
	Binary, Dir string
}

// FindInstalled looks for a plugin where the pulumi CLI does. With no version it takes the newest.
func FindInstalled(kind, name, wanted string) Installed {
	command := "pulumi-" + kind + "-" + name
	places := []string{command}
	if cli, err := exec.LookPath("pulumi"); err == nil {
		cli, _ = filepath.EvalSymlinks(cli)
		places = append(places, filepath.Join(filepath.Dir(cli), command))
	}
	for _, place := range places {
		if binary, err := exec.LookPath(place); err == nil && !strings.ContainsAny(name, `/\`) {
			return Installed{Binary: binary}
		}
	}
	dir := pluginDir(kind+"-"+name+"-v", strings.TrimPrefix(wanted, "v"))
	if dir == "" {
		return Installed{}
	}
	binary, _ := exec.LookPath(filepath.Join(dir, command))
	return Installed{Binary: binary, Dir: dir}
}

func pluginDir(prefix, wanted string) string {
	home, _ := os.UserHomeDir()
	plugins := filepath.Join(cmp.Or(os.Getenv("PULUMI_HOME"), filepath.Join(home, ".pulumi")), "plugins")
	entries, _ := os.ReadDir(plugins)
	var newest *version.Version
	for _, entry := range entries {
		written, isOfPlugin := strings.CutPrefix(entry.Name(), prefix)
		found, err := version.NewVersion(written)
		// A commit is written as a prerelease.
		fits := wanted == "" || written == wanted || written == "0.0.0-x"+wanted
		if isOfPlugin && entry.IsDir() && err == nil && fits && (newest == nil || found.GreaterThan(newest)) {
			newest = found
		}
	}
	if newest == nil {
		return ""
	}
	return filepath.Join(plugins, prefix+newest.Original())
}
