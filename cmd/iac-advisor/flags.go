package main

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/iac-advisor/iac-advisor/analyze"
	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/reports"
)

// maxManifests bounds what is read from standard input.
const maxManifests = 64 << 20

// A choice is a flag that takes one of a few words.
type choice struct {
	value   string
	choices []string
}

func (c *choice) String() string { return c.value }
func (c *choice) Type() string   { return strings.Join(c.choices, "|") }

func (c *choice) Set(value string) error {
	if !slices.Contains(c.choices, value) {
		return fmt.Errorf("the choices are %s", strings.Join(c.choices, ", "))
	}
	c.value = value
	return nil
}

// addChoice adds a flag whose default is its first choice.
func addChoice(cmd *cobra.Command, name, usage string, choices ...string) *choice {
	c := &choice{choices[0], choices}
	cmd.Flags().Var(c, name, usage)
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
	return c
}

func formatNames[T any](formats map[string]T) []string {
	others := slices.DeleteFunc(slices.Sorted(maps.Keys(formats)), func(name string) bool { return name == "table" })
	return append([]string{"table"}, others...)
}

// runFlags are the flags of every command that evaluates projects.
type runFlags struct {
	options analyze.Options
	engine  *choice
}

func addRunFlags(cmd *cobra.Command) *runFlags {
	f := &runFlags{engine: addChoice(cmd, "engine", "evaluate in process, or with the installed tools", "embedded", "cli")}
	flags := cmd.Flags()
	flags.StringVar(&f.options.Environment, "environment", "", "evaluate only the environment or stack `NAME`")
	flags.StringVar(&f.options.Base, "base", "", "compare the working tree with its merge base with the git revision `REV`")
	flags.StringArrayVar(&f.options.States, "state", nil, "compare with a state file, as `[PROJECT[:ENV]=]FILE`")
	flags.StringArrayVar(&f.options.Plans, "plan", nil, "take the steps from a plan's JSON, as `[PROJECT[:ENV]=]FILE`")
	flags.StringVar(&f.options.ConfigFrom, "config-from", "", "take the configuration, baseline and policies from the git revision `REV`")
	flags.BoolVar(&f.options.Engine.NoExec, "no-exec", false, "run no program; what needs one is a gap")
	flags.BoolVar(&f.options.Engine.AllowNetwork, "allow-network", false, "let programs reach the network")
	flags.BoolVar(&f.options.Engine.RequireIsolation, "require-isolation", false, "run no program that cannot be cut off from the network")
	flags.StringArrayVar(&f.options.Engine.PassEnv, "env", nil, "let programs see the environment variable `NAME`")
	flags.StringArrayVar(&f.options.Engine.AllowRead, "allow-read", nil, "let programs read `PATH` in your home folder")
	flags.DurationVar(&f.options.Engine.Timeout, "timeout", 0, "stop one run of a program after this `DURATION`")
	flags.StringArrayVar(&f.options.Engine.Vars, "var", nil, "set an OpenTofu variable, as `NAME=VALUE`")
	flags.StringArrayVar(&f.options.Engine.VarFiles, "var-file", nil, "read OpenTofu variables from `FILE`")
	flags.BoolVar(&f.options.Engine.FetchModules, "fetch-modules", false, "download the modules that are not installed, as the command fetch does")
	flags.StringVar(&f.options.Engine.ProvidersDir, "providers", "", "ask the OpenTofu providers in the plugin cache or mirror `DIR` for schemas and plans")
	flags.StringToStringVar(&f.options.Engine.Functions, "function", nil, "run a Crossplane function over gRPC, as `NAME=ADDRESS` or NAME=EXECUTABLE")
	flags.StringArrayVar(&f.options.Engine.SchemaDirs, "schemas", nil, "validate Crossplane resources against the CRDs in `DIR`")
	return f
}

// resolve checks the flags, and returns the options for the paths. A path of "-" is standard input.
func (f *runFlags) resolve(cmd *cobra.Command, paths []string) (analyze.Options, error) {
	options := f.options
	options.Engine.CLI = f.engine.value == "cli"
	options.Paths = slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return path == "-" })
	if err := checkFlags(options); err != nil {
		return options, err
	}
	if len(options.Paths) < len(paths) {
		text, err := io.ReadAll(io.LimitReader(cmd.InOrStdin(), maxManifests+1))
		switch {
		case err != nil:
			return options, fmt.Errorf("reading standard input: %w", err)
		case len(text) > maxManifests:
			return options, fmt.Errorf("standard input is larger than the limit of %d MiB", maxManifests>>20)
		case len(strings.TrimSpace(string(text))) == 0:
			return options, errors.New("standard input is empty; did the command before the pipe fail?")
		}
		options.Engine.Manifests = source.Decode(text)
	}
	return options, nil
}

// analyze runs the analysis, with progress on a terminal.
func (f *runFlags) analyze(cmd *cobra.Command, paths []string) (*analyze.Result, error) {
	options, err := f.resolve(cmd, paths)
	if err != nil {
		return nil, err
	}
	progress := startProgress()
	options.Progress = progress.update
	result, err := analyze.Run(cmd.Context(), options)
	progress.stop()
	if err != nil {
		return nil, err
	}
	printRuleMessages(cmd, result)
	return result, nil
}

func printRuleMessages(cmd *cobra.Command, result *analyze.Result) {
	for _, message := range result.RuleMessages {
		cmd.PrintErrln(reports.Plain(message))
	}
}
