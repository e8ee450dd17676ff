package analyze

import (
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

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
	trees    map[string]*source.Tree
	lines    map[revisionFile][]string
	hidden   map[revisionFile][]Location
	replacer *strings.Replacer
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
	if at.Line < 1 || at.Line > len(lines) || len(lines[at.Line-1]) > longestLine || strings.Contains(at.File, ".tfstate") {
		return ""
	}
	line := []rune(secret.MaskLine(t.copies().Replace(lines[at.Line-1])))
	for _, span := range t.hidden[revisionFile{at.Revision, at.File}] {
		first, end := overlap(span, at.Line, len(line))
		for i := first; i < end; i++ {
			line[i] = secret.Mask
		}
	}
	return string(line)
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

// copies masks each hidden literal wherever else it was pasted.
func (t *texts) copies() *strings.Replacer {
	if t.replacer != nil {
		return t.replacer
	}
	literals := map[string]bool{}
	for file, spans := range t.hidden {
		lines := t.of(file.revision, file.file)
		for _, span := range spans {
			if span.Line >= 1 && span.Line <= len(lines) && len(lines[span.Line-1]) <= longestLine {
				line := []rune(lines[span.Line-1])
				first, end := overlap(span, span.Line, len(line))
				literals[strings.Trim(string(line[first:end]), "\"'` ,")] = true
			}
		}
	}
	var pairs []string
	// Backward, so that a literal comes before those that it starts with.
	for _, literal := range slices.Backward(slices.Sorted(maps.Keys(literals))) {
		if len(literal) >= shortestCopy && secret.Plausible(literal) {
			pairs = append(pairs, literal, strings.Repeat(string(secret.Mask), utf8.RuneCountInString(literal)))
		}
	}
	t.replacer = strings.NewReplacer(pairs...)
	return t.replacer
}
