package toolchoice

import (
	"fmt"
	"slices"

	"github.com/iac-advisor/iac-advisor/policies/decision"
)

// An OpenQuestion could still change the recommendation for some groups.
type OpenQuestion struct {
	Key     string       `json:"key"`
	Text    string       `json:"text"`
	Groups  []string     `json:"groups"`
	Answers []OpenAnswer `json:"answers"`
}

// An OpenAnswer is one way to answer an open question, and where it leads.
type OpenAnswer struct {
	Value   any    `json:"value"`
	Meaning string `json:"meaning"`
	Leads   string `json:"leads"`
}

func openQuestions(groups []*Group) []OpenQuestion {
	open := []OpenQuestion{}
	for _, question := range questions() {
		waiting := slices.DeleteFunc(slices.Clone(groups), func(g *Group) bool { return !slices.Contains(g.Missing, question.Key) })
		if len(waiting) == 0 {
			continue
		}
		asked := OpenQuestion{Key: question.Key, Text: question.Text, Groups: names(waiting)}
		for _, choice := range question.Choices {
			asked.Answers = append(asked.Answers, OpenAnswer{choice.Value, choice.Meaning, whereLeads(waiting, question.Key, choice.Value)})
		}
		open = append(open, asked)
	}
	return open
}

// whereLeads gives the commonest effect of an answer, and then the groups in which it has another.
func whereLeads(groups []*Group, key string, value any) string {
	effect := func(g *Group) string { return g.lead(key, value) }
	effects := commonest(groups, effect)
	text := effects[0]
	for _, other := range effects[1:] {
		differing := slices.DeleteFunc(slices.Clone(groups), func(g *Group) bool { return effect(g) != other })
		text += fmt.Sprintf(" (for %s: %s)", Series(names(differing)), other)
	}
	return text
}

func (g *Group) lead(key string, value any) string {
	lead := g.Leads[slices.IndexFunc(g.Leads, func(lead decision.Lead) bool { return lead.Key == key && lead.Value == value })]
	switch {
	case lead.Tool == decision.Ansible:
		return "Ansible for that work"
	case lead.Effect == "points-to":
		return "points to " + g.Title(lead.Tool)
	case lead.Effect == "conflict":
		return "a conflict over " + g.Title(lead.Tool)
	case lead.Effect == "rules-out":
		return "rules out " + g.Title(lead.Tool)
	case lead.Effect == "allows":
		return "allows " + g.Title(lead.Tool)
	case len(g.Current) == 0:
		return "points to no tool"
	}
	return "no reason to move"
}
