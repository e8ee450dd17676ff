package config

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

var plainTexts = []string{
	"resource \"a\" \"b\" {\n  c = \"}${d[\"}\"]}\\\"$${\\\\\"\n}\nmodule m { source = \"./m\" }",
	"# {\n/* \" */ locals {\n  // }\n  a = <<-END\n  }\"\n  END\n  b = 1 < 2 /* } */\n}\r\n\r\noutput \"o\" {\r\n  value = <<E\r\n{\r\nE\r\n}\r\n",
	"variable \"v\" {\n  default = \"%{ if \"}\" == \"\" }a%%{%{ endif }\"\n}\n  terraform {\n  backend \"s3\" {}\n}\n",
	"module \"m\" {\n  a = [\n    1,\n  ] # source\n  b = (\n    2\n  )\n  source = \"./m\"\n  c = <<E\n)\nE\n  version = \"1\"\n}\n",
	"terraform {\n  required_providers {\n    a = { source = \"b/a\" }\n  }\n  backend \"s3\" {\n    key = \"k\"\n  }\n}\ndata a b {}\ndata a c {}\n",
}

// describeBlocks gives the blocks that a shallow body must have, with what discovery reads of them.
func describeBlocks(body *hclsyntax.Body) []string {
	var blocks []string
	seen := map[string]bool{}
	for _, syntax := range body.Blocks {
		block := newBlock(syntax)
		if seen[block.Type] && slices.Contains([]string{"resource", "data", "ephemeral", "output", "locals"}, block.Type) {
			continue
		}
		seen[block.Type] = true
		at := syntax.Range()
		text := fmt.Sprint(block.Type, block.Labels, at.Start.Line, at.Start.Byte, at.End.Line, at.End.Byte)
		switch block.Type {
		case "module":
			text += fmt.Sprintf("%q %q", Constant(block.Expr("source")), Constant(block.Expr("version")))
		case "terraform":
			text += fmt.Sprintf("%q %q", Constant(block.Expr("required_version")), Constant(block.Nested("backend").Expr("key")))
		}
		blocks = append(blocks, text)
	}
	return blocks
}

func TestShallowCallsKeepOnlyWhatLeadsElsewhere(t *testing.T) {
	body := parseShallow("main.tf", []byte(`module "m" {
  tags = {
    a = 1
  }
  source = "./m"
  size   = 3
  policy = jsondecode(
    file("p.json")
  )
}`))
	if got := slices.Sorted(maps.Keys(body.Blocks[0].Body.Attributes)); !slices.Equal(got, []string{"policy", "source"}) {
		t.Errorf("the arguments are %v", got)
	}
}

func TestPlainTextsAreParsedShallowly(t *testing.T) {
	for _, text := range plainTexts {
		if parseShallow("main.tf", []byte(text)) == nil {
			t.Errorf("no blocks were found in %q", text)
		}
	}
}

func FuzzShallowBlocksAreTheParsers(f *testing.F) {
	for _, text := range plainTexts {
		f.Add([]byte(text))
	}
	f.Add([]byte("a = {}\nb \"c{\" {}\n"))
	f.Add([]byte("a { # \xec \n}\nb {}"))
	f.Fuzz(func(t *testing.T, text []byte) {
		shallow := parseShallow("main.tf", text)
		deep, problem := parse("main.tf", text)
		if shallow == nil || problem != nil {
			return
		}
		if diff := cmp.Diff(describeBlocks(deep), describeBlocks(shallow)); diff != "" {
			t.Errorf("-parser +shallow:\n%s", diff)
		}
	})
}
