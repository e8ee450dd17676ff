package reports

import (
	_ "embed"
	"html/template"
	"io"
	"strings"
	"sync"
)

var (
	//go:embed document.html
	pageTemplate string
	//go:embed document.css
	stylesheet template.CSS
)

var htmlPage = sync.OnceValues(func() (*template.Template, error) {
	return template.New("page").Funcs(template.FuncMap{
		"stylesheet": func() template.CSS { return stylesheet },
		"plain":      plain,
		"plainLines": plainLines,
		"breakable":  breakable,
	}).Parse(pageTemplate)
})

// writeHTML writes one file that loads nothing and runs no script.
func (d *document) writeHTML(out io.Writer) error {
	page, err := htmlPage()
	if err != nil {
		return err
	}
	return page.Execute(out, d)
}

// breakable cuts a path after each slash, where the page lets a line break.
func breakable(text string) []string { return strings.SplitAfter(plain(text), "/") }
