package reports

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
)

func (d *document) writeMarkdown(out io.Writer) error {
	var parts []string
	if d.Title != "" {
		parts = append(parts, "# "+markdownText(d.Title, false)+"\n")
	}
	if d.Subtitle != "" {
		parts = append(parts, markdownText(d.Subtitle, true)+"\n")
	}
	for _, block := range d.Blocks {
		parts = append(parts, block.markdown())
	}
	_, err := io.WriteString(out, strings.Join(parts, "\n"))
	return err
}

func (b block) markdown() string {
	var out strings.Builder
	switch {
	case b.Level > 0:
		out.WriteString(strings.Repeat("#", b.Level) + " " + markdownText(b.Heading, false) + "\n")
	case b.Diagram != nil:
		out.WriteString("```mermaid\n" + b.Diagram.Mermaid() + "```\n\n" + markdownText(b.Diagram.Title, true) + "\n")
	case b.Rows != nil:
		for _, name := range b.Header {
			out.WriteString("| " + markdownText(name, false) + " ")
		}
		out.WriteString("|\n" + strings.Repeat("|---", len(b.Header)) + "|\n")
		for _, row := range b.Rows {
			for _, cell := range row {
				// A table ends a cell at a bar before it looks for code, and then drops the backslash.
				out.WriteString("| " + strings.ReplaceAll(cell.markdown("<br>"), "|", `\|`) + " ")
			}
			out.WriteString("|\n")
		}
	case b.Items != nil:
		for i, item := range b.Items {
			marker := b.marker(i)
			out.WriteString(marker + item.markdownLines(strings.Repeat(" ", len(marker))))
		}
	case b.Fold != "":
		out.WriteString("### " + markdownText(b.Fold, false) + "\n\n" + b.Paragraph.markdownLines(""))
	default:
		out.WriteString(b.Paragraph.markdownLines(""))
	}
	return out.String()
}

// marker is what stands before a list's item.
func (b block) marker(index int) string {
	if b.Numbered {
		return fmt.Sprintf("%d. ", index+1)
	}
	return "- "
}

// runs cuts a phrase into its listings and the text between them.
func (p phrase) runs() []phrase {
	var runs []phrase
	start := 0
	for i := range p {
		if i == len(p)-1 || p[i].Style == asListing || p[i+1].Style == asListing {
			runs = append(runs, p[start:i+1])
			start = i + 1
		}
	}
	return runs
}

// markdownLines writes a paragraph or an item, with its listings as blocks of code.
func (p phrase) markdownLines(indent string) string {
	var lines []string
	for _, run := range p.runs() {
		if run[0].Style != asListing {
			lines = append(lines, run.markdown("\\\n"+indent))
			continue
		}
		text := fenced(run[0].Class, strings.Join(plainLines(run[0].Text), "\n"))
		lines = append(lines, plainLines(text)...)
	}
	return strings.Join(lines, "\n"+indent) + "\n"
}

func (p phrase) markdown(lineBreak string) string {
	var out strings.Builder
	for _, span := range p {
		switch text := plain(span.Text); {
		case span.Style == asBreak:
			out.WriteString(lineBreak)
		case strings.TrimSpace(text) == "":
			out.WriteString(text)
		case span.Style == asCode || span.Style == asListing:
			out.WriteString(codeSpan(text))
		case span.Style == asStrong || span.Style == asBadge:
			out.WriteString("**" + markdownText(strings.TrimSpace(text), false) + "**")
		default:
			out.WriteString(markdownText(text, true))
		}
	}
	return strings.TrimSpace(out.String())
}

// markdownText escapes what could start markup, a link or a list, and little else, so that the
// Markdown reads well as it is.
func markdownText(text string, mayStartLine bool) string {
	runes := []rune(plain(text))
	first := slices.IndexFunc(runes, func(r rune) bool { return r != ' ' && !unicode.IsDigit(r) })
	inWord := func(i int) bool {
		return i >= 0 && i < len(runes) && (unicode.IsLetter(runes[i]) || unicode.IsDigit(runes[i]))
	}
	var out strings.Builder
	for i, r := range runes {
		escaped := strings.ContainsRune("\\`*[]<>~&#$", r)
		switch r {
		case '_':
			escaped = !inWord(i-1) || !inWord(i+1)
		case ':':
			escaped = i+1 < len(runes) && runes[i+1] == '/'
		case '-', '+', '=':
			escaped = mayStartLine && i == first
		case '.', ')':
			endsNumber := mayStartLine && i == first && inWord(i-1) && !inWord(i+1)
			escaped = endsNumber || i >= 3 && strings.EqualFold(string(runes[i-3:i]), "www")
		}
		if escaped {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

// fenced and codeSpan use more backticks than the text has in a row, so that it cannot close them.
func fenced(language, text string) string {
	fence := backticks(text, 3)
	return fence + language + "\n" + text + "\n" + fence + "\n"
}

func codeSpan(text string) string {
	ticks := backticks(text, 1)
	if strings.Contains(text, "`") {
		text = " " + text + " "
	}
	return ticks + plain(text) + ticks
}

func backticks(text string, least int) string {
	ticks := strings.Repeat("`", least)
	for strings.Contains(text, ticks) {
		ticks += "`"
	}
	return ticks
}
