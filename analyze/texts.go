package analyze

import (
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/secret"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

type revisionFile struct{ revision, file string }

// texts gives the lines of source files, each read once, and knows where their secrets are.
type texts struct {
	trees  map[string]*source.Tree
	lines  map[revisionFile][]string
	hidden map[revisionFile][]Location
}

func (r *run) newTexts() *texts {
	t := &texts{trees: map[string]*source.Tree{"": r.tree}, lines: map[revisionFile][]string{}, hidden: map[revisionFile][]Location{}}
	if r.base != nil {
		t.trees[model.BaseRevision] = r.base.tree
	}
	for _, j := range r.jobs {
		for _, environment := range j.environments {
			t.hide("", environment.Graph)
		}
		for _, graph := range j.prior {
			t.hide(model.BaseRevision, graph)
		}
	}
	return t
}

func (t *texts) hide(revision string, graph *model.Graph) {
	add := func(at Location) {
		if at.File != "" {
			key := revisionFile{revision, at.File}
			t.hidden[key] = append(t.hidden[key], at)
		}
	}
	addLiterals := func(values model.Values) {
		for _, s := range values.Secrets {
			add(s.Literal)
		}
	}
	for _, at := range graph.Hidden {
		add(at)
	}
	for _, resource := range graph.Resources {
		addLiterals(resource.Values)
	}
	for _, declaration := range graph.Declarations {
		addLiterals(declaration.Values)
	}
}

func (t *texts) of(revision, file string) []string {
	key := revisionFile{revision, file}
	lines, read := t.lines[key]
	if tree := t.trees[revision]; !read && tree != nil {
		if text, err := tree.Text(file); err == nil {
			lines = strings.Split(strings.ReplaceAll(string(text), "\r\n", "\n"), "\n")
		}
		t.lines[key] = lines
	}
	return lines
}

// excerpt returns a finding's line with every secret masked: those that a front end found, and,
// in case it missed one, whatever is assigned to a secret's name.
func (t *texts) excerpt(finding Finding) string {
	at := finding.Location
	lines := t.of(at.Revision, at.File)
	// A state file is one long run of attributes, and its secrets are too many to trust a mask with.
	if at.Line < 1 || at.Line > len(lines) || strings.Contains(at.File, ".tfstate") {
		return ""
	}
	line := []rune(secret.MaskLine(lines[at.Line-1]))
	for _, span := range t.hidden[revisionFile{at.Revision, at.File}] {
		if at.Line < span.Line || at.Line > max(span.Line, span.EndLine) {
			continue
		}
		first, end := 0, len(line)
		if at.Line == span.Line {
			first = max(span.Column-1, 0)
		}
		if at.Line == span.EndLine {
			end = min(span.EndColumn-1, end)
		}
		for i := first; i < end; i++ {
			line[i] = secret.Mask
		}
	}
	return string(line)
}
