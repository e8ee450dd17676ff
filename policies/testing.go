package policies

import (
	"context"
	"fmt"
	"maps"
	"path"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/tester"
)

// A TestResult is the outcome of one Rego test.
type TestResult struct {
	// Name has the test's place in front.
	Name string
	// Failure is empty for a test that passed.
	Failure string
}

// Test runs the _test.rego files of the team's folders, with the library and the capabilities that rules have.
func (l *Library) Test(ctx context.Context) ([]TestResult, error) {
	files := maps.Clone(l.files)
	for _, folder := range l.folders {
		err := eachFile(folder, isTest, func(name string) (err error) {
			files[path.Join(folder.Name, name)], err = readFile(folder, name, true)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	modules, err := withLibraries(files, nil)
	if err != nil {
		return nil, err
	}
	compiler := ast.NewCompiler().WithCapabilities(Capabilities())
	outcomes, err := tester.NewRunner().SetCompiler(compiler).SetModules(modules).SetTimeout(customTimeLimit).RunTests(ctx, nil)
	if err != nil {
		return nil, err
	}
	var results []TestResult
	for outcome := range outcomes {
		result := TestResult{Name: fmt.Sprintf("%s: %s", outcome.Location, outcome.Name)}
		switch {
		case outcome.Skip:
			continue
		case outcome.Error != nil:
			result.Failure = outcome.Error.Error()
		case !outcome.Pass():
			result.Failure = "it does not hold"
		}
		results = append(results, result)
	}
	return results, nil
}
