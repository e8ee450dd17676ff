package toolchoice

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/yamldoc"
)

// A LinkKind says how one project reads another's outputs.
type LinkKind string

// The kinds of link.
const (
	RemoteState    LinkKind = "remote-state"
	StackReference LinkKind = "stack-reference"
)

// A Link is a project that reads another's outputs.
type Link struct {
	Kind LinkKind   `json:"kind"`
	From ProjectRef `json:"from"`
	// To is nil unless exactly one scanned project is the Target.
	To *ProjectRef `json:"to"`
	// Target is the state or the Pulumi project, as the reader names it. It is empty when only a
	// real run would know.
	Target   string         `json:"target"`
	Location model.Location `json:"location"`
}

// A state is where outputs are kept, spelt alike for the writer and the reader. Either may leave
// the container to be set at run time, which makes it empty.
type state struct{ kind, container, name string }

type writer struct {
	project   ProjectRef
	container string
}

func (e *Estate) findLinks() {
	writers := map[state][]writer{}
	for _, p := range e.projects {
		for _, written := range e.statesOf(p) {
			key := state{kind: written.kind, name: written.name}
			writers[key] = append(writers[key], writer{p.ref(), written.container})
		}
	}
	e.links = []Link{}
	e.linksTo = map[ProjectRef][]Link{}
	for _, p := range e.projects {
		linked := map[string]bool{}
		for _, environment := range p.Environments {
			for _, link := range linksIn(p, environment.Graph, writers) {
				key := cmp.Or(link.Target, link.Location.String())
				if link.To != nil {
					key = link.To.Path
				}
				if !linked[key] && (link.To == nil || *link.To != link.From) {
					linked[key] = true
					e.addLink(link)
				}
			}
		}
	}
}

func (e *Estate) addLink(link Link) {
	e.links = append(e.links, link)
	if link.To != nil {
		e.linksTo[*link.To] = append(e.linksTo[*link.To], link)
	}
}

// readers lists the paths of the projects that read a project's outputs.
func (e *Estate) readers(p *project) []string {
	var paths []string
	for _, link := range e.linksTo[p.ref()] {
		paths = append(paths, link.From.Path)
	}
	return paths
}

func linksIn(p *project, graph *model.Graph, writers map[state][]writer) []Link {
	var links []Link
	add := func(kind LinkKind, d *model.Declaration, read state) {
		links = append(links, Link{kind, p.ref(), read.writtenBy(writers), read.String(), d.Location})
	}
	for _, data := range declared(graph, "data") {
		switch textAt(data.Details, "type") {
		case "tfe_outputs":
			add(RemoteState, data, state{"remote", textAt(data.Inputs, "organization"), textAt(data.Inputs, "workspace")})
		case "terraform_remote_state":
			settings, _ := data.Inputs["config"].(map[string]any)
			add(RemoteState, data, backendState(p.Path, textAt(data.Inputs, "backend"), settings))
		}
	}
	for _, reference := range declared(graph, "stack_reference") {
		// A shorter name than ORG/PROJECT/STACK is another stack of the same project.
		switch parts := strings.Split(textAt(reference.Inputs, "name"), "/"); {
		case len(parts) == 3:
			add(StackReference, reference, state{kind: "pulumi", name: parts[1]})
		case parts[0] == "":
			add(StackReference, reference, state{})
		}
	}
	return links
}

func (s state) writtenBy(writers map[state][]writer) *ProjectRef {
	var found []ProjectRef
	for _, w := range writers[state{kind: s.kind, name: s.name}] {
		if s.name != "" && (w.container == s.container || w.container == "" || s.container == "") {
			found = append(found, w.project)
		}
	}
	found = slices.Compact(found)
	if len(found) != 1 {
		return nil
	}
	return &found[0]
}

func (s state) String() string {
	switch {
	case s.name == "" || s.kind == "local" || s.kind == "pulumi":
		return s.name
	case s.container == "":
		return s.kind + ": " + s.name
	}
	return s.kind + ": " + s.container + "/" + s.name
}

func (e *Estate) statesOf(p *project) []state {
	var states []state
	if p.Tool == model.OpenTofu && !p.Reusable {
		for _, environment := range p.Environments {
			kind, settings := backendOf(environment.Graph)
			states = append(states, backendState(p.Path, kind, settings))
		}
	}
	if p.Tool == model.Pulumi {
		for _, file := range []string{"Pulumi.yaml", "Pulumi.yml"} {
			text, _ := e.tree.Text(path.Join(p.Path, file))
			if doc, fault := yamldoc.ParseOne(file, text, yamldoc.Core); fault == nil {
				states = append(states, state{kind: "pulumi", name: textAt(doc.Value, "name")})
			}
		}
	}
	return states
}

// backendState is the same for every workspace. It reads no address or connection string, which may
// hold a password.
func backendState(dir, kind string, settings map[string]any) state {
	field := func(name string) string { return strings.Trim(textAt(settings, name), "/") }
	switch kind {
	case "local":
		if value, set := settings["path"]; set && value == nil || path.IsAbs(textAt(settings, "path")) {
			return state{}
		}
		return state{kind, "", path.Join(dir, cmp.Or(field("path"), "terraform.tfstate"))}
	case "s3":
		key := field("key")
		if inWorkspace, ok := strings.CutPrefix(key, "env:/"); ok {
			_, key, _ = strings.Cut(inWorkspace, "/")
		}
		return state{kind, field("bucket"), key}
	case "gcs", "oss", "cos":
		return state{kind, field("bucket"), field("prefix")}
	case "azurerm":
		return state{kind, field("storage_account_name"), field("key")}
	case "remote", "cloud":
		return state{"remote", field("organization"), field("workspaces.name")}
	case "consul":
		return state{kind, "", field("path")}
	}
	return state{}
}
