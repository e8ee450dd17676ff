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

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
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

// askProvider returns a row for each type. After an interrupt it returns what it has, for -keep to go on from.
func askProvider(ctx context.Context, o options) ([]*row, error) {
	provider, err := probe.Start(ctx, o.provider, o.plugin)
	if err != nil {
		return nil, err
	}
	defer provider.Close()
	rows, err := withKept(o, schemaRows(provider.Schema))
	if err != nil {
		return nil, err
	}
	for _, r := range commonFirst(rows) {
		if r.block == nil || r.isData() || r.Compared {
			continue
		}
		err := r.probe(ctx, provider)
		if ctx.Err() != nil {
			log.Printf("interrupted at %s", r.opentofu)
			break
		}
		if err != nil {
			log.Print(err)
		}
	}
	return rows, nil
}

// commonFirst puts the curated types first, so that a run that is interrupted has them.
func commonFirst(rows []*row) []*row {
	var common, others []*row
	for _, r := range rows {
		if entry := catalog.Lookup(model.OpenTofu, r.opentofu); entry != nil && entry.Curated {
			common = append(common, r)
		} else {
			others = append(others, r)
		}
	}
	return append(common, others...)
}

func (r *row) probe(ctx context.Context, provider *probe.Provider) error {
	if !r.Probed {
		replacement, err := provider.Replacement(ctx, r.opentofu)
		if err != nil {
			return err
		}
		r.Replacement = replacement
	}
	equivalence, err := provider.Equivalence(ctx, r.opentofu, r.Replacement)
	if err == nil {
		r.Equivalence = equivalence
	}
	return err
}

// withKept adds what an earlier output has to the rows.
func withKept(o options, rows []*row) ([]*row, error) {
	if o.keep == "" {
		return rows, nil
	}
	text, err := os.ReadFile(o.keep)
	if err != nil {
		return nil, err
	}
	byName := map[string]*row{}
	for _, r := range rows {
		byName[r.opentofu] = r
	}
	for line := range strings.Lines(string(text)) {
		name, token, facts := record.Split(line)
		kept := &row{opentofu: name, pulumi: token}
		if err := json.Unmarshal([]byte(facts), &kept.Facts); err != nil {
			return nil, fmt.Errorf("reading %s%s in %s: %w", name, token, o.keep, err)
		}
		switch r := byName[name]; {
		case r != nil && o.sdk == "":
			r.pulumi, r.Facts = token, kept.Facts
		case r != nil:
			r.Replacement, r.Equivalence = kept.Replacement, kept.Equivalence
		case name == "" && o.sdk == "":
			rows = append(rows, kept)
		}
	}
	return rows, nil
}
