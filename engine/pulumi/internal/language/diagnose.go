package language

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/process"
)

// maxReport is how much of each end of a program's output is searched for its error.
const maxReport = 32 << 10

const wrappedCause = " has risen: "

type patterns struct {
	colour, missing, offline, nodeFrame, pythonFrame, pythonError, address, noise, newerPython, absentFile, absentJSON *regexp.Regexp
	// Each of syntax captures a file, a line, a column and a message.
	syntax []*regexp.Regexp
}

var known = sync.OnceValue(func() patterns {
	return patterns{
		colour: regexp.MustCompile(`\x1b\[[0-9;]*m|<\{%\w*%\}>`),
		missing: regexp.MustCompile(`Cannot find (?:module|package) '([^'./][^']*)'|No module named '([^']+)'|` +
			`(?:provides|providing) package ([^\s;:]+)|(\S+): module lookup disabled|` +
			`(?:Could not (?:transfer artifact|resolve)|descriptor for) ([\w.-]+:[\w.-]+)|NU1\d01: Unable to find package (\S+)\.|` +
			`TS6053: File '([^'./][^']*)' not found`),
		absentFile: regexp.MustCompile(`(?i)no such file or directory(?:, \w+|:) '([^']+)'`),
		absentJSON: regexp.MustCompile(`Cannot find module '([./][^']*\.json)'`),
		offline: regexp.MustCompile(`ENOTFOUND|ENOTCACHED|EAI_AGAIN|ENETUNREACH|fetch failed|name resolution|Name or service not known|` +
			`(?i:network is unreachable)|Unable to locate credentials|Could not load credentials|must specify a region|dial tcp`),
		nodeFrame:   regexp.MustCompile(`(?m)(?:^|[\s(])((?:file://|[A-Z]:|\.)?[^\s(:]*\.(?:[cm]?[jt]sx?|go|cs|fs)):(?:line )?(\d+)`),
		pythonFrame: regexp.MustCompile(`File "([^"]+)", line (\d+)`),
		pythonError: regexp.MustCompile(`(?m)^  File ".*\n(?:  .*\n)*(\S.*)`),
		newerPython: regexp.MustCompile(`(?m)^this line is wrong, or needs Python (\S+) and not \S+$`),
		address:     regexp.MustCompile(` at 0x[0-9a-f]+`),
		noise:       regexp.MustCompile(`^(?:#|\d+ errors? occurred|go: downloading|\(node:|\(Use |node:internal|throw |\^)|(?:unhandled exception|program failed|Unable to compile TypeScript):\s*$`),
		syntax: []*regexp.Regexp{
			regexp.MustCompile(`(?m)^(.+?)\((\d+),(\d+)\): error TS\d+: (.+)`),
			regexp.MustCompile(`(?m)^(.+?):(\d+):(\d+) - error TS\d+: (.+)`),
			regexp.MustCompile(`(?m)^(.+\.[cm]?js):(\d+)()\n.*\n.*\n\nSyntaxError: (.+)`),
			regexp.MustCompile(`File "([^"]+)", line (\d+)()\n(?:    .*\n)*(?:Syntax|Indentation|Tab)Error: (.+)`),
			regexp.MustCompile(`(?m)^(.+\.go):(\d+):(\d+): (?:syntax error: )(.+)`),
		},
	}
})

// stopped explains an error of running a process.
func (c *child) stopped(err error, timeout string) *Failure {
	switch {
	case errors.Is(err, process.ErrNoIsolation):
		return &Failure{Cause: NoIsolation, Message: "this machine does not allow the namespaces that isolate it"}
	case errors.Is(err, process.ErrTimeout):
		return &Failure{Cause: Stopped, Message: "it did not finish in " + timeout, Remedy: "look for a loop or a wait in it, or raise --timeout"}
	case errors.Is(err, process.ErrOutputLimit):
		return &Failure{Cause: Stopped, Message: fmt.Sprintf("it printed more than %d MiB", process.DefaultMaxOutput>>20), Remedy: "make it print less"}
	}
	return &Failure{Cause: Stopped, Message: err.Error()}
}

// diagnose finds the error, and its place, in what a program logged or else printed.
func (c *child) diagnose(logged []string, result *process.Result) *Failure {
	output := strings.Join(append(slices.Clone(logged), string(result.Stderr)), "\n")
	if len(output) > 2*maxReport {
		output = output[:maxReport] + "\n" + output[len(output)-maxReport:]
	}
	output = strings.ReplaceAll(known().colour.ReplaceAllString(output, ""), "\r\n", "\n")
	if failure := c.syntaxError(output); failure != nil {
		if match := known().newerPython.FindStringSubmatch(output); match != nil {
			failure.Cause, failure.Message = NoRuntime, match[0]
			failure.Remedy = "correct it, or make the project's virtual environment with Python " + match[1] + " or newer"
		}
		return failure
	}
	failure := &Failure{Output: output, Trace: c.userFrames(output)}
	failure.Location = cmp.Or(failure.Trace...)
	failure.Message = cmp.Or(headline(output), "it exited with status "+strconv.Itoa(result.ExitCode))
	var missing string
	switch match := known().missing.FindStringSubmatch(output); {
	case match != nil:
		missing = cmp.Or(match[1:]...)
		failure.Cause = NoPackages
		failure.Remedy = c.remedy()
		failure.Message = "the package " + missing + " is not installed"
	case strings.Contains(output, `Unknown file extension ".ts"`):
		failure.Cause = NoPackages
		failure.Remedy = "add ts-node to the project's packages, and " + c.remedy()
		failure.Message = "the package ts-node, which loads TypeScript in an ES module, is not installed"
	case known().offline.MatchString(output):
		failure.Cause = Offline
	default:
		failure.UntrackedFile = c.ignoredFile(failure)
	}
	if result.Isolation.Files {
		c.explainHidden(failure, missing)
	}
	return failure
}

// ignoredFile returns the file that an error says is missing, if a checkout is not expected to have it.
func (c *child) ignoredFile(failure *Failure) string {
	var file string
	if match := known().absentFile.FindStringSubmatch(failure.Message); match != nil {
		file = match[1]
	} else if match := known().absentJSON.FindStringSubmatch(failure.Message); match != nil && failure.Location.File != "" {
		file = match[1]
		if !filepath.IsAbs(file) {
			file = filepath.Join(filepath.Dir(c.tree.Abs(failure.Location.File)), file)
		}
	}
	if name, inside := c.inTree(file); file != "" && inside && c.tree.MayBeUntracked(name) {
		return name
	}
	return ""
}

// inTree takes a path as the program does.
func (c *child) inTree(file string) (name string, inside bool) {
	if !filepath.IsAbs(file) {
		file = filepath.Join(c.tree.Abs(c.dir), file)
	}
	return c.tree.Rel(file)
}

func (c *child) syntaxError(output string) *Failure {
	for _, pattern := range known().syntax {
		if match := pattern.FindStringSubmatch(output); match != nil {
			// What a compiler says of its own configuration may depend on how it was started.
			if at := c.locate(match[1], match[2], match[3]); at.File != "" && filepath.Ext(at.File) != ".json" {
				return &Failure{Cause: Syntax, Message: strings.TrimSuffix(match[4], "."), Location: at}
			}
		}
	}
	return nil
}

// headline returns the line that names the error. Python prints it last, and the others first.
func headline(output string) string {
	if _, trace, found := strings.Cut(output, "Traceback (most recent call last):\n"); found {
		for _, match := range slices.Backward(known().pythonError.FindAllStringSubmatch(trace, -1)) {
			// The SDK wraps an error once for each value that it was serializing.
			if !strings.Contains(match[1], "While processing") {
				return known().address.ReplaceAllString(match[1], "")
			}
		}
		// Where it has wrapped them all, it quotes the cause last.
		if at := strings.LastIndex(trace, wrappedCause); at >= 0 {
			cause, _, _ := strings.Cut(trace[at+len(wrappedCause):], "\n")
			return known().address.ReplaceAllString(cause, "")
		}
	}
	for line := range strings.Lines(output) {
		line = strings.TrimSpace(line)
		if line != "" && !known().noise.MatchString(line) {
			// Node marks an error that refers to itself.
			return strings.TrimPrefix(strings.TrimPrefix(line, "* "), "<ref *1> ")
		}
	}
	return ""
}

// userFrames returns the frames of a stack trace that are in the repository, innermost first.
func (c *child) userFrames(output string) (trace []model.Location) {
	frames := known().pythonFrame.FindAllStringSubmatch(output, -1)
	slices.Reverse(frames)
	for _, frame := range append(frames, known().nodeFrame.FindAllStringSubmatch(output, -1)...) {
		if at := c.locate(frame[1], frame[2], ""); at.File != "" {
			trace = append(trace, at)
		}
	}
	return trace
}

func (c *child) locate(file, line, column string) model.Location {
	if address, err := url.Parse(file); err == nil && address.Scheme == "file" {
		file = address.Path
	}
	name, inside := c.inTree(file)
	if !inside || !c.tree.Has(name) {
		return model.Location{}
	}
	at := model.Location{File: name}
	at.Line, _ = strconv.Atoi(line)
	at.Column, _ = strconv.Atoi(cmp.Or(column, "1"))
	return at
}
