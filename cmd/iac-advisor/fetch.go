package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/iac-advisor/iac-advisor/analyze"
	"github.com/iac-advisor/iac-advisor/internal/download"
	"github.com/iac-advisor/iac-advisor/internal/secret"
	"github.com/iac-advisor/iac-advisor/reports"
)

func newFetch() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "fetch [PATH...]",
		Short: "Download what the projects declare, so that other commands can read it offline",
		Long: `Download the modules, Crossplane packages and Helm charts that the projects under, or holding, each
PATH need into your cache. Nothing is run.

Exit status: 0 all is there, 2 wrong usage or configuration, 3 something could not be downloaded.`,
		Example: "  iac-advisor fetch\n  iac-advisor fetch --base origin/main --providers ~/.cache/providers",
	}
	var options analyze.Options
	flags := cmd.Flags()
	flags.StringVar(&options.Base, "base", "", "fetch for the merge base with `REV` too, and ask only public registries and the hosts that it names")
	flags.StringVar(&options.ConfigFrom, "config-from", "", "take the configuration from the git revision `REV`")
	flags.StringVar(&options.Environment, "environment", "", "fetch only for the environment or stack `NAME`")
	flags.StringArrayVar(&options.Engine.Vars, "var", nil, "set an OpenTofu variable, as `NAME=VALUE`")
	flags.StringArrayVar(&options.Engine.VarFiles, "var-file", nil, "read OpenTofu variables from `FILE`")
	flags.StringArrayVar(&options.Engine.PassEnv, "env", nil, "let Terragrunt's get_env see the environment variable `NAME`")
	flags.StringVar(&options.Engine.ProvidersDir, "providers", "", "also download the OpenTofu providers, into `DIR`")
	hosts := flags.StringArray("allow-host", nil, "with --base, also ask `HOST`")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		options.Paths = paths
		if err := checkFetchFlags(options, *hosts); err != nil {
			return err
		}
		log := &fetchLog{cmd: cmd, seen: map[string]bool{}}
		if err := analyze.Fetch(cmd.Context(), options, *hosts, log.add); err != nil {
			return err
		}
		return log.conclude()
	}
	return cmd
}

func checkFetchFlags(options analyze.Options, hosts []string) error {
	for _, host := range hosts {
		if host == "" || strings.ContainsAny(host, "/@*, ") {
			return fmt.Errorf("--allow-host takes one HOST or HOST:PORT, not %q", host)
		}
	}
	return checkFlags(options)
}

// A fetchLog prints each item as it ends, and counts them.
type fetchLog struct {
	cmd                        *cobra.Command
	seen                       map[string]bool
	downloaded, cached, failed int
}

func (l *fetchLog) add(item download.Item) {
	// Several constraints may resolve to one release.
	key := fmt.Sprint(item.Name, item.Err)
	if l.seen[key] {
		return
	}
	l.seen[key] = true
	var line string
	switch {
	case item.Err != nil:
		l.failed++
		line = fmt.Sprintf("failed      %s: %v", item.Name, item.Err)
	case item.Cached:
		l.cached++
		line = "cached      " + item.Name
	default:
		l.downloaded++
		line = "downloaded  " + item.Name
	}
	l.cmd.PrintErrln(reports.Plain(secret.MaskMessage(line)))
}

func (l *fetchLog) conclude() error {
	_, err := fmt.Fprintf(l.cmd.OutOrStdout(), "%d downloaded, %d cached, %d failed\n", l.downloaded, l.cached, l.failed)
	if err == nil && l.failed > 0 {
		return exitIncomplete
	}
	return err
}
