package reports

import (
	"io"

	"github.com/iac-advisor/iac-advisor/analyze"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

type gitlabIssue struct {
	Description string         `json:"description"`
	CheckName   string         `json:"check_name"`
	Fingerprint string         `json:"fingerprint"`
	Severity    string         `json:"severity"`
	Location    gitlabLocation `json:"location"`
}

type gitlabLocation struct {
	Path  string `json:"path"`
	Lines struct {
		Begin int `json:"begin"`
	} `json:"lines"`
}

// checkGitLab writes a Code Quality report. GitLab tells new from old itself, by fingerprint.
func checkGitLab(w io.Writer, result *analyze.Result, _ Options) error {
	severities := map[model.Severity]string{model.Error: "critical", model.Warning: "minor", model.Info: "info"}
	issues := []gitlabIssue{}
	for _, n := range allNotices(result) {
		location := gitlabLocation{Path: n.at.File}
		location.Lines.Begin = n.at.Line
		issues = append(issues, gitlabIssue{n.text(), n.rule, n.fingerprint, severities[n.severity], location})
	}
	return writeJSON(w, issues)
}
