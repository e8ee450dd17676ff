// Package lsp is the language server: it tells an editor what a check finds in its unsaved buffers.
package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/iac-advisor/iac-advisor/analyze"
)

// ErrNoShutdown is the end of a server that was told to exit without being shut down first.
var ErrNoShutdown = errors.New("the editor sent exit without shutdown")

// A server takes the editor's messages, and leaves all slow work to its worker.
type server struct {
	conn    jsonrpc2.Conn
	version string
	// exit ends Serve, and wake tells the worker of new work.
	exit context.CancelCauseFunc
	wake chan struct{}
	// Only the reader of messages uses these.
	initialized, shutDown, canWatch bool

	lock sync.Mutex
	// documents are the open files by their paths.
	documents map[string]document
	folders   []string
	// edition counts the changes to documents. stale says that no check has begun since the last,
	// and rescan that the disk may have changed too.
	edition       int
	stale, rescan bool
	questions     []question
	// cancel stops what the worker is doing.
	cancel context.CancelFunc
}

type document struct {
	uri     protocol.DocumentURI
	version int32
	text    []byte
}

// A question is a request that the worker answers, once its check is up to date.
type question struct {
	edition int
	answer  func(context.Context, *worker) (any, error)
	reply   jsonrpc2.Replier
}

// Serve speaks to one editor until that exits or hangs up.
func Serve(ctx context.Context, stream io.ReadWriteCloser, options analyze.Options, version string) error {
	ctx, exit := context.WithCancelCause(ctx)
	defer exit(nil)
	s := &server{
		conn: jsonrpc2.NewConn(jsonrpc2.NewStream(stream)), version: version, exit: exit,
		wake: make(chan struct{}, 1), documents: map[string]document{}, cancel: func() {},
	}
	s.conn.Go(ctx, s.handle)
	go func() {
		<-s.conn.Done()
		exit(s.conn.Err())
	}()
	newWorker(s, options).run(ctx)
	if err := context.Cause(ctx); !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

func (s *server) handle(ctx context.Context, reply jsonrpc2.Replier, request jsonrpc2.Request) error {
	switch method := request.Method(); {
	case method == protocol.MethodExit && s.shutDown:
		s.exit(io.EOF)
	case method == protocol.MethodExit:
		s.exit(ErrNoShutdown)
	case s.shutDown:
		return reply(ctx, nil, jsonrpc2.ErrInvalidRequest)
	case method == protocol.MethodInitialize:
		return with(ctx, reply, request, func(params initializeParams) error { return reply(ctx, s.initialize(params), nil) })
	case !s.initialized:
		return reply(ctx, nil, jsonrpc2.NewError(jsonrpc2.ServerNotInitialized, "send initialize first"))
	default:
		return s.dispatch(ctx, reply, request)
	}
	return nil
}

func (s *server) dispatch(ctx context.Context, reply jsonrpc2.Replier, request jsonrpc2.Request) error {
	switch request.Method() {
	case protocol.MethodInitialized:
		if s.canWatch {
			go s.watchFiles(ctx)
		}
		return nil
	case protocol.MethodShutdown:
		s.shutDown = true
		return reply(ctx, nil, nil)
	case protocol.MethodTextDocumentDidOpen:
		return with(ctx, reply, request, s.didOpen)
	case protocol.MethodTextDocumentDidChange:
		return with(ctx, reply, request, s.didChange)
	case protocol.MethodTextDocumentDidClose:
		return with(ctx, reply, request, s.didClose)
	case protocol.MethodTextDocumentDidSave, protocol.MethodWorkspaceDidChangeWatchedFiles:
		s.locked(func() { s.stale, s.rescan = true, true })
		return nil
	case protocol.MethodTextDocumentHover:
		return with(ctx, reply, request, func(params protocol.HoverParams) error {
			return s.ask(reply, func(_ context.Context, w *worker) (any, error) { return w.hover(params), nil })
		})
	case protocol.MethodTextDocumentCodeAction:
		return with(ctx, reply, request, func(params codeActionParams) error {
			return s.ask(reply, func(ctx context.Context, w *worker) (any, error) { return w.codeActions(ctx, params) })
		})
	}
	return jsonrpc2.MethodNotFoundHandler(ctx, reply, request)
}

// with decodes a message's parameters for its handler. An error that it returns ends the connection.
func with[P any](ctx context.Context, reply jsonrpc2.Replier, request jsonrpc2.Request, handle func(P) error) error {
	var params P
	if err := json.Unmarshal(request.Params(), &params); err != nil {
		return reply(ctx, nil, jsonrpc2.NewError(jsonrpc2.InvalidParams, err.Error()))
	}
	return handle(params)
}

// initializeParams has only what the server reads, so that no capability of a newer protocol can fail to decode.
type initializeParams struct {
	RootURI          protocol.DocumentURI       `json:"rootUri"`
	WorkspaceFolders []protocol.WorkspaceFolder `json:"workspaceFolders"`
	Capabilities     struct {
		Workspace struct {
			DidChangeWatchedFiles protocol.DidChangeWatchedFilesWorkspaceClientCapabilities `json:"didChangeWatchedFiles"`
		} `json:"workspace"`
	} `json:"capabilities"`
}

func (s *server) initialize(params initializeParams) protocol.InitializeResult {
	s.initialized = true
	s.canWatch = params.Capabilities.Workspace.DidChangeWatchedFiles.DynamicRegistration
	s.locked(func() {
		for _, folder := range append(params.WorkspaceFolders, protocol.WorkspaceFolder{URI: string(params.RootURI)}) {
			if path := pathOf(protocol.DocumentURI(folder.URI)); path != "" {
				s.folders = append(s.folders, path)
			}
		}
	})
	return protocol.InitializeResult{
		ServerInfo: &protocol.ServerInfo{Name: name, Version: s.version},
		Capabilities: protocol.ServerCapabilities{
			TextDocumentSync:   protocol.TextDocumentSyncOptions{OpenClose: true, Change: protocol.TextDocumentSyncKindFull, Save: &protocol.SaveOptions{}},
			HoverProvider:      true,
			CodeActionProvider: protocol.CodeActionOptions{CodeActionKinds: []protocol.CodeActionKind{protocol.QuickFix}},
		},
	}
}

// watchFiles ignores a refusal: the worker also looks at the disk by itself.
func (s *server) watchFiles(ctx context.Context) {
	watchers := protocol.DidChangeWatchedFilesRegistrationOptions{Watchers: []protocol.FileSystemWatcher{
		{GlobPattern: "**/*.{tf,tofu,tfvars,hcl,yaml,yml,json,rego}"},
	}}
	_, _ = s.conn.Call(ctx, protocol.MethodClientRegisterCapability, protocol.RegistrationParams{Registrations: []protocol.Registration{
		{ID: "files", Method: protocol.MethodWorkspaceDidChangeWatchedFiles, RegisterOptions: watchers},
	}}, nil)
}

func (s *server) didOpen(params protocol.DidOpenTextDocumentParams) error {
	opened := params.TextDocument
	s.edit(opened.URI, &document{opened.URI, opened.Version, []byte(opened.Text)})
	return nil
}

func (s *server) didChange(params protocol.DidChangeTextDocumentParams) error {
	if count := len(params.ContentChanges); count > 0 {
		changed := params.TextDocument
		s.edit(changed.URI, &document{changed.URI, changed.Version, []byte(params.ContentChanges[count-1].Text)})
	}
	return nil
}

func (s *server) didClose(params protocol.DidCloseTextDocumentParams) error {
	s.edit(params.TextDocument.URI, nil)
	return nil
}

// edit replaces a document, or drops it, and cancels the work that this makes stale.
func (s *server) edit(uri protocol.DocumentURI, now *document) {
	path := pathOf(uri)
	if path == "" {
		return
	}
	s.locked(func() {
		_, wasOpen := s.documents[path]
		delete(s.documents, path)
		if now != nil {
			s.documents[path] = *now
		}
		s.edition++
		s.stale, s.rescan = true, s.rescan || !wasOpen
		s.cancel()
	})
}

func (s *server) ask(reply jsonrpc2.Replier, answer func(context.Context, *worker) (any, error)) error {
	s.locked(func() { s.questions = append(s.questions, question{s.edition, answer, reply}) })
	return nil
}

// locked changes what the server shares with the worker, and wakes that.
func (s *server) locked(change func()) {
	s.lock.Lock()
	defer s.lock.Unlock()
	change()
	select {
	case s.wake <- struct{}{}:
	default:
	}
}
