package policies

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/iac-advisor/iac-advisor/internal/suggest"
)

// A TypeError is a place where a rule asks for what cannot be there, so that it would pass in silence.
type TypeError struct {
	Location *ast.Location
	Message  string
}

func (e TypeError) String() string { return fmt.Sprintf("%s: %s", e.Location, e.Message) }

// typeErrors checks the rules that checked selects, in the files that it selects. OPA's own checker
// takes a function's arguments for any type, so this one follows the input through the rules instead.
func (l *Library) typeErrors(compiler *ast.Compiler, checked func(custom bool) bool) []TypeError {
	// A function may serve several kinds of subject, so a term needs to fit only one.
	faults := map[*ast.Term]string{}
	fitting := map[*ast.Term]bool{}
	for _, rule := range l.Rules {
		if !checked(rule.custom) {
			continue
		}
		schemas := []any{inputSchemas()[rule.Scope]}
		if rule.InMigration() {
			schemas = append(schemas, inputSchemas()[MigrationScope])
		}
		reads := readsOf(compiler, rule.findings)
		// The keyword with may put anything in the input's place.
		if slices.ContainsFunc(reads, func(r read) bool { return r.replaced }) {
			continue
		}
		for _, r := range reads {
			if r.term == nil {
				continue
			}
			fault, fits := r.check(schemas)
			fitting[r.term] = fitting[r.term] || fits
			if faults[r.term] == "" {
				faults[r.term] = fault
			}
		}
	}
	var errs []TypeError
	for term, fault := range faults {
		if !fitting[term] && fault != "" && term.Location != nil && l.files[term.Location.File] != nil && checked(l.files[term.Location.File].custom) {
			errs = append(errs, TypeError{term.Location, fault})
		}
	}
	for name, module := range compiler.Modules {
		if f := l.files[name]; f != nil && checked(f.custom) {
			errs = append(errs, l.undefinedData(compiler, module)...)
		}
	}
	slices.SortFunc(errs, func(a, b TypeError) int {
		return cmp.Or(a.Location.Compare(b.Location), cmp.Compare(a.Message, b.Message))
	})
	return slices.CompactFunc(errs, func(a, b TypeError) bool { return a.String() == b.String() })
}

func isCustom(custom bool) bool { return custom }

// check gives neither a fault nor a fit for a read under a field that is at fault itself.
func (r read) check(roots []any) (fault string, fits bool) {
	if len(r.path) > 0 && r.path[0] == elsewhere {
		return "", true
	}
	at := func(path []string) []object { return schemasAt(object{"anyOf": roots}, path) }
	if r.compared {
		return comparisonFault(r.path, at(r.path), r.term)
	}
	parent, key := r.path[:len(r.path)-1], r.path[len(r.path)-1]
	switch {
	case len(at(r.path)) > 0:
		return "", true
	case len(at(parent)) == 0 || key == anyKey:
		return "", false
	}
	var names []string
	for _, schema := range at(parent) {
		names = append(names, slices.Collect(maps.Keys(fieldsOf(schema)))...)
	}
	fault = fmt.Sprintf("%s has no field %q", inputRef(parent), key)
	if len(names) > 0 {
		fault += "; " + suggest.Hint(key, slices.Compact(slices.Sorted(slices.Values(names))))
	}
	return fault, false
}

// comparisonFault checks a constant against the schemas of the field that it is compared with.
func comparisonFault(path []string, schemas []object, constant *ast.Term) (fault string, fits bool) {
	kind, value := ast.ValueName(constant.Value), plain(constant)
	for _, schema := range schemas {
		choices, isEnum := schema["enum"].([]any)
		if slices.Contains(choices, value) || !isEnum && (mayBe(schema, kind) || kind == "number" && mayBe(schema, "integer")) {
			return "", true
		}
		names := make([]string, len(choices))
		for i, choice := range choices {
			names[i] = fmt.Sprint(choice)
		}
		fault = fmt.Sprintf("%s is never a %s", inputRef(path), kind)
		if isEnum {
			fault = fmt.Sprintf("%s is never %s; %s", inputRef(path), constant, suggest.Hint(fmt.Sprint(value), names))
		}
	}
	return fault, false
}

func inputRef(path []string) string {
	return strings.ReplaceAll(strings.Join(append([]string{"input"}, path...), "."), "."+anyKey, "[_]")
}

// undefinedData finds the references into data that neither a rule nor a data file defines.
func (l *Library) undefinedData(compiler *ast.Compiler, module *ast.Module) (errs []TypeError) {
	for _, rule := range module.Rules {
		ast.WalkTerms(rule, func(term *ast.Term) bool {
			ref, isRef := term.Value.(ast.Ref)
			if !isRef || !ref.HasPrefix(ast.DefaultRootRef) || term.Location == nil || len(compiler.GetRulesDynamicWithOpts(ref, ast.RulesOptions{})) > 0 {
				return false
			}
			if fault := l.dataFault(compiler, ref.StringPrefix()); fault != "" {
				errs = append(errs, TypeError{term.Location, fault})
			}
			return false
		})
	}
	return errs
}

// dataFault lets a data file leave out a key, unless it has one that is spelt almost the same.
func (l *Library) dataFault(compiler *ast.Compiler, ref ast.Ref) string {
	var value any = l.data
	for i := 1; i < len(ref); i++ {
		entries, _ := value.(object)
		key := segment(ref, i)
		inner, isSet := entries[key]
		if isSet || len(compiler.GetRulesWithPrefix(ref[:i+1])) > 0 {
			value = inner
			continue
		}
		nearest := suggest.Nearest(key, slices.Collect(maps.Keys(entries)))
		switch {
		case suggest.Misspelt(key, nearest):
			return fmt.Sprintf("%s has no field %q; did you mean %q?", ref[:i], key, nearest)
		case i == 1 || entries == nil:
			return fmt.Sprintf("no rule or data file defines %s", ref[:i+1])
		}
		break
	}
	return ""
}
