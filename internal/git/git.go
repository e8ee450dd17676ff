// Package git asks the installed git about a repository, and changes nothing in it.
package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// A Repository is a working tree.
type Repository struct{ Root string }

// Find returns the repository that holds an absolute folder. It needs no git.
func Find(dir string) (Repository, bool) {
	for {
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			return Repository{dir}, true
		}
		if dir == filepath.Dir(dir) {
			return Repository{}, false
		}
		dir = filepath.Dir(dir)
	}
}

func (r Repository) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", append([]string{"-c", "core.fsmonitor=false"}, args...)...)
	cmd.Dir = r.Root
	cmd.Env = append(os.Environ(), "GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0")
	return cmd
}

func (r Repository) run(ctx context.Context, args ...string) (string, error) {
	return r.feed(ctx, "", args...)
}

func (r Repository) feed(ctx context.Context, input string, args ...string) (string, error) {
	cmd := r.command(ctx, args...)
	cmd.Stdin = strings.NewReader(input)
	var complaint bytes.Buffer
	cmd.Stderr = &complaint
	out, err := outputOf(cmd)
	if _, exited := errors.AsType[*exec.ExitError](err); exited && complaint.Len() > 0 {
		err = errors.New(strings.TrimSpace(complaint.String()))
	}
	return strings.TrimRight(string(out), "\r\n"), err
}

// outputOf reads to the end before it waits. Waiting for a process keeps a core from other goroutines, and reading does not.
func outputOf(cmd *exec.Cmd) ([]byte, error) {
	pipe, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, err
	}
	out, err := io.ReadAll(pipe)
	return out, cmp.Or(cmd.Wait(), err)
}

// Tracked lists the tracked files. A submodule is one entry.
func (r Repository) Tracked(ctx context.Context) ([]string, error) { return r.list(ctx) }

func (r Repository) list(ctx context.Context, flags ...string) ([]string, error) {
	out, err := r.run(ctx, append([]string{"ls-files", "-z", "--cached"}, flags...)...)
	if err != nil {
		return nil, fmt.Errorf("listing the repository's files: %w", err)
	}
	return records(out), nil
}

func records(out string) []string {
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 })
}

// Commit returns the id of the commit that a revision names.
func (r Repository) Commit(ctx context.Context, revision string) (string, error) {
	id, err := r.run(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}")
	if _, silent := errors.AsType[*exec.ExitError](err); silent {
		return "", fmt.Errorf("this clone has no revision %q; if the remote has it, run: %s", revision, r.fetchCommand(ctx, revision))
	}
	if err != nil {
		return "", fmt.Errorf("looking up %s: %w", revision, err)
	}
	return id, nil
}

// MergeBase returns the commit that a pull request from HEAD into a revision is compared with.
func (r Repository) MergeBase(ctx context.Context, revision string) (string, error) {
	if id, err := r.run(ctx, "merge-base", "--end-of-options", revision, "HEAD"); err == nil {
		return id, nil
	}
	if _, err := r.Commit(ctx, revision); err != nil {
		return "", err
	}
	if r.shallow(ctx) {
		return "", fmt.Errorf("this shallow clone lacks the commit where HEAD left %s; run: %s", revision, r.fetchCommand(ctx, revision))
	}
	return "", fmt.Errorf("HEAD and %s have no commit in common", revision)
}

func (r Repository) shallow(ctx context.Context) bool {
	out, _ := r.run(ctx, "rev-parse", "--is-shallow-repository")
	return out == "true"
}

// fetchCommand names the branch, since a CI job's clone often tracks only its own.
func (r Repository) fetchCommand(ctx context.Context, revision string) string {
	command := "git fetch"
	if r.shallow(ctx) {
		command += " --unshallow"
	}
	name, _, _ := strings.Cut(strings.ReplaceAll(revision, "^", "~"), "~")
	if _, err := r.run(ctx, "check-ref-format", "--allow-onelevel", name); err != nil || name == "HEAD" || strings.ContainsAny(name, "'\"`$;&|<>()!") {
		return command + " origin"
	}
	remotes, _ := r.run(ctx, "remote")
	for _, remote := range strings.Fields(remotes) {
		if branch, ok := strings.CutPrefix(name, remote+"/"); ok {
			return fmt.Sprintf("%s %s +refs/heads/%s:refs/remotes/%s", command, remote, branch, name)
		}
	}
	if len(name) >= 40 && strings.Trim(name, "0123456789abcdef") == "" {
		return command + " origin " + name
	}
	return fmt.Sprintf("%s origin %s:%s", command, name, name)
}
