package shell_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/iac-advisor/iac-advisor/internal/shell"
	"github.com/iac-advisor/iac-advisor/internal/tooltest"
)

func TestTheShellSeesTheSameWords(t *testing.T) {
	tooltest.Need(t, "sh")
	words := []string{"plain", "", "two words", "it's", `a["b"]`, "$HOME", "$(true)", "*", "~", "a;b", "line\nbreak"}
	out, err := exec.Command("sh", "-c", "printf '%s|' "+shell.Command(words...)).Output()
	if want := strings.Join(words, "|") + "|"; err != nil || string(out) != want {
		t.Errorf("got %q, %v", out, err)
	}
}

func TestAPathIsNoFlag(t *testing.T) {
	if got := shell.Path("-rf"); got != "./-rf" {
		t.Errorf("got %s", got)
	}
}
