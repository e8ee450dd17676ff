package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/iac-advisor/iac-advisor/internal/shell"
	"github.com/iac-advisor/iac-advisor/reports"
)

// outputs are a command's --format and --output flags.
type outputs struct {
	format  *choice
	files   []outputFile
	verbose bool
}

type outputFile struct{ format, path string }

func addOutputFlags(cmd *cobra.Command, formats []string) *outputs {
	o := &outputs{format: addChoice(cmd, "format", "the format of standard output", formats...)}
	cmd.Flags().Func("output", "also write a format to a file, as `FORMAT=FILE`", func(value string) error {
		format, path, _ := strings.Cut(value, "=")
		if !slices.Contains(formats, format) || path == "" {
			return fmt.Errorf("it takes FORMAT=FILE, and the formats are %s", strings.Join(formats, ", "))
		}
		if slices.ContainsFunc(o.files, func(file outputFile) bool { return filepath.Clean(file.path) == filepath.Clean(path) }) {
			return errors.New("another --output names the same file")
		}
		o.files = append(o.files, outputFile{format, path})
		return nil
	})
	return o
}

func (o *outputs) addVerbose(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&o.verbose, "verbose", false, "list every project, gap and repeated finding")
}

func (o *outputs) wants(format string) bool {
	return o.format.value == format || slices.ContainsFunc(o.files, func(file outputFile) bool { return file.format == format })
}

// options are for standard output.
func (o *outputs) options(cmd *cobra.Command) reports.Options {
	options := terminalOptions()
	options.Verbose = o.verbose
	options.FetchCommand = fetchCommand(cmd)
	return options
}

// fetchCommand repeats what chose the projects of a run. It leaves out the other flags, since --var may hold a secret.
func fetchCommand(cmd *cobra.Command) string {
	words := []string{cmd.Root().Name(), "fetch"}
	for _, path := range cmd.Flags().Args() {
		if path == "-" {
			continue
		}
		words = append(words, shell.Path(path))
	}
	for _, name := range []string{"base", "environment"} {
		if flag := cmd.Flags().Lookup(name); flag != nil && flag.Changed {
			words = append(words, "--"+name, shell.Quote(flag.Value.String()))
		}
	}
	return strings.Join(words, " ")
}

// writeReport writes a result to the outputs, each in its format.
func writeReport[T any, F ~func(io.Writer, T, reports.Options) error](cmd *cobra.Command, o *outputs, formats map[string]F, result T) error {
	return o.write(cmd, func(format string, w io.Writer, options reports.Options) error {
		return formats[format](w, result, options)
	})
}

// write calls render for standard output and for each file.
func (o *outputs) write(cmd *cobra.Command, render func(format string, w io.Writer, options reports.Options) error) error {
	faults := []error{render(o.format.value, cmd.OutOrStdout(), o.options(cmd))}
	for _, file := range o.files {
		var content bytes.Buffer
		options := o.options(cmd)
		options.Color = false
		options.Width = 0
		err := render(file.format, &content, options)
		if err == nil {
			err = replaceFile(file.path, content.Bytes())
		}
		faults = append(faults, err)
	}
	return errors.Join(faults...)
}

func terminalOptions() reports.Options {
	options := reports.Options{Version: version()}
	if dir, err := os.Getwd(); err == nil {
		options.Dir, _ = filepath.EvalSymlinks(dir)
	}
	if fd := int(os.Stdout.Fd()); term.IsTerminal(fd) {
		options.Width, _, _ = term.GetSize(fd)
		options.Color = os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	}
	return options
}

// replaceFile leaves either the old file or the whole new one. A link at the path is replaced and
// not followed, since a pull request could have put it there.
func replaceFile(path string, content []byte) (err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("writing %s: %w", path, err)
		}
	}()
	mode := os.FileMode(0o644)
	info, err := os.Lstat(path)
	switch {
	case strings.HasPrefix(path, "/dev/"), err == nil && info.Mode()&os.ModeNamedPipe != 0:
		return os.WriteFile(path, content, mode)
	case err == nil && info.Mode().IsRegular():
		mode = info.Mode().Perm()
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	temporary, err := os.CreateTemp(filepath.Dir(path), ".iac-advisor-*")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(temporary.Name()) }()
	_, err = temporary.Write(content)
	if err := errors.Join(err, temporary.Sync(), temporary.Close(), os.Chmod(temporary.Name(), mode)); err != nil {
		return err
	}
	return os.Rename(temporary.Name(), path)
}
