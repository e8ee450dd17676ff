package reports

import "github.com/iac-advisor/iac-advisor/reports/internal/diagram"

// A document is written once, and shown in the terminal, as Markdown or as HTML. Its text is raw:
// each of those escapes it in its own way. The fields are exported for the HTML template.
type document struct {
	Title    string
	Subtitle string
	Blocks   []block
}

// A block is exactly one of a heading, a paragraph, a list, a table and a diagram.
type block struct {
	// Level is 2 for a section and 3 for a part of one.
	Level   int
	Heading string

	Paragraph phrase
	// Lead marks the paragraph that a reader must not miss.
	Lead bool
	// Fold is what a page shows of the paragraph until it is opened.
	Fold string

	Items    []phrase
	Numbered bool

	Header []string
	Rows   [][]phrase

	Diagram *diagram.Diagram
}

// A phrase is text in several styles.
type phrase []span

// A span is text in one style.
type span struct {
	Text  string
	Style spanStyle
	// Class is a badge's colour: a tool, a severity, a status or a level of risk. It is a listing's language.
	Class string
}

// A spanStyle is empty for prose.
type spanStyle string

const (
	asCode   spanStyle = "code"
	asStrong spanStyle = "strong"
	asAside  spanStyle = "aside"
	asBadge  spanStyle = "badge"
	// A listing has lines to itself, and is never wrapped.
	asListing spanStyle = "listing"
	asBreak   spanStyle = "break"
)

func prose(text string) span  { return span{Text: text} }
func code(text string) span   { return span{Text: text, Style: asCode} }
func strong(text string) span { return span{Text: text, Style: asStrong} }
func aside(text string) span  { return span{Text: text, Style: asAside} }
func lineBreak() span         { return span{Style: asBreak} }

func listing(language, text string) span { return span{Text: text, Style: asListing, Class: language} }

func badge[C ~string](text string, class C) span {
	return span{Text: text, Style: asBadge, Class: string(class)}
}

// joined puts a separator between the items, each in a style.
func joined[T any](items []T, separator span, style func(T) span) phrase {
	var all phrase
	for i, item := range items {
		if i > 0 {
			all = append(all, separator)
		}
		all = append(all, style(item))
	}
	return all
}

func (d *document) heading(level int, text string) {
	d.Blocks = append(d.Blocks, block{Level: level, Heading: text})
}

func (d *document) paragraph(spans ...span) { d.Blocks = append(d.Blocks, block{Paragraph: spans}) }

func (d *document) lead(text string) {
	d.Blocks = append(d.Blocks, block{Paragraph: phrase{strong(text)}, Lead: true})
}

func (d *document) folded(title string, spans ...span) {
	d.Blocks = append(d.Blocks, block{Paragraph: spans, Fold: title})
}

func (d *document) list(numbered bool, items []phrase) {
	if len(items) > 0 {
		d.Blocks = append(d.Blocks, block{Items: items, Numbered: numbered})
	}
}

func (d *document) table(rows [][]phrase, header ...string) {
	if len(rows) > 0 {
		d.Blocks = append(d.Blocks, block{Header: header, Rows: rows})
	}
}

func (d *document) diagram(drawn *diagram.Diagram) {
	d.Blocks = append(d.Blocks, block{Diagram: drawn})
}
