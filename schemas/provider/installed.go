package provider

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"sync"

	"github.com/hashicorp/go-version"

	"github.com/iac-advisor/iac-advisor/internal/tfplugin/planner"
	"github.com/iac-advisor/iac-advisor/schemas/provider/internal/record"
)

// maxFailures is how often a provider may crash or hang before it is asked no more.
const maxFailures = 2

// An installed provider is one version in a Folder.
type installed struct {
	folder  *Folder
	name    string
	version *version.Version
	// file is the binary, or an archive of it.
	file string

	mutex sync.Mutex
	// unpacked is the temporary folder for an archive's files.
	unpacked string
	running  *planner.Provider
	failures int
	// err is why it cannot be asked.
	err       error
	recording *recording
}

func (i *installed) String() string {
	return fmt.Sprintf("the %s provider %s in --providers", i.name, i.version)
}

// start runs the provider, unless that has been tried. The caller holds the mutex.
func (i *installed) start() error {
	if i.running == nil && i.err == nil {
		i.running, i.err = i.launch()
	}
	return i.err
}

func (i *installed) launch() (*planner.Provider, error) {
	options := planner.Options{Name: i.name, Binary: i.file, Timeout: i.folder.options.Timeout}
	err := i.folder.options.Refuse(i.file)
	if err != nil {
		return nil, err
	}
	if filepath.Ext(i.file) == ".zip" {
		i.unpacked, err = os.MkdirTemp("", "provider")
		if err == nil {
			options.Binary, err = unpack(i.file, i.unpacked)
		}
		if err != nil {
			return nil, err
		}
	}
	if i.folder.options.Sandbox != nil {
		sandbox := *i.folder.options.Sandbox
		sandbox.Read = append(slices.Clone(sandbox.Read), options.Binary)
		options.Sandbox = &sandbox
	}
	return planner.Start(i.folder.lifetime, options)
}

func (i *installed) close() {
	i.mutex.Lock()
	defer i.mutex.Unlock()
	if i.running != nil {
		i.running.Close()
	}
	if i.unpacked != "" {
		_ = os.RemoveAll(i.unpacked)
	}
	i.running, i.err = nil, errors.New("it has been stopped")
}

// schemas returns the provider's own, with the limits that the recorded versions around it agree on.
func (i *installed) schemas(around *Provider) (*recording, error) {
	i.mutex.Lock()
	defer i.mutex.Unlock()
	if i.recording != nil {
		return i.recording, nil
	}
	if err := i.start(); err != nil {
		return nil, err
	}
	i.recording = fromEntries(record.Convert(i.running.Schema))
	if around == nil || around.beta || !around.sameMajor(around.older) || !around.sameMajor(around.newer) {
		return i.recording, nil
	}
	own, done := i.recording.read, sync.Map{}
	i.recording.read = func(key record.Key) []*record.Field {
		fields := own(key)
		once, _ := done.LoadOrStore(key, &sync.Once{})
		once.(*sync.Once).Do(func() {
			if recorded := around.read(key); fields != nil && recorded != nil {
				inheritLimits(fields[0], recorded[around.older], recorded[around.newer])
			}
		})
		return fields
	}
	return i.recording, nil
}

func inheritLimits(f, older, newer *record.Field) {
	if older == nil || newer == nil {
		return
	}
	if reflect.DeepEqual(older.Limits, newer.Limits) {
		f.Limits = older.Limits
	}
	if reflect.DeepEqual(older.Relations, newer.Relations) {
		f.Relations = older.Relations
	}
	for _, child := range f.Fields {
		inheritLimits(child, older.Child(child.Name), newer.Child(child.Name))
	}
}

func (i *installed) judge(edit planner.Edit) (*planner.Verdict, error) {
	i.mutex.Lock()
	defer i.mutex.Unlock()
	if err := i.start(); err != nil {
		return nil, fmt.Errorf("%s was not asked, so the embedded answers were used: %w", i, err)
	}
	verdict, err := i.running.Judge(i.folder.lifetime, edit)
	if err == nil {
		return verdict, nil
	}
	if errors.Is(err, planner.ErrCrashed) || errors.Is(err, planner.ErrHung) {
		i.failures++
	}
	if i.failures == maxFailures {
		i.err = errors.New("it keeps failing")
	}
	return nil, fmt.Errorf("%s did not plan a change to %s, so the embedded answer was used: %.200s", i, edit.Type, err.Error())
}

// Ask makes the library take each provider from a folder, where that has a version that fits. It
// is called before Select.
func (l *Library) Ask(folder *Folder) { l.folder = folder }

// Note says why a provider that was selected is not the folder's, or returns "".
func (l *Library) Note(r Requirement) string {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.notes[r]
}

func (l *Library) chooseInstalled(r Requirement) *Provider {
	source, name := schemaSource(r.Source)
	if l.folder == nil || source == "" || name == "terraform" {
		return l.choose(r)
	}
	found := l.folder.find(source, name, r)
	if found == nil {
		l.notes = with(l.notes, r, fmt.Sprintf("--providers has no version of %s that this project can use", source))
		return l.choose(r)
	}
	p := l.choose(Requirement{Source: r.Source, Locked: found.version.String()})
	// A recorded version has all its limits, and so need not start until a resource changes.
	if !p.Exact() || p.versions != nil && !p.versions[p.older].Equal(found.version) {
		own, err := found.schemas(p)
		if err != nil {
			l.notes = with(l.notes, r, fmt.Sprintf("%s was not asked, so the embedded answers were used: %v", found, err))
			return l.choose(r)
		}
		p = &Provider{name: name, recording: own}
	}
	p.installed = found
	return p
}

// Asks reports whether Judge can be called.
func (s *Schema) Asks() bool { return s != nil && s.provider.installed != nil }

// Judge has the provider plan an edit to a resource of this type. Its error reads well as a note.
func (s *Schema) Judge(edit planner.Edit) (*planner.Verdict, error) {
	edit.Type = s.key.Name
	return s.provider.installed.judge(edit)
}
