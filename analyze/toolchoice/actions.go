package toolchoice

import (
	"fmt"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/shell"
	"github.com/iac-advisor/iac-advisor/policies/decision"
)

// DefaultAnswersFile is read when it is in the working directory.
const DefaultAnswersFile = "iac-advisor-answers.yaml"

// maxActions is how many next actions fit on the first page.
const maxActions = 4

// An Action is something to do next. Its Command may be empty.
type Action struct {
	Text    string `json:"text"`
	Command string `json:"command"`
}

// actions lists what the decision needs before what the estate needs.
func (e *Estate) actions(report *Report) []Action {
	actions := append([]Action{}, answerActions(report)...)
	for _, tool := range append(tools(), decision.Ansible) {
		actions = append(actions, e.adoptionActions(report, tool)...)
	}
	actions = append(actions, conflictActions(report.Shown())...)
	if errors := e.errors(); errors > 0 {
		actions = append(actions, Action{"Fix the " + Count(errors, "error") + " in the code.", "iac-advisor check"})
	}
	if secretsOf(e.projects).Clear > 0 {
		actions = append(actions, Action{Text: "Find out who can read the stored passwords and keys, and encrypt or remove them (section 7)."})
	}
	if tallyOf(ownedBy(e.projects)).exposed > 0 {
		actions = append(actions, Action{Text: "Turn on deletion protection for the data that could not be rebuilt, in production first."})
	}
	if incomplete := e.incomplete(); incomplete > 0 {
		actions = append(actions, Action{"Complete the scan of " + Count(incomplete, "project") + ": each gap has a remedy.", "iac-advisor check --verbose"})
	}
	return actions[:min(len(actions), maxActions)]
}

func answerActions(report *Report) []Action {
	open := Count(len(report.Questions), "open question")
	switch {
	case len(report.Questions) == 0:
		return nil
	case len(report.Proposed) > 0:
		return []Action{{"Check the proposed groups, and answer the " + open + " below. To get a filled-in file to edit:", "iac-advisor report --write-answers"}}
	}
	command := "iac-advisor report --ask"
	if file := report.Groups[0].Location.File; file != "" && file != DefaultAnswersFile {
		command += " --answers " + shell.Path(file)
	}
	return []Action{{"Answer the " + open + " below.", command}}
}

func conflictActions(groups []*Group) []Action {
	groups = slices.DeleteFunc(slices.Clone(groups), func(g *Group) bool { return len(g.Conflicts) == 0 })
	switch {
	case len(groups) == 0:
		return nil
	case len(groups) > 1:
		return []Action{{Text: "Settle the conflicts in " + Series(names(groups)) + ". Section 3 says what each would take, and what to do until then."}}
	}
	conflict := groups[0].Conflicts[0]
	return []Action{{Text: fmt.Sprintf("For %s, %s. To use %s there instead, %s.", groups[0].Name, conflict.Meanwhile, Title(conflict.Tool), conflict.Change)}}
}

// adoptionActions offers coexistence before any move.
func (e *Estate) adoptionActions(report *Report, tool model.Tool) []Action {
	groups := slices.DeleteFunc(slices.Clone(report.Groups), func(g *Group) bool {
		gains := slices.ContainsFunc(g.moves, func(move Move) bool { return move.To == tool }) || len(g.Current) == 0
		return !gains || !slices.Contains(g.Tools, tool)
	})
	if len(groups) == 0 {
		return nil
	}
	subject := Series(names(groups))
	if tool == decision.Ansible {
		return []Action{{Text: "Write what happens inside the servers of " + subject + " as Ansible playbooks."}}
	}
	text := fmt.Sprintf("Build the next new part of %s in %s", subject, Title(tool))
	if !slices.ContainsFunc(groups, func(g *Group) bool { return len(g.Current) > 0 }) {
		text = fmt.Sprintf("Build %s in %s", subject, Title(tool))
	}
	if len(ownedBy(ofTool(e.projects, tool))) == 0 {
		text += ", after the one-hour trial in section 4"
	}
	if i := slices.IndexFunc(report.Migration, func(move Move) bool { return move.To == tool }); i >= 0 {
		text += ". Move what exists only if that is not enough, starting with " + e.short(report.Migration[i].Projects[0])
	}
	return []Action{{Text: text + "."}}
}
