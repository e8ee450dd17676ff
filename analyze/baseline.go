package analyze

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/config"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

const (
	baselineVersion = 1
	// defaultBaseline is used when it exists beside the configuration, or at the root.
	defaultBaseline = ".iac-advisor-baseline.json"
)

// A BaselineFile is a baseline for the caller to write.
type BaselineFile struct {
	// Path is on disk.
	Path           string
	Content        []byte
	Findings, Gaps int

	// found are this run's entries, and supersedes tells the older ones that they replace.
	found      baseline
	supersedes func(baselineEntry) bool
}

// Merge makes Content anew from what the file holds now, which another run may have written since
// this one began. The caller keeps other runs from writing until it has written Content.
func (f *BaselineFile) Merge() error {
	current := &baseline{}
	text, err := os.ReadFile(f.Path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return fmt.Errorf("reading the baseline: %w", err)
	default:
		if err := current.parse(f.Path, text); err != nil {
			return err
		}
	}
	f.update(current)
	return nil
}

func (f *BaselineFile) update(old *baseline) {
	merge := func(old, found []baselineEntry) []baselineEntry {
		return sortedEntries(append(slices.DeleteFunc(slices.Clone(old), f.supersedes), found...))
	}
	updated := baseline{Version: baselineVersion, Findings: merge(old.Findings, f.found.Findings), Gaps: merge(old.Gaps, f.found.Gaps)}
	f.Content, _ = json.MarshalIndent(updated, "", "  ")
	f.Content = append(f.Content, '\n')
	f.Findings, f.Gaps = len(updated.Findings), len(updated.Gaps)
}

// A baseline lists the findings and gaps that a team has decided to live with for now.
type baseline struct {
	Version  int             `json:"version"`
	Findings []baselineEntry `json:"findings"`
	Gaps     []baselineEntry `json:"gaps"`

	path           string
	inForce        bool
	findings, gaps map[baselineKey]bool
}

// A baselineEntry is matched by its project and fingerprint. The rest is for its readers.
type baselineEntry struct {
	Project     string `json:"project"`
	Tool        Tool   `json:"tool"`
	Fingerprint string `json:"fingerprint"`
	Rule        string `json:"rule,omitempty"`
	Code        string `json:"code,omitempty"`
	Address     string `json:"address,omitempty"`
}

type baselineKey struct{ project, fingerprint string }

// key leaves out the path of the one Crossplane project, which moves when a file is added beside it.
func (e baselineEntry) key() baselineKey {
	if e.Tool == model.Crossplane {
		return baselineKey{"", e.Fingerprint}
	}
	return baselineKey{e.Project, e.Fingerprint}
}

func (c *checker) loadBaseline(trusted *source.Tree, configuration *config.Config) (*baseline, error) {
	name := cmp.Or(configuration.Baseline, path.Join(path.Dir(configuration.File), defaultBaseline))
	required := configuration.Baseline != "" || c.options.Baseline != ""
	b := &baseline{path: c.tree.Abs(name), findings: map[baselineKey]bool{}, gaps: map[baselineKey]bool{}}
	var text []byte
	var err error
	if c.options.Baseline != "" {
		name = c.options.Baseline
		b.path = name
		text, err = os.ReadFile(name)
	} else {
		text, err = trusted.Read(name)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist) && (!required || c.options.UpdateBaseline):
		return b, nil
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("the baseline %s does not exist; make it with `iac-advisor check --update-baseline`", name)
	case err != nil:
		return nil, fmt.Errorf("reading the baseline %s: %w", name, err)
	}
	if err := b.parse(name, text); err != nil {
		return nil, err
	}
	b.inForce = !c.options.UpdateBaseline
	if b.inForce {
		for _, entry := range b.Findings {
			b.findings[entry.key()] = true
		}
		for _, entry := range b.Gaps {
			b.gaps[entry.key()] = true
		}
	}
	return b, nil
}

func (b *baseline) parse(name string, content []byte) error {
	text := source.Decode(content)
	err := json.Unmarshal(text, b)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("%s:%d: the baseline is not valid JSON: %w", name, source.LineAt(text, int(syntax.Offset)), err)
	}
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s:%d: this is no baseline: it has an unexpected %s here", name, source.LineAt(text, int(mistyped.Offset)), mistyped.Value)
	}
	if b.Version != baselineVersion {
		return fmt.Errorf("%s: the baseline has version %d, and this release reads version %d", name, b.Version, baselineVersion)
	}
	return nil
}

func (b *baseline) hasGap(project *Project, gap Gap) bool {
	return slices.ContainsFunc(append([]string{project.Path}, project.Sources...), func(dir string) bool {
		return b.gaps[baselineEntry{Project: dir, Tool: project.Tool, Fingerprint: gap.Fingerprint}.key()]
	})
}

// inherit gives a Terragrunt unit the entries that were made for its modules' folders.
func (b *baseline) inherit(project *model.Project) {
	for _, entry := range b.Findings {
		if b.inForce && entry.Tool == project.Tool && slices.Contains(project.Sources, entry.Project) {
			b.findings[baselineKey{project.Path, entry.Fingerprint}] = true
		}
	}
}

// take uses up the entry for a finding. The entry may have been made for any of its instances.
func (b *baseline) take(c *cause) bool {
	candidates := []string{c.Fingerprint}
	for _, verdict := range c.verdicts[1:] {
		candidates = append(candidates, fingerprint(generalIdentity(verdict)))
	}
	for _, candidate := range candidates {
		if key := (baselineEntry{Project: c.Project, Tool: c.Tool, Fingerprint: candidate}).key(); b.findings[key] {
			delete(b.findings, key)
			return true
		}
	}
	return false
}

// updateBaseline keeps the old entries for whatever this run did not wholly look at.
func (c *checker) updateBaseline(result *Result) *BaselineFile {
	old := c.settings.baseline
	superseded := func(entry baselineEntry) bool {
		if c.options.Environment != "" {
			return false
		}
		index := slices.IndexFunc(result.Projects, func(p *Project) bool { return p.Tool == entry.Tool && p.Path == entry.Project })
		if index >= 0 && result.Projects[index].Status == model.Failed {
			return false
		}
		return index >= 0 && entry.Tool != model.Crossplane || c.isAsked(entry.Project)
	}
	var found baseline
	for _, f := range result.Findings {
		found.Findings = append(found.Findings, baselineEntry{Project: f.Project, Tool: f.Tool, Fingerprint: f.Fingerprint, Rule: f.Rule, Address: f.Address})
	}
	for _, project := range result.Projects {
		for _, gap := range project.Gaps {
			found.Gaps = append(found.Gaps, baselineEntry{Project: project.Path, Tool: project.Tool, Fingerprint: gap.Fingerprint, Code: gap.Code, Address: gap.Subject})
		}
	}
	file := &BaselineFile{Path: old.path, found: found, supersedes: superseded}
	file.update(old)
	return file
}

func sortedEntries(entries []baselineEntry) []baselineEntry {
	slices.SortFunc(entries, func(a, b baselineEntry) int {
		return cmp.Or(cmp.Compare(a.Project, b.Project), cmp.Compare(a.Rule+a.Code, b.Rule+b.Code),
			cmp.Compare(a.Address, b.Address), cmp.Compare(a.Fingerprint, b.Fingerprint))
	})
	return append([]baselineEntry{}, slices.Compact(entries)...)
}
