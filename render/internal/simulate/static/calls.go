package static

import (
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

// call returns what is known of a template function's result.
func (w *walker) call(name string, args []value) value {
	if result, ok := w.lookup(name, args); ok {
		return result
	}
	switch name {
	case "default", "coalesce", "or", "and", "ternary", "required", "deepCopy", "mustDeepCopy":
		return w.choice(args)
	case "eq", "ne":
		return w.comparison(args)
	case "not", "empty", "kindIs", "typeIs":
		for _, arg := range args {
			w.reads.record(arg, Read{Location: w.at, Defaulted: true})
		}
		return derived(args...)
	case "dict":
		return dict(args)
	case "list":
		return value{kind: "array", computed: len(args) > 0, depends: w.consume(Read{}, args...).depends}
	case "toString", "lower", "upper", "trim":
		// What the result is compared with tells about the argument.
		result := w.consume(Read{}, args...)
		for _, arg := range args {
			result = result.or(value{places: arg.places})
		}
		return result
	}
	return w.consume(Read{Type: argumentType(name)}, args...)
}

// lookup handles the functions that lead into their argument.
func (w *walker) lookup(name string, args []value) (value, bool) {
	switch {
	case len(args) == 0:
	case name == "index", name == "get":
		return descend(args[0], args[1:]), true
	case name == "first", name == "last":
		return args[0].step(0), true
	case name == "getCompositeResource":
		return args[0].steps("observed", "composite", "resource"), true
	case len(args) == 1:
	case name == "dig":
		last := len(args) - 1
		return w.choice([]value{args[last-1], descend(args[last], args[:last-1])}), true
	case name == "hasKey":
		found := descend(args[0], args[1:])
		w.reads.record(found, Read{Location: w.at, Defaulted: true})
		return derived(found), true
	case name == "include":
		template, _ := args[0].literal.(string)
		return w.include(template, args[1]).or(value{computed: true}), true
	case name == "getResourceCondition":
		return w.condition(args[0], args[1]), true
	default:
		return requestPart(name, args[0], args[1].key())
	}
	return value{}, false
}

func requestPart(name string, request value, key any) (value, bool) {
	switch name {
	case "getComposedResource":
		return request.steps("observed", "resources").step(key).step("resource"), true
	case "getComposedConnectionDetails":
		return request.steps("observed", "resources").step(key).step("connectionDetails"), true
	case "getExtraResources":
		return request.step("extraResources").step(key).step("items"), true
	case "getExtraResourcesFromContext":
		return request.steps("context", function.ExtraResourcesKey).step(key), true
	case "getCredentialData":
		return request.step("credentials").step(key), true
	}
	return value{}, false
}

func descend(from value, keys []value) value {
	for _, key := range keys {
		whole := from
		from = from.step(key.key())
		if key.key() == Any && whole.fields != nil {
			from = from.or(flattened(value{fields: whole.fields}, visited{}))
		}
		from.depends |= derived(key).depends
	}
	return from
}

// choice handles the functions that return one of their arguments. A default tells the type.
func (w *walker) choice(args []value) value {
	var result value
	read := Read{Location: w.at}
	for _, arg := range args {
		result = joined(arg, result, visited{})
		result.defaulted = true
		if arg.kind != "" && arg.kind != "string" {
			read.Type = arg.kind
		}
	}
	if read.Type != "object" || len(result.places) > 0 && classify(result.places[0]).area != composite {
		w.reads.record(result, read)
	}
	return result
}

func (w *walker) comparison(args []value) value {
	read := Read{Location: w.at}
	for _, arg := range args {
		if arg.literal != nil {
			read.Type = arg.kind
			read.Choices = append(read.Choices, arg.literal)
		}
	}
	for _, arg := range args {
		w.reads.record(arg, read)
	}
	return derived(args...)
}

func (w *walker) condition(conditionType, resource value) value {
	name, isLiteral := conditionType.literal.(string)
	for _, path := range resource.places {
		switch at := classify(path); {
		case at.area == observed && isLiteral && len(at.path) == 0:
			w.reads.Conditions = append(w.reads.Conditions, Read{Resource: at.resource, Path: model.Path{name}, Location: w.at})
		case at.area == observed:
			w.reads.Loose = true
		case at.area == composite:
			w.reads.Composite = append(w.reads.Composite, Read{Path: model.Path{"status", "conditions"}, Location: w.at})
		}
	}
	result := derived(resource)
	result.depends |= onObserved
	return result
}

func dict(args []value) value {
	result := value{kind: "object", fields: map[string]value{}}
	for i := 1; i < len(args); i += 2 {
		if key, ok := args[i-1].literal.(string); ok {
			result.fields[key] = args[i]
		} else {
			result.fields[Any] = derived(result.fields[Any], args[i-1], flattened(args[i], visited{}))
			result.depends |= result.fields[Any].depends
		}
	}
	return result
}

func argumentType(function string) string {
	switch function {
	case "join", "len", "sortAlpha", "uniq", "compact", "rest", "initial", "concat", "reverse":
		return "array"
	case "keys", "values", "pick", "omit":
		return "object"
	case "int", "int64", "float64", "add", "add1", "sub", "mul", "div", "mod", "max", "min", "gt", "ge", "lt", "le":
		return "integer"
	}
	return ""
}
