package lsp

import (
	"context"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/iac-advisor/iac-advisor/analyze"
	"github.com/iac-advisor/iac-advisor/internal/git"
	"github.com/iac-advisor/iac-advisor/internal/secret"
)

const (
	name = "iac-advisor"
	// rescanAfter bounds how long a change on disk goes unseen in an editor that watches no files.
	rescanAfter = 5 * time.Second
	// collectAfter is the pause in which garbage is collected, so that the next check needs neither a collection nor fresh memory.
	collectAfter = 50 * time.Millisecond
)

// A worker checks the documents and answers questions about them, one thing at a time.
type worker struct {
	server  *server
	options analyze.Options
	// sessions are by their folder.
	sessions   map[string]*analyze.Session
	scanned    time.Time
	collection *time.Timer
	// These are the server's, as of the last check.
	edition   int
	documents map[string]document
	folders   []string
	// published are the files that have diagnostics, and shown the messages that the user has seen.
	published map[protocol.DocumentURI]bool
	shown     map[string]bool
}

func newWorker(s *server, options analyze.Options) *worker {
	return &worker{
		server: s, options: options, sessions: map[string]*analyze.Session{}, shown: map[string]bool{},
		collection: time.AfterFunc(collectAfter, runtime.GC),
	}
}

func (w *worker) run(lifetime context.Context) {
	for lifetime.Err() == nil {
		ctx, cancel := context.WithCancel(lifetime)
		if work := w.next(cancel); work != nil {
			work(lifetime, ctx)
		} else {
			select {
			case <-w.server.wake:
			case <-lifetime.Done():
			}
		}
		cancel()
	}
	for _, session := range w.sessions {
		session.Close()
	}
}

// next takes a check if one is due, or else a question. It returns nil if there is neither.
func (w *worker) next(cancel context.CancelFunc) func(lifetime, ctx context.Context) {
	s := w.server
	s.lock.Lock()
	defer s.lock.Unlock()
	s.cancel = cancel
	if s.stale {
		rescan := s.rescan || time.Since(w.scanned) > rescanAfter
		s.stale, s.rescan = false, false
		w.edition, w.documents, w.folders = s.edition, maps.Clone(s.documents), s.folders
		return func(lifetime, ctx context.Context) { w.check(lifetime, ctx, rescan) }
	}
	if len(s.questions) == 0 {
		return nil
	}
	asked := s.questions[0]
	s.questions = s.questions[1:]
	return func(lifetime, ctx context.Context) {
		result, err := w.answer(ctx, asked)
		_ = asked.reply(lifetime, result, err)
	}
}

func (w *worker) answer(ctx context.Context, asked question) (any, error) {
	if asked.edition == w.edition {
		result, err := asked.answer(ctx, w)
		if ctx.Err() == nil {
			return result, err
		}
	}
	return nil, jsonrpc2.NewError(protocol.CodeContentModified, "a document has changed since")
}

// check publishes nothing if it is cancelled, since the edit that cancels it brings another.
func (w *worker) check(lifetime, ctx context.Context, rescan bool) {
	w.collection.Stop()
	defer w.collection.Reset(collectAfter)
	buffers := map[string]map[string][]byte{}
	for path, open := range w.documents {
		dir := w.folderOf(path)
		if buffers[dir] == nil {
			buffers[dir] = map[string][]byte{}
		}
		buffers[dir][path] = open.text
	}
	var findings []analyze.Finding
	for _, dir := range slices.Sorted(maps.Keys(buffers)) {
		if w.sessions[dir] == nil {
			w.sessions[dir] = analyze.NewSession(lifetime, w.options, dir)
		}
		found, err := w.sessions[dir].Check(ctx, buffers[dir], rescan)
		findings = append(findings, found...)
		w.show(lifetime, protocol.MessageTypeWarning, w.sessions[dir].Warning)
		if err != nil && ctx.Err() == nil {
			w.show(lifetime, protocol.MessageTypeError, "nothing was checked: "+secret.MaskMessage(err.Error()))
		}
	}
	if rescan {
		w.scanned = time.Now()
	}
	if ctx.Err() == nil {
		w.publish(lifetime, findings)
	}
}

// folderOf returns a file's repository, or else the editor's folder that holds it, or else its own.
func (w *worker) folderOf(path string) string {
	if repository, found := git.Find(filepath.Dir(path)); found {
		return repository.Root
	}
	for _, folder := range w.folders {
		if rel, err := filepath.Rel(folder, path); err == nil && filepath.IsLocal(rel) {
			return folder
		}
	}
	return filepath.Dir(path)
}

// sessionOf returns nil for a file that is not open.
func (w *worker) sessionOf(path string) *analyze.Session {
	if _, open := w.documents[path]; !open {
		return nil
	}
	return w.sessions[w.folderOf(path)]
}

// show says each thing once, and not at every keystroke.
func (w *worker) show(ctx context.Context, kind protocol.MessageType, message string) {
	if message != "" && !w.shown[message] {
		w.shown[message] = true
		_ = w.server.conn.Notify(ctx, protocol.MethodWindowShowMessage, protocol.ShowMessageParams{Type: kind, Message: name + ": " + message})
	}
}
