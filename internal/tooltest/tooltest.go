// Package tooltest finds the real tools that tests compare with.
package tooltest

import (
	"os"
	"os/exec"
	"testing"
)

// requireVariable is set in CI, which installs every tool that Need asks for.
const requireVariable = "IAC_ADVISOR_REQUIRE_TOOLS"

// Need returns the path of a program that CI installs.
func Need(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, name+" is not on PATH")
	}
	return path
}

// NeedDir returns the folder that an environment variable names. CI sets it.
func NeedDir(t testing.TB, variable string) string {
	t.Helper()
	dir := os.Getenv(variable)
	if _, err := os.Stat(dir); err != nil {
		Missing(t, variable+" names no folder")
	}
	return dir
}

// Missing skips a test that lacks something which CI has, such as a tool or namespaces. In CI it fails the test.
func Missing(t testing.TB, reason string) {
	t.Helper()
	if os.Getenv(requireVariable) != "" {
		t.Fatal(reason)
	}
	t.Skip(reason + "; CONTRIBUTING.md says what the tests need")
}

// Optional returns the path of a program that no registry serves, or skips the test, in CI too.
func Optional(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		t.Skip(name + " is not on PATH")
	}
	return path
}
