package process

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// maxLinks is the kernel's limit for one path.
const maxLinks = 40

type mountKind int

// Of two mounts at one path, the earlier kind is made first.
const (
	// asEmpty lays an empty folder over a private one.
	asEmpty mountKind = iota
	asShielded
	asWritable
	asReadOnly
	// asLink makes a symbolic link anew, inside an emptied folder.
	asLink
	// asFolder makes a folder there that the program expects, without its content.
	asFolder
	// asHidden empties a credential's file or folder.
	asHidden
)

// A mount is one step in building the sandbox's view of the file system.
type mount struct {
	Kind mountKind
	// Path has no links in it, but for the last name of a link.
	Path   string
	Target string `json:",omitempty"`
	// Extra holds the content of further files of a shielded folder, by their names in it.
	Extra map[string]string `json:",omitempty"`
}

// planMounts returns the steps that leave a command the repository, its toolchain and the paths that
// its sandbox names, and nothing else of the user's own folders. An outer path comes before an inner one.
func planMounts(command Command) []mount {
	sandbox := command.Sandbox
	dir, _ := filepath.Abs(command.Dir)
	named := resolved(slices.Concat(sandbox.Shield, sandbox.Write, sandbox.Read))
	var private []string
	if !command.InheritEnv {
		private = slices.DeleteFunc(privateFolders(), func(folder string) bool { return slices.Contains(named, folder) })
	}
	var wanted []mount
	want := func(kind mountKind, paths ...string) {
		for _, path := range paths {
			if target, links := follow(path); target != "" {
				wanted = append(wanted, links...)
				wanted = append(wanted, mount{Kind: kind, Path: target})
			}
		}
	}
	want(asEmpty, private...)
	want(asShielded, sandbox.Shield...)
	want(asWritable, sandbox.Write...)
	want(asReadOnly, sandbox.Read...)
	want(asReadOnly, toolchainOf(command.Path, dir, resolved(sandbox.Shield))...)
	want(asFolder, dir, os.TempDir())
	for _, path := range credentialPaths(!command.InheritEnv) {
		if !slices.ContainsFunc(named, func(allowed string) bool { return within(allowed, path) }) {
			want(asHidden, path)
		}
	}
	order := func(a, b mount) int { return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Kind, b.Kind)) }
	slices.SortFunc(wanted, order)
	steps := withEffect(slices.CompactFunc(wanted, func(a, b mount) bool { return order(a, b) == 0 }))
	for i, step := range steps {
		if step.Kind == asShielded {
			steps[i].Extra = sandbox.extraIn(step.Path)
		}
	}
	return steps
}

// extraIn returns the extra files of the shielded folder whose path, with no links in it, is target.
func (s *Sandbox) extraIn(target string) map[string]string {
	files := map[string]string{}
	for _, folder := range s.Shield {
		if followed, _ := follow(folder); followed != target {
			continue
		}
		for path, content := range s.Extra {
			if name, inside := strings.CutPrefix(path, folder+"/"); inside {
				files[name] = content
			}
		}
	}
	return files
}

// withEffect drops the steps that the mounts around them make needless.
func withEffect(wanted []mount) []mount {
	var steps []mount
	for _, step := range wanted {
		outer := mount{Kind: asWritable}
		for _, earlier := range steps {
			if earlier.Kind != asFolder && within(step.Path, earlier.Path) {
				outer = earlier
			}
		}
		var needed bool
		switch step.Kind {
		case asEmpty, asHidden:
			needed = outer.Kind != asEmpty && outer.Kind != asHidden
		case asShielded:
			needed = true
		case asWritable:
			needed = outer.Kind != asWritable
		case asReadOnly, asLink, asFolder:
			// A home folder that is on PATH stays empty.
			needed = outer.Kind == asEmpty && outer.Path != step.Path
		}
		if needed {
			steps = append(steps, step)
		}
	}
	return steps
}

// follow resolves a path as the kernel does, and returns the links on the way too. The target is ""
// if there is none.
func follow(path string) (target string, links []mount) {
	if path == "" {
		return "", nil
	}
	path, _ = filepath.Abs(path)
	target = "/"
	names := strings.Split(path, "/")
	for len(names) > 0 {
		next := filepath.Join(target, names[0])
		names = names[1:]
		info, err := os.Lstat(next)
		if err != nil || len(links) > maxLinks {
			return "", nil
		}
		if info.Mode()&os.ModeSymlink == 0 {
			target = next
			continue
		}
		content, _ := os.Readlink(next)
		links = append(links, mount{Kind: asLink, Path: next, Target: content})
		names = append(strings.Split(content, "/"), names...)
		if filepath.IsAbs(content) {
			target = "/"
		}
	}
	return target, links
}

func within(path, dir string) bool {
	return path == dir || strings.HasPrefix(path, strings.TrimSuffix(dir, "/")+"/")
}

func withinAny(path string, dirs []string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool { return within(path, dir) })
}
