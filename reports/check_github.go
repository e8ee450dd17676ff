package reports

import (
	"fmt"
	"io"
	"strings"

	"github.com/iac-advisor/iac-advisor/analyze"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// checkGitHub writes workflow commands. Each takes one line, so users' text can start no other.
func checkGitHub(w io.Writer, result *analyze.Result, _ Options) error {
	commands := map[model.Severity]string{model.Error: "error", model.Warning: "warning", model.Info: "notice"}
	data := strings.NewReplacer("%", "%25", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
	var out strings.Builder
	for _, n := range allNotices(result) {
		fmt.Fprintf(&out, "::%s file=%s,line=%d", commands[n.urgency()], property.Replace(plain(n.at.File)), n.at.Line)
		// GitHub takes columns only within one line, and its end is inclusive.
		switch at := n.at; {
		case at.EndLine > at.Line:
			fmt.Fprintf(&out, ",endLine=%d", at.EndLine)
		case at.Column > 0:
			fmt.Fprintf(&out, ",col=%d,endColumn=%d", at.Column, max(at.EndColumn-1, at.Column))
		}
		// The log shows the message alone, so that names the place too.
		message := fmt.Sprintf("%s\n%s at %s", n.text(), n.rule, plain(n.at.String()))
		fmt.Fprintf(&out, ",title=%s::%s\n", property.Replace(n.rule), data.Replace(message))
	}
	_, err := io.WriteString(w, out.String()+findingsSummary(result)+"\n")
	return err
}
