// Package reports writes results as text, one file per format. It analyzes nothing.
package reports

import (
	"io"

	"github.com/iac-advisor/iac-advisor/analyze"
)

// Options say where a report will be read.
type Options struct {
	// Dir is the working directory, from which the terminal shows paths.
	Dir string
	// Color allows the terminal's escape codes.
	Color bool
	// Width is the terminal's, or 0 for a file or a pipe.
	Width int
	// Verbose lists every project, gap and finding, where the formats for people would fold them.
	Verbose bool
	// FetchCommand is the command line that downloads what the run's projects need, or "".
	FetchCommand string
	// Version is the product's.
	Version string
}

// A Format writes a result.
type Format func(w io.Writer, result *analyze.Result, options Options) error

// CheckFormats are the formats of findings, by name.
var CheckFormats = map[string]Format{
	"table":    checkTable,
	"json":     checkJSON,
	"sarif":    checkSARIF,
	"github":   checkGitHub,
	"gitlab":   checkGitLab,
	"junit":    checkJUnit,
	"markdown": checkMarkdown,
}

// PreviewFormats are the formats of a plan, by name.
var PreviewFormats = map[string]Format{
	"table":      previewTable,
	"json":       previewJSON,
	"markdown":   previewMarkdown,
	"dot":        previewDOT,
	"mermaid":    previewMermaid,
	"rego-input": previewRegoInput,
}
