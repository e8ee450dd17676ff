package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/iac-advisor/iac-advisor/analyze"
	"github.com/iac-advisor/iac-advisor/render"
	"github.com/iac-advisor/iac-advisor/reports"
)

// pairs is a flag that repeats as KEY=VALUE. Its values may hold commas and quotes, as JSON does.
type pairs struct{ entries *map[string]string }

func (pairs) String() string { return "" }
func (pairs) Type() string   { return "KEY=VALUE" }

func (p pairs) Set(pair string) error {
	key, value, ok := strings.Cut(pair, "=")
	if !ok || key == "" {
		return errors.New("it takes KEY=VALUE")
	}
	if *p.entries == nil {
		*p.entries = map[string]string{}
	}
	(*p.entries)[key] = value
	return nil
}

func newRender() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "render XR COMPOSITION [FUNCTIONS]",
		Short: "Render a Crossplane XR as crossplane composition render does, without Docker",
		Args:  cobra.RangeArgs(2, 3),
	}
	var request render.Request
	engine := addChoice(cmd, "engine", "render in process, or with the installed crossplane", "embedded", "cli")
	extra := cmd.Flags().StringSlice("extra-resources", nil, "the older name of --required-resources, for `PATH`")
	addRenderFlags(cmd.Flags(), &request)
	cliFlags := crossplaneFlags()
	cmd.Flags().AddFlagSet(cliFlags)
	cmd.RunE = func(cmd *cobra.Command, files []string) error {
		request.XR, request.Composition = files[0], files[1]
		request.Engine.CLI = engine.value == "cli"
		if len(files) == 3 {
			request.Functions = files[2]
		}
		request.RequiredResources = append(request.RequiredResources, *extra...)
		cliFlags.VisitAll(func(flag *pflag.Flag) {
			if flag.Changed {
				request.CLIFlags = append(request.CLIFlags, "--"+flag.Name+"="+flag.Value.String())
			}
		})
		return runRender(cmd, request)
	}
	return cmd
}

func runRender(cmd *cobra.Command, request render.Request) error {
	if err := checkFlags(analyze.Options{Engine: request.Engine}); err != nil {
		return err
	}
	result, err := render.Render(cmd.Context(), request)
	if failure, ok := errors.AsType[*render.Failure](err); ok && cmd.Context().Err() == nil {
		_, _ = fmt.Fprintln(cmd.ErrOrStderr(), "iac-advisor:", reports.Plain(failure.Error()))
		return exitFindings
	}
	if err != nil {
		return err
	}
	return result.WriteYAML(cmd.OutOrStdout())
}

func addRenderFlags(flags *pflag.FlagSet, r *render.Request) {
	flags.StringVar(&r.XRD, "xrd", "", "give the XR the defaults and the scope of the XRD in `FILE`")
	flags.StringVarP(&r.ObservedResources, "observed-resources", "o", "", "take the composed resources in `PATH` to exist")
	flags.StringSliceVarP(&r.RequiredResources, "required-resources", "e", nil, "let functions require the resources in `PATH`")
	flags.StringVarP(&r.RequiredSchemas, "required-schemas", "s", "", "let functions require the OpenAPI v3 schemas in `DIR`")
	flags.StringVar(&r.FunctionCredentials, "function-credentials", "", "take the steps' credentials from the Secrets in `PATH`")
	flags.StringSliceVarP(&r.FunctionAnnotations, "function-annotations", "a", nil, "annotate every Function with `KEY=VALUE`")
	flags.Var(pairs{&r.ContextFiles}, "context-files", "start the context with a file of JSON or YAML, as `KEY=FILE`")
	flags.Var(pairs{&r.ContextValues}, "context-values", "start the context with a value in JSON or YAML")
	flags.BoolVarP(&r.IncludeFullXR, "include-full-xr", "x", false, "print the XR's own metadata and spec too")
	flags.BoolVarP(&r.IncludeFunctionResults, "include-function-results", "r", false, "print the events, as kind Result")
	flags.BoolVarP(&r.IncludeContext, "include-context", "c", false, "print the last context, as kind Context")
	flags.BoolVar(&r.Recursive, "recursive", false, "also render composed XRs, with the repository's Compositions")
	flags.BoolVar(&r.UntilReady, "until-ready", false, "let each resource become healthy, and print the last pass")
	flags.Var(pairs{&r.Engine.Functions}, "function", "run a function over gRPC, as `NAME=ADDRESS` or NAME=EXECUTABLE")
	flags.BoolVar(&r.Engine.NoExec, "no-exec", false, "run no program")
	flags.BoolVar(&r.Engine.AllowNetwork, "allow-network", false, "let a function's executable reach the network")
	flags.BoolVar(&r.Engine.RequireIsolation, "require-isolation", false, "run no executable that cannot be cut off from the network")
	flags.StringArrayVar(&r.Engine.PassEnv, "env", nil, "let a function's executable see the environment variable `NAME`")
	flags.StringArrayVar(&r.Engine.AllowRead, "allow-read", nil, "let a function's executable read `PATH` in your home folder")
	flags.DurationVar(&r.Engine.Timeout, "timeout", 0, "stop a call of a gRPC function, or crossplane, after this `DURATION` (default 1m)")
}

// crossplaneFlags are those that mean something to the real renderer alone. The embedded engine
// accepts them, so that a script needs no other change.
func crossplaneFlags() *pflag.FlagSet {
	flags := pflag.NewFlagSet("crossplane", pflag.ContinueOnError)
	const usage = "passed on to crossplane with --engine cli"
	for _, name := range []string{"crossplane-version", "crossplane-image", "crossplane-binary", "crossplane-docker-network", "cache-dir", "max-concurrency"} {
		flags.String(name, "", usage)
	}
	flags.StringP("project-file", "f", "", usage)
	return flags
}
