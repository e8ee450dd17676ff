package reports

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/iac-advisor/iac-advisor/analyze"
)

// ProjectFormats are the formats of a list of projects, by name.
var ProjectFormats = map[string]func(io.Writer, []analyze.ListedProject, Options) error{
	"table": projectsTable,
	"json":  projectsJSON,
}

func projectsTable(w io.Writer, projects []analyze.ListedProject, _ Options) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, project := range projects {
		environments := strings.Join(project.Environments, ", ")
		if project.Removed {
			environments += " (removed)"
		}
		// Flush reports an error of any line.
		_, _ = fmt.Fprintf(table, "%s\t%s\t%s\n", Plain(project.Path), project.Tool, Plain(environments))
	}
	return table.Flush()
}

func projectsJSON(w io.Writer, projects []analyze.ListedProject, _ Options) error {
	return writeJSON(w, struct {
		Version  int                     `json:"version"`
		Projects []analyze.ListedProject `json:"projects"`
	}{jsonVersion, projects})
}
