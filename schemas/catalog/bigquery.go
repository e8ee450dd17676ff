package catalog

import (
	"cmp"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
)

// A column is part of a BigQuery table's schema.
type column struct {
	Name, Type, Mode, Description string
	Fields                        []column
}

var typeAliases = map[string]string{"INT64": "INTEGER", "FLOAT64": "FLOAT", "BOOL": "BOOLEAN"}

// normalColumns gives columns the one order and spelling in which the provider compares them.
func normalColumns(columns []column) []column {
	var normal []column
	for _, c := range columns {
		c.Type = strings.ToUpper(c.Type)
		c.Type = cmp.Or(typeAliases[c.Type], c.Type)
		c.Mode = cmp.Or(strings.ToUpper(c.Mode), "NULLABLE")
		c.Fields = normalColumns(c.Fields)
		normal = append(normal, c)
	}
	slices.SortFunc(normal, func(a, b column) int { return cmp.Compare(a.Name, b.Name) })
	return normal
}

// breaksColumns reports whether a table has to be replaced to get a new schema.
func breaksColumns(before, after string) (holds, known bool) {
	var was, now []column
	if json.Unmarshal([]byte(before), &was) != nil || json.Unmarshal([]byte(after), &now) != nil {
		return false, false
	}
	was, now = normalColumns(was), normalColumns(now)
	dropped, added := missingFrom(now, was), missingFrom(was, now)
	if breaksAny(was, now) || len(dropped) > 0 && len(added) > 0 {
		return true, true
	}
	// A column can be dropped unless the table has a row access policy, which only the cloud knows.
	return false, len(dropped) == 0 && !reflect.DeepEqual(was, now)
}

func missingFrom(columns, others []column) []column {
	return slices.DeleteFunc(slices.Clone(others), func(other column) bool {
		return slices.ContainsFunc(columns, func(c column) bool { return c.Name == other.Name })
	})
}

func breaksAny(was, now []column) bool {
	return slices.ContainsFunc(now, func(c column) bool {
		at := slices.IndexFunc(was, func(former column) bool { return former.Name == c.Name })
		if at < 0 {
			return c.Mode == "REQUIRED"
		}
		former := was[at]
		relaxed := former.Mode == "REQUIRED" && c.Mode == "NULLABLE"
		return former.Type != c.Type || former.Mode != c.Mode && !relaxed ||
			len(missingFrom(c.Fields, former.Fields)) > 0 || breaksAny(former.Fields, c.Fields)
	})
}
