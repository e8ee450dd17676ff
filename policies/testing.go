package policies

import (
	"context"
	"fmt"
	"maps"
	"path"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/rego"
	"github.com/open-policy-agent/opa/v1/tester"
	"github.com/open-policy-agent/opa/v1/topdown"
)

// A TestResult is the outcome of one Rego test, or a type error in a rule.
type TestResult struct {
	// Name has the test's place in front.
	Name string
	// Failure is empty for a test that passed.
	Failure string
	// Printed is the output of print.
	Printed string
}

// Test type-checks the team's rules and runs their _test.rego files, with the library, the data and
// the capabilities that rules have.
func (l *Library) Test(ctx context.Context) ([]TestResult, error) {
	set, err := l.Compile(func(Rule) bool { return false }, nil)
	if err != nil {
		return nil, err
	}
	var results []TestResult
	for _, err := range set.typeErrors {
		results = append(results, TestResult{Name: err.Location.String(), Failure: err.Message})
	}
	files, err := l.withTests()
	if err != nil {
		return nil, err
	}
	modules, err := withLibraries(files, nil)
	if err != nil {
		return nil, err
	}
	compiler := l.newCompiler()
	runner := tester.NewRunner().SetCompiler(compiler).SetStore(l.store()).SetModules(modules).SetTimeout(customTimeLimit).SetParallel(1)
	outcomes, err := runner.RunTests(ctx, nil)
	if err != nil {
		return nil, err
	}
	for outcome := range outcomes {
		result := TestResult{Name: fmt.Sprintf("%s: %s", outcome.Location, outcome.Name), Printed: string(outcome.Output)}
		switch {
		case outcome.Skip:
			continue
		case outcome.Error != nil:
			result.Failure = outcome.Error.Error()
		case !outcome.Pass():
			result.Failure = l.describeFailure(ctx, compiler, modules[outcome.Location.File], outcome)
		}
		results = append(results, result)
	}
	return results, nil
}

func (l *Library) withTests() (map[string]*file, error) {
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
	return files, nil
}

// describeFailure names the cases of a test that has some, and else runs it again to see how far it gets.
func (l *Library) describeFailure(ctx context.Context, compiler *ast.Compiler, module *ast.Module, outcome *tester.Result) string {
	var cases []string
	for name, result := range outcome.SubResults.Iter {
		if result.Fail && len(result.SubResults) == 0 {
			cases = append(cases, strings.Join(name, "."))
		}
	}
	if len(cases) > 0 {
		return "it does not hold for " + strings.Join(cases, ", ")
	}
	tracer := &progress{}
	for _, rule := range module.Rules {
		if rule.Location.Row == outcome.Location.Row {
			tracer.body = rule.Body
		}
	}
	ctx, cancel := context.WithTimeout(ctx, customTimeLimit)
	defer cancel()
	query, err := rego.New(rego.Query(outcome.Package+"."+outcome.Name), rego.Compiler(compiler), rego.Store(l.store())).PrepareForEval(ctx)
	if err == nil {
		_, err = query.Eval(ctx, rego.EvalQueryTracer(tracer), rego.EvalRuleIndexing(false))
	}
	if err != nil || tracer.failed == nil {
		return "it does not hold"
	}
	text, _, _ := strings.Cut(string(tracer.failed.Text), "\n")
	return fmt.Sprintf("line %d does not hold: %s", tracer.failed.Row, text)
}

// A progress traces a test to the last of its expressions that fails. An earlier one may fail for only some values.
type progress struct {
	body   ast.Body
	failed *ast.Location
}

func (*progress) Enabled() bool { return true }

func (*progress) Config() topdown.TraceConfig { return topdown.TraceConfig{} }

func (p *progress) TraceEvent(event topdown.Event) {
	if event.Op != topdown.FailOp || event.Location == nil {
		return
	}
	for _, expr := range p.body {
		at := expr.Location
		encloses := event.Location.File == at.File && event.Location.Row >= at.Row && event.Location.Row <= at.Row+strings.Count(string(at.Text), "\n")
		if encloses && (p.failed == nil || at.Row > p.failed.Row) {
			p.failed = at
		}
	}
}
