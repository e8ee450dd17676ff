package main

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"log"
	"os"
	"regexp"
	"time"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"go.yaml.in/yaml/v4"

	"github.com/iac-advisor/iac-advisor/internal/tfplugin"
	"github.com/iac-advisor/iac-advisor/internal/tfplugin/planner"
)

// A parser is a running provider, with the answers that it has given.
type parser struct {
	*planner.Provider
	options
	written    written
	examples   examples
	identities map[string]tfplugin.Identity
	known      map[string]answer
}

// An answer is what a provider makes of one import id.
type answer struct {
	// State has the attributes at the top that are text or numbers.
	State map[string]string `json:"state,omitempty"`
	Error string            `json:"error,omitempty"`
}

var (
	// cloudError matches the answers of the mock that stands in the cloud's place.
	cloudError    = regexp.MustCompile(`ResourceNotFoundException|couldn't find resource|Bad Request|the server rejected our request|StatusCode: 400|Code: 400|` + planner.ErrHung.Error())
	noImportError = regexp.MustCompile(`doesn't support import|Resource Import Not Implemented`)
)

// askedCloud reports whether the id got past the parser, and the provider then looked for the object.
func (a answer) askedCloud() bool { return cloudError.MatchString(a.Error) }

func (a answer) taken() bool { return a.Error == "" || a.askedCloud() }

func startParser(ctx context.Context, o options) (*parser, error) {
	documented, err := readExamples(o.sdk)
	if err != nil {
		return nil, err
	}
	p := &parser{options: o, examples: documented, known: map[string]answer{}}
	if err := yaml.Load(writtenFile, &p.written, yaml.WithKnownFields()); err != nil {
		return nil, err
	}
	kept, err := os.ReadFile(o.answers)
	if err == nil {
		err = json.Unmarshal(kept, &p.known)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	// A cluster at localhost, which is the default, would be reached without the mock.
	env := []string{"GOGC=400", "GOMAXPROCS=1", "KUBE_HOST=http://cluster.invalid"}
	p.Provider, err = planner.Start(ctx, planner.Options{Name: o.provider, Binary: o.plugin, Timeout: 5 * time.Minute, Env: env})
	if err != nil {
		return nil, err
	}
	p.identities, err = p.Identities(ctx)
	if err != nil {
		log.Printf("going on without identity schemas: %v", err)
	}
	return p, nil
}

func (p *parser) close() error {
	p.Close()
	text, err := json.Marshal(p.known)
	if err != nil {
		return err
	}
	return os.WriteFile(p.answers, text, 0o600)
}

func (p *parser) ask(ctx context.Context, resourceType, id string) answer {
	key := resourceType + " " + id
	if known, asked := p.known[key]; asked {
		return known
	}
	var a answer
	if state, err := p.Import(ctx, resourceType, id); err != nil {
		a.Error = err.Error()
	} else {
		a.State = scalars(state)
	}
	if ctx.Err() == nil {
		p.known[key] = a
	}
	return a
}

func scalars(state cty.Value) map[string]string {
	texts := map[string]string{}
	if state.IsNull() {
		return texts
	}
	for name, value := range state.AsValueMap() {
		text, err := convert.Convert(value, cty.String)
		if err == nil && text.IsKnown() && !text.IsNull() && text.AsString() != "" {
			texts[name] = text.AsString()
		}
	}
	return texts
}
