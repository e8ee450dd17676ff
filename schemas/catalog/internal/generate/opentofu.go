package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"maps"
	"os"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/iac-advisor/iac-advisor/schemas/catalog/internal/probe"
	"github.com/iac-advisor/iac-advisor/schemas/catalog/internal/record"
)

func schemaRows(schema *tfjson.ProviderSchema) []*row {
	var rows []*row
	for _, name := range slices.Sorted(maps.Keys(schema.ResourceSchemas)) {
		rows = append(rows, schemaRow(name, schema.ResourceSchemas[name].Block))
	}
	for _, name := range slices.Sorted(maps.Keys(schema.DataSourceSchemas)) {
		rows = append(rows, schemaRow(record.DataPrefix+name, schema.DataSourceSchemas[name].Block))
	}
	return rows
}

func schemaRow(name string, block *tfjson.SchemaBlock) *row {
	r := &row{opentofu: name, block: block}
	for path, attribute := range probe.Attributes(block) {
		if attribute.WriteOnly {
			r.WriteOnly = append(r.WriteOnly, path)
		}
		if !attribute.Sensitive {
			continue
		}
		r.Secrets = append(r.Secrets, path)
		// One in a block is there only if the block is.
		if !attribute.Optional && !attribute.Required && !strings.Contains(path, ".") {
			r.SecretOutputs = append(r.SecretOutputs, path)
		}
	}
	return r
}

func (r *row) isData() bool { return strings.HasPrefix(r.opentofu, record.DataPrefix) }

func keepReplacement(file string, rows []*row) error {
	if file == "" {
		return nil
	}
	text, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	kept := map[string]string{}
	for line := range strings.Lines(string(text)) {
		name, _, facts := record.Split(line)
		kept[name] = facts
	}
	for _, r := range rows {
		if facts, ok := kept[r.opentofu]; ok {
			if err := json.Unmarshal([]byte(facts), &r.Replacement); err != nil {
				return fmt.Errorf("reading %s in %s: %w", r.opentofu, file, err)
			}
		}
	}
	return nil
}

func probeReplacement(ctx context.Context, o options, schema *tfjson.ProviderSchema, rows []*row) error {
	if o.plugin == "" {
		return nil
	}
	provider, err := probe.Start(ctx, o.provider, o.plugin, schema)
	if err != nil {
		return err
	}
	defer provider.Close()
	for _, r := range rows {
		if r.isData() || r.Probed {
			continue
		}
		if r.Replacement, err = provider.Replacement(ctx, r.opentofu); ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			log.Print(err)
		}
	}
	return nil
}
