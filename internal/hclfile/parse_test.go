package hclfile

import (
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

func TestLongHeredocsParseAsHCLDoes(t *testing.T) {
	lines := []string{
		"plain", "key: ${var.a} and ${1}", "${var.b}", "", "  deeper é", "$${escaped} 50% $HOME", `${"quoted"}`, "${var.c ~}", "a ${~ var.d}",
		"%{ if var.e }\n      yes\n      %{ else ~}\n      no\n      %{ endif ~}", "%{ for x in var.f }${x}%{ endfor }",
		"${<<INNER\n inner\nINNER\n}", "${\nvar.g\n}",
	}
	for seed := range uint64(13) {
		random := rand.New(rand.NewPCG(seed, 0))
		kinds := lines[:1+seed]
		var text strings.Builder
		text.WriteString([]string{"", "\ufeff"}[seed%5/4] + "locals {\n  short = <<EOT\none\nEOT\n")
		for _, name := range []string{"first", "second"} {
			text.WriteString("  " + name + " = trimspace(" + []string{"<<EOT\n", "<<-EOT\n"}[random.IntN(2)])
			shallow := random.IntN(minLines)
			for i := range minLines / 2 {
				indent := "      "
				if i == shallow {
					indent = "\t "
				}
				text.WriteString(indent + kinds[random.IntN(len(kinds))] + "\n")
			}
			text.WriteString("  EOT\n  )\n")
		}
		text.WriteString("  after = 1\n}\n")
		source := []byte(strings.ReplaceAll(text.String(), "\n", []string{"\n", "\r\n"}[seed%3/2]))
		if found := len(longHeredocs(source, "main.tf")); found != 2 {
			t.Fatalf("seed %d: found %d long heredocs, want 2", seed, found)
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
