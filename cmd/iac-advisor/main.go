// Command iac-advisor checks OpenTofu, Pulumi and Crossplane repositories without credentials,
// Docker or a cluster.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

	_ "github.com/iac-advisor/iac-advisor/cmd/iac-advisor/internal/collector"
	"github.com/iac-advisor/iac-advisor/internal/secret"
	"github.com/iac-advisor/iac-advisor/reports"
)

// An exitStatus ends a command that has already said all that it has to say.
type exitStatus int

const (
	exitFindings    exitStatus = 1
	exitUsage       exitStatus = 2
	exitIncomplete  exitStatus = 3
	exitInterrupted exitStatus = 130
)

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// releaseVersion is set by the release build.
var releaseVersion string

func main() { os.Exit(execute()) }

func execute() int {
	// Helm's library logs its warnings, with the values that they are about.
	log.SetOutput(io.Discard)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	err := newRoot().ExecuteContext(ctx)
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	switch {
	case err == nil:
		return 0
	case ctx.Err() != nil:
		return int(exitInterrupted)
	}
	fmt.Fprintln(os.Stderr, "iac-advisor:", reports.Plain(secret.MaskMessage(err.Error())))
	return int(exitUsage)
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:           "iac-advisor",
		Short:         "A plan for every pull request in OpenTofu, Pulumi and Crossplane, with no credentials",
		Version:       version(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.AddCommand(newCheck(), newPreview(), newProjects(), newFetch(), newMigrate(), newReport(), newRules(), newRender(), newLSP())
	groupHelp(root)
	return root
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && releaseVersion == "" && info.Main.Version != "" {
		return info.Main.Version
	}
	return releaseVersion
}
