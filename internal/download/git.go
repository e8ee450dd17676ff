package download

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/iac-advisor/iac-advisor/internal/process"
)

// gitURL takes only the URLs whose host git reads as we do. It decodes those of SSH before it parses them.
var gitURL = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:https?://(?:[^/@#\\]*@)?|(?:ssh|git)://(?:[\w.+~-]+@)?)((?:[\w.-]+|\[[[:xdigit:]:]+\])(?::\d+)?)(?:/|$)`)
})

// Git returns a function that checks a revision out into a folder, and an identity that changes with
// the commit, so that a branch is followed and a tag is downloaded once.
func (s *Session) Git(ctx context.Context, url, ref string) (identity string, fill func(dir string) error, err error) {
	ref = cmp.Or(ref, "HEAD")
	if strings.HasPrefix(ref, "-") || strings.ContainsAny(ref, ": ") {
		return "", nil, errors.New("its ref is no git revision")
	}
	match := gitURL().FindStringSubmatch(url)
	if match == nil {
		return "", nil, errors.New("its URL is none of https, http, ssh or git with a plain host")
	}
	if err := s.Admit(match[1]); err != nil {
		return "", nil, err
	}
	listing, err := git(ctx, os.TempDir(), "ls-remote", "--", url, ref)
	if err != nil {
		return "", nil, fmt.Errorf("%w; check the repository's address, and your login for %s", err, match[1])
	}
	// A commit's id is in no listing, and names fixed content by itself.
	return url + "\n" + ref + "\n" + listing, func(dir string) error {
		if _, err := git(ctx, dir, "init", "--quiet"); err != nil {
			return err
		}
		target := "FETCH_HEAD"
		_, err := git(ctx, dir, "fetch", "--quiet", "--depth=1", "--", url, ref)
		if err != nil {
			target = ref
			_, err = git(ctx, dir, "fetch", "--quiet", "--tags", "--", url, "+refs/heads/*:refs/remotes/origin/*")
		}
		if err == nil {
			_, err = git(ctx, dir, "checkout", "--quiet", "--detach", target)
		}
		return errors.Join(err, os.RemoveAll(filepath.Join(dir, ".git")))
	}, nil
}

// git runs with the user's own login. The source is the repository's to choose, so protocols that
// run a command or read this machine's disk are off. git's own message may hold a credential.
func git(ctx context.Context, dir string, args ...string) (string, error) {
	result, err := process.Run(ctx, process.Command{
		Path: "git", Args: args, Dir: dir, InheritEnv: true,
		Env: []string{
			"GIT_TERMINAL_PROMPT=0", "GIT_ALLOW_PROTOCOL=https:http:ssh:git", "GIT_LFS_SKIP_SMUDGE=1",
			// A git hook's environment points at the user's repository.
			"GIT_DIR=" + filepath.Join(dir, ".git"), "GIT_WORK_TREE=" + dir, "GIT_INDEX_FILE=" + filepath.Join(dir, ".git", "index"),
		},
	})
	switch {
	case err != nil:
		return "", fmt.Errorf("running git: %w", err)
	case result.ExitCode != 0:
		return "", fmt.Errorf("git %s ended with status %d", args[0], result.ExitCode)
	}
	return string(result.Stdout), nil
}
