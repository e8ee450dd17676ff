package main

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/schemas/internal/nodesdk"
	"github.com/iac-advisor/iac-advisor/schemas/provider"
	"github.com/iac-advisor/iac-advisor/schemas/provider/internal/record"
)

// A converter merges inputs and outputs into one tree, in which what is only an output is read-only.
type converter struct {
	sdk *nodesdk.SDK
	// nested has the fields of each pair of an input's and an output's type. They are nil while they are converted.
	nested map[[2]string][]*record.Field
}

func convert(sdk *nodesdk.SDK) map[record.Key]*record.Field {
	resources := &converter{sdk: sdk, nested: map[[2]string][]*record.Field{}}
	// A function's nested results mostly repeat a resource's, and would double the size.
	functions := &converter{sdk: &nodesdk.SDK{}, nested: map[[2]string][]*record.Field{}}
	entries := map[record.Key]*record.Field{}
	for _, member := range sdk.Members {
		name := provider.ShortToken(member.Token)
		if member.Function {
			entries[record.Key{Kind: record.Data, Name: name}] = &record.Field{Form: record.Block, Fields: functions.fields(nil, member.Outputs)}
		} else {
			entries[record.Key{Kind: record.Resource, Name: name}] = &record.Field{Form: record.Block, Fields: resources.fields(member.Inputs, member.Outputs)}
		}
	}
	return entries
}

func (c *converter) fields(inputs, outputs nodesdk.Shape) []*record.Field {
	names := slices.AppendSeq(slices.Collect(maps.Keys(inputs)), maps.Keys(outputs))
	slices.Sort(names)
	var fields []*record.Field
	for _, name := range slices.Compact(names) {
		f := c.field(inputs[name], outputs[name])
		f.Name = name
		fields = append(fields, f)
	}
	return fields
}

func (c *converter) field(input, output nodesdk.Property) *record.Field {
	in, out := parse(input.Declared), parse(output.Declared)
	f := &record.Field{Flags: record.Required}
	switch {
	case input.Declared == "":
		f.Flags = record.Computed
	case input.Optional || in.constant:
		f.Flags = record.Optional
	}
	of := in.of
	if input.Declared == "" {
		of = out.of
	} else if output.Declared != "" && !alike(in, out) {
		in, out, of = declared{}, declared{}, cty.DynamicPseudoType
	}
	if cmp.Or(in.object, out.object) != "" {
		f.Fields = c.objectFields(in.object, out.object)
	}
	switch {
	case f.Fields != nil && of.IsListType():
		f.Form, f.Nesting = record.Nested, record.List
	case f.Fields != nil && of.IsMapType():
		f.Form, f.Nesting = record.Nested, record.Map
	case f.Fields != nil:
		f.Form = record.Nested
	case of != cty.String:
		f.ValueType, _ = of.MarshalJSON()
	}
	return f
}

// objectFields returns nil for a type that is not declared, or that holds itself.
func (c *converter) objectFields(input, output string) []*record.Field {
	pair := [2]string{input, output}
	if _, met := c.nested[pair]; !met {
		c.nested[pair] = nil
		if input == "" || c.sdk.InputShapes[input] != nil {
			c.nested[pair] = c.fields(c.sdk.InputShapes[input], c.sdk.Shapes[output])
		}
	}
	return c.nested[pair]
}

// alike reports whether the input's type describes the output too.
func alike(in, out declared) bool {
	return (in.object == "") == (out.object == "") && (in.of.Equals(out.of) || in.of.IsPrimitiveType() && out.of.IsPrimitiveType())
}

// A declared type has dynamic in the place of an object, and of a union.
type declared struct {
	of cty.Type
	// object names the nested type, if the value is one, or a list or map of them.
	object   string
	constant bool
}

var wrappers = strings.NewReplacer("pulumi.Input<", "(", "pulumi.Output<", "(", "<", "(", ">", ")")

func parse(notation string) declared {
	choices := alternatives(wrappers.Replace(notation))
	if len(choices) == 1 {
		return parseSingle(choices[0])
	}
	if len(choices) > 1 && !slices.ContainsFunc(choices, func(choice string) bool { return parseSingle(choice).of != cty.String }) {
		return declared{of: cty.String}
	}
	return declared{of: cty.DynamicPseudoType}
}

func parseSingle(notation string) declared {
	switch {
	case strings.HasSuffix(notation, "[]"):
		return collection(cty.List, parse(strings.TrimSuffix(notation, "[]")))
	case strings.HasPrefix(notation, "("):
		return parse(notation[1 : len(notation)-1])
	case strings.HasPrefix(notation, "{"):
		_, element, _ := strings.Cut(notation[:len(notation)-1], "]:")
		return collection(cty.Map, parse(strings.TrimRight(element, "; ")))
	case notation == "string", strings.HasPrefix(notation, "enums."):
		return declared{of: cty.String}
	case strings.HasPrefix(notation, `"`):
		return declared{of: cty.String, constant: true}
	case notation == "number":
		return declared{of: cty.Number}
	case notation == "boolean":
		return declared{of: cty.Bool}
	case strings.HasPrefix(notation, "inputs."), strings.HasPrefix(notation, "outputs."):
		_, object, _ := strings.Cut(notation, ".")
		return declared{of: cty.DynamicPseudoType, object: object}
	}
	return declared{of: cty.DynamicPseudoType}
}

func collection(of func(cty.Type) cty.Type, element declared) declared {
	if element.of.IsCollectionType() {
		element.object = ""
	}
	return declared{of: of(element.of), object: element.object}
}

// alternatives splits a union, and leaves out undefined.
func alternatives(notation string) []string {
	var choices []string
	depth, start := 0, 0
	for i, c := range notation + "|" {
		switch {
		case c == '(' || c == '{':
			depth++
		case c == ')' || c == '}':
			depth--
		case c == '|' && depth == 0:
			choices = append(choices, strings.TrimSpace(notation[start:i]))
			start = i + 1
		}
	}
	return slices.DeleteFunc(choices, func(choice string) bool { return choice == "undefined" || choice == "" })
}
