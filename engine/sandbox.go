package engine

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/process"
)

// Sandbox confines a program as the options say, and shields the repository's folders. The caller
// adds the further paths that its program needs.
func (o Options) Sandbox(repository ...string) *process.Sandbox {
	sandbox := &process.Sandbox{AllowNetwork: o.AllowNetwork, Require: o.RequireIsolation, Shield: repository, Read: slices.Clone(o.AllowRead)}
	// A variable such as KUBECONFIG is of no use without its file.
	for _, name := range o.PassEnv {
		for _, path := range filepath.SplitList(os.Getenv(name)) {
			if filepath.IsAbs(path) {
				sandbox.Read = append(sandbox.Read, path)
			}
		}
	}
	return sandbox
}
