package provider

import (
	"bytes"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"regexp"
	"sync"

	tfjson "github.com/hashicorp/terraform-json"
	tfaddr "github.com/hashicorp/terraform-registry-address"

	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/schemas/provider/internal/record"
)

//go:embed data
var data embed.FS

// A Library has the embedded schemas, and those that are added. Its zero value is ready, and it is safe for concurrent use.
type Library struct {
	mutex    sync.Mutex
	added    map[string]*recording
	embedded map[string]*recording
	selected map[Requirement]*Provider
	// folder is nil unless providers are asked, and notes say why one is not.
	folder *Folder
	notes  map[Requirement]string
}

// New returns a library of the embedded schemas.
func New() *Library { return &Library{} }

// A Requirement says which provider a project uses.
type Requirement struct {
	// Source is as in required_providers, or a provider's name alone. A source such as pulumi/aws selects
	// the types of a Pulumi package, under tokens such as aws:sqs:Queue, with its functions as Data.
	Source string
	// Constraints are those of all the project's modules, joined by commas.
	Constraints string
	// Locked is the version in the lock file.
	Locked string
	// MayBeOlder says that there may be more constraints, so that any version which these allow may be in use.
	MayBeOlder bool
}

// Select returns the same provider for equal requirements. It returns nil for a source that has no schema, a
// major version older than any recorded, and constraints that cannot be read or met.
func (l *Library) Select(r Requirement) *Provider {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	p, seen := l.selected[r]
	if !seen {
		p = l.chooseInstalled(r)
		l.selected = with(l.selected, r, p)
	}
	return p
}

func with[K comparable, V any](m map[K]V, key K, value V) map[K]V {
	if m == nil {
		m = map[K]V{}
	}
	m[key] = value
	return m
}

func (l *Library) choose(r Requirement) *Provider {
	address, name := schemaSource(r.Source)
	if added := l.added[address]; added != nil {
		return &Provider{name: name, recording: added}
	}
	if address == "pulumi/"+name {
		name = "pulumi-" + name
	} else if address != "hashicorp/"+name {
		return nil
	}
	if name == "terraform" {
		return &Provider{name: name, recording: builtIn()}
	}
	p := &Provider{name: name, beta: name == "google-beta"}
	if p.beta {
		name = "google"
	}
	if l.embedded[name] == nil {
		file := source.Embedded(data, "data/"+name+".schemas")
		if file == "" {
			return nil
		}
		l.embedded = with(l.embedded, name, fromArchive(record.Open(file)))
	}
	p.recording = l.embedded[name]
	if !p.place(r) {
		return nil
	}
	return p
}

// ShortSource returns one spelling of a provider's source: with its namespace, and without the host of a
// public registry. It returns "" for text that is no source.
func ShortSource(text string) string {
	address, err := tfaddr.ParseProviderSource(text)
	public := address.Hostname == tfaddr.DefaultProviderRegistryHost || address.Hostname == "registry.opentofu.org"
	switch {
	case err != nil:
		return ""
	case address.IsBuiltIn() || public && (address.Namespace == tfaddr.LegacyProviderNamespace || !address.HasKnownNamespace()):
		return "hashicorp/" + address.Type
	case public:
		return address.Namespace + "/" + address.Type
	}
	return address.String()
}

// schemaSource returns the source that a provider's schema is kept under, and its name. HashiCorp's providers
// are published in two other namespaces too.
func schemaSource(text string) (source, name string) {
	source = ShortSource(text)
	name = path.Base(source)
	if source == "opentofu/"+name || source == "terraform-providers/"+name {
		return "hashicorp/" + name, name
	}
	return source, name
}

var schemasKey = regexp.MustCompile(`[{,]\s*"provider_schemas"\s*:\s*\{`)

// IsSchemas reports whether a file starts as the output of `tofu providers schema -json` does.
func IsSchemas(text []byte) bool {
	const start = 512
	return bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) && schemasKey.Match(text[:min(len(text), start)])
}

// Add takes the output of `tofu providers schema -json`. From then on its providers are selected for
// their sources, whatever the version. Such a file has no enums, ranges or conflicts.
func (l *Library) Add(text []byte) error {
	recordings, err := readSchemas(text)
	if err != nil {
		return fmt.Errorf("reading provider schemas: %w", err)
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	for source, r := range recordings {
		l.added = with(l.added, source, r)
	}
	clear(l.selected)
	return nil
}

func readSchemas(text []byte) (map[string]*recording, error) {
	// ProviderSchemas would parse the text once more, and it can be 100 MB.
	var file struct {
		Schemas map[string]*tfjson.ProviderSchema `json:"provider_schemas"`
	}
	if err := json.Unmarshal(text, &file); err != nil {
		return nil, err
	}
	if len(file.Schemas) == 0 {
		return nil, errors.New("the file lists no provider")
	}
	recordings := map[string]*recording{}
	for address, schema := range file.Schemas {
		source, _ := schemaSource(address)
		if source == "" {
			return nil, fmt.Errorf("%q is no provider source", address)
		}
		if schema == nil {
			return nil, fmt.Errorf("provider %q has no schema", address)
		}
		recordings[source] = fromEntries(record.Convert(schema))
	}
	return recordings, nil
}
