package analyze

import (
	"slices"
	"strconv"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/secret"
)

// shortestExposed keeps an old value such as "1" from hiding every value that holds it.
const shortestExposed = 4

// A masker is the last that a result passes through. It hides the secrets that a front end cannot:
// those in text that did not parse, and those that only the other side of a change knows of.
type masker struct {
	*texts
	// sensitive holds the names of the variables that are marked so.
	sensitive map[string]bool
	// exposed are the base's plain values that the change makes secrets.
	exposed []string
	// Each replacer takes the known secrets out of one kind of text.
	inExcerpt, inMessage, inValue *strings.Replacer
}

func (c *checker) newMasker() *masker {
	m := &masker{texts: c.newTexts(), sensitive: map[string]bool{}}
	for _, j := range c.jobs {
		for _, environment := range j.environments {
			m.readDeclarations(environment.Graph, j.prior)
			m.readSteps(environment.Steps)
		}
	}
	m.makeReplacers()
	return m
}

// mask hides the secrets in every message, excerpt, note and step of a result.
func (c *checker) mask(result *Result) {
	m := c.newMasker()
	for i := range result.Findings {
		m.finding(&result.Findings[i])
		result.Findings[i].Excerpt = m.excerpt(result.Findings[i].Location)
	}
	for i := range result.Suppressed {
		m.finding(&result.Suppressed[i].Finding)
	}
	for _, project := range result.Projects {
		m.project(project)
	}
	result.Notes = m.notes(result.Notes)
	result.RuleMessages = m.notes(result.RuleMessages)
	if c.options.RegoInputs {
		result.RegoInputs = m.regoInputs(result.Projects)
	}
}

func (m *masker) readDeclarations(graph *model.Graph, prior map[string]*model.Graph) {
	secrets := map[[2]string][]model.Secret{}
	for _, declaration := range graph.Declarations {
		if declaration.Details["sensitive"] == true {
			m.sensitive[declaration.Name] = true
		}
		if len(declaration.Secrets) > 0 {
			secrets[[2]string{declaration.Kind, declaration.Name}] = declaration.Secrets
		}
	}
	for _, before := range prior {
		for _, declaration := range before.Declarations {
			for _, found := range secrets[[2]string{declaration.Kind, declaration.Name}] {
				_, value := plainAt(declaration.Inputs, found.Path)
				m.expose(value, func(text string) bool { return len(text) >= shortestExposed })
			}
		}
	}
}

// readSteps takes only what looks like a secret: one secret tag hides all the tags beside it.
func (m *masker) readSteps(steps []*model.Step) {
	for _, step := range steps {
		for _, path := range changedSecrets(step, step.After) {
			_, value := plainAt(step.Before.Inputs, path)
			m.expose(value, secret.Random)
		}
	}
}

func (m *masker) expose(value any, counts func(string) bool) {
	eachText(nil, value, func(_ model.Path, text string) {
		if counts(text) {
			m.exposed = append(m.exposed, text)
		}
	})
}

func (m *masker) makeReplacers() {
	known := slices.Concat(m.literals(), m.exposed)
	slices.Sort(known)
	var inExcerpt, inMessage, inValue []string
	// Backward, so that a text comes before those that it starts with.
	for _, text := range slices.Backward(slices.Compact(known)) {
		if len(text) >= shortestCopy {
			inExcerpt = append(inExcerpt, text, strings.Repeat(string(secret.Mask), len([]rune(text))))
		}
		// A password such as "postgres" is also a word of many messages.
		switch {
		case secret.Random(text):
			inMessage = append(inMessage, text, secret.Hidden)
		case slices.Contains(m.exposed, text):
			inMessage = append(inMessage, strconv.Quote(text), secret.Hidden)
		default:
			continue
		}
		inValue = append(inValue, text, "")
	}
	m.inExcerpt = strings.NewReplacer(inExcerpt...)
	m.inMessage = strings.NewReplacer(inMessage...)
	m.inValue = strings.NewReplacer(inValue...)
}

func (m *masker) lineAt(at Location) secret.Line {
	return secret.Line{File: at.File, Text: m.line(at), Sensitive: m.sensitive}
}

func (m *masker) message(text string, at Location) string {
	return secret.MaskMessage(m.lineAt(at).MaskMessage(m.inMessage.Replace(text)))
}

// excerpt returns a line with every secret masked: those that a front end found, and, in case it
// missed one, whatever is assigned to a secret's name.
func (m *masker) excerpt(at Location) string {
	source := m.lineAt(at)
	source.Text = m.inExcerpt.Replace(source.Text)
	line := []rune(source.Masked())
	for _, span := range m.hidden[revisionFile{at.Revision, at.File}] {
		first, end := overlap(span, at.Line, len(line))
		for i := first; i < end; i++ {
			line[i] = secret.Mask
		}
	}
	return string(line)
}

func (m *masker) finding(f *Finding) {
	f.Message = m.message(f.Message, f.Location)
	f.Fix = m.message(f.Fix, f.Location)
	f.Related = slices.Clone(f.Related)
	for i, related := range f.Related {
		f.Related[i].Message = m.message(related.Message, related.Location)
	}
}

func (m *masker) notes(notes []string) []string {
	masked := slices.Clone(notes)
	for i, note := range masked {
		masked[i] = m.message(note, Location{})
	}
	return masked
}

// project changes copies of the environments, which the checker keeps for its next check.
func (m *masker) project(project *Project) {
	for i, gap := range project.Gaps {
		project.Gaps[i].Reason = m.message(gap.Reason, gap.Location)
		project.Gaps[i].Remedy = m.message(gap.Remedy, gap.Location)
	}
	project.Notes = m.notes(project.Notes)
	project.Environments = slices.Clone(project.Environments)
	for i, environment := range project.Environments {
		masked := *environment
		masked.Steps = slices.Clone(masked.Steps)
		for n, step := range masked.Steps {
			masked.Steps[n] = m.step(step)
		}
		project.Environments[i] = &masked
	}
}
