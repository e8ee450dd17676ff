package pulumi

import (
	"os"
	"strings"
	"testing"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/internal/source/sourcetest"
)

const checkpointFile = ".pulumi/stacks/shop/dev.json"

func TestEncryptedCheckpointIsNoGap(t *testing.T) {
	evaluate(t, sourcetest.Tree(t, yamlProject+"-- "+checkpointFile+" --\n$ANSIBLE_VAULT;1.1\n"), nil)
}

func TestUnreadCheckpointSaysWhy(t *testing.T) {
	tree := sourcetest.Tree(t, yamlProject+"-- "+checkpointFile+" --\n")
	if err := os.Truncate(tree.Abs(checkpointFile), 17<<20); err != nil {
		t.Fatal(err)
	}
	g := evaluateWith(t, tree, engine.Options{}, engine.Request{})
	if len(g.Gaps) != 1 || !strings.Contains(g.Gaps[0].Reason, "MiB") {
		t.Errorf("the gaps are %+v", g.Gaps)
	}
}
