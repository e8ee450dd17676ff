package reports

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/pkg/twwidth"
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

func (t *terminal) width() int { return min(cmp.Or(t.Width, pageWidth), pageWidth) }

// wrapFirst returns the lines of users' text, of which the first starts after an offset. Only that
// line is prose, and is wrapped. The others may be code to paste.
func wrapFirst(text string, width, offset int) []string {
	lines := plainLines(text)
	if offset+twwidth.Width(lines[0]) <= width {
		return lines
	}
	filler := strings.Repeat("-", offset)
	wrapped := strings.Join(wrap(filler+lines[0], width), "\n")
	// A break may have moved a CI system's command to the start of a line.
	return append(plainLines(strings.TrimPrefix(wrapped, filler)), lines[1:]...)
}

// headline prints the first lines of a finding or a gap.
func (t *terminal) headline(labelStyle style, label string, textStyle style, text string) {
	const indent = "    "
	lines := wrapFirst(text, t.width()-len(indent), max(len(label+": ")-len(indent), 0))
	t.printf("%s: %s\n", t.paint(labelStyle, label), t.paint(textStyle, lines[0]))
	for _, line := range lines[1:] {
		t.printf("%s%s\n", indent, t.paint(textStyle, line))
	}
}

// hanging prints users' text after a label, with its further lines under the first.
func (t *terminal) hanging(margin, label, text string) {
	for i, line := range wrapFirst(text, t.width()-len(margin+label+" "), 0) {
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
