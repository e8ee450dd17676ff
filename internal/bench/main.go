// Bench measures iac-advisor: its speed beside its peers, and what it reports on real repositories.
package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"

	"github.com/spf13/cobra"
)

func main() {
	root := &cobra.Command{Use: "bench", Short: "Measure iac-advisor", SilenceUsage: true, SilenceErrors: true}
	var binary string
	root.PersistentFlags().StringVar(&binary, "bin", "./iac-advisor", "the binary to measure")
	root.PersistentPreRunE = func(*cobra.Command, []string) error {
		found, err := exec.LookPath(binary)
		if err != nil {
			return err
		}
		binary, err = filepath.Abs(found)
		return err
	}
	root.AddCommand(speedCommand(&binary), precisionCommand(&binary))
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := root.ExecuteContext(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}
