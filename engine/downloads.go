package engine

import (
	"net/http"

	"github.com/iac-advisor/iac-advisor/internal/download"
)

// ModuleDownloads returns a session for FetchModules, or nil if the run stays offline.
func (o Options) ModuleDownloads() *download.Session {
	if !o.FetchModules {
		return nil
	}
	return download.NewSession(http.DefaultTransport, nil)
}
