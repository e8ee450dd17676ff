package process

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// installationParts are what an executable in PREFIX/bin needs of PREFIX. The whole of it would be
// too much: ~/.cargo, ~/.pulumi and ~/.local keep logins beside their bin.
var installationParts = []string{
	"bin", "lib", "lib64", "libexec", "pyvenv.cfg", "share/zoneinfo", "ssl/cacert.pem", "ssl/cert.pem", "version", "versions",
}

// versionFiles tell a version manager which runtime to start. It looks in each folder above the program.
var versionFiles = []string{".go-version", ".node-version", ".nvmrc", ".python-version", ".tool-versions"}

// A toolchain collects the paths that executables need in order to run.
type toolchain struct {
	// untrusted are the repository's folders. A link in them that is no executable could lead anywhere.
	untrusted   []string
	executables []string
	paths       []string
}

// toolchainOf returns what a command needs of the user's files: its executable's installation, and
// the tools on PATH.
func toolchainOf(executable, dir string, untrusted []string) []string {
	t := &toolchain{untrusted: untrusted}
	t.addExecutable(executable)
	for _, entry := range filepath.SplitList(os.Getenv("PATH")) {
		if t.trusts(entry) {
			t.paths = append(t.paths, entry)
			t.addInstallation(entry)
		}
	}
	for _, name := range []string{"LD_LIBRARY_PATH", "SSL_CERT_FILE", "SSL_CERT_DIR"} {
		t.add(filepath.SplitList(os.Getenv(name))...)
	}
	for _, home := range homes() {
		t.addIn(home, versionFiles)
		t.addIn(home, []string{".asdfrc", ".config/mise/config.toml", ".local/state/mise"})
	}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		t.addIn(dir, versionFiles)
	}
	return t.paths
}

func (t *toolchain) trusts(path string) bool {
	_, links := follow(path)
	return filepath.IsAbs(path) && !slices.ContainsFunc(links, func(link mount) bool { return withinAny(link.Path, t.untrusted) })
}

func (t *toolchain) add(paths ...string) {
	for _, path := range paths {
		if t.trusts(path) {
			t.paths = append(t.paths, path)
		}
	}
}

func (t *toolchain) addIn(dir string, names []string) {
	for _, name := range names {
		t.add(filepath.Join(dir, name))
	}
}

// addExecutable follows one link at a time, since each may be in another installation: a virtual
// environment's python leads to that of pyenv or uv.
func (t *toolchain) addExecutable(path string) {
	path, err := exec.LookPath(path)
	if err != nil || slices.Contains(t.executables, path) {
		return
	}
	t.executables = append(t.executables, path)
	t.paths = append(t.paths, path)
	dir, _ := follow(filepath.Dir(path))
	t.addInstallation(dir)
	target, err := os.Readlink(path)
	switch {
	case err != nil:
		t.addExecutable(interpreterOf(path))
	case filepath.IsAbs(target):
		t.addExecutable(target)
	default:
		t.addExecutable(filepath.Join(dir, target))
	}
}

// addInstallation adds what the executables in a folder need. For the shims of pyenv, asdf, mise,
// Volta and the like, that is all of the version manager.
func (t *toolchain) addInstallation(dir string) {
	prefix := filepath.Dir(filepath.Clean(dir))
	switch {
	case filepath.Base(dir) == "shims" || filepath.Base(prefix) == ".volta":
		t.add(prefix)
	case filepath.Base(dir) == "bin":
		t.addIn(prefix, installationParts)
		t.addExecutable(basePython(prefix))
	}
}

// basePython returns the interpreter that a virtual environment was copied from, or "".
func basePython(environment string) string {
	for line := range strings.Lines(startOf(filepath.Join(environment, "pyvenv.cfg"))) {
		if key, value, _ := strings.Cut(line, "="); strings.TrimSpace(key) == "home" {
			return filepath.Join(strings.TrimSpace(value), "python3")
		}
	}
	return ""
}

// interpreterOf returns the program that a script's first line names, or "".
func interpreterOf(script string) string {
	line, _, _ := strings.Cut(startOf(script), "\n")
	line, isScript := strings.CutPrefix(line, "#!")
	words := slices.DeleteFunc(strings.Fields(line), func(word string) bool { return filepath.Base(word) == "env" || word == "-S" })
	if !isScript || len(words) == 0 {
		return ""
	}
	return words[0]
}

func startOf(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	start, _ := io.ReadAll(io.LimitReader(file, 1024))
	return string(start)
}
