package lsp

import (
	"context"
	"maps"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/iac-advisor/iac-advisor/analyze"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

var severities = map[analyze.Severity]protocol.DiagnosticSeverity{
	model.Error: protocol.DiagnosticSeverityError, model.Warning: protocol.DiagnosticSeverityWarning, model.Info: protocol.DiagnosticSeverityInformation,
}

// publish replaces all diagnostics. A file that has none left gets an empty list.
func (w *worker) publish(ctx context.Context, findings []analyze.Finding) {
	c := w.converter()
	files := map[protocol.DocumentURI]protocol.PublishDiagnosticsParams{}
	for uri := range w.published {
		files[uri] = protocol.PublishDiagnosticsParams{URI: uri}
	}
	for _, open := range w.documents {
		files[open.uri] = protocol.PublishDiagnosticsParams{URI: open.uri, Version: uint32(open.version)}
	}
	w.published = map[protocol.DocumentURI]bool{}
	// A module that several projects call has its findings in each.
	type key struct {
		at            analyze.Location
		rule, message string
	}
	seen := map[key]bool{}
	for _, finding := range findings {
		k := key{finding.Location, finding.Rule, finding.Message}
		if seen[k] {
			continue
		}
		seen[k] = true
		uri := c.uriOf(finding.Location.File)
		file := files[uri]
		file.URI = uri
		file.Diagnostics = append(file.Diagnostics, c.diagnostic(finding))
		files[uri] = file
		w.published[uri] = true
	}
	for _, uri := range slices.Sorted(maps.Keys(files)) {
		file := files[uri]
		file.Diagnostics = append([]protocol.Diagnostic{}, file.Diagnostics...)
		_ = w.server.conn.Notify(ctx, protocol.MethodTextDocumentPublishDiagnostics, file)
	}
}

func (c *converter) diagnostic(f analyze.Finding) protocol.Diagnostic {
	message := f.Message
	if len(f.Environments) > 0 && !slices.Equal(f.Environments, []string{model.DefaultEnvironment}) {
		message += " (in " + strings.Join(f.Environments, ", ") + ")"
	}
	if f.Fix != "" {
		message += "\nfix: " + f.Fix
	}
	diagnostic := protocol.Diagnostic{Range: c.rangeOf(f.Location), Severity: severities[f.Severity], Code: f.Rule, Source: name, Message: message}
	for _, related := range f.Related {
		at := protocol.Location{URI: c.uriOf(related.Location.File), Range: c.rangeOf(related.Location)}
		diagnostic.RelatedInformation = append(diagnostic.RelatedInformation, protocol.DiagnosticRelatedInformation{Location: at, Message: related.Message})
	}
	return diagnostic
}
