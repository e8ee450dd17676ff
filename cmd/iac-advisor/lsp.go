package main

import (
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/iac-advisor/iac-advisor/cmd/iac-advisor/internal/lsp"
)

// editorFlags are those flags of a run that an editor can use.
var editorFlags = []string{
	"environment", "var", "var-file", "schemas", "providers", "function", "require-isolation", "allow-read", "env", "timeout",
}

type standardStreams struct {
	io.ReadCloser
	io.Writer
}

func newLSP() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lsp",
		Short: "Serve an editor, on standard input and output",
		Long: `Serve an editor over the Language Server Protocol, on standard input and output.
It checks the projects of the open files as they are typed. It runs no program without --exec.`,
		Args: cobra.NoArgs,
	}
	ofRun := &cobra.Command{}
	run := addRunFlags(ofRun)
	flags := cmd.Flags()
	for _, name := range editorFlags {
		flags.AddFlag(ofRun.Flags().Lookup(name))
	}
	flags.StringVar(&run.options.Base, "base", "", "compare with the merge base with `REV`, and not with the default branch")
	flags.StringArrayVar(&run.options.Policies, "policy", nil, "add the Rego rules in `DIR`")
	exec := flags.Bool("exec", false, "run the repository's programs, such as Pulumi's and Crossplane's functions")
	// Some editors pass it to every server.
	flags.Bool("stdio", true, "")
	_ = flags.MarkHidden("stdio")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		run.options.Engine.NoExec = !*exec
		options, err := run.resolve(cmd, nil)
		if err != nil {
			return err
		}
		err = lsp.Serve(cmd.Context(), standardStreams{io.NopCloser(cmd.InOrStdin()), cmd.OutOrStdout()}, options, version())
		if errors.Is(err, lsp.ErrNoShutdown) {
			// The protocol asks for this status.
			return exitStatus(1)
		}
		return err
	}
	return cmd
}
