package main

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/policies"
)

var record = flag.Bool("record", false, "add what this build offers to testdata/released, for a release")

// A surface is a set of things that users rely on, each described by one line.
type surface map[string]bool

func (s surface) add(format string, args ...any) { s[fmt.Sprintf(format, args...)] = true }

// keeps returns an error if the surface lacks a line of testdata/released/NAME.txt. It may have more.
func (s surface) keeps(name string) error {
	file := filepath.Join("testdata", "released", name+".txt")
	text, err := os.ReadFile(file)
	isFirstRecord := *record && errors.Is(err, fs.ErrNotExist)
	if err != nil && !isFirstRecord {
		return err
	}
	var gone []string
	for line := range strings.Lines(string(text)) {
		line = strings.TrimSpace(line)
		if !s[line] {
			gone = append(gone, line)
		}
	}
	if len(gone) > 0 {
		return fmt.Errorf("released in %s, and now gone or changed:\n%s", file, strings.Join(gone, "\n"))
	}
	if !*record {
		return nil
	}
	lines := slices.Sorted(maps.Keys(s))
	return os.WriteFile(file, []byte(strings.Join(lines, "\n")+"\n"), 0o600)
}

func TestReleasedNames(t *testing.T) {
	for name, describe := range map[string]func(*testing.T, surface){
		"go-api":       describeGoAPI,
		"command-line": describeCommandLine,
		"gap-codes":    describeGapCodes,
		"rules":        describeRules,
		"schemas":      describeSchemas,
	} {
		t.Run(name, func(t *testing.T) {
			current := surface{}
			describe(t, current)
			if err := current.keeps(name); err != nil {
				t.Error(err)
			}
		})
	}
}

func describeCommandLine(t *testing.T, s surface) {
	root := newRoot()
	root.InitDefaultCompletionCmd()
	s.addCommand(root)
	s.add("exit status %d: findings", int(exitFindings))
	s.add("exit status %d: usage", int(exitUsage))
	s.add("exit status %d: incomplete", int(exitIncomplete))
	s.add("exit status %d: interrupted", int(exitInterrupted))

	var action compositeAction
	if err := readYAML(repository+"/action.yml", &action); err != nil {
		t.Fatal(err)
	}
	for name := range action.Inputs {
		s.add("action input %s", name)
	}
}

func (s surface) addCommand(cmd *cobra.Command) {
	path := cmd.CommandPath()
	s.add("%s", path)
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		// A flag with a choice of words lists them as its type.
		for kind := range strings.SplitSeq(f.Value.Type(), "|") {
			s.add("%s --%s %s (default %q)", path, f.Name, kind, f.DefValue)
		}
		if f.Shorthand != "" {
			s.add("%s -%s is --%s", path, f.Shorthand, f.Name)
		}
	})
	for _, child := range cmd.Commands() {
		s.addCommand(child)
	}
}

func describeRules(t *testing.T, s surface) {
	library, err := policies.Load()
	if err != nil {
		t.Fatal(err)
	}
	for _, rule := range library.Rules {
		s.add("%s", rule.ID)
	}
}

func describeGapCodes(_ *testing.T, s surface) {
	for _, gap := range model.GapCodes {
		s.add("%s", gap.Code)
	}
}

// describeSchemas covers the fields that no sample output has. Other tests hold the outputs to the schemas.
func describeSchemas(t *testing.T, s surface) {
	files, _ := filepath.Glob(repository + "/schemas/json/*.schema.json")
	for _, file := range files {
		schema, err := jsonschema.NewCompiler().Compile(file)
		if err != nil {
			t.Fatal(err)
		}
		s.addSchema(strings.TrimSuffix(filepath.Base(file), ".schema.json"), schema, nil)
	}
}

func (s surface) addSchema(path string, schema *jsonschema.Schema, parents []*jsonschema.Schema) {
	if schema == nil || slices.Contains(parents, schema) {
		return
	}
	parents = append(parents, schema)
	if schema.Enum != nil {
		for _, value := range schema.Enum.Values {
			s.add("%s = %v", path, value)
		}
	}
	for name, property := range schema.Properties {
		s.add("%s.%s", path, name)
		s.addSchema(path+"."+name, property, parents)
	}
	s.addSchema(path+"[]", schema.Items2020, parents)
	if values, ok := schema.AdditionalProperties.(*jsonschema.Schema); ok {
		s.addSchema(path+".*", values, parents)
	}
	s.addSchema(path, schema.Ref, parents)
	for _, part := range slices.Concat(schema.AllOf, schema.AnyOf, schema.OneOf) {
		s.addSchema(path, part, parents)
	}
}
