package analyze

import (
	"context"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/ignore"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/suggest"
	"github.com/iac-advisor/iac-advisor/policies"
)

// comments are the working tree's ignore comments, and which of them have silenced something.
type comments struct {
	texts  *texts
	byFile map[string][]ignore.Comment
	used   map[Location]bool
	// reported keeps a file that several projects share from being reported by each.
	reported map[string]bool
}

func newComments(texts *texts) *comments {
	return &comments{texts: texts, byFile: map[string][]ignore.Comment{}, used: map[Location]bool{}, reported: map[string]bool{}}
}

func (c *comments) in(file string) []ignore.Comment {
	found, read := c.byFile[file]
	if !read {
		found = ignore.Find(file, c.texts.of("", file))
		c.byFile[file] = found
	}
	return found
}

// silences returns the reason of the comment that covers the finding's line, or the subject itself.
func (c *comments) silences(verdict policies.Verdict) (reason string) {
	for _, at := range []Location{verdict.Location, verdict.Subject} {
		if at.Revision != "" || at.File == "" {
			continue
		}
		for _, comment := range c.in(at.File) {
			if comment.Covers(verdict.Rule, at.Line) {
				reason = comment.Reason
				c.used[Location{File: at.File, Line: comment.Line}] = true
			}
		}
	}
	return reason
}

// judgeComments gives the rules each of a project's ignore comments as a fact.
func (c *checker) judgeComments(ctx context.Context, j *job, rules *policies.Set, s *silencer) []*cause {
	graph := &model.Graph{}
	for _, file := range j.project.Files {
		if j.removed || !c.isAsked(file) || s.comments.reported[file] {
			continue
		}
		s.comments.reported[file] = true
		for _, comment := range s.comments.in(file) {
			rule, known := s.library.Rule(comment.Rule)
			graph.Facts = append(graph.Facts, &model.Fact{
				Source: model.Source{Location: Location{File: file, Line: comment.Line, Column: comment.Column}},
				Data: &model.IgnoreComment{
					Rule: comment.Rule, Known: known, Nearest: suggest.Nearest(comment.Rule, s.library.IDs()),
					HasReason: comment.Reason != "", Used: s.comments.used[Location{File: file, Line: comment.Line}],
					RuleRan: known && c.runs(rule) && !rule.NeedsBase && c.sawAllOf(file, rule),
				},
			})
		}
	}
	if len(graph.Facts) == 0 {
		return nil
	}
	verdicts, err := rules.JudgeComments(ctx, &policies.Input{Project: j.project, Graph: graph})
	failOn(err, j.inputs()...)
	causes := merge(verdicts)
	for _, found := range causes {
		found.Environments = []string{}
		found.New = c.base == nil || c.base.touches([]string{found.Location.File})
	}
	return causes
}

// sawAllOf reports whether a rule saw everything that could make it fire in a file.
func (c *checker) sawAllOf(file string, rule policies.Rule) bool {
	wholeRepository := slices.Contains(c.paths, ".")
	return c.options.Environment == "" && !slices.ContainsFunc(c.head.projects, func(project *model.Project) bool {
		if rule.Scope == policies.ProjectScope && !slices.Contains(project.Files, file) {
			return false
		}
		index := slices.IndexFunc(c.jobs, func(j *job) bool { return j.project == project })
		return index < 0 || project.Tool == model.Crossplane && !wholeRepository ||
			slices.ContainsFunc(c.jobs[index].environments, func(e *Environment) bool { return e.Graph.Status() != model.Checked })
	})
}
