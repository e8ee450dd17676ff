package lsp

import (
	"context"
	"reflect"
	"slices"

	"go.lsp.dev/protocol"
)

// codeActionParams leaves out the diagnostics that the editor sends, which may be any server's.
type codeActionParams struct {
	TextDocument protocol.TextDocumentIdentifier `json:"textDocument"`
	Range        protocol.Range                  `json:"range"`
	Context      struct {
		Only []protocol.CodeActionKind `json:"only"`
	} `json:"context"`
}

func (w *worker) codeActions(ctx context.Context, params codeActionParams) ([]protocol.CodeAction, error) {
	path, only := pathOf(params.TextDocument.URI), params.Context.Only
	session, all := w.sessionOf(path), []protocol.CodeAction{}
	if session == nil || len(only) > 0 && !slices.Contains(only, protocol.QuickFix) {
		return all, nil
	}
	actions, err := session.Actions(ctx, path, int(params.Range.Start.Line)+1, int(params.Range.End.Line)+1)
	c := w.converter()
	for _, action := range actions {
		changes := map[protocol.DocumentURI][]protocol.TextEdit{}
		for _, edit := range action.Edits {
			uri := c.uriOf(edit.Location.File)
			changes[uri] = append(changes[uri], protocol.TextEdit{Range: c.rangeOf(edit.Location), NewText: edit.Text})
		}
		isSame := func(other protocol.CodeAction) bool {
			return other.Title == action.Title && reflect.DeepEqual(other.Edit.Changes, changes)
		}
		if !slices.ContainsFunc(all, isSame) {
			all = append(all, protocol.CodeAction{
				Title: action.Title, Kind: protocol.QuickFix, IsPreferred: action.Repairs,
				Diagnostics: []protocol.Diagnostic{c.diagnostic(action.Finding)}, Edit: &protocol.WorkspaceEdit{Changes: changes},
			})
		}
	}
	return all, err
}
