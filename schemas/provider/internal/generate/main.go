// Command generate records the providers in a list of versions. schemas/provider/regenerate runs it.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"strings"

	"github.com/iac-advisor/iac-advisor/schemas/provider/internal/learn"
	"github.com/iac-advisor/iac-advisor/schemas/provider/internal/record"
)

type options struct{ versions, work, out string }

func main() {
	var o options
	flag.StringVar(&o.versions, "versions", "versions.txt", "the `file` that lists each provider and its versions")
	flag.StringVar(&o.work, "work", "", "the `folder` with a conda prefix NAME-VERSION for each version, where its answers are kept too")
	flag.StringVar(&o.out, "out", "data", "the `folder` to write to")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, o)
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, o options) error {
	list, err := os.ReadFile(o.versions)
	if err != nil {
		return err
	}
	for line := range strings.Lines(string(list)) {
		words := strings.Fields(line)
		if len(words) == 0 || words[0] == "#" {
			continue
		}
		if err := writeProvider(ctx, o, words[0], words[1:]); err != nil {
			return fmt.Errorf("recording %s: %w", words[0], err)
		}
	}
	return nil
}

func writeProvider(ctx context.Context, o options, name string, versions []string) error {
	entries := map[record.Key][]*record.Field{}
	for i, version := range versions {
		version, _, _ = strings.Cut(version, "+")
		file, err := answers(ctx, filepath.Join(o.work, name+"-"+version), name, version)
		if err != nil {
			return fmt.Errorf("version %s: %w", version, err)
		}
		archive := record.Open(string(file))
		for _, key := range archive.Keys() {
			fields, err := archive.Read(key)
			if err != nil {
				return err
			}
			if entries[key] == nil {
				entries[key] = make([]*record.Field, len(versions))
			}
			entries[key][i] = fields[0]
		}
	}
	file, err := record.Write(versions, entries)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(o.out, name+".schemas"), file, 0o644)
}

// answers returns an archive of one version, and keeps it so that adding a version asks only that one.
func answers(ctx context.Context, prefix, name, version string) ([]byte, error) {
	kept := prefix + ".answers"
	file, err := os.ReadFile(kept)
	if !errors.Is(err, fs.ErrNotExist) {
		return file, err
	}
	binary, err := findBinary(prefix, name)
	if err != nil {
		return nil, err
	}
	entries, err := ask(ctx, binary)
	if err != nil {
		return nil, err
	}
	file, err = record.Write([]string{version}, entries)
	if err != nil {
		return nil, err
	}
	log.Printf("%s %s: %d entries", name, version, len(entries))
	return file, os.WriteFile(kept, file, 0o644)
}

// findBinary looks where conda-forge's packages put a provider now, and where they used to.
func findBinary(prefix, name string) (string, error) {
	for _, folder := range []string{"plugins/*/*/*/*/*", "bin"} {
		found, _ := filepath.Glob(filepath.Join(prefix, folder, "terraform-provider-"+name+"_*"))
		if len(found) > 0 {
			return found[0], nil
		}
	}
	return "", fmt.Errorf("%s has no provider", prefix)
}

func ask(ctx context.Context, binary string) (map[record.Key][]*record.Field, error) {
	provider, err := learn.Start(ctx, binary)
	if err != nil {
		return nil, err
	}
	defer provider.Close()
	learnt, err := provider.Entries(ctx)
	entries := map[record.Key][]*record.Field{}
	for key, root := range learnt {
		entries[key] = []*record.Field{root}
	}
	return entries, err
}
