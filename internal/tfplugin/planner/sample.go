package planner

import (
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// formats are pairs of values for the fields that providers parse while they plan, by the last
// word of the field's name.
var formats = map[string][2]string{
	"arn":        {"arn:aws:iam::123456789012:role/one", "arn:aws:iam::123456789012:role/two"},
	"block":      {"10.1.0.0/16", "10.2.0.0/16"},
	"cidr":       {"10.1.0.0/16", "10.2.0.0/16"},
	"range":      {"10.1.0.0/16", "10.2.0.0/16"},
	"definition": {`{"one":"one"}`, `{"two":"two"}`},
	"document":   {`{"Id":"one"}`, `{"Id":"two"}`},
	"json":       {`{"one":"one"}`, `{"two":"two"}`},
	"permission": {"0600", "0644"},
	"policy":     {`{"Id":"one"}`, `{"Id":"two"}`},
	"region":     {"us-east-1", "us-west-2"},
	"rfc3339":    {"2021-01-01T00:00:00Z", "2022-02-02T00:00:00Z"},
	"version":    {"1.1", "2.2"},
	"zone":       {"us-east1-b", "us-east1-c"},

	"definitions": {`[{"name":"one"}]`, `[{"name":"two"}]`},
}

// Sample returns the first or the second of two different values for a field.
func Sample(field string, of cty.Type, which int) cty.Value {
	switch {
	case of == cty.Bool:
		return cty.BoolVal(which == 0)
	case of == cty.Number:
		return cty.NumberIntVal([]int64{20, 30}[which])
	case of.IsListType():
		return cty.ListVal([]cty.Value{Sample(strings.TrimSuffix(field, "s"), of.ElementType(), which)})
	case of.IsSetType():
		return cty.SetVal([]cty.Value{Sample(strings.TrimSuffix(field, "s"), of.ElementType(), which)})
	case of.IsMapType():
		return cty.MapVal(map[string]cty.Value{"key": Sample("", of.ElementType(), which)})
	case of.IsObjectType():
		values := map[string]cty.Value{}
		for name, inner := range of.AttributeTypes() {
			values[name] = Sample(name, inner, which)
		}
		return cty.ObjectVal(values)
	}
	if pair, ok := formats[field[strings.LastIndexAny(field, "._")+1:]]; ok {
		return cty.StringVal(pair[which])
	}
	return cty.StringVal([]string{"one", "two"}[which])
}
