package standalone

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"maps"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/iac-advisor/iac-advisor/internal/process"
	"github.com/iac-advisor/iac-advisor/internal/tooltest"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

var record = flag.Bool("record", false, "have TestRealRenderer rewrite testdata/recorded")

// failed starts the record of a render that failed.
const failed = "failed: "

func allScenarios(t *testing.T) map[string][]scenario {
	t.Helper()
	groups := readScenarios(t)
	groups["generated"] = generatedScenarios(t)
	return groups
}

// TestRecorded compares with what the real renderer printed, and needs no tool.
func TestRecorded(t *testing.T) {
	for group, scenarios := range allScenarios(t) {
		archive, err := txtar.ParseFile(filepath.Join("testdata", "recorded", group+".txtar"))
		must(t, err)
		for _, s := range scenarios {
			t.Run(group+"/"+s.name, func(t *testing.T) {
				i := slices.IndexFunc(archive.Files, func(file txtar.File) bool { return file.Name == s.name })
				if i < 0 {
					t.Fatal("nothing is recorded; run TestRealRenderer with -record")
				}
				t.Chdir(t.TempDir())
				compare(t, s.write(t), string(archive.Files[i].Data), s.Reworded)
			})
		}
	}
}

// TestRealRenderer compares with the real renderer, which calls the real functions that are
// installed and built-in ones in place of the others.
func TestRealRenderer(t *testing.T) {
	groups := allScenarios(t)
	recorded, err := filepath.Abs("testdata/recorded")
	must(t, err)
	t.Chdir(t.TempDir())
	oracle := startOracle(t)
	if *record && len(oracle.builtin) > 0 {
		t.Fatalf("a recording needs every real function, but these are not on PATH: %v", oracle.builtin)
	}
	for group, scenarios := range groups {
		archive := &txtar.Archive{Comment: []byte("What the real renderer printed. TestRealRenderer writes this file when it is given -record.\n")}
		for _, s := range scenarios {
			t.Run(group+"/"+s.name, func(t *testing.T) {
				if s.Reworded && slices.ContainsFunc(oracle.builtin, s.uses) {
					t.Skip("only the real function has the other wording; TestRecorded compares with it")
				}
				request := s.write(t)
				real := oracle.render(t, request)
				archive.Files = append(archive.Files, txtar.File{Name: s.name, Data: []byte(real)})
				compare(t, request, real, s.Reworded)
			})
		}
		if *record && len(archive.Files) == len(scenarios) {
			writeFile(t, filepath.Join(recorded, group+".txtar"), txtar.Format(archive))
		}
	}
}

func compare(t *testing.T, request Request, real string, reworded bool) {
	t.Helper()
	result, err := Render(t.Context(), request)
	switch realFailed := strings.HasPrefix(real, failed); {
	case realFailed && err == nil:
		t.Fatalf("ours rendered, and the real one %s", real)
	case !realFailed && err != nil:
		t.Fatalf("the real one rendered, and ours failed: %v", err)
	case !realFailed:
		if diff := cmp.Diff(real, printed(t, result)); diff != "" {
			t.Errorf("(-real +ours):\n%s", diff)
		}
	case strings.Contains(real, messageOf(err)) == reworded:
		t.Errorf("reworded is %t, but ours says %s\nand the real one %s", reworded, messageOf(err), real)
	}
}

// messageOf returns an error's text without its place.
func messageOf(err error) string {
	if failure, ok := errors.AsType[*Failure](err); ok {
		return failure.Message
	}
	_, message, _ := strings.Cut(err.Error(), ": ")
	return message
}

// printed sorts the events that Crossplane records in the order of a Go map.
func printed(t *testing.T, result *Result) string {
	t.Helper()
	unordered := func(event object) string {
		if message := function.Text(event, "message"); strings.HasSuffix(message, "is not yet ready") || event["reason"] == "NamespaceOverridden" {
			return message
		}
		return ""
	}
	slices.SortStableFunc(result.Results, func(a, b object) int { return strings.Compare(unordered(a), unordered(b)) })
	var out bytes.Buffer
	must(t, result.WriteYAML(&out))
	return out.String()
}

// An oracle is the real renderer, with functions that serve on the loopback interface.
type oracle struct {
	core      string
	addresses map[string]string
	// builtin names the functions for which the built-in one stands in.
	builtin []string
}

func startOracle(t *testing.T) *oracle {
	t.Helper()
	tooltest.Need(t, "crossplane")
	t.Setenv("HOME", t.TempDir())
	o := &oracle{core: tooltest.Need(t, "crossplane-core"), addresses: map[string]string{}}
	tooltest.Need(t, "function-extra-resources")
	for _, name := range slices.Sorted(maps.Keys(inputKinds)) {
		if program, err := exec.LookPath("function-" + name); err == nil {
			o.addresses["function-"+name] = serve(t, program)
		} else {
			o.addresses["function-"+name] = serveBuiltin(t, name)
			o.builtin = append(o.builtin, name)
		}
	}
	return o
}

func serve(t *testing.T, program string) string {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	must(t, err)
	address := listener.Addr().String()
	must(t, listener.Close())
	dir, err := os.Getwd()
	must(t, err)
	child, err := process.Start(t.Context(), process.Command{Path: program, Dir: dir, Args: []string{"--insecure", "--address=" + address}})
	must(t, err)
	t.Cleanup(func() { child.Stop() })
	for {
		if connection, err := new(net.Dialer).DialContext(t.Context(), "tcp", address); err == nil {
			must(t, connection.Close())
			return address
		}
		select {
		case <-child.Done():
			t.Fatalf("%s ended: %s", program, child.Stop().Stderr)
		case <-time.After(20 * time.Millisecond):
		}
	}
}

func (o *oracle) render(t *testing.T, request Request) string {
	t.Helper()
	request.Engine.CLI = true
	request.Engine.Functions = o.addresses
	request.CLIFlags = []string{"--crossplane-binary=" + o.core}
	result, err := Render(t.Context(), request)
	if failure, ok := errors.AsType[*Failure](err); ok {
		return fmt.Sprintln(failed + strings.Join(strings.Fields(failure.Message), " "))
	}
	must(t, err)
	return printed(t, result)
}
