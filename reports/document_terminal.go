package reports

import (
	"slices"
	"strings"

	"github.com/olekukonko/tablewriter/pkg/twwidth"
)

// pageWidth is the most that a document takes of a wide terminal, and what it takes of a file.
const pageWidth = 120

// maxCellLines is the height past which a cell is hard to read.
const maxCellLines = 7

// document leaves out the diagrams, whose facts are in tables too.
func (t *terminal) document(d *document) {
	width := t.width()
	t.printf("%s\n", t.paint(bold, plain(d.Title)))
	t.phrase("", phrase{prose(d.Subtitle)}, width)
	for _, b := range d.Blocks {
		if b.Diagram != nil {
			continue
		}
		t.printf("\n")
		switch title := plain(b.Heading); {
		case b.Level == 2:
			t.printf("%s\n%s\n", t.paint(blue, title), t.paint(blue, strings.Repeat("=", twwidth.Width(title))))
		case b.Level > 0:
			t.printf("%s\n", t.paint(bold, title))
		case b.Rows != nil:
			t.rows(b, width)
		case b.Items != nil:
			for i, item := range b.Items {
				t.phrase(b.marker(i), item, width)
			}
		case b.Fold != "":
			t.printf("%s\n\n", t.paint(bold, plain(b.Fold)))
			t.phrase("", b.Paragraph, width)
		default:
			t.phrase("", b.Paragraph, width)
		}
	}
}

// rows writes a table, or a paragraph for each row if the table would be too wide or its columns too narrow.
func (t *terminal) rows(table block, width int) {
	wrapped := wrapRows(table, width)
	tall := func(cell string) bool { return strings.Count(cell, "\n") >= maxCellLines }
	if tableWidth(table.Header, wrapped) <= width && !slices.ContainsFunc(slices.Concat(wrapped...), tall) {
		t.table(table.Header, spaced(wrapped))
		return
	}
	breaks := strings.NewReplacer(".\n", ". ", "\n", "; ")
	oneLine := func(cell phrase) string { return breaks.Replace(strings.TrimSpace(cell.text(""))) }
	for i, row := range table.Rows {
		if i > 0 {
			t.printf("\n")
		}
		for _, line := range wrap(oneLine(row[0]), width) {
			t.printf("%s\n", t.paint(bold, line))
		}
		for column := 1; column < len(row); column++ {
			if text := oneLine(row[column]); text != "" {
				t.phrase("  - ", phrase{prose(table.Header[column] + ": " + text)}, width)
			}
		}
	}
}

func (t *terminal) phrase(marker string, p phrase, width int) {
	for _, run := range p.runs() {
		lines := wrap(run.text("`"), width-len(marker))
		look := style("")
		indent := ""
		if run[0].Style == asListing {
			lines = plainLines(run[0].Text)
			look = cyan
			indent = "    "
		}
		for _, line := range lines {
			t.printf("%s%s%s\n", marker, indent, t.paint(look, line))
			marker = strings.Repeat(" ", len(marker))
		}
	}
}

// text is the phrase without its styles, and with code between quotes.
func (p phrase) text(quote string) string {
	var text strings.Builder
	for _, span := range p {
		switch span.Style {
		case asBreak:
			text.WriteByte('\n')
		case asCode:
			text.WriteString(quote + plain(span.Text) + quote)
		default:
			text.WriteString(plain(span.Text))
		}
	}
	return text.String()
}

// wrap breaks lines at spaces only, so that a path stays whole for the terminal to link.
func wrap(text string, width int) []string {
	var lines []string
	for paragraph := range strings.Lines(text) {
		line := ""
		for word := range strings.FieldsSeq(paragraph) {
			if line != "" && twwidth.Width(line+" "+word) > width {
				lines = append(lines, line)
				line = ""
			}
			line = strings.TrimPrefix(line+" "+word, " ")
		}
		lines = append(lines, line)
	}
	return lines
}

// wrapRows narrows the columns that have most to spare, until the table fits or only words are left.
func wrapRows(table block, width int) [][]string {
	widths, least := make([]int, len(table.Header)), make([]int, len(table.Header))
	for column, name := range table.Header {
		least[column] = twwidth.Width(name)
		for _, row := range table.Rows {
			text := row[column].text("")
			widths[column] = max(widths[column], min(widest(strings.Split(text, "\n")), width))
			least[column] = max(least[column], widest(strings.Fields(text)))
		}
	}
	spare := make([]int, len(widths))
	over := 1 - width
	for column := range widths {
		spare[column] = max(widths[column]-least[column], 0)
		over += least[column] + spare[column] + len(" | ")
	}
	for ; over > 0 && slices.Max(spare) > 0; over-- {
		spare[slices.Index(spare, slices.Max(spare))]--
	}
	rows := make([][]string, len(table.Rows))
	for i, row := range table.Rows {
		for column, cell := range row {
			rows[i] = append(rows[i], strings.Join(wrap(cell.text(""), least[column]+spare[column]), "\n"))
		}
	}
	return rows
}

func tableWidth(header []string, rows [][]string) int {
	total := 1
	for column, name := range header {
		lines := []string{name}
		for _, row := range rows {
			lines = append(lines, strings.Split(row[column], "\n")...)
		}
		total += widest(lines) + len(" | ")
	}
	return total
}

// spaced puts an empty row between the rows, if any takes several lines.
func spaced(rows [][]string) [][]string {
	if !strings.Contains(strings.Join(slices.Concat(rows...), ""), "\n") {
		return rows
	}
	var all [][]string
	for _, row := range rows {
		all = append(all, make([]string, len(row)), row)
	}
	return all[1:]
}

func widest(texts []string) int {
	most := 0
	for _, text := range texts {
		most = max(most, twwidth.Width(text))
	}
	return most
}
