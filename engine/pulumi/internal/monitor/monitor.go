// Package monitor stands in for Pulumi's engine during one run of a program. It records what the
// program registers, and answers with placeholders in place of a provider.
package monitor

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/placeholder"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/project"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/urn"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// Organization is what programs are told, as they are with a self-managed backend.
const Organization = "organization"

// maxResources bounds the resources of one run.
const maxResources = 20_000

// maxErrors bounds the errors that are kept. The first is the one that is reported.
const maxErrors = 50

// errLimit says that a program asked more of the monitor than it allows.
var errLimit = errors.New("it passed a limit")

// Settings say how one run is answered.
type Settings struct {
	Project *project.Project
	Stack   *project.Stack
	// Config is what the program reads, with placeholders for the values that are not available.
	Config     map[string]string
	SecretKeys []string
	// Variables are placeholders for the environment variables that the program has failed without.
	Variables map[string]string
	// Files are placeholders for the files that git leaves out and the program has failed without, by their names in the tree.
	Files map[string]string

	Placeholders *placeholder.Set
	// FirstPreview leaves computed outputs unknown, as they are before anything is deployed.
	FirstPreview bool
	// StackOutputs get placeholders in every stack reference. With none, its outputs are unknown.
	StackOutputs []string
	// Stacks holds the outputs of other stacks of the repository by their names, with nil for one that gets a placeholder.
	Stacks map[string]map[string]any
	// Fixtures are the results of functions by token, and the outputs of stacks by name.
	Fixtures map[string]any
	// Prior holds the resources that count as deployed, by URN.
	Prior map[string]*model.Resource
	// OpenPlugin starts the plugin of a package for a run. It may be nil.
	OpenPlugin func(m *Monitor, name, version string) (Plugin, error)
}

// A Record is what a program did.
type Record struct {
	Placeholders *placeholder.Set
	// Resources leave out the stack, and are in no fixed order.
	Resources []*Registration
	Exports   map[string]any
	// ExportSources say where exports are written, for a program that knows.
	ExportSources map[string]model.Source
	// Errors are those that the program logged.
	Errors []string
	// GavePlaceholder says that the program was given a placeholder that a first preview would know.
	GavePlaceholder bool
	// Unanswered are the functions whose results would have led to further resources.
	Unanswered []string
	// Uses and Faults come from a program that no compiler has checked.
	Uses   []Use
	Faults []*model.Fact
}

// A Use is a place where a program names a type or a function, or reads a path of its outputs.
type Use struct {
	Token, Version string
	Function       bool
	Path           model.Path
	// Subject names the part of the program that holds the place.
	Subject  string
	Location model.Location
}

// A Monitor serves one run. It is safe for concurrent use.
type Monitor struct {
	Settings

	mu     sync.Mutex
	record Record
	byURN  map[string]*Registration

	transforms transforms
	// plugins holds an *openPlugin for each package and version.
	plugins sync.Map
	// callers holds, by URN, the *Registration of each component that a plugin is building.
	callers sync.Map
	// componentOutputs holds, by URN, the outputs that components have registered.
	componentOutputs sync.Map
}

// New returns a monitor that has seen nothing.
func New(settings Settings) *Monitor {
	return &Monitor{
		Settings: settings, record: Record{Placeholders: settings.Placeholders}, byURN: map[string]*Registration{},
		transforms: transforms{byResource: map[string][]callback{}},
	}
}

// Record returns what the program has done so far.
func (m *Monitor) Record() *Record {
	m.mu.Lock()
	defer m.mu.Unlock()
	record := m.record
	record.Resources = slices.DeleteFunc(slices.Clone(record.Resources), func(r *Registration) bool { return r.Type == urn.StackType })
	return &record
}

func (m *Monitor) update(change func(*Record)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	change(&m.record)
}

// Export records the stack's outputs, and where they are written if that is known.
func (m *Monitor) Export(values map[string]any, sources map[string]model.Source) {
	m.update(func(record *Record) { record.Exports, record.ExportSources = values, sources })
}

// NoteUse records a use, to be checked against its package's schema.
func (m *Monitor) NoteUse(use Use) {
	m.update(func(record *Record) { record.Uses = append(record.Uses, use) })
}

// Refuse records something that the program's language does not allow.
func (m *Monitor) Refuse(subject string, fault *model.InvalidConfig, at model.Location) {
	m.update(func(record *Record) {
		known := slices.ContainsFunc(record.Faults, func(fact *model.Fact) bool { return fact.Location == at })
		if !known && len(record.Faults) < maxErrors {
			record.Faults = append(record.Faults, &model.Fact{Address: subject, Data: fault, Source: model.Source{Location: at}})
		}
	})
}

// logError records an error of the program.
func (m *Monitor) logError(message string) {
	m.update(func(record *Record) {
		if len(record.Errors) < maxErrors {
			record.Errors = append(record.Errors, message)
		}
	})
}

// leaveUnanswered records that a function was not evaluated.
func (m *Monitor) leaveUnanswered(token string) {
	m.update(func(record *Record) {
		record.GavePlaceholder = true
		if !slices.Contains(record.Unanswered, token) {
			record.Unanswered = append(record.Unanswered, token)
		}
	})
}

// Lookup returns the resource with a URN, or nil.
func (m *Monitor) Lookup(address string) *Registration {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.byURN[address]
}

func (m *Monitor) add(r *Registration) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	switch earlier := m.byURN[r.URN]; {
	case earlier != nil && earlier.Read && r.Read:
		return nil
	case earlier != nil:
		return duplicate(r)
	case len(m.byURN) > maxResources:
		return fmt.Errorf("%w: more than %d resources", errLimit, maxResources)
	}
	m.byURN[r.URN] = r
	m.record.Resources = append(m.record.Resources, r)
	m.record.GavePlaceholder = m.record.GavePlaceholder || r.Read || r.Remote || r.ID != nil
	return nil
}

func duplicate(r *Registration) error {
	return fmt.Errorf("two resources of type %s are named %q, and their parents have the same type", r.Type, r.Name)
}
