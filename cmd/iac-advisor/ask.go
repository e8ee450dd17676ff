package main

import (
	"bufio"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/iac-advisor/iac-advisor/analyze/toolchoice"
	"github.com/iac-advisor/iac-advisor/reports"
)

// interview saves what was answered also when the input ends or the user interrupts.
func (f *answersFile) interview(cmd *cobra.Command, estate *toolchoice.Estate) error {
	asker := &asker{cmd: cmd, input: bufio.NewReader(cmd.InOrStdin())}
	stopped := estate.Interview(cmd.Context(), f.groups, asker)
	if errors.Is(stopped, io.EOF) {
		stopped = nil
	}
	if asker.answered == 0 {
		if asker.group == "" {
			cmd.PrintErrln("no open question could change a recommendation")
		} else {
			cmd.PrintErrln("\nnothing was answered, so nothing was saved")
		}
		return stopped
	}
	content, err := toolchoice.UpdateAnswers(f.content, f.groups)
	if err == nil {
		err = replaceFile(f.path, content)
	}
	if err != nil {
		return err
	}
	f.content = content
	cmd.PrintErrf("\nsaved the answers in %s\n\n", reports.Plain(f.path))
	return stopped
}

// An asker puts its questions on standard error, since the report goes to standard output.
type asker struct {
	cmd   *cobra.Command
	input *bufio.Reader
	// group is the one that was last asked about.
	group    string
	answered int
}

func (a *asker) Choose(group *toolchoice.Group, question toolchoice.Question) (any, error) {
	a.introduce(group, question.Text)
	if hint := group.Fact(question.Key).Hint; hint != "" {
		a.cmd.PrintErrf("  From the scan: %s.\n", reports.Plain(hint))
	}
	words := question.Words()
	for i, choice := range question.Choices {
		a.cmd.PrintErrf("  %d) %s (%s)\n", i+1, choice.Meaning, words[i])
	}
	for {
		line, err := a.read("A number, or Enter to leave it open: ")
		if err != nil || line == "" {
			return nil, err
		}
		for i, choice := range question.Choices {
			meaning, _, _ := strings.Cut(choice.Meaning, ",")
			if slices.Contains([]string{strconv.Itoa(i + 1), words[i], meaning}, strings.ToLower(line)) {
				a.answered++
				return choice.Value, nil
			}
		}
		a.cmd.PrintErrf("The choices are 1 to %d.\n", len(words))
	}
}

func (a *asker) Languages(group *toolchoice.Group) ([]string, error) {
	a.introduce(group, "Which languages does the team test and review well?")
	line, err := a.read("Their names, or Enter to leave it open: ")
	languages := strings.Fields(strings.ToLower(strings.ReplaceAll(line, ",", " ")))
	a.answered += len(languages)
	return languages, err
}

func (a *asker) introduce(group *toolchoice.Group, question string) {
	if a.group != group.Name {
		a.group = group.Name
		a.cmd.PrintErrf("\nAbout the group %s\n", reports.Plain(group.Name))
	}
	a.cmd.PrintErrf("\n%s\n", question)
}

// read gives up at an interrupt, which a blocked read of a terminal would not notice.
func (a *asker) read(prompt string) (string, error) {
	a.cmd.PrintErr(prompt)
	var line string
	done := make(chan error, 1)
	go func() {
		var err error
		line, err = a.input.ReadString('\n')
		if line != "" {
			err = nil
		}
		done <- err
	}()
	select {
	case err := <-done:
		return strings.TrimSpace(line), err
	case <-a.cmd.Context().Done():
		return "", a.cmd.Context().Err()
	}
}
