package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// service is five resources, given their number.
const service = `
resource "aws_sqs_queue" "s%[1]d" {
  name_prefix   = "${var.environment}-s%[1]d-"
  delay_seconds = 5
}

resource "aws_s3_bucket" "s%[1]d" {
  bucket_prefix = "${var.environment}-s%[1]d-"
  tags          = { Queue = aws_sqs_queue.s%[1]d.arn }
}

resource "aws_cloudwatch_log_group" "s%[1]d" {
  name_prefix       = "/${var.environment}/s%[1]d/"
  retention_in_days = 30
}

resource "aws_security_group" "s%[1]d" {
  name_prefix = "${var.environment}-s%[1]d-"
  vpc_id      = aws_vpc.main.id
}

resource "aws_vpc_security_group_ingress_rule" "s%[1]d" {
  security_group_id = aws_security_group.s%[1]d.id
  cidr_ipv4         = cidrsubnet(aws_vpc.main.cidr_block, 8, %[1]d)
  ip_protocol       = "tcp"
  from_port         = 443
  to_port           = 443
}
`

// editor compares a cold check of a root with the wait for diagnostics after an edit to one of its files.
func (b *bench) editor(ctx context.Context) error {
	const perFile = 10
	services := b.size(100)
	files := map[string]string{}
	files["main.tf"], _ = root(0)
	for i := range services {
		files[fmt.Sprintf("services%d.tf", i/perFile)] += fmt.Sprintf(service, i)
	}
	dir, err := b.write("editor", files)
	if err != nil {
		return err
	}
	cold := ours(b.binary, ourLabel, dir, 5*services)
	title := fmt.Sprintf("An edit in a root of %d resources", 5*services+2)
	if err := b.compareEdit(ctx, title, cold, files["services0.tf"]); err != nil {
		return err
	}
	if err := b.commit(ctx, "editor", files); err != nil {
		return err
	}
	if _, err := b.write("editor", map[string]string{"main.tf": files["main.tf"] + "# changed\n"}); err != nil {
		return err
	}
	cold.label += " --base"
	cold.args = append(cold.args, "--base", "HEAD")
	return b.compareEdit(ctx, title+", with a base", cold, files["services0.tf"])
}

func (b *bench) compareEdit(ctx context.Context, title string, cold job, text string) error {
	server, err := startServer(ctx, b.binary, cold.dir)
	if err != nil {
		return err
	}
	var checks, edits []sample
	// The first round opens the file.
	for round := 0; round <= b.runs && err == nil; round++ {
		check, checkErr := cold.run(ctx)
		// Every other edit is a mistake, which shows that each was checked.
		mistakes := round % 2
		edited := strings.Replace(text, "delay_seconds = 5", fmt.Sprintf("delay_seconds = %d", 10+round+1000*mistakes), 1)
		wait, editErr := server.edit(ctx, edited, mistakes)
		checks = append(checks, check)
		edits = append(edits, sample{wall: wait})
		err = errors.Join(checkErr, editErr)
	}
	if err := errors.Join(err, server.stop()); err != nil {
		return err
	}
	wall := func(s sample) time.Duration { return s.wall }
	check, edit := median(checks[1:], wall).Seconds(), median(edits[1:], wall).Seconds()
	return printColumns(b.out, fmt.Sprintf("%s (median of %d)\n  command\twall\twall ratio\n  %s\t%.3f s\t1.00\n  an edit in iac-advisor lsp\t%.3f s\t%.2f\n\n",
		title, b.runs, cold.label, check, edit, edit/check))
}

// A languageServer is a running `iac-advisor lsp`, in which one file is edited.
type languageServer struct {
	cmd       *exec.Cmd
	conn      jsonrpc2.Conn
	file      protocol.DocumentURI
	version   int32
	published chan protocol.PublishDiagnosticsParams
}

func startServer(ctx context.Context, binary, dir string) (*languageServer, error) {
	s := &languageServer{
		cmd: exec.CommandContext(ctx, binary, "lsp"), file: uri.File(filepath.Join(dir, "services0.tf")),
		published: make(chan protocol.PublishDiagnosticsParams, 100),
	}
	in, inErr := s.cmd.StdinPipe()
	out, outErr := s.cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, s.cmd.Start()); err != nil {
		return nil, err
	}
	s.conn = jsonrpc2.NewConn(jsonrpc2.NewStream(struct {
		io.Reader
		io.WriteCloser
	}{out, in}))
	s.conn.Go(ctx, func(_ context.Context, _ jsonrpc2.Replier, request jsonrpc2.Request) error {
		var params protocol.PublishDiagnosticsParams
		if request.Method() != protocol.MethodTextDocumentPublishDiagnostics {
			return fmt.Errorf("the server says %s", request.Params())
		}
		err := json.Unmarshal(request.Params(), &params)
		s.published <- params
		return err
	})
	_, err := s.conn.Call(ctx, protocol.MethodInitialize, protocol.InitializeParams{RootURI: uri.File(dir)}, nil)
	return s, err
}

// edit returns the wait for the file's diagnostics, of which there must be so many.
func (s *languageServer) edit(ctx context.Context, text string, diagnostics int) (time.Duration, error) {
	s.version++
	method := protocol.MethodTextDocumentDidChange
	var params any = protocol.DidChangeTextDocumentParams{
		TextDocument:   protocol.VersionedTextDocumentIdentifier{TextDocumentIdentifier: protocol.TextDocumentIdentifier{URI: s.file}, Version: s.version},
		ContentChanges: []protocol.TextDocumentContentChangeEvent{{Text: text}},
	}
	if s.version == 1 {
		method = protocol.MethodTextDocumentDidOpen
		params = protocol.DidOpenTextDocumentParams{TextDocument: protocol.TextDocumentItem{URI: s.file, Version: s.version, Text: text}}
	}
	start := time.Now()
	if err := s.conn.Notify(ctx, method, params); err != nil {
		return 0, err
	}
	select {
	case got := <-s.published:
		if got.URI != s.file || len(got.Diagnostics) != diagnostics {
			return 0, fmt.Errorf("the edit should have %d diagnostics, but got %v", diagnostics, got)
		}
		return time.Since(start), nil
	case <-s.conn.Done():
		return 0, s.conn.Err()
	}
}

func (s *languageServer) stop() error { return errors.Join(s.conn.Close(), s.cmd.Wait()) }
