package policies

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/rego"
	"github.com/open-policy-agent/opa/v1/storage"

	"github.com/iac-advisor/iac-advisor/internal/memo"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/parallel"
)

// Capabilities are OPA's own, less whatever reaches the network, the clock or the machine.
var Capabilities = sync.OnceValue(func() *ast.Capabilities {
	capabilities := ast.CapabilitiesForThisVersion()
	capabilities.AllowNet = []string{}
	// These follow $ref over the network, or check certificates against the clock.
	refused := []string{
		"json.match_schema", "json.verify_schema",
		"crypto.x509.parse_and_verify_certificates", "crypto.x509.parse_and_verify_certificates_with_options",
	}
	capabilities.Builtins = slices.DeleteFunc(slices.Clone(capabilities.Builtins), func(builtin *ast.Builtin) bool {
		return builtin.Nondeterministic || slices.Contains(refused, builtin.Name)
	})
	return capabilities
})

// checkingStages leave the built-in rules as they are. The tests run them, so a user's run need not.
var checkingStages = []ast.StageID{
	ast.StageCheckUnusedImports, ast.StageCheckKeywordOverrides, ast.StageCheckDuplicateImports, ast.StageCheckVoidCalls,
	ast.StageRewritePrintCalls, ast.StageParseMetadataBlocks, ast.StageSetAnnotationSet, ast.StageRewriteRegoMetadataCalls,
	ast.StageSetGraph, ast.StageCheckRuleConflicts, ast.StageCheckUndefinedFuncs, ast.StageCheckSafetyRuleHeads,
	ast.StageCheckRecursion, ast.StageCheckTypes, ast.StageCheckUnsafeBuiltins, ast.StageCheckDeprecatedBuiltins,
	ast.StageBuildRequiredCapabilities,
}

// A Set is compiled rules. It is safe for concurrent use.
type Set struct {
	rules []Rule
	// compiler has the team's rules.
	compiler *ast.Compiler
	store    storage.Store
	// typeErrors are those of the team's rules.
	typeErrors []TypeError
	printed    printLog
	// queries holds the query of each list of rules that ran together.
	queries memo.Map[string, preparedQuery]
	// selections are by the list of rules that they are for.
	selections memo.Map[string, selection]
	// runaways holds the error of each team rule that ran past a limit, so that it does so only once.
	runaways sync.Map
}

type preparedQuery struct {
	rego.PreparedEvalQuery
	err error
}

// A unit is some rules that are compiled together, once, and so can run together.
type unit struct {
	compiler func() (*ast.Compiler, error)
	reads    memo.Map[string, reads]
}

// reads are empty if the rule does not compile, which running it tells.
func (r Rule) reads() reads {
	return r.unit.reads.Get(r.ID, func() reads {
		compiler, err := r.unit.compiler()
		if err != nil {
			return nil
		}
		return readsOf(compiler, r.findings)
	})
}

// unitName is empty for a rule that is compiled at once. The others, which a small run seldom needs, wait for their first use.
func (l *Library) unitName(rule Rule) string {
	switch {
	case len(l.folders) > 0:
		// A team's rule may use any built-in one.
		return ""
	case rule.Scope != ProjectScope:
		return string(rule.Scope)
	case rule.needs != nil:
		return rule.Category
	}
	return ""
}

// Compile compiles the rules that wanted selects, for projects of some tools. Leaving out the rest is
// most of a small run's time.
func (l *Library) Compile(wanted func(Rule) bool, tools []model.Tool) (*Set, error) {
	var units memo.Map[string, *unit]
	named := func(name string) *unit {
		return units.Get(name, func() *unit {
			return &unit{compiler: sync.OnceValues(func() (*ast.Compiler, error) {
				return l.compile(func(rule Rule) bool { return wanted(rule) && l.unitName(rule) == name }, tools)
			})}
		})
	}
	compiler, err := named("").compiler()
	if err != nil {
		return nil, err
	}
	set := &Set{compiler: compiler, store: l.store(), typeErrors: l.typeErrors(compiler, isCustom)}
	for _, rule := range l.Rules {
		if !wanted(rule) {
			continue
		}
		rule.unit = named(l.unitName(rule))
		set.rules = append(set.rules, rule)
		if rule.unit == named("") {
			rule.reads()
		}
	}
	return set, nil
}

func (l *Library) compile(wanted func(Rule) bool, tools []model.Tool) (*ast.Compiler, error) {
	files := map[string]*file{}
	libraries := map[string]*file{}
	for name, f := range l.files {
		switch owner := l.owner(f.head); {
		case f.custom:
			// A team's file is compiled in any case, so that its faults show in every run.
			files[name] = f
		case owner == nil:
			libraries[name] = f
		case wanted(*owner) && (f.tool == "" || slices.Contains(tools, f.tool)):
			files[name] = f
		}
	}
	modules, err := withLibraries(files, libraries)
	if err != nil {
		return nil, err
	}
	compiler := l.newCompiler()
	if len(l.folders) == 0 {
		compiler.WithSkipStages(checkingStages...)
	}
	compiler.Compile(modules)
	if compiler.Failed() {
		return nil, fmt.Errorf("compiling the policies: %w", compiler.Errors)
	}
	return compiler, nil
}

// withLibraries parses the files, and those of the libraries that they refer to at any depth.
func withLibraries(files, libraries map[string]*file) (map[string]*ast.Module, error) {
	modules := map[string]*ast.Module{}
	// Each keeps its result.
	parallel.Each(slices.Collect(maps.Values(files)), func(f *file) { _, _ = f.whole() })
	for queue := slices.Sorted(maps.Keys(files)); len(queue) > 0; queue = queue[1:] {
		name := queue[0]
		if modules[name] != nil {
			continue
		}
		module, err := cmp.Or(files[name], libraries[name]).whole()
		if err != nil {
			return nil, err
		}
		modules[name] = module
		ast.WalkRefs(module, func(ref ast.Ref) bool {
			for other, library := range libraries {
				if path := library.head.Package.Path; ref.HasPrefix(path) || ref.HasPrefix(ast.DefaultRootRef) && path.HasPrefix(ref.StringPrefix()) {
					queue = append(queue, other)
				}
			}
			return false
		})
	}
	return modules, nil
}

var errNoSet = errors.New("it does not define findings as a set")

// evaluate returns each rule's findings, in the rules' order.
func (s *Set) evaluate(ctx context.Context, rules []Rule, input ast.Value, output *printer) ([][]any, error) {
	if fault, ranAway := s.runaways.Load(rules[0].ID); ranAway {
		return nil, fault.(error)
	}
	ctx, cancel := limited(ctx, rules[0])
	defer cancel()
	query, err := s.prepare(rules)
	if err != nil {
		return nil, err
	}
	results, err := query.Eval(ctx, rego.EvalParsedInput(input), rego.EvalPrintHook(output))
	if cause := context.Cause(ctx); err != nil && errors.Is(cause, errLimit) {
		if rules[0].custom {
			s.runaways.Store(rules[0].ID, cause)
		}
		return nil, cause
	}
	if err != nil {
		return nil, err
	}
	if len(results) == 0 {
		return nil, errNoSet
	}
	found := make([][]any, len(rules))
	for i, value := range results[0].Expressions[0].Value.([]any) {
		list, ok := value.([]any)
		if !ok {
			return nil, errNoSet
		}
		found[i] = list
	}
	return found, nil
}

func (s *Set) prepare(rules []Rule) (rego.PreparedEvalQuery, error) {
	refs := make([]*ast.Term, len(rules))
	for i, rule := range rules {
		refs[i] = ast.NewTerm(rule.findings.Copy())
	}
	body := ast.NewBody(ast.NewExpr(ast.ArrayTerm(refs...)))
	prepared := s.queries.Get(body.String(), func() (query preparedQuery) {
		var compiler *ast.Compiler
		compiler, query.err = rules[0].unit.compiler()
		if query.err == nil {
			options := rego.New(rego.ParsedQuery(body), rego.Compiler(compiler), rego.Store(s.store), rego.Capabilities(Capabilities()))
			query.PreparedEvalQuery, query.err = options.PrepareForEval(context.Background())
		}
		return query
	})
	return prepared.PreparedEvalQuery, prepared.err
}
