package graph

import (
	"testing"

	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/project"
	"github.com/iac-advisor/iac-advisor/internal/source/sourcetest"
)

func TestQuoteWithholdsASecretThatHoldsAnother(t *testing.T) {
	b := &Builder{project: &project.Project{Tree: sourcetest.Tree(t, "")}}
	b.Withhold("first-half")
	b.Withhold("first-half-and-the-rest")
	if got, want := b.Quote("refused first-half-and-the-rest"), "refused <secret>"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
