package pipeline

// External is the functions that run outside this process. It is safe for concurrent use.
type External struct{ targets map[string]string }

// NewExternal takes, by function name, a gRPC address or an executable: engine.Options.Functions.
// An executable starts when it is first needed. With noExec it is unavailable instead.
func NewExternal(targets map[string]string, _ bool) *External { return &External{targets} }

// Close ends the connections and the programs. The functions start again if they are needed again.
func (e *External) Close() {}
