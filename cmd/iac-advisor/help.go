package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// flagColumn is where a flag's description starts.
const flagColumn = 34

type flagGroup struct {
	title string
	names []string
}

// flagGroups order the help of every command. A flag that is in none is the command's own, and comes first.
var flagGroups = []flagGroup{
	{"What to evaluate", []string{"environment", "var", "var-file", "fetch-modules", "function", "schemas", "engine"}},
	{"What to compare with", []string{"base", "affected", "state", "plan"}},
	{"What fails the run", []string{"fail-on", "fail-on-existing", "strict", "baseline", "update-baseline", "policy", "config-from"}},
	{"Repairs", []string{"fix", "diff"}},
	{"Output", []string{"format", "output", "verbose"}},
	{"What programs may do", []string{"exec", "no-exec", "require-isolation", "allow-network", "allow-read", "env", "timeout"}},
	{"For the installed crossplane", []string{
		"crossplane-version", "crossplane-image", "crossplane-binary", "crossplane-docker-network", "cache-dir", "max-concurrency", "project-file",
	}},
	{"Help", []string{"help", "version"}},
}

// groupHelp makes a command and those under it list their flags by purpose.
func groupHelp(root *cobra.Command) {
	cobra.AddTemplateFunc("groupedFlags", groupedFlags)
	const list = "Flags:\n{{.LocalFlags.FlagUsages | trimTrailingWhitespaces}}"
	root.SetUsageTemplate(strings.Replace(root.UsageTemplate(), list, "{{groupedFlags .LocalFlags}}", 1))
}

func groupedFlags(flags *pflag.FlagSet) string {
	own := flagGroup{title: "Flags"}
	flags.VisitAll(func(flag *pflag.Flag) {
		if !slices.ContainsFunc(flagGroups, func(group flagGroup) bool { return slices.Contains(group.names, flag.Name) }) {
			own.names = append(own.names, flag.Name)
		}
	})
	var sections []string
	for _, group := range append([]flagGroup{own}, flagGroups...) {
		lines := []string{group.title + ":"}
		for _, name := range group.names {
			if flag := flags.Lookup(name); flag != nil && !flag.Hidden {
				lines = append(lines, describeFlag(flag))
			}
		}
		if len(lines) > 1 {
			sections = append(sections, strings.Join(lines, "\n"))
		}
	}
	return strings.Join(sections, "\n\n")
}

func describeFlag(flag *pflag.Flag) string {
	name := "      --" + flag.Name
	if flag.Shorthand != "" {
		name = "  -" + flag.Shorthand + ", --" + flag.Name
	}
	value, usage := pflag.UnquoteUsage(flag)
	if flag.Value.Type() != "bool" {
		name += " " + value
	}
	if !slices.Contains([]string{"", "false", "[]", "0", "0s"}, flag.DefValue) {
		usage += " (default " + flag.DefValue + ")"
	}
	if len(name)+2 > flagColumn {
		return name + "\n" + strings.Repeat(" ", flagColumn) + usage
	}
	return fmt.Sprintf("%-*s%s", flagColumn, name, usage)
}
