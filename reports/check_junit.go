package reports

import (
	"encoding/xml"
	"fmt"
	"io"

	"github.com/iac-advisor/iac-advisor/analyze"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Skipped  int    `xml:"skipped,attr"`
}

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suites []*junitSuite `xml:"testsuite"`

	byName map[string]*junitSuite
}

type junitSuite struct {
	junitCounts
	Cases []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr,omitempty"`
	Line    int           `xml:"line,attr,omitempty"`
	Failure *junitOutcome `xml:"failure"`
	Error   *junitOutcome `xml:"error"`
	Skipped *junitOutcome `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitOutcome struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

// checkJUnit writes a suite for each project, with a case for each finding and each gap.
func checkJUnit(w io.Writer, result *analyze.Result, _ Options) error {
	all := &junitSuites{junitCounts: junitCounts{Name: "iac-advisor"}, byName: map[string]*junitSuite{}}
	for _, project := range result.Projects {
		if project.Status == model.Checked {
			all.add(project.Path, project.Tool, junitCase{Name: "evaluated with no gaps"})
		}
		for _, gap := range project.Gaps {
			all.add(project.Path, project.Tool, junitGap(gapNotice(project, gap)))
		}
	}
	for _, finding := range result.Findings {
		all.add(finding.Project, finding.Tool, junitFinding(findingNotice(finding)))
	}
	for _, suppressed := range result.Suppressed {
		skipped := newJUnitCase(findingNotice(suppressed.Finding))
		skipped.Skipped = &junitOutcome{Message: plain("suppressed: " + suppressed.Reason)}
		all.add(suppressed.Project, suppressed.Tool, skipped)
	}
	text, err := xml.MarshalIndent(all, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	}
	return err
}

// newJUnitCase has no line in its name, so that a case keeps its history when lines move.
func newJUnitCase(n notice) junitCase {
	return junitCase{Name: fmt.Sprintf("%s in %s (%.8s)", n.rule, plain(n.at.File), n.fingerprint), File: plain(n.at.File), Line: n.at.Line}
}

func junitFinding(n notice) junitCase {
	c := newJUnitCase(n)
	text := plain(n.at.String()) + ": " + n.text()
	if n.urgency() == model.Info {
		c.Output = text
	} else {
		c.Failure = &junitOutcome{n.lines[0], string(n.severity), text}
	}
	return c
}

func junitGap(n notice) junitCase {
	c := newJUnitCase(n)
	outcome := &junitOutcome{Message: n.lines[0], Text: n.text()}
	if n.severity == model.Error {
		c.Error = outcome
	} else {
		c.Skipped = outcome
	}
	return c
}

func (s *junitSuites) add(project string, tool model.Tool, c junitCase) {
	c.Class = plain(fmt.Sprintf("%s (%s)", project, tool))
	suite := s.byName[c.Class]
	if suite == nil {
		suite = &junitSuite{junitCounts: junitCounts{Name: c.Class}}
		s.byName[c.Class] = suite
		s.Suites = append(s.Suites, suite)
	}
	suite.Cases = append(suite.Cases, c)
	suite.count(c)
	s.count(c)
}

func (n *junitCounts) count(c junitCase) {
	n.Tests++
	switch {
	case c.Failure != nil:
		n.Failures++
	case c.Error != nil:
		n.Errors++
	case c.Skipped != nil:
		n.Skipped++
	}
}
