package standalone

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// TestExamples renders other people's examples with both renderers. The variable lists folders,
// as PATH does: the example folders of the functions' own repositories.
func TestExamples(t *testing.T) {
	const variable = "IAC_ADVISOR_TEST_EXAMPLES"
	roots := filepath.SplitList(os.Getenv(variable))
	if len(roots) == 0 {
		t.Skip(variable + " is not set")
	}
	oracle := startOracle(t)
	if len(oracle.builtin) > 0 {
		t.Skipf("these functions are not on PATH: %v", oracle.builtin)
	}
	for name := range inputKinds {
		oracle.addresses["crossplane-contrib-function-"+name] = oracle.addresses["function-"+name]
	}
	for _, root := range roots {
		must(t, filepath.WalkDir(root, func(file string, entry fs.DirEntry, err error) error {
			if err != nil || !strings.HasPrefix(entry.Name(), "composition") {
				return err
			}
			for _, request := range exampleRequests(file) {
				name, _ := filepath.Rel(filepath.Dir(filepath.Dir(root)), file)
				t.Run(name+"+"+filepath.Base(request.ObservedResources), func(t *testing.T) {
					request.Composition = repeatable(t, file)
					compare(t, request, oracle.render(t, request), false)
				})
			}
			return nil
		}))
	}
}

// repeatable returns a copy of a Composition that takes the first of each random choice.
func repeatable(t *testing.T, composition string) string {
	t.Helper()
	content, err := os.ReadFile(composition)
	must(t, err)
	if strings.Contains(string(content), "celHealthCheckCustomization") {
		t.Skip("CEL health checks are not built in")
	}
	copied := filepath.Join(t.TempDir(), "composition.yaml")
	writeFile(t, copied, []byte(strings.ReplaceAll(string(content), "randomChoice", "coalesce")))
	return copied
}

// exampleRequests returns a render with nothing observed, and one for each file of observed resources.
func exampleRequests(composition string) []Request {
	find := func(patterns ...string) (files []string) {
		for _, pattern := range patterns {
			matches, _ := filepath.Glob(filepath.Join(filepath.Dir(composition), pattern))
			files = append(files, matches...)
		}
		return files
	}
	first := func(pattern string) string { return append(find(pattern), "")[0] }
	request := Request{
		XR: first("xr.yaml"), Composition: composition, FunctionCredentials: first("credentials.yaml"),
		RequiredResources: find("extra*.yaml", "environmentConfigs.yaml"), IncludeFunctionResults: true, IncludeContext: true,
	}
	if request.XR == "" {
		return nil
	}
	requests := []Request{request}
	for _, request.ObservedResources = range find("observed*.yaml") {
		requests = append(requests, request)
	}
	return requests
}
