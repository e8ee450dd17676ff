package reports

import (
	"bufio"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// A style is the parameter of a terminal's escape code.
type style string

const (
	bold    style = "1"
	faint   style = "2"
	red     style = "1;31"
	green   style = "32"
	yellow  style = "1;33"
	blue    style = "1;34"
	magenta style = "1;35"
	cyan    style = "36"
)

// A terminal writes for a person. A failed write shows when it is flushed.
type terminal struct {
	*bufio.Writer
	Options
	root string
}

func newTerminal(w io.Writer, root string, options Options) *terminal {
	return &terminal{bufio.NewWriter(w), options, root}
}

func (t *terminal) printf(format string, args ...any) { _, _ = fmt.Fprintf(t.Writer, format, args...) }

func (t *terminal) paint(s style, text string) string {
	if !t.Color || text == "" || s == "" {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}

// hanging prints users' text after a label, with its further lines under the first.
func (t *terminal) hanging(margin, label, text string) {
	for i, line := range plainLines(text) {
		if i == 0 {
			t.printf("%s%s %s\n", margin, t.paint(bold, label), line)
		} else {
			t.printf("%s\n", strings.TrimRight(margin+strings.Repeat(" ", len(label)+1)+line, " "))
		}
	}
}

// path returns a name from the repository's root as a path from the working directory.
func (t *terminal) path(name string) string {
	if t.Dir != "" && t.root != "" {
		if rel, err := filepath.Rel(t.Dir, filepath.Join(t.root, filepath.FromSlash(name))); err == nil {
			name = rel
		}
	}
	return plain(name)
}

func (t *terminal) place(at model.Location) string {
	at.File = t.path(at.File)
	return placeText(at)
}

// table prints rows of users' text under a header.
func (t *terminal) table(header []string, rows [][]string) {
	cell := tw.CellConfig{Alignment: tw.CellAlignment{Global: tw.AlignLeft}, Formatting: tw.CellFormatting{AutoWrap: tw.WrapNone, AutoFormat: tw.Off}}
	table := tablewriter.NewTable(t.Writer,
		tablewriter.WithRenderer(renderer.NewBlueprint(tw.Rendition{Symbols: tw.NewSymbols(tw.StyleLight)})),
		tablewriter.WithConfig(tablewriter.Config{Header: cell, Row: cell}),
	)
	table.Header(header)
	for _, row := range rows {
		safe := make([]string, len(row))
		for i, text := range row {
			safe[i] = strings.Join(plainLines(text), "\n")
		}
		_ = table.Append(safe)
	}
	_ = table.Render()
}
