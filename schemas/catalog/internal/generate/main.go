// Command generate writes one provider's file under schemas/catalog/published to standard output.
// docs/catalog.md says where its inputs come from.
package main

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/iac-advisor/iac-advisor/schemas/catalog/internal/record"
	"github.com/iac-advisor/iac-advisor/schemas/internal/nodesdk"
)

type options struct {
	provider, plugin, keep, sdk string
	native                      bool
}

// A row is one line of the output.
type row struct {
	opentofu, pulumi string
	// block is nil for a type that only Pulumi has.
	block *tfjson.SchemaBlock
	record.Facts
}

func main() {
	var o options
	flag.StringVar(&o.provider, "provider", "", "the provider's short `name` in OpenTofu")
	flag.StringVar(&o.plugin, "plugin", "", "the provider's `binary`, to ask for its schema and plans")
	flag.StringVar(&o.keep, "keep", "", "an earlier output `file`, whose answers are not asked for again; without -sdk its Pulumi facts stay too")
	flag.StringVar(&o.sdk, "sdk", "", "the `folder` of the Pulumi provider's npm package")
	flag.BoolVar(&o.native, "native", false, "the Pulumi provider does not wrap the OpenTofu one")
	flag.Parse()
	log.SetFlags(0)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, o, os.Stdout)
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, o options, out io.Writer) error {
	var rows []*row
	if o.plugin != "" {
		var err error
		rows, err = askProvider(ctx, o)
		if err != nil {
			return err
		}
	}
	if o.sdk != "" {
		sdk, err := nodesdk.Read(os.DirFS(o.sdk))
		if err != nil {
			return fmt.Errorf("reading %s: %w", o.sdk, err)
		}
		rows = addPulumi(rows, sdk, o.native)
	}
	return write(out, rows)
}

func write(out io.Writer, rows []*row) error {
	slices.SortFunc(rows, func(a, b *row) int {
		return cmp.Or(cmp.Compare(a.opentofu, b.opentofu), cmp.Compare(a.pulumi, b.pulumi))
	})
	buffered := bufio.NewWriter(out)
	for _, r := range rows {
		facts, err := json.Marshal(r.Facts)
		if err != nil {
			return err
		}
		_, _ = fmt.Fprintf(buffered, "%s\t%s\t%s\n", r.opentofu, r.pulumi, facts)
	}
	return buffered.Flush()
}
