package toolchoice

import (
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/iac-advisor/iac-advisor/internal/hclfile"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

// A Workaround is one way in which the HCL does what a program would do more plainly. The JSON calls it a strain.
type Workaround struct {
	Kind      string           `json:"kind"`
	Meaning   string           `json:"meaning"`
	Locations []model.Location `json:"locations"`
}

const (
	workaroundProgram     = "external-program"
	workaroundHTTP        = "http-call"
	workaroundLocalExec   = "local-exec"
	workaroundHost        = "host-provisioner"
	workaroundNestedLoop  = "nested-loop"
	workaroundNestedBlock = "nested-dynamic-block"
)

// findWorkarounds reads the syntax, since evaluation leaves no trace of how a value was reached.
func findWorkarounds(tree *source.Tree, projects []*project) []Workaround {
	found := map[string][]model.Location{}
	for _, name := range filesOf(projects, model.OpenTofu) {
		if ext := path.Ext(name); ext != ".tf" && ext != ".tofu" {
			continue
		}
		text, err := tree.Text(name)
		if err != nil || !shallow(text) {
			continue
		}
		if body, diagnostics := hclfile.Parse(text, name); !diagnostics.HasErrors() {
			_ = hclsyntax.Walk(body, &workaroundFinder{found: found})
		}
	}
	workarounds := []Workaround{
		{Kind: workaroundProgram, Meaning: "an external data source runs a script for a value"},
		{Kind: workaroundHTTP, Meaning: "an http data source calls an API"},
		{Kind: workaroundLocalExec, Meaning: "a local-exec provisioner runs a command that no plan shows"},
		{Kind: workaroundHost, Meaning: "a provisioner works inside a server"},
		{Kind: workaroundNestedLoop, Meaning: "one loop inside another reshapes data"},
		{Kind: workaroundNestedBlock, Meaning: "a dynamic block is nested three deep"},
	}
	for i := range workarounds {
		workarounds[i].Locations = slices.SortedFunc(slices.Values(found[workarounds[i].Kind]), model.Location.Compare)
	}
	return slices.DeleteFunc(workarounds, func(workaround Workaround) bool { return len(workaround.Locations) == 0 })
}

// shallow keeps from the parser, which recurses, a file that the front end has refused for its nesting.
func shallow(text []byte) bool {
	const maxDepth = 500
	depth := 0
	for _, char := range text {
		switch char {
		case '(', '[', '{':
			depth++
			if depth > maxDepth {
				return false
			}
		case ')', ']', '}':
			depth = max(depth-1, 0)
		}
	}
	return true
}

type workaroundFinder struct {
	found           map[string][]model.Location
	loops, dynamics int
}

func (f *workaroundFinder) Enter(node hclsyntax.Node) hcl.Diagnostics {
	f.nest(node, 1)
	if kind := f.kindOf(node); kind != "" {
		at := node.Range()
		f.found[kind] = append(f.found[kind], model.Location{File: at.Filename, Line: at.Start.Line})
	}
	return nil
}

func (f *workaroundFinder) Exit(node hclsyntax.Node) hcl.Diagnostics {
	f.nest(node, -1)
	return nil
}

func (f *workaroundFinder) nest(node hclsyntax.Node, step int) {
	switch node := node.(type) {
	case *hclsyntax.ForExpr:
		f.loops += step
	case *hclsyntax.Block:
		if node.Type == "dynamic" {
			f.dynamics += step
		}
	}
}

func (f *workaroundFinder) kindOf(node hclsyntax.Node) string {
	if _, isLoop := node.(*hclsyntax.ForExpr); isLoop && f.loops == 2 {
		return workaroundNestedLoop
	}
	block, ok := node.(*hclsyntax.Block)
	if !ok || len(block.Labels) == 0 {
		return ""
	}
	if block.Type == "dynamic" && f.dynamics == 3 {
		return workaroundNestedBlock
	}
	switch block.Type + " " + block.Labels[0] {
	case "data external":
		return workaroundProgram
	case "data http":
		return workaroundHTTP
	case "provisioner local-exec":
		return workaroundLocalExec
	case "provisioner remote-exec", "provisioner file":
		return workaroundHost
	}
	return ""
}
