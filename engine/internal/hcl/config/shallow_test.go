package config

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

var plainTexts = []string{
	"resource \"a\" \"b\" {\n  c = \"}${d[\"}\"]}\\\"$${\\\\\"\n}\nmodule m { source = \"./m\" }",
	"# {\n/* \" */ locals {\n  // }\n  a = <<-END\n  }\"\n  END\n  b = 1 < 2 /* } */\n}\r\n\r\noutput \"o\" {\r\n  value = <<E\r\n{\r\nE\r\n}\r\n",
	"variable \"v\" {\n  default = \"%{ if \"}\" == \"\" }a%%{%{ endif }\"\n}\n  terraform {\n  backend \"s3\" {}\n}\n",
}

func describeBlocks(body *hclsyntax.Body) []string {
	var blocks []string
	for _, block := range body.Blocks {
		at := block.Range()
		blocks = append(blocks, fmt.Sprint(block.Type, block.Labels, at.Start.Line, at.Start.Byte, at.End.Line, at.End.Byte))
	}
	return blocks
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
