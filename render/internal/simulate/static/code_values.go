package static

import (
	"maps"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function/code"
)

// requestKeys holds what function-kcl's params and the Python SDK call the parts of a request.
var requestKeys = map[string][]string{
	"oxr": {"observed", "composite", "resource"}, "ocds": {"observed", "resources"}, "ctx": {"context"},
	"dxr": {"desired", "composite", "resource"}, "dcds": {"desired", "resources"},
	"extra_resources": {"extraResources"}, "required_resources": {"requiredResources"},
}

// member returns the value under a key, with the request's parts named as in a template.
func member(subject, key value) value {
	name, _ := key.literal.(string)
	isRequest := slices.ContainsFunc(subject.places, func(path model.Path) bool { return len(path) == 0 })
	switch {
	case isRequest && requestKeys[name] != nil:
		return subject.steps(requestKeys[name]...)
	case name == "ConnectionDetails", name == "connection_details":
		return subject.step("connectionDetails")
	}
	if index, isIndex := key.literal.(int); isIndex && index < 0 {
		key.literal = 0
	}
	if item, isList := subject.fields[Any]; isList && name == "" {
		return merged(item, descend(subject.withoutFields(), []value{key}))
	}
	found := descend(subject, []value{key})
	if key.key() == Any {
		for _, field := range subject.fields {
			found = merged(found, derived(field))
		}
	}
	return found
}

func (v value) withoutFields() value {
	v.fields = nil
	return v
}

// merged returns a value that may be either of two, or their union.
func merged(a, b value) value {
	either := a.or(b)
	either.places = nil
	for _, path := range slices.Concat(a.places, b.places) {
		if len(either.places) < maxPlaces && !slices.ContainsFunc(either.places, func(known model.Path) bool { return slices.Equal(known, path) }) {
			either.places = append(either.places, path)
		}
	}
	either.defaulted = a.defaulted || b.defaulted
	if len(a.fields) > 0 && len(b.fields) > 0 {
		either.fields = maps.Clone(a.fields)
		for key, field := range b.fields {
			either.fields[key] = merged(either.fields[key].withoutFields(), field)
		}
	}
	return either
}

// dottedLookup follows get(object, "a.b.c", default), which many programs define for themselves.
func dottedLookup(callee *code.Node, args []value) (value, bool) {
	if callee.ShortName() != "get" && callee.Text != "getattr" || len(args) < 2 || len(args[0].places) == 0 {
		return value{}, false
	}
	keys, isLiteral := args[1].literal.(string)
	if !isLiteral {
		return member(args[0], args[1]), true
	}
	found := args[0]
	for key := range strings.SplitSeq(keys, ".") {
		found = member(found, value{literal: key})
	}
	return found, true
}

func (w *codeWalker) either(n *code.Node, args []value) value {
	result := value{defaulted: true}
	read := Read{Location: n.Location()}
	for _, arg := range args {
		result = merged(result, arg)
		// "or False" is also written after a string, to be tested later.
		if arg.kind != "" && arg.kind != "string" && arg.literal != false {
			read.Type = arg.kind
		}
	}
	// "spec or {}" says nothing of which of the XR's fields are read.
	if read.Type != "object" || len(result.places) > 0 && classify(result.places[0]).area != composite {
		w.reads.record(result, read)
	}
	return result
}

// list keeps its items as the field Any.
func (w *codeWalker) list(n *code.Node, items []value) value {
	var item value
	for _, v := range items {
		w.reads.record(v, Read{Location: n.Location()})
		item = merged(item, v)
	}
	list := derived(item)
	list.kind = "array"
	list.fields = map[string]value{Any: item}
	for _, v := range items {
		if v.literal != nil {
			list.choices = append(list.choices, v)
		}
	}
	return list
}

// object takes each value as used, since the object may be a resource, and as a field, since it may not.
func (w *codeWalker) object(n *code.Node) value {
	object := value{fields: map[string]value{}}
	for _, arg := range n.Args {
		v := w.eval(arg)
		used := w.at(arg).consume(Read{}, v.withoutFields())
		if key := arg.Key(); key != "" {
			v = value{fields: map[string]value{key: v}}
		} else if arg.Op == code.Entry {
			v = derived(w.eval(arg.Args[0]))
		}
		object = merged(merged(object, v), used)
	}
	object.kind = "object"
	return object
}

// membership handles a test for a key, and a comparison with the items of a list.
func (w *codeWalker) membership(n *code.Node, item, collection value) value {
	if len(collection.choices) > 0 {
		return w.at(n).comparison(append([]value{item}, collection.choices...))
	}
	found := member(collection, item)
	if item.literal != nil {
		w.reads.record(found, Read{Location: n.Location(), Defaulted: true})
	}
	return derived(found, w.at(n).consume(Read{}, item))
}
