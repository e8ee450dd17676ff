package analyze

import (
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/secret"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

const (
	// A shorter secret would mask ordinary words.
	shortestCopy = 8
	// A longer line is generated, and is not shown.
	longestLine = 10_000
)

type revisionFile struct{ revision, file string }

// texts gives the lines of source files, each read once, and knows where their secrets are.
type texts struct {
	trees  map[string]*source.Tree
	lines  map[revisionFile][]string
	hidden map[revisionFile][]Location
}

func (c *checker) newTexts() *texts {
	t := &texts{trees: map[string]*source.Tree{"": c.tree}, lines: map[revisionFile][]string{}, hidden: map[revisionFile][]Location{}}
	if c.base != nil {
		t.trees[model.BaseRevision] = c.base.tree
	}
	for _, j := range c.jobs {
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
	for _, at := range graph.Hidden {
		add(at)
	}
	for _, found := range secretsOf(graph) {
		add(found.Literal)
	}
}

func secretsOf(graph *model.Graph) []model.Secret {
	var secrets []model.Secret
	for _, resource := range graph.Resources {
		secrets = append(secrets, resource.Secrets...)
	}
	for _, declaration := range graph.Declarations {
		secrets = append(secrets, declaration.Secrets...)
	}
	return secrets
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

// line returns the line at a place, or "" if it is not to be shown.
func (t *texts) line(at Location) string {
	// A state file is one long run of attributes, and its secrets are too many to trust a mask with.
	if at.Line < 1 || strings.Contains(at.File, ".tfstate") {
		return ""
	}
	lines := t.of(at.Revision, at.File)
	if at.Line > len(lines) || len(lines[at.Line-1]) > longestLine {
		return ""
	}
	return lines[at.Line-1]
}

// literal returns the value that a span covers, without its quotes. It is "" for a YAML key, which
// stands for a value on the lines below it.
func (t *texts) literal(span Location) string {
	var parts []string
	for at := span; at.Line <= max(span.Line, span.EndLine); at.Line++ {
		line := []rune(t.line(at))
		first, end := overlap(span, at.Line, len(line))
		if strings.HasPrefix(string(line[end:])+" ", ": ") {
			return ""
		}
		parts = append(parts, string(line[first:end]))
	}
	return strings.Trim(strings.Join(parts, "\n"), "\"'` ,\n")
}

// overlap returns the indexes of the part of a line that a span covers.
func overlap(span Location, line, length int) (first, end int) {
	if line < span.Line || line > max(span.Line, span.EndLine) {
		return 0, 0
	}
	end = length
	if line == span.EndLine {
		end = max(min(span.EndColumn-1, length), 0)
	}
	if line == span.Line {
		first = min(max(span.Column-1, 0), end)
	}
	return first, end
}

// literals returns the hidden values, which may have been pasted elsewhere.
func (t *texts) literals() []string {
	seen := map[Location]bool{}
	var literals []string
	for file, spans := range t.hidden {
		for _, span := range spans {
			span.Revision = file.revision
			if seen[span] || strings.Contains(span.File, ".tfstate") {
				continue
			}
			seen[span] = true
			if literal, _, _ := strings.Cut(t.literal(span), "\n"); len(literal) >= shortestCopy && secret.Plausible(literal) {
				literals = append(literals, literal)
			}
		}
	}
	return literals
}
