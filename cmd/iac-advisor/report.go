package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/iac-advisor/iac-advisor/analyze"
	"github.com/iac-advisor/iac-advisor/analyze/toolchoice"
	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/reports"
)

func newReport() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report [PATH...]",
		Short: "Say which tool fits each part of the repository, and why",
		Long: `Say which tool fits each part of the repository, from a scan and from your answers: the
recommendation, facts, decision, spike, ownership, migration and risks.

Exit status: 0 written, 2 wrong usage or answers, 3 written but a project failed.`,
		Example: "  iac-advisor report --write-answers\n  iac-advisor report --ask\n  iac-advisor report --answers answers.yaml --output html=review.html",
	}
	run := addRunFlags(cmd)
	outputs := addOutputFlags(cmd, formatNames(reports.ReviewFormats))
	cmd.Flags().BoolVar(&outputs.verbose, "verbose", false, "add the appendix in the terminal too")
	named := cmd.Flags().String("answers", "", "read what no scan can know from `FILE` (default "+toolchoice.DefaultAnswersFile+", if it exists)")
	ask := cmd.Flags().Bool("ask", false, "ask the open questions, and save the answers file")
	write := cmd.Flags().Bool("write-answers", false, "write an answers file to edit, filled in from the scan")
	cmd.MarkFlagsMutuallyExclusive("ask", "write-answers")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		file, err := readAnswers(cmp.Or(*named, toolchoice.DefaultAnswersFile), *named != "" && !*ask && !*write)
		if err != nil {
			return err
		}
		if *write && len(file.content) > 0 {
			return fmt.Errorf("%s exists already: edit it, or name another file with --answers", file.path)
		}
		// A team that has written nothing yet can still be told where to start.
		run.options.AllowEmpty = len(file.groups) > 0
		result, err := run.analyze(cmd, paths)
		if err != nil {
			return err
		}
		report, err := file.report(cmd, result, *ask)
		if err != nil {
			return err
		}
		err = outputs.write(cmd, func(format string, w io.Writer, options reports.Options) error {
			return reports.ReviewFormats[format](w, report, result.Root, options)
		})
		if err == nil && *write {
			err = file.propose(cmd, report)
		}
		if err == nil && result.Incomplete(false) {
			return exitIncomplete
		}
		return err
	}
	return cmd
}

// An answersFile may not exist yet, and is then empty.
type answersFile struct {
	path    string
	content []byte
	groups  []*toolchoice.Answers
}

// readAnswers runs before the scan, so that a fault shows at once, and at a path from the working directory.
func readAnswers(path string, required bool) (*answersFile, error) {
	content, err := os.ReadFile(path)
	if err != nil && (required || !errors.Is(err, fs.ErrNotExist)) {
		return nil, fmt.Errorf("reading the answers: %w", err)
	}
	groups, err := toolchoice.ParseAnswers(path, content)
	return &answersFile{path, content, groups}, err
}

func (f *answersFile) report(cmd *cobra.Command, result *analyze.Result, ask bool) (*toolchoice.Report, error) {
	estate, err := toolchoice.Scan(result)
	if err != nil {
		return nil, err
	}
	if err := f.load(result.Root); err != nil {
		return nil, err
	}
	if ask {
		if len(f.groups) == 0 {
			f.groups = estate.Propose()
		}
		if err := f.interview(cmd, estate); err != nil {
			return nil, err
		}
		if err := f.load(result.Root); err != nil {
			return nil, err
		}
	}
	return estate.Build(cmd.Context(), f.groups)
}

func (f *answersFile) propose(cmd *cobra.Command, report *toolchoice.Report) error {
	if err := replaceFile(f.path, []byte(report.ProposedAnswers)); err != nil {
		return err
	}
	cmd.PrintErrf("\nwrote %s: check its groups and answers, then run the report again\n", reports.Plain(f.path))
	return nil
}

// load reads the groups with their places from the repository's root, as the report gives them.
func (f *answersFile) load(root string) (err error) {
	name := filepath.Base(f.path)
	if abs, err := filepath.Abs(filepath.Dir(f.path)); err == nil {
		abs, _ = filepath.EvalSymlinks(abs)
		if inside, ok := (&source.Tree{Root: root}).Rel(filepath.Join(abs, name)); ok {
			name = inside
		}
	}
	f.groups, err = toolchoice.ParseAnswers(name, f.content)
	return err
}
