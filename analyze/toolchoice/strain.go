package toolchoice

import (
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

// A Strain is one way in which the HCL does what a program would do more plainly.
type Strain struct {
	Kind      string           `json:"kind"`
	Meaning   string           `json:"meaning"`
	Locations []model.Location `json:"locations"`
}

const (
	strainProgram     = "external-program"
	strainHTTP        = "http-call"
	strainLocalExec   = "local-exec"
	strainHost        = "host-provisioner"
	strainNestedLoop  = "nested-loop"
	strainNestedBlock = "nested-dynamic-block"
)

// findStrains reads the syntax, since evaluation leaves no trace of how a value was reached.
func findStrains(tree *source.Tree, projects []*project) []Strain {
	found := map[string][]model.Location{}
	for _, name := range filesOf(projects, model.OpenTofu) {
		if ext := path.Ext(name); ext != ".tf" && ext != ".tofu" {
			continue
		}
		text, err := tree.Text(name)
		if err != nil || !shallow(text) {
			continue
		}
		file, diagnostics := hclsyntax.ParseConfig(text, name, hcl.InitialPos)
		if body, ok := file.Body.(*hclsyntax.Body); ok && !diagnostics.HasErrors() {
			_ = hclsyntax.Walk(body, &strainFinder{found: found})
		}
	}
	strains := []Strain{
		{Kind: strainProgram, Meaning: "an external data source runs a script for a value"},
		{Kind: strainHTTP, Meaning: "an http data source calls an API"},
		{Kind: strainLocalExec, Meaning: "a local-exec provisioner runs a command that no plan shows"},
		{Kind: strainHost, Meaning: "a provisioner works inside a server"},
		{Kind: strainNestedLoop, Meaning: "one loop inside another reshapes data"},
		{Kind: strainNestedBlock, Meaning: "a dynamic block is nested three deep"},
	}
	for i := range strains {
		strains[i].Locations = slices.SortedFunc(slices.Values(found[strains[i].Kind]), model.Location.Compare)
	}
	return slices.DeleteFunc(strains, func(strain Strain) bool { return len(strain.Locations) == 0 })
}

// shallow keeps from the parser, which recurses, a file that the front end has refused for its nesting.
func shallow(text []byte) bool {
	const maxDepth = 500
	depth := 0
	for _, char := range text {
		switch char {
		case '(', '[', '{':
			if depth++; depth > maxDepth {
				return false
			}
		case ')', ']', '}':
			depth = max(depth-1, 0)
		}
	}
	return true
}

type strainFinder struct {
	found           map[string][]model.Location
	loops, dynamics int
}

func (f *strainFinder) Enter(node hclsyntax.Node) hcl.Diagnostics {
	f.nest(node, 1)
	if kind := f.kindOf(node); kind != "" {
		at := node.Range()
		f.found[kind] = append(f.found[kind], model.Location{File: at.Filename, Line: at.Start.Line})
	}
	return nil
}

func (f *strainFinder) Exit(node hclsyntax.Node) hcl.Diagnostics {
	f.nest(node, -1)
	return nil
}

func (f *strainFinder) nest(node hclsyntax.Node, step int) {
	switch node := node.(type) {
	case *hclsyntax.ForExpr:
		f.loops += step
	case *hclsyntax.Block:
		if node.Type == "dynamic" {
			f.dynamics += step
		}
	}
}

func (f *strainFinder) kindOf(node hclsyntax.Node) string {
	if _, isLoop := node.(*hclsyntax.ForExpr); isLoop && f.loops == 2 {
		return strainNestedLoop
	}
	block, ok := node.(*hclsyntax.Block)
	if !ok || len(block.Labels) == 0 {
		return ""
	}
	if block.Type == "dynamic" && f.dynamics == 3 {
		return strainNestedBlock
	}
	switch block.Type + " " + block.Labels[0] {
	case "data external":
		return strainProgram
	case "data http":
		return strainHTTP
	case "provisioner local-exec":
		return strainLocalExec
	case "provisioner remote-exec", "provisioner file":
		return strainHost
	}
	return ""
}
