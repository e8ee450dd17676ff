package lsp

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/iac-advisor/iac-advisor/analyze"
	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/internal/source/sourcetest"
	"github.com/iac-advisor/iac-advisor/internal/tooltest"
)

// An editor drives a server in the same process.
type editor struct {
	*testing.T
	tree      *source.Tree
	conn      jsonrpc2.Conn
	version   int32
	open      map[string]bool
	published chan protocol.PublishDiagnosticsParams
	// shown holds the diagnostics of each file, as "RULE LINE:CHARACTER".
	shown map[protocol.DocumentURI][]string
}

func start(t *testing.T, archive string, gitCommands ...string) *editor {
	t.Parallel()
	ours, theirs := net.Pipe()
	e := &editor{
		T: t, tree: sourcetest.Tree(t, archive), conn: jsonrpc2.NewConn(jsonrpc2.NewStream(ours)), open: map[string]bool{},
		published: make(chan protocol.PublishDiagnosticsParams, 10_000), shown: map[protocol.DocumentURI][]string{},
	}
	e.git(gitCommands...)
	ended := make(chan error)
	go func() {
		ended <- Serve(context.Background(), theirs, analyze.Options{Engine: engine.Options{NoExec: true}}, "test")
	}()
	e.conn.Go(context.Background(), func(_ context.Context, _ jsonrpc2.Replier, request jsonrpc2.Request) error {
		var params protocol.PublishDiagnosticsParams
		if request.Method() != protocol.MethodTextDocumentPublishDiagnostics {
			t.Errorf("the server says %s", request.Params())
		} else if json.Unmarshal(request.Params(), &params) == nil {
			e.published <- params
		}
		return nil
	})
	t.Cleanup(func() {
		_ = ours.Close()
		if err := <-ended; err != nil {
			t.Errorf("the server ended with: %v", err)
		}
	})
	e.call(protocol.MethodInitialize, protocol.InitializeParams{RootURI: uri.File(e.tree.Root)}, nil)
	return e
}

func (e *editor) git(commands ...string) {
	for _, command := range commands {
		args := slices.Concat([]string{"-C", e.tree.Root, "-c", "user.name=test", "-c", "user.email=test@example.org"}, strings.Fields(command))
		if out, err := exec.CommandContext(e.Context(), tooltest.Need(e, "git"), args...).CombinedOutput(); err != nil {
			e.Fatalf("git %s: %v\n%s", command, err, out)
		}
	}
}

func (e *editor) call(method string, params, result any) {
	e.Helper()
	if _, err := e.conn.Call(e.Context(), method, params, result); err != nil {
		e.Fatalf("%s: %v", method, err)
	}
}

func (e *editor) document(name string) protocol.TextDocumentIdentifier {
	return protocol.TextDocumentIdentifier{URI: uri.File(e.tree.Abs(name))}
}

func (e *editor) saved(name string) string {
	text, _ := e.tree.Text(name)
	return string(text)
}

// write gives a buffer new text, and does not wait.
func (e *editor) write(name, text string) {
	e.version++
	if !e.open[name] {
		e.open[name] = true
		item := protocol.TextDocumentItem{URI: e.document(name).URI, Version: e.version, Text: text}
		_ = e.conn.Notify(e.Context(), protocol.MethodTextDocumentDidOpen, protocol.DidOpenTextDocumentParams{TextDocument: item})
		return
	}
	_ = e.conn.Notify(e.Context(), protocol.MethodTextDocumentDidChange, protocol.DidChangeTextDocumentParams{
		TextDocument:   protocol.VersionedTextDocumentIdentifier{TextDocumentIdentifier: e.document(name), Version: e.version},
		ContentChanges: []protocol.TextDocumentContentChangeEvent{{Text: text}},
	})
}

// expect compares a file's diagnostics. A request is answered only after they are up to date.
func (e *editor) expect(name string, want ...string) {
	e.Helper()
	e.hover(name, 0, 0)
	for len(e.published) > 0 {
		params := <-e.published
		e.shown[params.URI] = nil
		for _, d := range params.Diagnostics {
			e.shown[params.URI] = append(e.shown[params.URI], fmt.Sprintf("%s %d:%d", d.Code, d.Range.Start.Line, d.Range.Start.Character))
		}
	}
	if diff := cmp.Diff(want, e.shown[e.document(name).URI]); diff != "" {
		e.Errorf("%s (-want +got):\n%s", name, diff)
	}
}

func (e *editor) hover(name string, line, character uint32) string {
	e.Helper()
	var hover protocol.Hover
	at := protocol.TextDocumentPositionParams{TextDocument: e.document(name), Position: protocol.Position{Line: line, Character: character}}
	e.call(protocol.MethodTextDocumentHover, at, &hover)
	return strings.Join(strings.Fields(strings.ReplaceAll(hover.Contents.Value, "```", "")), " ")
}

// actions returns the title and the edits of each.
func (e *editor) actions(name string, line uint32) []string {
	var actions []protocol.CodeAction
	at := protocol.Position{Line: line}
	e.call(protocol.MethodTextDocumentCodeAction, protocol.CodeActionParams{TextDocument: e.document(name), Range: protocol.Range{Start: at, End: at}}, &actions)
	var all []string
	for _, action := range actions {
		all = append(all, fmt.Sprint(action.Title, action.Edit.Changes[e.document(name).URI]))
	}
	return all
}

const database = `
-- db/main.tf --
variable "zone" {}
variable "login" { sensitive = true }

resource "aws_db_instance" "orders" {
  engine            = "postgres"
  instance_class    = "db.t4g.medium"
  allocated_storage = 50
  username          = "orders"
  password          = var.login
  availability_zone = var.zone
}
-- db/dev.tfvars --
zone = "eu-west-1a"
-- db/prod.tfvars --
zone = "eu-west-1b"
-- .iac-advisor.yaml --
version: 1
rules: {unencrypted-state: off}
-- other/main.tf --
variable "db_password" {}
`

var firstCommit = []string{"init -b main", "add -A", "commit -m base"}

func TestALossShowsAsOneTypes(t *testing.T) {
	e := start(t, database, append(firstCommit, "switch -c work")...)
	saved := e.saved("db/main.tf")
	e.write("db/main.tf", saved)
	e.expect("db/main.tf")
	e.expect("other/main.tf")
	replaced := strings.Replace(saved, `= "orders"`, `= "admin"`, 1)
	e.write("db/main.tf", replaced)
	e.expect("db/main.tf", "destroys-data 7:22")
	variables, _, _ := strings.Cut(saved, "resource")
	e.write("db/main.tf", variables)
	e.expect("db/main.tf", "destroys-data 3:0")
	e.write("db/main.tf", saved)
	e.expect("db/main.tf")

	// A commit on the branch leaves the merge base where it was. One on main moves it.
	if err := os.WriteFile(e.tree.Abs("db/main.tf"), []byte(replaced), 0o600); err != nil {
		t.Fatal(err)
	}
	e.write("db/main.tf", replaced)
	for _, step := range []struct {
		command string
		want    []string
	}{{"commit -am change", []string{"destroys-data 7:22"}}, {"branch -f main", nil}} {
		e.git(step.command)
		_ = e.conn.Notify(t.Context(), protocol.MethodTextDocumentDidSave, protocol.DidSaveTextDocumentParams{TextDocument: e.document("db/main.tf")})
		e.expect("db/main.tf", step.want...)
	}
}

func TestHover(t *testing.T) {
	e := start(t, database+`
-- shop/Pulumi.yaml --
name: shop
runtime: yaml
config:
  size: {type: integer}
resources:
  jobs:
    type: aws:sqs:Queue
    properties: {fifoQueue: false, delaySeconds: "${size}"}
-- shop/Pulumi.dev.yaml --
config: {shop:size: 1}
-- shop/Pulumi.prod.yaml --
config: {shop:size: 9}
`)
	for _, c := range []struct {
		file            string
		line, character uint32
		want            string
	}{
		{"db/main.tf", 9, 4, `text aws_db_instance.orders: availability_zone dev "eu-west-1a" prod "eu-west-1b" Changing it replaces the resource.`},
		{"db/main.tf", 5, 25, `text aws_db_instance.orders: instance_class dev "db.t4g.medium" prod "db.t4g.medium" It changes in place.`},
		{"db/main.tf", 8, 4, `text aws_db_instance.orders: password dev (secret) prod (secret) It changes in place.`},
		{"db/main.tf", 0, 3, `text variable zone: value dev "eu-west-1a" prod "eu-west-1b"`},
		{"db/main.tf", 2, 0, ""},
		{"shop/Pulumi.yaml", 7, 18, `text aws:sqs/queue:Queue::jobs: fifoQueue dev false prod false Changing it replaces the resource.`},
		{"db/prod.tfvars", 0, 0, `text variable zone: value prod "eu-west-1b" text aws_db_instance.orders: availability_zone prod "eu-west-1b" Changing it replaces the resource.`},
		{"shop/Pulumi.yaml", 7, 52, `text aws:sqs/queue:Queue::jobs: delaySeconds dev 1 prod 9 It changes in place.`},
		{"shop/Pulumi.yaml", 7, 38, `text aws:sqs/queue:Queue::jobs: delaySeconds dev 1 prod 9 It changes in place.`},
	} {
		e.write(c.file, e.saved(c.file))
		if got := e.hover(c.file, c.line, c.character); got != c.want {
			t.Errorf("%s:%d:%d:\n got %s\nwant %s", c.file, c.line, c.character, got, c.want)
		}
	}
}

func TestAFileKeepsTheEditorsSpellingOfALinkedFolder(t *testing.T) {
	e := start(t, "-- real/main.tf --\n-- real/variables.tf --\nvariable \"db_password\" {}\n")
	e.git("init real")
	if err := os.Symlink("real", e.tree.Abs("link")); err != nil {
		t.Skip(err)
	}
	e.write("link/main.tf", "")
	e.expect("link/variables.tf", "unmarked-secret 0:0")
}

func TestPlacesCountUTF16(t *testing.T) {
	e := start(t, "-- é 😀/main.tf --\n")
	e.write("é 😀/main.tf", "variable \"region\" {}\r\nlocals { a = [\"😀é\", var.regoin] }\r\n")
	e.expect("é 😀/main.tf", "invalid-config 1:21")
	want := []string{
		"Change regoin to region[{{{1 25} {1 31}} region}]",
		"Ignore invalid-config here[{{{1 0} {1 0}} # iac-advisor:ignore invalid-config TODO: say why\r\n}]",
	}
	if diff := cmp.Diff(want, e.actions("é 😀/main.tf", 1)); diff != "" {
		t.Error(diff)
	}
}

const claim = `apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata: {name: caches.example.org}
spec:
  group: example.org
  names: {kind: Cache, plural: caches}
  versions:
  - {name: v1, served: true, referenceable: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object}}}}}
---
apiVersion: example.org/v1
kind: Cache
metadata: {name: carts, namespace: shop}
spec: {size: 1}
`

const program = "name: shop\nruntime: yaml\nresources:\n  jobs:\n    type: aws:sqs:Queue\n    properties: {delaySecond: 5}\n"

func TestHalfTypedFilesLeaveNothingBehind(t *testing.T) {
	e := start(t, database, firstCommit...)
	for name, c := range map[string]struct {
		text string
		want []string
	}{
		"other/main.tf":    {e.saved("other/main.tf"), []string{"unmarked-secret 0:0"}},
		"other/cache.yaml": {claim, []string{"xr-unknown-field 12:7", "gap/no-composition 10:6"}},
		"db/Pulumi.yaml":   {program, []string{"input-invalid 5:30"}},
	} {
		for end := 0; end < len(c.text); end += 7 {
			e.write(name, c.text[:end])
			if end%21 == 0 {
				e.hover(name, uint32(end/30), 5)
				e.actions(name, uint32(end/30))
			}
		}
		e.write(name, c.text)
		e.expect(name, c.want...)
		_ = e.conn.Notify(t.Context(), protocol.MethodTextDocumentDidClose, protocol.DidCloseTextDocumentParams{TextDocument: e.document(name)})
		e.expect(name)
	}
}

func TestABrokenConfigurationShowsAtItsPlace(t *testing.T) {
	e := start(t, database, "init")
	e.write("other/main.tf", e.saved("other/main.tf"))
	e.expect("other/main.tf", "unmarked-secret 0:0")
	e.write(".iac-advisor.yaml", "version: 1\nrulez: {}\n")
	e.expect(".iac-advisor.yaml", "configuration 1:0")
	e.expect("other/main.tf")
	e.write(".iac-advisor.yaml", "version: 1\n")
	e.expect(".iac-advisor.yaml")
	e.expect("other/main.tf", "unmarked-secret 0:0")
}
