package policies

import (
	"slices"

	"github.com/open-policy-agent/opa/v1/ast"
)

// anyKey stands for an index, or for a key that only evaluation would know.
const anyKey = "*"

// elsewhere starts the path of a value that is not from the input.
const elsewhere = "<elsewhere>"

// foreign is a value that is not from the input.
var foreign = []alias{{field: []string{elsewhere}}}

// maxFlowSteps bounds the analysis of one rule. A rule that needs more gets the whole input.
const maxFlowSteps = 100_000

// A read is a field of the input that a rule may look at.
type read struct {
	path []string
	// whole says that the rule may also depend on everything under the field.
	whole bool
	// term is where the rule writes the last key of the path, or else the constant that it is compared with.
	term     *ast.Term
	compared bool
	// replaced says that the rule may put another value in the field's place.
	replaced bool
}

type reads []read

// mayReach reports whether leaving a field out of the input could change the findings of the rule with these reads.
func (all reads) mayReach(field ...string) bool {
	return slices.ContainsFunc(all, func(r read) bool { return r.mayReach(field...) })
}

func (r read) mayReach(field ...string) bool {
	shared := min(len(r.path), len(field))
	return (r.whole || shared == len(field)) && slices.EqualFunc(r.path[:shared], field[:shared], sameKey)
}

func sameKey(a, b string) bool { return a == b || a == anyKey || b == anyKey }

// An alias says that what lies at some keys inside a Rego value may be a field of the input.
type alias struct{ keys, field []string }

// A flow follows the input through compiled rules. Where it cannot follow a value, as into most
// built-in functions, it counts the whole value as read. So it may find too much, but never too little.
type flow struct {
	compiler *ast.Compiler
	reads    []read
	results  map[*ast.Rule][]alias
	steps    int
}

// A frame holds the variables of one rule or function that have been seen so far.
type frame struct {
	*flow
	variables map[ast.Var][]alias
}

// readsOf returns the fields of the input that the document at a ref may depend on.
func readsOf(compiler *ast.Compiler, ref ast.Ref) []read {
	f := frame{flow: &flow{compiler: compiler, results: map[*ast.Rule][]alias{}}}
	f.use(f.ref(ref))
	if f.steps > maxFlowSteps {
		return []read{{whole: true}}
	}
	return f.reads
}

func (f *flow) use(value []alias) {
	for _, a := range value {
		f.reads = append(f.reads, read{path: a.field, whole: true})
	}
}

func (f *flow) spend(steps int) bool {
	f.steps += steps
	return f.steps <= maxFlowSteps
}

// child returns what lies at a key of a value. A nil key is any.
func (f frame) child(value []alias, term *ast.Term) (child []alias) {
	key := f.key(term)
	for _, a := range value {
		switch {
		case !f.spend(1):
			return nil
		case len(a.keys) == 0:
			field := append(slices.Clip(a.field), key)
			f.reads = append(f.reads, read{path: field, term: term})
			child = append(child, alias{field: field})
		case sameKey(a.keys[0], key):
			f.reads = append(f.reads, read{path: []string{elsewhere}, term: term})
			child = append(child, alias{a.keys[1:], a.field})
		}
	}
	return child
}

// under returns a value that holds another at a key.
func under(key string, value []alias) (parent []alias) {
	for _, a := range value {
		parent = append(parent, alias{append([]string{key}, a.keys...), a.field})
	}
	return parent
}

// rule returns the value of a rule, or of a function for some arguments.
func (f *flow) rule(rule *ast.Rule, args [][]alias) []alias {
	if result, done := f.results[rule]; done && len(args) == 0 {
		return result
	}
	var result []alias
	for branch := rule; branch != nil && f.spend(1); branch = branch.Else {
		inner := frame{f, map[ast.Var][]alias{}}
		for i, parameter := range branch.Head.Args {
			inner.unify(parameter, args[i])
		}
		inner.body(branch.Body)
		value := inner.term(branch.Head.Value)
		if branch.Head.RuleKind() == ast.MultiValue {
			value = inner.member(branch.Head.Key)
		}
		if len(args) == 0 {
			for _, key := range slices.Backward(rule.Module.Package.Path.Extend(rule.Head.Ref())[1:]) {
				value = under(inner.key(key), value)
			}
		}
		result = append(result, value...)
	}
	f.results[rule] = result
	return result
}

func (f frame) body(body ast.Body) {
	for _, expr := range body {
		if len(expr.With) > 0 {
			f.reads = append(f.reads, read{whole: true, replaced: true})
		}
		switch terms := expr.Terms.(type) {
		case *ast.Term:
			f.term(terms)
		case []*ast.Term:
			f.call(expr.Operator(), expr.Operands())
		case *ast.Every:
			f.unify(terms.Value, f.child(f.term(terms.Domain), nil))
			f.body(terms.Body)
		default:
			f.use([]alias{{}})
		}
	}
}

// call relies on the compiler, which has made each call's result its last operand.
func (f frame) call(operator ast.Ref, operands []*ast.Term) {
	name := operator.String()
	if name == ast.Equality.Name {
		if f.isPattern(operands[0]) || ast.IsScalar(operands[0].Value) && !f.isPattern(operands[1]) {
			f.unify(operands[0], f.term(operands[1]))
		} else {
			f.unify(operands[1], f.term(operands[0]))
		}
		return
	}
	arity := f.compiler.GetArity(operator)
	if arity < 0 || arity > len(operands) {
		arity = len(operands)
	}
	args := make([][]alias, arity)
	for i := range args {
		args[i] = f.term(operands[i])
	}
	var result []alias
	switch {
	case operator.HasPrefix(ast.DefaultRootRef) && arity > 0:
		for _, function := range f.compiler.GetRulesExact(operator) {
			result = append(result, f.rule(function, args)...)
		}
	case operator.HasPrefix(ast.DefaultRootRef):
		result = f.ref(operator)
	case name == ast.Count.Name:
		f.child(args[0], nil)
	case name == ast.ObjectGet.Name && ast.IsConstant(operands[1].Value):
		result = args[0]
		for _, key := range keysOf(operands[1]) {
			result = f.child(result, key)
		}
		result = slices.Concat(result, args[2])
	case name == ast.Equal.Name || name == ast.NotEqual.Name:
		f.compare(args[0], operands[1])
		f.compare(args[1], operands[0])
		result = foreign
	default:
		f.use(slices.Concat(args...))
		result = foreign
	}
	for _, output := range operands[arity:] {
		f.unify(output, result)
	}
}

// keysOf reads the second argument of object.get, which is a key or a list of keys.
func keysOf(term *ast.Term) (keys []*ast.Term) {
	list, isList := term.Value.(*ast.Array)
	if !isList {
		return []*ast.Term{term}
	}
	list.Foreach(func(key *ast.Term) { keys = append(keys, key) })
	return keys
}

func (f frame) isPattern(term *ast.Term) bool {
	switch term := term.Value.(type) {
	case ast.Var:
		_, seen := f.variables[term]
		return !seen
	case *ast.Array:
		return term.Until(f.isPattern)
	}
	return false
}

// unify gives a value to the new variables of a pattern. Anything else compares, and so reads, both sides.
func (f frame) unify(pattern *ast.Term, value []alias) {
	if !f.isPattern(pattern) {
		f.use(f.term(pattern))
		f.compare(value, pattern)
	} else if list, isList := pattern.Value.(*ast.Array); isList {
		list.Foreach(func(item *ast.Term) { f.unify(item, f.child(value, nil)) })
	} else {
		f.variables[pattern.Value.(ast.Var)] = value
	}
}

// compare reads the whole of a value, and notes the constant that it is compared with.
func (f frame) compare(value []alias, other *ast.Term) {
	f.use(value)
	// A test for null is only caution.
	if _, isNull := other.Value.(ast.Null); isNull || !ast.IsScalar(other.Value) {
		return
	}
	for _, a := range value {
		if len(a.keys) == 0 {
			f.reads = append(f.reads, read{path: a.field, term: other, compared: true})
		}
	}
}

func (f frame) term(term *ast.Term) (value []alias) {
	if term == nil || f.steps > maxFlowSteps {
		return nil
	}
	switch term := term.Value.(type) {
	case ast.Null:
	case ast.Boolean, ast.Number, ast.String:
		value = foreign
	case ast.Var:
		if _, seen := f.variables[term]; !seen {
			f.variables[term] = foreign
		}
		value = f.variables[term]
	case ast.Ref:
		value = f.ref(term)
	case *ast.Array:
		term.Foreach(func(item *ast.Term) { value = append(value, under(anyKey, f.term(item))...) })
	case ast.Set:
		term.Foreach(func(item *ast.Term) { value = append(value, f.member(item)...) })
	case ast.Object:
		term.Foreach(func(key, item *ast.Term) { value = append(value, under(f.key(key), f.term(item))...) })
	case *ast.ArrayComprehension:
		f.body(term.Body)
		value = under(anyKey, f.term(term.Term))
	case *ast.SetComprehension:
		f.body(term.Body)
		value = f.member(term.Term)
	case *ast.ObjectComprehension:
		f.body(term.Body)
		value = under(f.key(term.Key), f.term(term.Value))
	default:
		f.use([]alias{{}})
	}
	f.spend(len(value))
	return value
}

// member reads the whole of an item, since a set compares its items.
func (f frame) member(item *ast.Term) []alias {
	value := f.term(item)
	f.use(value)
	return under(anyKey, value)
}

func (f frame) key(term *ast.Term) string {
	if term == nil {
		return anyKey
	}
	if key, isText := term.Value.(ast.String); isText {
		return string(key)
	}
	f.use(f.term(term))
	return anyKey
}

func (f frame) ref(ref ast.Ref) (value []alias) {
	switch {
	case ref.HasPrefix(ast.InputRootRef):
		value = []alias{{}}
	case ref.HasPrefix(ast.DefaultRootRef):
		for _, rule := range f.compiler.GetRulesDynamicWithOpts(ref, ast.RulesOptions{IncludeHiddenModules: true}) {
			if len(rule.Head.Args) == 0 {
				value = append(value, f.rule(rule, nil)...)
			}
		}
		if value == nil {
			value = foreign
		}
	default:
		value = f.term(ref[0])
	}
	for _, key := range ref[1:] {
		value = f.child(value, key)
	}
	return value
}
