package pipeline

import (
	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/render/internal/function/remote"
)

// External is the functions that run outside this process. It is safe for concurrent use.
type External struct{ servers map[string]*remote.Server }

// NewExternal takes the options' Functions: by name, a gRPC address or an executable. An
// executable starts when it is first needed, confined as the options say, and cannot change the
// folders in shield.
func NewExternal(options engine.Options, shield ...string) *External {
	e := &External{servers: map[string]*remote.Server{}}
	for name, target := range options.Functions {
		e.servers[name] = remote.NewServer(target, options, shield)
	}
	return e
}

// Close ends the connections and the programs. The functions start again if they are needed again.
func (e *External) Close() {
	for _, server := range e.servers {
		server.Close()
	}
}

func (e *External) server(name string) *remote.Server {
	if e == nil {
		return nil
	}
	return e.servers[name]
}
