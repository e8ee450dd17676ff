package main

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/schemas/internal/apiserver"
)

// unpublished are fields that the server always demands, though its OpenAPI calls them optional.
var unpublished = map[string][]any{
	"io.k8s.api.core.v1.Container":       {"image"},
	"io.k8s.api.core.v1.PodTemplateSpec": {"spec"},
	"io.k8s.api.apps.v1.Deployment":      {"spec"},
	"io.k8s.api.apps.v1.StatefulSet":     {"spec"},
	"io.k8s.api.apps.v1.DaemonSet":       {"spec"},
	"io.k8s.api.batch.v1.Job":            {"spec"},
	"io.k8s.api.batch.v1.CronJob":        {"spec"},
}

// A use is a place in a kind where a schema applies.
type use struct {
	kind   kind
	schema string
	path   model.Path
}

// confirmRequired keeps a field required only if the server complains when it is left out. The
// published lists hold many that the server fills in or does without, such as a roleRef's apiGroup.
func (c *collection) confirmRequired(ctx context.Context, server *apiserver.Server) error {
	for _, u := range c.shallowestUses() {
		schema := c.schemas[u.schema]
		listed, _ := schema["required"].([]any)
		listed = append(listed, unpublished[u.schema]...)
		if len(listed) == 0 {
			continue
		}
		faults, err := u.faultsWhenEmpty(ctx, server)
		if err != nil {
			return err
		}
		listed = slices.DeleteFunc(listed, func(name any) bool {
			field := u.path.Child(name).Keys()
			return !slices.ContainsFunc(faults, func(fault model.Path) bool { return fault.HasPrefix(field) })
		})
		schema["required"] = listed
		if len(listed) == 0 {
			delete(schema, "required")
		}
	}
	return nil
}

func (c *collection) shallowestUses() []use {
	var queue []use
	seen := map[string]bool{}
	for _, k := range c.kinds {
		queue = append(queue, use{kind: k, schema: k.Schema})
		seen[k.Schema] = true
	}
	slices.SortFunc(queue, func(a, b use) int { return cmp.Compare(a.schema, b.schema) })
	for i := 0; i < len(queue); i++ {
		properties := objectAt(c.schemas[queue[i].schema], "properties")
		for _, name := range slices.Sorted(maps.Keys(properties)) {
			field, path := objectAt(properties, name), queue[i].path.Child(name)
			if items := objectAt(field, "items"); items != nil {
				field, path = items, path.Child(0)
			} else if values := objectAt(field, "additionalProperties"); values != nil {
				field, path = values, path.Child("key")
			}
			if ref, isRef := field["$ref"].(string); isRef && !seen[ref] {
				queue = append(queue, use{queue[i].kind, ref, path})
				seen[ref] = true
			}
		}
	}
	return queue
}

// faultsWhenEmpty sends an object that holds nothing but an empty object at the place.
func (u use) faultsWhenEmpty(ctx context.Context, server *apiserver.Server) ([]model.Path, error) {
	var value any = object{}
	for _, step := range slices.Backward(u.path) {
		if key, isKey := step.(string); isKey {
			value = object{key: value}
		} else {
			value = []any{value}
		}
	}
	probe, _ := value.(object)
	if probe["metadata"] == nil {
		probe["metadata"] = object{}
	}
	probe["apiVersion"] = u.kind.APIVersion
	probe["kind"] = u.kind.Kind
	objectAt(probe, "metadata")["name"] = "probe"
	_, err := server.Try(ctx, apiserver.Collection(u.kind.APIVersion, u.kind.Plural, u.kind.Scope == "Namespaced"), probe)
	refusal, refused := errors.AsType[*apiserver.Refusal](err)
	if !refused {
		return nil, err
	}
	var faults []model.Path
	for _, cause := range refusal.Details.Causes {
		faults = append(faults, model.ParsePath(cause.Field).Keys())
	}
	return faults, nil
}
