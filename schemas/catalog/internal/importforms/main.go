// Command importforms writes one provider's file under schemas/catalog/imports to standard output.
// It gives the examples in a Pulumi package's documentation to the provider's own parser of import ids,
// and sees in which attribute each part of an id lands. docs/migration.md says where its inputs come from.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"maps"
	"os"
	"os/signal"
	"slices"
	"strings"
)

type options struct{ provider, plugin, sdk, answers string }

func main() {
	var o options
	flag.StringVar(&o.provider, "provider", "", "the provider's short `name` in OpenTofu")
	flag.StringVar(&o.plugin, "plugin", "", "the provider's `binary`")
	flag.StringVar(&o.sdk, "sdk", "", "the `folder` of the Pulumi provider's npm package, if there is one")
	flag.StringVar(&o.answers, "answers", "answers.json", "the `file` that keeps the provider's answers for the next run")
	flag.Parse()
	log.SetFlags(0)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, o, os.Stdout)
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, o options, out io.Writer) (err error) {
	p, err := startParser(ctx, o)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, p.close()) }()
	for _, name := range slices.Sorted(maps.Keys(p.Schema.ResourceSchemas)) {
		found := p.learn(ctx, name)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if found.Evidence == "" {
			tried := p.candidates(ctx, name)
			log.Printf("no form for %s: %q gave %.200q", name, tried[0], p.ask(ctx, name, tried[0]).Error)
			continue
		}
		if unused := p.unusedIdentity(name, found); len(unused) > 0 {
			log.Printf("the forms of %s leave out %v; see whether written.yaml needs more", name, unused)
		}
		if _, err := fmt.Fprintf(out, "%s\t%s\n", strings.TrimPrefix(name, o.provider+"_"), found); err != nil {
			return err
		}
	}
	return nil
}
