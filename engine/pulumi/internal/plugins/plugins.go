// Package plugins finds the plugin that builds a package's components: a folder of the repository,
// or what `pulumi install` has put on this machine.
package plugins

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/language"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/monitor"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/project"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/yamlprogram"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

const install = "run `pulumi install`, or run with --engine cli and your own login"

// A Set holds the plugins of one project, each prepared once for all its runs.
type Set struct {
	host    *language.Host
	options engine.Options

	mu sync.Mutex
	// users are the project, and the packages that it has led to, which may declare further ones.
	users    []*project.Project
	prepared map[string]*prepared
}

// A prepared has one of yaml, process and err.
type prepared struct {
	yaml    *project.Project
	process *language.Plugin
	err     error
	// own says that the plugin is the repository's, so that its errors are the program's.
	own bool
}

// NewSet returns the plugins of a project.
func NewSet(p *project.Project, host *language.Host, options engine.Options) *Set {
	return &Set{host: host, options: options, users: []*project.Project{p}, prepared: map[string]*prepared{}}
}

// Close removes what preparing the plugins left on disk.
func (s *Set) Close() {
	for _, p := range s.prepared {
		if p.process != nil {
			p.process.Close()
		}
	}
}

// Open starts a package's plugin for one run. It lasts until it is closed, or the context ends.
func (s *Set) Open(ctx context.Context, m *monitor.Monitor, name, version string) (monitor.Plugin, error) {
	p := s.prepare(ctx, name, version)
	switch {
	case p.err != nil:
		return nil, p.err
	case p.yaml != nil:
		return yamlprogram.Components(p.yaml, m), nil
	}
	plugin, failure := p.process.Start(ctx, m)
	switch {
	case failure != nil:
		return nil, p.errorOf(name, failure)
	case p.own:
		return plugin, nil
	}
	return thirdParty{plugin}, nil
}

func (s *Set) prepare(ctx context.Context, name, version string) *prepared {
	s.mu.Lock()
	defer s.mu.Unlock()
	key := name + "@" + version
	if s.prepared[key] == nil {
		s.prepared[key] = s.find(ctx, name, version)
	}
	return s.prepared[key]
}

func (s *Set) find(ctx context.Context, name, version string) *prepared {
	user := s.users[max(slices.IndexFunc(s.users, func(p *project.Project) bool { return p.Package(name).Source != "" }), 0)]
	declared := user.Package(name)
	if declared.Dir != "" {
		user.Tree.NoteRead(declared.Dir)
		return s.fromSource(ctx, user.Tree, declared.Dir, name)
	}
	installed, subfolder := findInstalled(name, version, declared)
	switch {
	// The components of this plugin ask a cluster about each kind.
	case name == "kubernetes":
		return &prepared{err: &monitor.Unbuilt{}}
	case installed.Binary != "" && s.options.NoExec:
		return &prepared{err: errNoExec}
	case installed.Binary != "":
		plugin, failure := s.host.PrepareBinary(ctx, s.users[0], installed.Binary)
		return (&prepared{}).with(name, plugin, failure)
	}
	tree, err := source.Open(installed.Dir)
	if installed.Dir == "" || err != nil {
		return &prepared{err: &monitor.Unbuilt{Reason: "it is not installed", Remedy: install}}
	}
	return s.fromSource(ctx, tree, subfolder, name)
}

// findInstalled also returns the package's folder in what is installed. A git repository is installed under its URL.
func findInstalled(name, version string, declared project.Package) (language.Installed, string) {
	if !declared.IsGit() {
		return language.FindInstalled("resource", name, cmp.Or(version, declared.Version)), "."
	}
	address := strings.TrimPrefix(strings.TrimPrefix(declared.Source, "https://"), "git://")
	repository, subfolder, marked := strings.Cut(address, ".git")
	if parts := strings.SplitN(address, "/", 4); !marked && len(parts) == 4 {
		repository, subfolder = path.Join(parts[:3]...), parts[3]
	}
	folder := strings.ReplaceAll(path.Join(repository+".git", subfolder), "/", "_")
	return language.FindInstalled("resource", folder, declared.Version), path.Join(".", subfolder)
}

var errNoExec = &monitor.Unbuilt{Reason: "--no-exec is set", Remedy: "leave out --no-exec"}

func (s *Set) fromSource(ctx context.Context, tree *source.Tree, dir, name string) *prepared {
	p := &prepared{own: tree.Root == s.users[0].Tree.Root}
	definition, err := project.LoadPlugin(tree, dir, name)
	if _, unreadable := errors.AsType[*project.UnreadableError](err); unreadable {
		p.err = &monitor.Unbuilt{Reason: fmt.Sprintf("%s has no PulumiPlugin.yaml that can be read", dir)}
		return p
	}
	switch {
	case err != nil:
		p.err = err
		return p
	case definition.Runtime == "yaml":
		p.yaml = definition
	case s.options.NoExec:
		p.err = errNoExec
	default:
		host := s.host
		if !p.own {
			host = language.NewHost(tree, s.options)
		}
		plugin, failure := host.PreparePlugin(ctx, definition)
		p.with(name, plugin, failure)
	}
	s.users = append(s.users, definition)
	return p
}

func (p *prepared) with(name string, plugin *language.Plugin, failure *language.Failure) *prepared {
	if failure != nil {
		p.err = p.errorOf(name, failure)
	} else {
		p.process = plugin
	}
	return p
}

func (p *prepared) errorOf(name string, failure *language.Failure) error {
	if !p.own || failure.Cause != language.Crash && failure.Cause != language.Syntax {
		return &monitor.Unbuilt{Reason: failure.Message, Remedy: failure.Remedy}
	}
	if failure.Location.File != "" {
		return fmt.Errorf("the package %s fails at %s: %s", name, failure.Location, failure.Message)
	}
	return fmt.Errorf("the package %s fails: %s", name, failure.Message)
}

// A thirdParty plugin may fail for want of the network, a tool or a real value, which is no fault of the program.
type thirdParty struct{ monitor.Plugin }

func (p thirdParty) Construct(ctx context.Context, r *monitor.Registration) (*monitor.Built, error) {
	built, err := p.Plugin.Construct(ctx, r)
	if err != nil {
		message, _, _ := strings.Cut(err.Error(), "\n")
		return nil, &monitor.Unbuilt{Reason: "it failed: " + message}
	}
	return built, nil
}
