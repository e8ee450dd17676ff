package hclfile

import (
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

var lineKinds = []string{
	"plain", "key: ${var.a} and ${1}", "${var.b}", "", "  deeper é", "$${escaped} 50% $HOME", `${"quoted"}`, "${var.c ~}", "a ${~ var.d}",
	"%{ if var.e }\n      yes\n      %{ else ~}\n      no\n      %{ endif ~}", "%{ for x in var.f }${x}%{ endfor }",
	"${<<INNER\n inner\nINNER\n}", "${\nvar.g\n}", `${"%{ if var.h }a%{ endif }"}`,
}

// seeds also say how many kinds of line there are.
var seeds = []uint64{0, 4, 8, 12, 13}

// longBody returns more than minLines lines of some kinds, most of them inside long directives.
func longBody(random *rand.Rand, kinds []string) string {
	var text strings.Builder
	shallow := random.IntN(2 * minLines)
	for _, directive := range []string{"%{ if var.a }", "%{ for x in var.b ~}", "%{~ endfor }", "%{ else }", "%{ endif }", "end"} {
		for range minLines/6 + random.IntN(pieceLines) {
			indent := "      "
			if shallow == 0 {
				indent = "\t "
			}
			shallow--
			text.WriteString(indent + kinds[random.IntN(len(kinds))] + "\n")
		}
		text.WriteString("     " + directive + "\n")
	}
	return text.String()
}

// saved varies the byte order mark and the line breaks.
func saved(text string, seed uint64) []byte {
	return []byte([]string{"", "\ufeff"}[seed%5/4] + strings.ReplaceAll(text, "\n", []string{"\n", "\r\n"}[seed%3/2]))
}

func TestLongHeredocsParseAsHCLDoes(t *testing.T) {
	for _, seed := range seeds {
		random := rand.New(rand.NewPCG(seed, 0))
		text := "locals {\n  short = <<EOT\none\nEOT\n"
		for _, name := range []string{"first", "second"} {
			text += "  " + name + " = trimspace(" + []string{"<<EOT\n", "<<-EOT\n"}[random.IntN(2)] + longBody(random, lineKinds[:1+seed]) + "  EOT\n  )\n"
		}
		source := saved(text+"  after = 1\n}\n", seed)
		if found := longHeredocs(source, "main.tf"); len(found) != 2 || len(found[0].pieces) < 6 {
			t.Fatalf("seed %d: want 2 heredocs with a piece in each branch, got %v", seed, found)
		}
		want, diagnostics := hclsyntax.ParseConfig(source, "main.tf", hcl.InitialPos)
		if diagnostics.HasErrors() {
			t.Fatalf("seed %d: %v", seed, diagnostics)
		}
		if got, _ := Parse(source, "main.tf"); !reflect.DeepEqual(got, want.Body) {
			t.Errorf("seed %d: the trees differ", seed)
		}
	}
}

func TestLongTemplatesParseAsHCLDoes(t *testing.T) {
	start := hcl.Pos{Line: 7, Column: 3, Byte: 90}
	for _, seed := range seeds {
		source := saved(longBody(rand.New(rand.NewPCG(seed, 0)), lineKinds[:1+seed]), seed)
		tokens, _ := hclsyntax.LexTemplate(source, "a.tftpl", start)
		if pieces, _ := piecesOf(tokens, hclsyntax.TokenEOF); len(pieces) < 6 {
			t.Fatalf("seed %d: want a piece in each branch, got %v", seed, pieces)
		}
		want, diagnostics := hclsyntax.ParseTemplate(source, "a.tftpl", start)
		if diagnostics.HasErrors() {
			t.Fatalf("seed %d: %v", seed, diagnostics)
		}
		if got, _ := ParseTemplate(source, "a.tftpl", start); !reflect.DeepEqual(got, want) {
			t.Errorf("seed %d: the trees differ", seed)
		}
	}
}

func TestErrorsInALongTemplateAreHCLs(t *testing.T) {
	lines := strings.Repeat("  line\n", minLines/2)
	for _, fault := range []string{"${ 1 + }", "${ open", "%{ if true }", "%{ endif }", "%{ else }", "%{ for }", "%{ if true }%{ endfor }", "%{}"} {
		text := []byte(lines + fault + "\n" + lines)
		_, want := hclsyntax.ParseTemplate(text, "a.tftpl", hcl.InitialPos)
		if _, got := ParseTemplate(text, "a.tftpl", hcl.InitialPos); !got.HasErrors() || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %v, want %v", fault, got, want)
		}
	}
}

func TestErrorsAroundALongHeredocAreHCLs(t *testing.T) {
	long := "a = <<-EOT\n" + strings.Repeat("  line\n", minLines)
	for name, text := range map[string]string{
		"inside":            long + "${ 1 + }\nEOT\n",
		"after":             long + "EOT\nb = = 1\n",
		"no end":            long,
		"an open if":        long + "%{ if true }\nEOT\n",
		"an endif too many": long + "%{ endif }\nEOT\n",
	} {
		_, want := hclsyntax.ParseConfig([]byte(text), "main.tf", hcl.InitialPos)
		if _, got := Parse([]byte(text), "main.tf"); !got.HasErrors() || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}
