package language

import (
	"context"
	"path/filepath"

	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/monitor"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/project"
)

// A Plugin is a component package that is ready to be started, once for each run.
type Plugin struct{ child *child }

// PreparePlugin is Prepare for the source of a component package.
func (h *Host) PreparePlugin(ctx context.Context, p *project.Project) (*Plugin, *Failure) {
	prepare := runtimes[p.Runtime]
	if prepare == nil {
		return nil, &Failure{Cause: Unsupported, Message: "the embedded engine does not run component packages whose runtime is " + p.Runtime}
	}
	c, failure := h.prepare(ctx, p, prepare)
	return &Plugin{c}, failure
}

// PrepareBinary is Prepare for an installed plugin, which runs in the folder of the program that uses it.
func (h *Host) PrepareBinary(ctx context.Context, user *project.Project, binary string) (*Plugin, *Failure) {
	c, failure := h.prepare(ctx, user, func(_ context.Context, c *child) *Failure {
		c.path, c.packages = binary, []string{filepath.Dir(binary)}
		c.args = func(address string, _ monitor.Settings) []string { return []string{address} }
		return nil
	})
	return &Plugin{c}, failure
}

// Close removes what preparing the plugin left on disk.
func (p *Plugin) Close() { p.child.Close() }

// Start starts the plugin, confined as a program is, against a monitor.
func (p *Plugin) Start(ctx context.Context, m *monitor.Monitor) (monitor.Plugin, *Failure) {
	s, failure := p.child.startService(ctx, m)
	if failure != nil {
		return nil, failure
	}
	return &runningPlugin{ServedPlugin: m.Connect(s.connection, s.address), child: p.child, service: s}, nil
}

type runningPlugin struct {
	*monitor.ServedPlugin
	child   *child
	service *service
}

func (p *runningPlugin) Close() []string {
	_, _ = p.service.stop()
	return append(p.service.log.readsIn(p.child.tree), p.child.reads...)
}
