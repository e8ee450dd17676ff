package analyze

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/iac-advisor/iac-advisor/internal/config"
	"github.com/iac-advisor/iac-advisor/internal/git"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

// defaultBases are tried in order when no base is given. HEAD still shows what is not committed.
var defaultBases = []string{"upstream/HEAD", "origin/HEAD", "origin/main", "origin/master", "main", "master", "HEAD"}

// A Session checks the projects of the files that an editor has open in one repository. Its paths
// are absolute. It is for the language server and one goroutine at a time, and is not part of the API.
type Session struct {
	// Warning says why the session compares with no base, if it should have had one.
	Warning string

	// lifetime ends with the session, and not with one check.
	lifetime context.Context
	options  Options
	// realDir is the session's folder with its links resolved.
	realDir string
	// checker is nil until it opens. base is the commit that it was to be opened with.
	checker *checker
	base    string
	// overlay and stamps are what the checker was last told of the buffers and of the disk.
	overlay map[string][]byte
	stamps  map[string]stamp
	// paths holds the editor's own path for each open file, which may lead through a link.
	paths map[string]string
	// last is nil unless the last check ended well.
	last *snapshot
	// tried holds the findings of last whose edits have been tried.
	tried map[*Finding]bool
}

type stamp struct {
	size     int64
	modified time.Time
}

// NewSession returns a session for the repository that holds a folder. The caller closes it.
func NewSession(ctx context.Context, options Options, dir string) *Session {
	options.Paths, options.AllowEmpty, options.lasting = []string{dir}, true, true
	// The first check reports a folder that does not exist.
	realDir, _ := resolve(dir)
	return &Session{lifetime: ctx, options: options, realDir: realDir}
}

// Close removes the session's copy of the base.
func (s *Session) Close() {
	if s.checker != nil {
		s.checker.close()
	}
	s.checker, s.last = nil, nil
}

// Check returns the findings of the projects that hold the buffers, and their gaps as findings. With
// rescan, it first looks for what has changed on disk, and for a new merge base.
func (s *Session) Check(ctx context.Context, buffers map[string][]byte, rescan bool) (findings []Finding, err error) {
	s.last = nil
	crash := catch(func() {
		err = s.update(buffers, rescan)
		if err == nil {
			s.last, err = s.checker.snapshot(ctx)
		}
	})
	if crash != nil {
		s.Close()
		return nil, fmt.Errorf("iac-advisor crashed: %v", crash)
	}
	if err != nil {
		return s.findingsOfError(err)
	}
	s.tried = map[*Finding]bool{}
	return s.findings(), nil
}

func (s *Session) update(buffers map[string][]byte, rescan bool) error {
	contents := map[string][]byte{}
	if rescan || s.checker == nil {
		if err := s.follow(s.mergeBase()); err != nil {
			return err
		}
		contents = s.changedOnDisk()
	}
	overlay, names := s.name(buffers)
	for name := range s.overlay {
		if overlay[name] == nil {
			contents[name] = nil
		}
	}
	for name, content := range overlay {
		_, changedOnDisk := contents[name]
		if old := s.overlay[name]; changedOnDisk || old == nil || !bytes.Equal(old, content) {
			contents[name] = content
		}
	}
	s.overlay = overlay
	s.checker.ask(names)
	return s.checker.update(s.lifetime, contents)
}

// mergeBase returns "" where there is none.
func (s *Session) mergeBase() string {
	repository, found := git.Find(s.options.Paths[0])
	if !found {
		return ""
	}
	revisions := defaultBases
	if s.options.Base != "" {
		revisions = []string{s.options.Base}
	}
	for _, revision := range revisions {
		commit, err := repository.MergeBase(s.lifetime, revision)
		if err == nil {
			return commit
		}
		if s.options.Base != "" {
			s.Warning = "changes are not compared with a base: " + err.Error()
		}
	}
	return ""
}

// follow opens the checker anew if the base is another. One that cannot be copied is done without.
func (s *Session) follow(base string) error {
	if s.checker != nil && base == s.base {
		return nil
	}
	s.Close()
	options := s.options
	options.Base = base
	c, err := open(s.lifetime, options)
	if err != nil && base != "" {
		withBase := err
		options.Base = ""
		c, err = open(s.lifetime, options)
		if err == nil {
			s.Warning = "changes are not compared with a base: " + withBase.Error()
		}
	}
	if err != nil {
		return err
	}
	c.baseResults = &baseResults{ctx: s.lifetime}
	s.checker, s.base, s.overlay, s.stamps = c, base, nil, stampsOf(c.tree)
	return nil
}

// changedOnDisk returns those files with no content, as update takes them.
func (s *Session) changedOnDisk() map[string][]byte {
	changed := map[string][]byte{}
	tree, err := s.checker.openTree(s.checker.list(s.lifetime))
	if err != nil {
		return changed
	}
	now := stampsOf(tree)
	for _, stamps := range []map[string]stamp{s.stamps, now} {
		for name := range stamps {
			if s.stamps[name] != now[name] {
				changed[name] = nil
			}
		}
	}
	s.stamps = now
	return changed
}

func stampsOf(tree *source.Tree) map[string]stamp {
	stamps := map[string]stamp{}
	for _, name := range slices.Concat(tree.Files(), tree.ChartTemplates()) {
		if info, err := os.Stat(tree.Abs(name)); err == nil {
			stamps[name] = stamp{info.Size(), info.ModTime()}
		}
	}
	return stamps
}

// programSources are read from the disk by another process, so that places in them are those of the saved file.
var programSources = []string{".ts", ".mts", ".js", ".mjs", ".cjs", ".py", ".go", ".cs", ".fs", ".java"}

// name returns the buffers by the files that their paths lead to, and the names to ask the checker about.
func (s *Session) name(buffers map[string][]byte) (overlay map[string][]byte, names []string) {
	tree := s.checker.tree
	overlay, s.paths = map[string][]byte{}, map[string]string{}
	for abs, content := range buffers {
		dir, err := resolveGone(filepath.Dir(abs))
		name, inside := tree.Rel(filepath.Join(dir, filepath.Base(abs)))
		if err != nil || !inside || source.InForeignFolder(name) {
			continue
		}
		target := s.resolved(name)
		names, s.paths[target] = append(names, name), abs
		if !slices.Contains(programSources, path.Ext(name)) {
			overlay[target] = content
		}
	}
	slices.Sort(names)
	return overlay, names
}

func (s *Session) resolved(name string) string {
	if target, err := s.checker.tree.Resolve(name); err == nil {
		return target
	}
	return name
}

// ask makes the next update select the projects of other paths.
func (c *checker) ask(paths []string) {
	if slices.Equal(paths, c.paths) {
		return
	}
	c.paths = paths
	for _, j := range c.jobs {
		// The one project that spans the repository is evaluated for the paths alone.
		j.current = j.current && j.project.Tool != model.Crossplane
	}
	if found, err := config.Find(c.tree, c.configDir()); err != nil || found.File != c.settings.File {
		c.pending = append(c.pending, source.Change{Name: cmp.Or(c.settings.File, config.FileName), AddedOrRemoved: true})
	}
}

// openNames lists the open files in order.
func (s *Session) openNames() []string { return slices.Sorted(maps.Keys(s.paths)) }
